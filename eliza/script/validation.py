"""The one validator, for written and evolved scripts alike. A valid script prints, reads back and answers any text."""

from collections.abc import Iterable

from eliza.script.checks.entries import EntryChecks
from eliza.script.checks.language import LanguageChecks
from eliza.script.faults import Fault, ScriptError
from eliza.script.language import Include, Rewrite
from eliza.script.model import Script
from eliza.script.note import Note, file_of
from eliza.script.rules import Link
from eliza.script.spelling import SPELLINGS


def validate(script: Script) -> Script:
    """Return the script, or raise a ScriptError that lists all its faults."""
    if found := faults(script):
        raise ScriptError(found)
    return script


def faults(script: Script, reading: Iterable[Fault] = ()) -> list[Fault]:
    """Every fault: first those visible on the spot (with a reader's), then the names that lead nowhere."""
    validator = _Validator(script)
    validator.run()
    return _in_order([*reading, *validator.local]) + _in_order(validator.dangling)


def _in_order(found: list[Fault]) -> list[Fault]:
    return [fault for _, fault in sorted({(file_of(fault.line), fault) for fault in found})]


class _Validator(EntryChecks, LanguageChecks):
    def run(self) -> None:
        script = self.script
        self.check_settings(self.settings)
        if self.settings.text not in SPELLINGS:
            return
        self.greeting(script.opening)
        self.unique("an entry", ((entry.word, entry.note) for entry in script.entries))
        self.unique("a table", ((table.name, table.note) for table in script.tables))
        for entry in script.entries:
            self.entry(entry)
        if self.settings.first:
            note = self.settings.notes.get("first", self.settings.note)
            self.action(Link(self.settings.key(self.settings.first), note=note), 0)
        self.memory(script.memory)
        self.none(script)
        if script.locked or script.rewrites or script.classes or script.tables or script.lists:
            self.extended(Note(), "locked entries, rewrites, word classes, tables or lists")
        for locked in script.locked:
            self.locked(locked)
        for rewrites in script.rewrites:
            self.options(rewrites.note, rewrites.options, rewrites.echo)
            for rule in rewrites.rules:
                if isinstance(rule, Include):
                    self.include(rule, 2)
                else:
                    self.rewrite(rule, rewrites.echo)
                options = rule.options.within(rewrites.options) if isinstance(rule, Rewrite) else rewrites.options
                self.spellings(rule.note, options.after + getattr(rule, "phrase", ()) + options.before)
        for word_class in script.classes:
            self.word_class(word_class)
        for table in script.tables:
            self.table(table)
        if len(self.lists) < len(script.lists):
            self.fault(script.lists[-1].note, "two lists have the same name")
