"""Matches a decomposition pattern against the whole text, without backtracking."""

from eliza.engine.words import Marks, Text, marks_for
from eliza.script.rules import Pattern
from eliza.script.settings import Settings

Parts = list[Text]  # the words that each element of a pattern took
_Tests = list[tuple[int, Marks]]  # what a segment asks of the word at each distance from its start
ANY_TEXT = "text"
_ANY: Marks = frozenset([ANY_TEXT])


def marks_of(text: Text) -> set[str]:
    """All that a text's words carry."""
    marks = {ANY_TEXT}
    for word in text:
        marks |= word.marks
    return marks


class Decomposition:
    """A pattern, cut at its `0`s into segments of fixed width.

    The first segment must start the text and the last must end it. Placing each one between as far left as it fits
    gives the shortest first `0`, then the shortest second, and never spoils a match: so no choice is ever undone.
    """

    __slots__ = ("_ends", "_head", "_is_fixed", "_middle", "_spans", "_takes_all", "_width", "needs")

    def __init__(self, pattern: Pattern, settings: Settings) -> None:
        self._takes_all, widths = pattern == (0,), [0]
        tests: list[_Tests] = [[]]
        self._spans = []  # where each part starts and ends: a segment's number, and a distance from its start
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
            self._spans.append((*start, len(widths) - 1, widths[-1]))
        self._is_fixed, self._width, self._head = len(widths) == 1, sum(widths), widths[0]
        self._ends = tests[0] + ([] if self._is_fixed else [(at - widths[-1], test) for at, test in tests[-1]])
        self._middle: list[tuple[int, int, Marks | None, _Tests]] = []  # the first test is apart: most places fail it
        for width, own in zip(widths[1:-1], tests[1:-1], strict=True):
            self._middle.append((width, *own[0], own[1:]) if own else (width, 0, None, own))
        # A text with none of these marks cannot match. The last new test is the likeliest to be rare.
        self.needs = [*dict.fromkeys([_ANY, *[test for own in tests for _, test in own]])][-1]

    def match(self, text: Text) -> Parts | None:
        if self._takes_all:
            return [text]
        spare = len(text) - self._width  # words that the `0`s must take
        if spare < 0 or (spare and self._is_fixed):
            return None
        for index, test in self._ends:
            if test.isdisjoint(text[index].marks):
                return None
        starts, earliest, latest = [0], self._head, self._head + spare  # where the next segment could start
        for width, at, leading, tests in self._middle:
            start = earliest
            while start <= latest:
                if leading is None or not leading.isdisjoint(text[start + at].marks):
                    for offset, test in tests:
                        if test.isdisjoint(text[start + offset].marks):
                            break
                    else:
                        break  # the segment fits here
                start += 1
            else:
                return None
            starts.append(start)
            earliest, latest = start + width, latest + width
        starts.append(latest)
        parts = []
        for first, start, last, end in self._spans:
            parts.append(text[starts[first] + start : starts[last] + end])
        return parts
