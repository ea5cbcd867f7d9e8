"""Locked phrases, which are sought in the input as typed before anything else looks at it."""

from itertools import chain
from typing import NamedTuple

from eliza.engine.phrases import Phrases
from eliza.engine.words import Marks, Text, marks_for
from eliza.script.model import Script
from eliza.script.tokens import Tokeniser


class Lock(NamedTuple):
    """A locked entry's place in the script, and the words of the text that each element of its phrase took."""

    entry: int
    parts: list[Text]


class Locks:
    def __init__(self, script: Script, *, memo: bool) -> None:
        self._phrases: Phrases[int] = Phrases(loose=True, memo=memo)
        self._spelled: list[tuple[int, list[list[Marks]]]] = []  # an entry, and the tests of each element of a phrase
        tokeniser = Tokeniser(script.settings)
        for number, entry in enumerate(script.locked):
            for spelling in chain.from_iterable(map(tokeniser.spellings, entry.phrases)):
                tests = [[marks_for(word, script.settings) for word in element] for element in spelling]
                self._phrases.add(list(chain(*tests)), len(self._spelled))
                self._spelled.append((number, tests))

    def first(self, typed: Text) -> Lock | None:
        """The first locked entry that has a phrase in the text."""
        found = self._phrases.find([word.forms for word in typed]) if self._phrases else None
        if not found:
            return None
        phrase, start, end = min((min(phrases), start, end) for phrases, start, end in found)
        entry, tests = self._spelled[phrase]
        words = iter(typed[max(start, 0) : end])  # each test takes the next that it fits, and passes over punctuation
        taken = [[next((word for word in words if test & word.forms), None) for test in own] for own in tests]
        return Lock(entry, [list(filter(None, own)) for own in taken])
