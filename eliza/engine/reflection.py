"""Turns a whole text round, from the speaker's point of view to the listener's."""

from collections.abc import Iterable

from eliza.engine.machine import machine_of
from eliza.engine.tables import capitalised
from eliza.engine.words import Reading, Word
from eliza.script.model import Script
from eliza.script.spelling import is_word


def reflect(script: Script, text: str) -> str:
    lexicon = machine_of(script).lexicon
    words = _result(lexicon.rewrite(lexicon.read_all(text)), script)
    if lexicon.has_echoes:
        words = _result(lexicon.echo(words), script)
    return "".join(word.echo for word in words).lstrip(" ")


def _result(readings: Iterable[Reading], script: Script) -> list[Word]:
    """What the readings become. A sentence that began with a capital still does."""
    words: list[Word] = []
    starts_sentence = script.settings.spelling.keeps_case
    for reading in readings:
        becomes = list(reading.becomes)
        typed = reading.typed[0].token.lstrip()
        if starts_sentence and becomes and typed[:1].isupper():
            first = becomes[0]
            gap, spelled = " " * first.token.startswith(" "), first.token.lstrip()
            becomes[0] = Word(gap + capitalised(spelled), first.key, first.marks, first.forms)
        words += becomes
        if script.settings.spelling.keeps_case:
            last = reading.typed[-1].key
            starts_sentence = (last in ".?!" and len(reading.typed) == 1) or (starts_sentence and not is_word(last))
    return words
