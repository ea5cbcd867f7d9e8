"""Turns a whole text round, from the speaker's point of view to the listener's."""

from collections.abc import Iterable

from eliza.engine.machine import machine_of
from eliza.engine.words import Reading, Word
from eliza.script.characters import counterpart
from eliza.script.model import Script
from eliza.script.settings import Settings
from eliza.script.spelling import is_word


def reflect(script: Script, text: str) -> str:
    machine = machine_of(script)
    words = _result(machine.rewrite(list(machine.lexicon.read(text))), script.settings)
    return machine.wording.joined(_result(machine.wording.under_echo_rules(words), script.settings))


def _result(readings: Iterable[Reading], settings: Settings) -> list[Word]:
    """What the readings become. A sentence that began with a capital still does."""
    words: list[Word] = []
    starts_sentence = keeps_case = settings.spelling.keeps_case
    for reading in (each for each in readings if each.typed):
        becomes = list(reading.becomes)
        if starts_sentence and becomes and reading.typed[0].token.lstrip()[:1].isupper():
            first = becomes[0] = becomes[0].copy()
            first.token = " " * first.token.startswith(" ") + settings.capitalised(first.token.lstrip())
        words += becomes
        if keeps_case:
            last = reading.typed[-1].key
            ends_sentence = len(reading.typed) == len(last) == 1 and (counterpart(last) or last) in ".?!"
            starts_sentence = ends_sentence or (starts_sentence and not is_word(last))
    return words
