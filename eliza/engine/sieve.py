"""Rules out most patterns with one test, before any is matched.

Each distinct element of the script's patterns has a bit for each place in which they ask for it: as the text's first
word, as its last, later than its first, or anywhere. A word carries the bits that it gives a text by standing there.
Further bits stand for lengths. A pattern cannot match a text that lacks one of its bits.
"""

from collections.abc import Iterator, Sequence

from eliza.engine.words import Bits, Marks, Memo, Word, marks_for
from eliza.script.model import Script
from eliza.script.rules import Element, Pattern

MAX_WIDTH = 1200  # past this, elements share bits: that lets more patterns through, and keeps the numbers small
_LONG = 30  # words, past which all lengths are one
_LENGTHS = [(2 << size) - 1 | (1 << _LONG) - (1 << size) << _LONG + 1 for size in range(_LONG + 1)]  # at least, at most
_LENGTH_BITS = 2 * _LONG + 1
_ANYWHERE, _LATER, _FIRST, _LAST = range(4)


def _demands(pattern: Pattern) -> Iterator[tuple[int, Element]]:
    """Each element that tests a word, with the place where that word must be."""
    is_later = False
    for index, element in enumerate(pattern):
        if not isinstance(element, int):
            inner = _LATER if is_later else _ANYWHERE
            yield _FIRST if index == 0 else _LAST if index == len(pattern) - 1 else inner, element
        is_later = is_later or element != 0


class Sieve:
    def __init__(self, script: Script) -> None:
        demands = dict.fromkeys(it for entry in script.entries for rule in entry.rules for it in _demands(rule.pattern))
        self._bit = {demand: 1 << _LENGTH_BITS + number % MAX_WIDTH for number, demand in enumerate(demands)}
        self._placed: dict[str, list[int]] = {}  # for each mark, its bits in each place
        for (place, element), bit in self._bit.items():
            for mark in marks_for(element, script.settings):
                self._placed.setdefault(mark, [0] * 4)[place] |= bit
        self._tested = frozenset(self._placed)
        self._bits = Memo(self._bits_of)  # few marks are tested, so most words have the same ones

    def bits(self, marks: Marks) -> Bits:
        """Those of a word with these marks."""
        return self._bits[self._tested & marks]

    def _bits_of(self, marks: Marks) -> Bits:
        first = later = last = 0
        for mark in marks:
            placed = self._placed[mark]
            first |= placed[_FIRST] | placed[_ANYWHERE]
            later |= placed[_LATER] | placed[_ANYWHERE]
            last |= placed[_LAST]
        return first, later, last

    def needs(self, pattern: Pattern) -> int:
        size = min(sum(element if isinstance(element, int) else 1 for element in pattern), _LONG)
        lengths = 1 << size | (0 not in pattern and size < _LONG) << _LONG + 1 + size
        return lengths | sum({self._bit.get(demand, 0) for demand in _demands(pattern)})

    def unsettled(self, pattern: Pattern) -> Pattern:
        """An entry's pattern as it must still be matched once a text has its bits: any word will do at either end."""
        if len(self._bit) > MAX_WIDTH:
            return pattern
        ends = (0, len(pattern) - 1)
        return tuple(1 if index in ends and not isinstance(it, int) else it for index, it in enumerate(pattern))

    def has(self, text: Sequence[Word]) -> int:
        """The bits of a text."""
        bits = _LENGTHS[len(text) if len(text) < _LONG else _LONG]
        if text:
            for word in text[1:]:
                if word.later_bits:
                    bits |= word.later_bits
            bits |= text[0].first_bits | text[-1].last_bits
        return bits
