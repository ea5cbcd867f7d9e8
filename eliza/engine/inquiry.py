"""Questions about a text that take no turn, for those who explain one."""

from collections.abc import Sequence

from eliza.engine.machine import machine_of
from eliza.engine.words import marks_for
from eliza.script.model import Script
from eliza.script.rules import Element, Pattern


def raised_by(script: Script, text: str) -> list[str]:
    """The keys of the keywords that a text raises, in all its clauses."""
    lexicon = machine_of(script).lexicon
    return list(dict.fromkeys(key for each in lexicon.rewrite(lexicon.read_all(text)) for _, key in each.keywords))


def absent_element(script: Script, pattern: Pattern, user: str, text: Sequence[str]) -> Element | None:
    """The first element of a pattern that nothing in a step's `text` satisfies. `user` is the turn's input."""
    lexicon = machine_of(script).lexicon
    made = [word for each in lexicon.rewrite(lexicon.read_all(user)) for word in each.becomes]
    present = {mark for word in made for mark in word.marks if mark.startswith("tag:")}
    present.update(*(lexicon.word(" " + word).marks for word in text))
    absent = (it for it in pattern if not isinstance(it, int) and present.isdisjoint(marks_for(it, script.settings)))
    return next(absent, None)
