"""Finds in inputs what cues could look for, as the engine would find it, and lays that out as a sparse matrix."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np
from scipy.sparse import csr_array

from eliza import tokenise
from eliza.model import Settings
from evolve.scripts.policy import ALWAYS, OPENING, Sign
from evolve.text.turns import Indices
from evolve.text.words import EDGE, is_word, lower

Line = tuple[str, ...]  # an input's words and marks, each in its usual spelling

STEMS = (3, 4, 5, 6)  # letters
_LONGEST = 40  # letters of a word that may be a cue


class Speller:
    """Gives one spelling to words that the script takes for the same: the commonest of those with most accents."""

    def __init__(self, settings: Settings, texts: Iterable[str]) -> None:
        self._settings = settings
        self._alike = [(settings.key(one), settings.key(other)) for one, other in settings.alike]
        self._usual: dict[str, str] = {}
        counts = Counter(lower(token) for text in texts for token in tokenise(text, settings))
        for word in sorted(counts, key=lambda word: (-len(word.encode()) + len(word), -counts[word], word)):
            self.spelled(word)
        self.line = lru_cache(maxsize=None)(self._line)
        self.stems = lru_cache(maxsize=None)(self._stems)

    def spelled(self, word: str) -> str:
        key = self._settings.key(word)
        for letter, plain in self._alike:
            key = key.replace(letter, plain)
        return self._usual.setdefault(key, word)

    def _line(self, text: str) -> Line:
        return tuple(self.spelled(lower(token)) for token in tokenise(text, self._settings))

    def _stems(self, word: str) -> list[str]:
        heads = (word[:length] for length in STEMS if len(word) >= length)
        return [
            self.spelled(head + "-")[:-1] for head in heads if not any(c.isdigit() or c in "'-./:&_@" for c in head)
        ]


def phrases(line: Line) -> Iterator[tuple[str, str]]:
    """Neighbouring words, whatever punctuation is between them; and each word or mark that stands at an edge."""
    yield from pairwise(filter(is_word, line))
    for one, other in pairwise((EDGE, *line, EDGE)):
        if one and not is_word(other):
            yield one, EDGE
        if is_word(other) and not is_word(one):
            yield EDGE, other


def signs_of(line: Line, speller: Speller) -> set[Sign]:
    found = {Sign("word", (word,)) for word in line} | {Sign("phrase", phrase) for phrase in phrases(line)}
    return found | {Sign("stem", (stem,)) for word in line for stem in speller.stems(word)}


def shared_signs(
    lines: Sequence[Line], people: Indices, speller: Speller, is_public: Callable[[str], bool], least: int
) -> list[Sign]:
    """What so many people's inputs hold, in public words."""
    users: defaultdict[Sign, set[int]] = defaultdict(set)
    usable = {word for word in set(chain(*lines)) if len(word) <= _LONGEST and (not is_word(word) or is_public(word))}
    for line, person in zip(lines, people.tolist(), strict=True):
        for sign in signs_of(tuple(word if word in usable else "0" * _LONGEST for word in line), speller):
            users[sign].add(person)
    usable.add(EDGE)
    return sorted(
        sign
        for sign, own in users.items()
        if (sign.kind == "stem" or usable.issuperset(sign.words)) and len(own) >= (1 if sign.kind == "word" else least)
    )


def matrix(lines: Sequence[Line], depth: Indices, signs: Sequence[Sign], speller: Speller) -> csr_array:
    """A row for each input, with a 1 for each sign that it holds. `depth` is its place in its conversation."""
    columns: defaultdict[str, dict[tuple[str, ...], int]] = defaultdict(dict)
    for column, sign in enumerate(signs):
        columns[sign.kind][sign.words] = column

    def known(kind: str, found: Iterable[tuple[str, ...]]) -> list[int]:
        return [column for column in map(columns[kind].get, found) if column is not None]

    of_word = {
        word: known("word", [(word,)]) + known("stem", ((stem,) for stem in speller.stems(word)))
        for word in sorted(set(chain(*lines)))
    }
    always, opening = known("always", [ALWAYS.words]), known("after", [OPENING.words])
    rows, heard = [], set[int]()
    for line, place in zip(lines, depth.tolist(), strict=True):
        heard = heard if place else set()
        own = {*always, *(heard if place else opening), *chain(*map(of_word.__getitem__, line))}
        rows.append(sorted(own.union(known("phrase", phrases(line)))))
        heard.update(known("heard", zip(line)))
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    places = np.fromiter(chain(*rows), np.int32)
    return csr_array((np.ones(len(places), np.float32), places, starts), shape=(len(rows), len(signs)))


def history_signs(names: Sequence[str]) -> list[Sign]:
    return [Sign(kind, (name,)) for kind in ("after", "said") for name in names]


def history(given: Indices, depth: Indices, count: int) -> csr_array:
    """The matrix of `history_signs` for so many answers, where `given` has each turn's answer, or -1."""
    facts = np.zeros((len(given), 2, count + 1), bool)
    for place in range(1, depth.max(initial=0) + 1):
        rows = np.flatnonzero(depth == place)
        facts[rows, 1] = facts[rows - 1, 1]
        facts[rows, :, given[rows - 1]] = True
    return csr_array(facts[:, :, :count].reshape(len(given), 2 * count), dtype=np.float32)
