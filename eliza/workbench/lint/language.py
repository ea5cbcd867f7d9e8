"""Rewrites, includes and table rows that have no effect."""

from collections.abc import Iterator

from eliza.script.faults import Fault, shown
from eliza.script.language import Include, Rewrite
from eliza.script.model import Script
from eliza.script.note import Note
from eliza.workbench.lint.shadows import folded
from eliza.workbench.lint.supply import listed
from eliza.workbench.lint.wording import where


def idle_language(script: Script) -> Iterator[Fault]:
    yield from _repeated_rewrites(script)
    yield from _repeated_rows(script)
    yield from _idle_includes(script)


def _repeated_rewrites(script: Script) -> Iterator[Fault]:
    first: dict[object, Rewrite] = {}
    for group in script.rewrites:
        for rule in group.rules:
            if isinstance(rule, Rewrite):
                options = rule.options.within(group.options)
                sought = [tuple(folded(script, e) for e in it) for it in (options.after, rule.phrase, options.before)]
                if (winner := first.setdefault((group.echo, options.plain, *sought), rule)) is not rule:
                    message = f"this rewrite never applies: the one {where(winner.note)} takes the same words"
                    yield Fault.at(rule.note, message, "merge the two")


def _repeated_rows(script: Script) -> Iterator[Fault]:
    for table in script.tables:
        first: dict[object, Note] = {}
        for change in table.changes:
            if (old := folded(script, change.old)) in first:
                message = f"this row never applies: the one {where(first[old])} changes the same letters"
                yield Fault.at(change.note, message, "remove one of them")
            first.setdefault(old, change.note)


def _idle_includes(script: Script) -> Iterator[Fault]:
    lists = {each.name: each for each in script.lists}
    members = [member for each in script.classes for member in each.members]
    for member in (*members, *(rule for group in script.rewrites for rule in group.rules)):
        if isinstance(member, Include) and next(listed(lists, member), None) is None:
            columns = " and ".join(map(str, member.columns))
            message = f"this include adds nothing: no row of {shown(member.name)} fills column {columns}"
            yield Fault.at(member.note, message, "part the columns with tabs, and count them from 1")
