"""Questions about a text that take no turn, for those who explain one."""

from collections.abc import Sequence

from eliza.engine.lexicon import result_of
from eliza.engine.machine import machine_of
from eliza.engine.stretching import Stretching
from eliza.engine.words import Reading
from eliza.script.model import Script
from eliza.script.rules import Element, Pattern


def raised_by(script: Script, text: str) -> list[str]:
    """The keys of the keywords that a text raises, in all its clauses."""
    return list(dict.fromkeys(key for reading in _rewritten(script, text) for _, key in reading.keywords))


def absent_element(script: Script, pattern: Pattern, user: str, text: Sequence[str]) -> Element | None:
    """The first element of a pattern that nothing in a step's `text` satisfies. `user` is the turn's input."""
    lexicon = machine_of(script).lexicon
    made = {word.key: word for word in result_of(_rewritten(script, user))}  # with the tags that rewrites gave them
    words = [made.get(script.settings.key(word)) or lexicon.word(" " + word) for word in text]
    tested = (element for element in pattern if not isinstance(element, int))
    return next((it for it in tested if Stretching((0, it, 0), lexicon.tokeniser).match(words) is None), None)


def _rewritten(script: Script, text: str) -> list[Reading]:
    machine = machine_of(script)
    return machine.rewrite(list(machine.lexicon.read(text)))
