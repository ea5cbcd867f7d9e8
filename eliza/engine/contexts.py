"""Rules out most rewrites and locked phrases at a word with one test of its two neighbours.

A *context* is what a rule asks of the word before and of the word after. Each distinct one has a bit. A word carries
the bits of the contexts that it can precede, of those that it can follow, and of those in which it has a rule.
Where three words in a row have no bit in common, there is nothing to try.
"""

from collections.abc import Iterable
from functools import reduce
from operator import or_

from eliza.engine.words import ANYTHING, Marks, Memo

Context = tuple[Marks, Marks]
ANYWHERE = 1  # the bit of the context that asks nothing
MAX_CONTEXTS = 1000  # past this they share bits: that lets more rules through, and keeps the numbers small


class Contexts:
    def __init__(self, contexts: Iterable[Context]) -> None:
        distinct = dict.fromkeys([(ANYTHING, ANYTHING), *contexts])
        self._bit = {context: 1 << number % MAX_CONTEXTS for number, context in enumerate(distinct)}
        self._before: dict[str, int] = {}
        self._after: dict[str, int] = {}
        for context, bit in self._bit.items():
            for test, side in zip(context, (self._before, self._after), strict=True):
                for mark in test:
                    side[mark] = side.get(mark, 0) | bit
        self._tested = frozenset((*self._before, *self._after))
        self._sides = Memo(self._sides_of)  # few marks are tested, so most words have the same ones

    def bit(self, context: Context) -> int:
        return self._bit.get(context, ANYWHERE)

    def bits(self, contexts: Iterable[Context]) -> int:
        return reduce(or_, map(self.bit, contexts), 0)

    def settles(self, context: Context) -> bool:
        """Whether neighbours that have its bit are sure to fit it."""
        return len(self._bit) <= MAX_CONTEXTS and context in self._bit

    def sides(self, marks: Marks) -> tuple[int, int]:
        """The bits of the contexts that a word with these marks can precede, and of those that it can follow."""
        return self._sides[self._tested & marks]

    def _sides_of(self, marks: Marks) -> tuple[int, int]:
        precedes = follows = 0
        for mark in marks:
            precedes |= self._before.get(mark, 0)
            follows |= self._after.get(mark, 0)
        return precedes, follows
