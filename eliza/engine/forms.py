"""Finds which of a script's words, stems and endings a typed word may be."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from eliza.engine.alike import Alike
from eliza.engine.words import affix_mark
from eliza.script.rules import Affix, Element, Group
from eliza.script.settings import Settings


def members(elements: Iterable[Element]) -> Iterator[str | Affix]:
    """The words, stems and endings that a pattern names."""
    for element in elements:
        if isinstance(element, str | Affix):
            yield element
        elif isinstance(element, Group) and element.mark == "*":
            yield from members(element.words)


class Spellings:
    """A set of keys, searched by what may have been typed for them."""

    def __init__(self, alike: Alike, keys: Iterable[str]) -> None:
        self._alike = alike
        self._accented: dict[str, str] = {}  # the keys for each plain spelling, a line each
        if alike:
            text = "\n".join(keys)  # one long text is made plain far faster than many short ones
            for plain, key in zip(alike.plain(text).split("\n"), text.split("\n"), strict=True):
                if plain != key:
                    self._accented[plain] = f"{self._accented[plain]}\n{key}" if plain in self._accented else key

    def others(self, typed: str) -> list[str]:
        """The keys, other than itself, for which this one may stand."""
        if found := self._accented and self._accented.get(self._alike.plain(typed)):
            return [
                key for key in dict.fromkeys(found.split("\n")) if key != typed and self._alike.stands_for(typed, key)
            ]
        return []


class Affixes:
    """The stems, or the endings, among some members. A word's outermost two letters tell which lengths to look up."""

    def __init__(self, settings: Settings, named: Iterable[str | Affix], *, ending: bool) -> None:
        self._alike, self._ending = Alike(settings.alike), ending
        own = (each for each in named if isinstance(each, Affix) and each.ending == ending)
        self.keys = dict.fromkeys(settings.key(each.text) for each in own)
        self._outermost = self._piece(2)
        self._written: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)  # keys and marks, by plain spelling
        lengths: defaultdict[str, set[int]] = defaultdict(set)
        short: set[int] = set()  # of those that have no two letters to be filed under
        for key in self.keys:
            plain = self._alike.plain(key)
            self._written[plain].append((key, affix_mark(key, ending)))
            (lengths[plain[self._outermost]] if len(plain) > 1 else short).add(len(plain))
        self._short = self._pieces(short)
        self._by_letters = {letters: self._pieces(own | short) for letters, own in lengths.items()}

    def _piece(self, length: int) -> slice:
        return slice(-length, None) if self._ending else slice(length)

    def _pieces(self, lengths: set[int]) -> list[tuple[int, slice]]:
        """Each with the length that a word needs: a stem may be the whole word, but an ending follows something."""
        return [(length + self._ending, self._piece(length)) for length in sorted(lengths)]

    def marks(self, key: str, plain: str) -> list[str]:
        """The mark of each that a word has, given its key and that key's plain spelling."""
        marks = []
        for least, piece in self._by_letters.get(plain[self._outermost], self._short):
            if least > len(plain):
                break
            for written, mark in self._written.get(plain[piece], ()):
                if key == plain or self._alike.stands_for(key, written, backwards=self._ending):
                    marks.append(mark)
        return marks
