"""The one pass over a whole input, which applies rewrites, gathers changes of flags and finds locked phrases."""

from collections.abc import Callable

from eliza.engine.alike import Alike
from eliza.engine.contexts import Contexts
from eliza.engine.locks import first_locked
from eliza.engine.rewriting import Phrase
from eliza.engine.words import AT_EDGE, FlagChange, Marks, Reading, Word

# A rewrite to try at a word: the tests still to be made, and what it makes of the word if it takes no other.
Trial = tuple[Phrase, tuple[tuple[int, Marks], ...], Reading | None]

_EDGE = frozenset((AT_EDGE,))
_NO_WORD = Word("", "", _EDGE, _EDGE)
TAKEN = Reading((_NO_WORD,))  # what is left of a word that a phrase has taken
TAKEN.becomes = ()


class Rewriter:
    """`apply` takes a Phrase and then its readings, and makes them one."""

    def __init__(self, apply: Callable[[tuple[object, ...]], Reading], contexts: Contexts, alike: Alike) -> None:
        self._apply, self._contexts, self._alike = apply, contexts, alike
        self._end = Reading((_NO_WORD,))  # stands after the last word, and so before the first
        self._end.precedes, self._end.follows = contexts.sides(_EDGE)

    def trials(self, reading: Reading, phrases: list[Phrase], fitting: int) -> list[Trial]:
        """Those of a word's rewrites that may apply between neighbours that fit these contexts."""
        return [
            (
                phrase,
                phrase.far_tests if self._contexts.settles(phrase.context) else phrase.tests,
                self._apply((phrase, reading)) if phrase.length == 1 else None,
            )
            for phrase in phrases
            if self._contexts.bit(phrase.context) & fitting
        ]

    def run(self, readings: list[Reading]) -> tuple[list[FlagChange], int | None]:
        """Rewrite the readings in place: a phrase's stands for its first word, and TAKEN for each other.

        Gives their changes of flags, and the number of the first locked entry that has a phrase among them as typed.
        """
        typed = [*readings, self._end]
        changes: list[FlagChange] = []
        anchors: list[int] = []
        is_plain = None
        for start, reading in enumerate(typed):
            if not reading.contexts:
                continue
            if not (fitting := reading.contexts & typed[start + 1].follows):
                continue
            if not (fitting := fitting & typed[start - 1].precedes):
                continue
            if reading.locks and fitting & reading.lock_contexts:
                anchors.append(start)
            if readings[start] is TAKEN:
                continue
            for phrase, tests, outcome in () if reading.trials is None else reading.trials[fitting]:
                for offset, test in tests:
                    at = start + offset
                    if test.isdisjoint(typed[at].forms if 0 <= at < len(typed) else _EDGE):
                        break
                else:  # every test is passed
                    if phrase.needs_plain:
                        if is_plain is None:
                            is_plain = self._alike.is_plain("".join([each.typed[0].key for each in typed]))
                        if not is_plain:
                            continue
                    if outcome is None:
                        taken = typed[start : min(start + phrase.length, len(readings))]
                        outcome = self._apply((phrase, *taken))
                        readings[start : start + len(taken)] = [TAKEN] * len(taken)
                    readings[start] = reading = outcome
                    break
            if reading.flags:
                changes += reading.flags
        return changes, first_locked(typed[:-1], anchors) if anchors else None
