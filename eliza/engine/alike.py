"""Letters that match alike: plain ones may be typed for an accented one, but not the other way round."""

from collections.abc import Iterable

from eliza.script.rules import Affix
from eliza.script.spelling import SPELLINGS

_fold = SPELLINGS["modern"].fold


class Alike:
    """Works on keys, which are in capitals."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        folded = {_fold(accented): _fold(plain) for accented, plain in pairs}
        self._plain = {accented: plain for accented, plain in folded.items() if accented != plain}
        self._spares_ascii = not any(map(str.isascii, self._plain))

    def __bool__(self) -> bool:
        return bool(self._plain)

    def plain(self, text: str) -> str:
        if self._spares_ascii and text.isascii():
            return text
        for accented, plain in self._plain.items():
            text = text.replace(accented, plain)
        return text

    def is_plain(self, text: str) -> bool:
        return self._plain.keys().isdisjoint(text)

    def stands_for(self, typed: str, written: str, *, backwards: bool = False) -> bool:
        """Whether what was typed begins, or with `backwards` ends, with a way to type what is written."""
        step = -1 if backwards else 1
        typed, at = typed[::step], 0
        for letter in written[::step]:
            way = letter if typed.startswith(letter, at) else self._plain.get(letter, letter)[::step]
            if not typed.startswith(way, at):
                return False
            at += len(way)
        return True

    def swap(self, word: str, old: Affix, new: str) -> str:
        """The word, as it is spelled and not as a key, with new letters in the place of a beginning or an ending."""
        sought = self.plain(_fold(old.text))

        def is_old(size: int) -> bool:
            return self.plain(_fold(word[-size:] if old.ending else word[:size])) == sought

        size = next(filter(is_old, (len(old.text), *range(1, len(sought) + 1))), len(old.text))
        return word[:-size] + new if old.ending else new + word[size:]
