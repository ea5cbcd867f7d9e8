"""Varied copies of the training inputs, so that a policy is scored on more than it could learn by heart."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np
from numpy.random import Generator

from evolve.scoring.scorers import unit
from evolve.scripts.lexicon import Lexicon
from evolve.scripts.signs import Line

# The chances that a word is left out, gives way to one off the subject, gets another ending, is followed by any other
# word, or gives way to one that means much the same. Each line takes them at a strength of its own.
_CHANGES, _STRENGTHS = np.cumsum([0.12, 0.1, 0.08, 0.1, 0.15]), (0.1, 1.6)
_SPLICED, _STRAYED = 0.5, 0.1  # of the lines
_SMALL = 150  # of the lexicon's words, which a line on any subject may have
_NEIGHBOURS, _NEARNESS = 60, 0.12
_RARE = 2e-5  # a word with a smaller share of the text is not worth the search for its neighbours
_UNKNOWN = "0" * 50


def nonsense(lexicon: Lexicon | None, count: int, rng: Generator) -> list[Line]:
    """Lines of four random words. Without them, the small weights lent to strange words add up to an answer."""
    if lexicon is None:
        return []
    chances = lexicon.frequencies.astype(float)
    return [tuple(line) for line in rng.choice(lexicon.words, (count, 4), p=chances / chances.sum()).tolist()]


def _spliced(line: Line, other: Line, rng: Generator) -> Line:
    """Often the start of one line and the end of the other: it is where answers compete that a policy learns most."""
    if rng.random() > _SPLICED:
        return line
    head, tail = (line, other) if rng.random() < 0.5 else (other, line)
    return head[: rng.integers(len(head) // 3, len(head) + 1)] + tail[rng.integers(2 * len(tail) // 3 + 1) :]


def _strayed(line: Line, small: set[str], strange: Sequence[str], rng: Generator) -> Line:
    """A line built the same way, on another subject."""
    return tuple(
        word if word in small or rng.random() < 0.2 else strange[int(rng.integers(len(strange)))] for word in line
    )


def varied(lines: Sequence[Line], lexicon: Lexicon | None, rng: Generator) -> list[Line]:
    strange = [*chain(*nonsense(lexicon, 2_000, rng))] or [_UNKNOWN]
    small = set(lexicon.words[:_SMALL] if lexicon else ())
    lines = [
        _strayed(line, small, strange, rng)
        if small and rng.random() < _STRAYED
        else _spliced(line, lines[int(rng.integers(len(lines)))], rng)
        for line in lines
    ]
    every = list(chain(*lines))
    counts = Counter(every)
    places = {word: place for place, word in enumerate(lexicon.words)} if lexicon else {}
    directions = unit(lexicon.vectors) if lexicon else None

    @cache
    def neighbours(word: str) -> list[str]:
        if lexicon is None or directions is None or word not in places or counts[word] < _RARE * len(every):
            return [word]
        cosines = (directions @ directions[places[word]]).round(3)
        cosines[places[word]] = -1
        near = np.flatnonzero(cosines >= np.partition(cosines, -_NEIGHBOURS)[-_NEIGHBOURS])
        chances = np.exp(cosines[near].astype(float) / _NEARNESS) * lexicon.frequencies[near]
        return [lexicon.words[at] for at in rng.choice(near, 2 * _NEIGHBOURS, p=chances / chances.sum())]

    def changed(word: str, change: int, draw: float) -> Sequence[str]:
        match change:
            case 0:
                return ()
            case 1:
                return (strange[int(draw * len(strange))],)
            case 2 if len(word) > 3:
                return (word[: max(4, len(word) - int(3 * draw))] + "0",)
            case 3:
                return word, every[int(draw * len(every))]
            case 4:
                return (neighbours(word)[int(draw * len(neighbours(word)))],)
        return (word,)

    strengths = np.repeat(rng.uniform(*_STRENGTHS, len(lines)), [len(line) for line in lines])
    changes = np.searchsorted(_CHANGES, rng.random(len(every)) / strengths)
    fates = zip(changes.tolist(), rng.random(len(every)).tolist(), strict=True)
    return [tuple(each for word in line for each in changed(word, *next(fates))) for line in lines]
