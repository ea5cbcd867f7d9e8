"""Warnings of what loads but never fires. Each is certain, or else names the one way in which the rule may fire."""

from eliza.script.faults import Fault
from eliza.script.model import Script
from eliza.workbench.lint.language import idle_language
from eliza.workbench.lint.loops import loops
from eliza.workbench.lint.shadows import shadowed
from eliza.workbench.lint.unmatched import unmatched


def lint(script: Script, source: str = "") -> list[Fault]:
    """The warnings, in file order. With the script's `source`, one about a word points at that word."""
    return sorted({*shadowed(script), *unmatched(script, source), *loops(script), *idle_language(script)})
