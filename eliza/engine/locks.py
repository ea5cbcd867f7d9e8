"""Finds a locked entry's phrase in the input. Punctuation between its words is passed over."""

from collections.abc import Iterable

from eliza.engine.words import ANY_WORD, ANYTHING, AT_EDGE, NO_MARKS, Lock, Marks, Reading


def company(locks: Iterable[Lock]) -> Marks:
    """Of a word that anchors these phrases: the marks of which a neighbour needs one, for any of them to be there."""
    neighbours = [tests[place - 1 if place else 1] if len(tests) > 1 else ANYTHING for _, place, tests in locks]
    return NO_MARKS.union([AT_EDGE], *neighbours) if neighbours else NO_MARKS


def first_locked(readings: list[Reading], places: Iterable[int]) -> int | None:
    """The number of the first locked entry that has a phrase in the input, anchored at one of these places."""
    found = None
    for index in places:
        reading = readings[index]
        if (
            0 < index < len(readings) - 1
            and reading.lock_company.isdisjoint(readings[index - 1].forms)
            and reading.lock_company.isdisjoint(readings[index + 1].forms)
        ):
            continue
        for number, place, tests in reading.locks:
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
