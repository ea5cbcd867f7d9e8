"""Finds a locked entry's phrase in the input. Punctuation between its words is passed over."""

from collections.abc import Iterable

from eliza.engine.contexts import Context
from eliza.engine.words import ANY_WORD, ANYTHING, AT_EDGE, Lock, Marks, Reading


def context_of(lock: Lock) -> Context:
    """What the phrase asks of its anchor's neighbours. Punctuation will do, since the word may lie beyond it."""
    _, place, tests = lock
    padded = (ANYTHING, *tests, ANYTHING)
    return padded[place] | {AT_EDGE}, padded[place + 2] | {AT_EDGE}


def first_locked(readings: list[Reading], places: Iterable[int]) -> int | None:
    """The number of the first locked entry that has a phrase in the input, anchored at one of these places."""
    found = None
    for index in places:
        for number, place, tests in readings[index].locks:
            if (
                (found is None or number < found)
                and _lead_away(readings, index, -1, reversed(tests[:place]))
                and _lead_away(readings, index, 1, tests[place + 1 :])
            ):
                found = number
    return found


def _lead_away(readings: list[Reading], index: int, step: int, tests: Iterable[Marks]) -> bool:
    """Whether the words on one side of the anchor pass the tests, nearest first."""
    for test in tests:
        index += step
        while 0 <= index < len(readings) and ANY_WORD not in readings[index].forms:
            if AT_EDGE in test:
                return True
            index += step
        if not 0 <= index < len(readings):
            return AT_EDGE in test
        if test.isdisjoint(readings[index].forms):
            return False
    return True
