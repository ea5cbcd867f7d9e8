"""Warnings of what loads, but never fires or does not say what its author will have meant."""

from eliza.notation.reader import ReadList
from eliza.script.faults import Fault
from eliza.script.model import Script
from eliza.script.note import file_of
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


def lint(script: Script, source: str = "", read_list: ReadList | None = None) -> list[Fault]:
    """The warnings, in file order. Some need the script's `source`, and `read_list` for the files that it includes."""
    supply, pointer = Supply(script), Pointer(script, source, read_list)
    found = [*shadowed(script), *loops(script), *idle_language(script)]
    for kind in (unmatched, idle_dialogue, empty_slots, idle_cues, traps):
        found += kind(script, supply, pointer)
    return [fault for _, fault in sorted({(file_of(fault.line), fault) for fault in found})]
