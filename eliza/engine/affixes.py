"""Finds the stems, or the endings, that a word has."""

from collections import defaultdict
from collections.abc import Iterable

from eliza.engine.alike import Alike
from eliza.engine.words import affix_mark


class Affixes:
    """Works on keys. A word's outermost two letters tell which few lengths are worth looking up."""

    def __init__(self, alike: Alike, keys: Iterable[str], *, ending: bool) -> None:
        self._alike, self._ending = alike, ending
        self._outermost = self._piece(2)
        self._written: defaultdict[tuple[int, str], list[str]] = defaultdict(list)  # by length and plain spelling
        lengths: defaultdict[str, set[int]] = defaultdict(set)
        self._short: set[int] = set()  # of those that have no two letters to be filed under
        for key in keys:
            plain = alike.plain(key)
            self._written[len(key), plain].append(key)
            (lengths[plain[self._outermost]] if len(key) > 1 else self._short).add(len(key))
        self._lengths = {letters: own | self._short for letters, own in lengths.items()}

    def _piece(self, length: int) -> slice:
        return slice(-length, None) if self._ending else slice(length)

    def marks(self, key: str, plain: str) -> list[str]:
        """The mark of each that a word has, given its key and that key's plain spelling."""
        marks = []
        for length in self._lengths.get(plain[self._outermost], self._short):
            if length + self._ending <= len(key):  # a stem may be the whole word, but an ending follows something
                piece = self._piece(length)
                for written in self._written.get((length, plain[piece]), ()):
                    if written == key[piece] or self._alike.stands_for(key[piece], written):
                        marks.append(affix_mark(written, self._ending))
        return marks
