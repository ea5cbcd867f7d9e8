"""Varied copies of the training inputs, so that a policy is scored on more than it could learn by heart."""

from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np
from numpy.random import Generator

from evolve.scoring.scorers import unit
from evolve.scripts.lexicon import Lexicon
from evolve.scripts.signs import Line

# The chances that a word is left out, is one that nothing knows, gets another ending, is followed by any other word,
# or gives way to one that means much the same.
_CHANGES = np.cumsum([0.12, 0.05, 0.1, 0.08, 0.2])
_NEIGHBOURS, _NEARNESS = 60, 0.12
_UNKNOWN = "0" * 50


def varied(lines: Sequence[Line], lexicon: Lexicon | None, rng: Generator) -> list[Line]:
    every = list(chain(*lines))
    places = {word: place for place, word in enumerate(lexicon.words)} if lexicon else {}
    directions = unit(lexicon.vectors) if lexicon else None

    @cache
    def neighbours(word: str) -> list[str]:
        if lexicon is None or directions is None or word not in places:
            return [word]
        cosines = (directions @ directions[places[word]]).round(3)
        near = np.argsort(-cosines, kind="stable")[1 : _NEIGHBOURS + 1]
        chances = np.exp(cosines[near].astype(float) / _NEARNESS) * lexicon.frequencies[near]
        return [lexicon.words[at] for at in rng.choice(near, 2 * _NEIGHBOURS, p=chances / chances.sum())]

    def changed(word: str, change: int, draw: float) -> Sequence[str]:
        match change:
            case 0:
                return ()
            case 1:
                return (_UNKNOWN,)
            case 2 if len(word) > 3:
                return (word[: max(4, len(word) - int(3 * draw))] + "0",)
            case 3:
                return word, every[int(draw * len(every))]
            case 4:
                return (neighbours(word)[int(draw * len(neighbours(word)))],)
        return (word,)

    fates = zip(
        np.searchsorted(_CHANGES, rng.random(len(every))).tolist(), rng.random(len(every)).tolist(), strict=True
    )
    return [tuple(each for word in line for each in changed(word, *next(fates))) for line in lines]
