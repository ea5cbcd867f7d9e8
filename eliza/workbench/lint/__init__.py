"""Warnings of what loads, but never fires or does not say what its author will have meant."""

from eliza.script.faults import Fault
from eliza.script.model import Script
from eliza.workbench.lint.cues import idle_cues
from eliza.workbench.lint.dialogue import idle_dialogue
from eliza.workbench.lint.language import idle_language
from eliza.workbench.lint.loops import loops
from eliza.workbench.lint.shadows import shadowed
from eliza.workbench.lint.slots import empty_slots
from eliza.workbench.lint.supply import Supply
from eliza.workbench.lint.traps import traps
from eliza.workbench.lint.unmatched import unmatched
from eliza.workbench.lint.wording import Pointer


def lint(script: Script, source: str = "") -> list[Fault]:
    """The warnings, in file order. With the script's `source`, one about a word points at that word."""
    supply, pointer = Supply(script), Pointer(source)
    found = [*shadowed(script), *loops(script), *idle_language(script)]
    for kind in (unmatched, idle_dialogue, empty_slots, idle_cues, traps):
        found += kind(script, supply, pointer)
    return sorted(set(found))
