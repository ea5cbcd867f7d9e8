"""Rules out most patterns with one test, before any is matched.

Each distinct element of the script's patterns has a bit, and a word carries the bits of the elements that it satisfies.
A pattern cannot match a text that lacks one of its bits, whether anywhere, in its first word or in its last.
Further bits stand for lengths that a text may have or lack.
"""

from collections.abc import Iterable, Sequence

from eliza.engine.words import Word, marks_for
from eliza.script.model import Script
from eliza.script.rules import Pattern

MAX_WIDTH = 600  # past this, elements share bits: that lets more patterns through, and keeps the numbers small
_LONG = 30  # words, past which all lengths are one
_LENGTHS = [(2 << size) - 1 | (1 << _LONG) - (1 << size) << _LONG + 1 for size in range(_LONG + 1)]  # at least, at most
_FIRST = 2 * _LONG + 1  # the first bit of an element


class Sieve:
    def __init__(self, script: Script) -> None:
        patterns = (rule.pattern for entry in script.entries for rule in entry.rules)
        elements = dict.fromkeys(element for pattern in patterns for element in pattern if not isinstance(element, int))
        self._width = _FIRST + min(len(elements), MAX_WIDTH)
        self._all = (1 << 3 * self._width) - 1
        self._bit = {element: 1 << _FIRST + number % MAX_WIDTH for number, element in enumerate(elements)}
        self._bits: dict[str, int] = {}
        for element, bit in self._bit.items():
            for mark in marks_for(element, script.settings):
                self._bits[mark] = self._bits.get(mark, 0) | bit

    def bits(self, marks: Iterable[str]) -> int:
        """Those of a word with these marks."""
        bits = 0
        for mark in marks:
            bits |= self._bits.get(mark, 0)
        return bits

    def needs(self, pattern: Pattern) -> int:
        bits = [0 if isinstance(element, int) else self._bit.get(element, 0) for element in pattern] or [0]
        size = min(sum(element if isinstance(element, int) else 1 for element in pattern), _LONG)
        lengths = 1 << size | (0 not in pattern and size < _LONG) << _LONG + 1 + size
        return lengths | sum(set(bits)) | (bits[0] | bits[-1] << self._width) << self._width

    def lacks(self, text: Sequence[Word]) -> int:
        bits = _LENGTHS[len(text) if len(text) < _LONG else _LONG]
        for word in text:
            bits |= word.bits
        if text:
            bits |= (text[0].bits | text[-1].bits << self._width) << self._width
        return self._all ^ bits
