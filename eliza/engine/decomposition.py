"""Matches a decomposition pattern against the whole text, without backtracking."""

from collections.abc import Sequence

from eliza.engine.words import ANYTHING, Marks, Word, marks_for
from eliza.script.rules import Pattern
from eliza.script.settings import Settings

# Where a part starts and ends: each as a segment's number, and a distance from that segment's start.
Span = tuple[int, int, int, int]


class Decomposition:
    """A pattern, cut at its `0`s into segments of fixed width.

    The first segment must start the text and the last must end it. Placing each one between as far left as it fits
    gives the shortest first `0`, then the shortest second, and never spoils a match: so no choice is ever undone.
    """

    __slots__ = ("_ends", "_fixed", "_head_width", "_middle", "_tail_width", "_width", "spans")

    def __init__(self, pattern: Pattern, settings: Settings) -> None:
        widths = [0]
        tests: list[list[tuple[int, Marks]]] = [[]]
        self.spans: list[Span] = []
        for element in pattern:
            start = (len(widths) - 1, widths[-1])
            if element == 0:
                widths.append(0)
                tests.append([])
            elif isinstance(element, int):
                widths[-1] += element
            else:
                tests[-1].append((widths[-1], marks_for(element, settings)))
                widths[-1] += 1
            self.spans.append((*start, len(widths) - 1, widths[-1]))
        self._fixed, self._width = len(widths) == 1, sum(widths)
        self._head_width, self._tail_width = widths[0], widths[-1]
        from_end = [] if self._fixed else [(offset - widths[-1], test) for offset, test in tests[-1]]
        self._ends = (*tests[0], *from_end)
        # Each segment between: its width, its first test, which is sought on its own, and the others.
        self._middle = tuple(
            (width, *(own[0] if own else (0, ANYTHING)), own[1:])
            for width, own in zip(widths[1:-1], tests[1:-1], strict=True)
        )

    def match(self, text: Sequence[Word]) -> list[int] | None:
        """Where each segment starts, or None if the text does not fit."""
        spare = len(text) - self._width  # words that the `0`s have still to take
        if spare < 0 or (spare and self._fixed):
            return None
        for index, test in self._ends:
            if test.isdisjoint(text[index].marks):
                return None
        position = self._head_width
        latest = position + spare  # the last place at which the next segment could start
        starts = [0]
        for width, lead, sought, others in self._middle:
            while width:  # an empty segment fits where it is
                while sought.isdisjoint(text[position + lead].marks):
                    if position == latest:
                        return None
                    position += 1
                for offset, test in others:
                    if test.isdisjoint(text[position + offset].marks):
                        break
                else:
                    break
                if position == latest:
                    return None
                position += 1
            starts.append(position)
            position += width
            latest += width
        starts.append(latest)
        return starts

    def parts(self, text: Sequence[Word], starts: list[int]) -> list[Sequence[Word]]:
        """The words that each element of the pattern took."""
        return [text[starts[first] + start : starts[last] + end] for first, start, last, end in self.spans]
