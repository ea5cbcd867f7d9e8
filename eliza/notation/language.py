"""Reads the forms that describe a language: @rewrite, @echo, @words and @table."""

from collections.abc import Sequence
from typing import Any

from eliza.notation.rules import RuleReader, head, member_notes, split_at_equals
from eliza.notation.syntax import Atom, Form, Node
from eliza.script.faults import nearest, shown
from eliza.script.language import Change, Include, Options, Rewrite, Rewrites, Table, WordClass
from eliza.script.note import Note
from eliza.script.rules import Affix, Part

WORD_OPTIONS = {"@key": "keys", "@tag": "tags", "@set": "sets", "@clear": "clears"}
CONTEXT_OPTIONS = {"@after": "after", "@before": "before"}


class LanguageReader:
    def __init__(self, rules: RuleReader) -> None:
        self.rules, self.syntax, self.fault = rules, rules.syntax, rules.fault
        self.includes: list[Include] = []

    def options(self, nodes: Sequence[Node]) -> tuple[Options, list[Node]]:
        """The options among the nodes, and the other nodes."""
        values: dict[str, Any] = {}
        others = []
        for node in nodes:
            name = head(node).lower()
            if not isinstance(node, Form) or not name.startswith("@") or name == "@include":
                others.append(node)
            elif field := WORD_OPTIONS.get(name):
                values[field] = values.get(field, ()) + self.rules.words(node.items[1:], f"in {name}")
            elif field := CONTEXT_OPTIONS.get(name):
                if field in values:
                    self.fault(node, f"{name} is given twice", "list alternatives in (* ...)")
                values[field] = self.rules.pattern(node.items[1:], affixes=True)
            elif name in ("@quiet", "@plain"):
                values[name[1:]] = True
            else:
                known = [*WORD_OPTIONS, *CONTEXT_OPTIONS, "@quiet", "@plain", "@include"]
                self.fault(node, f"there is no option {shown(name)}", nearest(name, known) or f"use {', '.join(known)}")
        return Options(**values), others

    def include(self, form: Form, columns: tuple[int, ...], note: Note) -> list[Include]:
        atoms = [node for node in form.items[1:] if isinstance(node, Atom)]
        if len(atoms) < max(1, len(form.items) - 1) or any(atom.kind != "number" for atom in atoms[1:]):
            self.fault(form, "@include takes a file's name and column numbers", 'such as (@include "verbs.tsv" 1 2)')
            return []
        self.includes.append(Include(atoms[0].text, tuple(map(self.rules.number, atoms[1:])) or columns, note=note))
        return self.includes[-1:]

    def rewrites(self, form: Form) -> Rewrites:
        note = self.syntax.note(form, whole=False)
        options, nodes = self.options(form.items[1:])
        rules: list[Rewrite | Include] = []
        for node in nodes:
            if isinstance(node, Atom):
                self.rules.stray(node, "between rewrites", "write (old words = new words)")
            elif head(node) == "@INCLUDE":
                rules += self.include(node, (1, 2), self.syntax.note(node))
            else:
                rules.append(self.rewrite(node))
        return Rewrites(tuple(rules), options, echo=head(form) == "@ECHO", note=note)

    def rewrite(self, form: Form) -> Rewrite:
        options, nodes = self.options(form.items)
        old, new = split_at_equals(nodes)
        becomes: list[str | Affix | Part] = []
        for node in new or ():
            is_part = isinstance(node, Form) or node.kind == "number"
            item = self.rules.part(node) if is_part else self.member(node, "after the =")
            if item is not None:
                becomes.append(item)
        phrase = self.rules.pattern(old, affixes=True)
        return Rewrite(phrase, None if new is None else tuple(becomes), options, note=self.syntax.note(form))

    def member(self, node: Node, where: str, *, phrases: bool = False) -> str | Affix | None:
        member = self.rules.member(node, where, affixes=True, phrases=phrases)
        if member is None or isinstance(member, str | Affix):
            return member
        self.rules.stray(node, where)
        return None

    def word_class(self, form: Form) -> WordClass:
        options, nodes = self.options(form.items[1:])
        members: list[str | Affix | Include] = []
        for node in nodes:
            if isinstance(node, Form) and head(node) == "@INCLUDE":
                members += self.include(node, (1,), Note(node.line, node.column))
            elif (member := self.member(node, "among @words", phrases=True)) is not None:
                members.append(member)
        note = self.syntax.note(form, whole=False)
        note = note._replace(members=member_notes(self.syntax, form, nodes))
        return WordClass(tuple(members), options, note=note)

    def table(self, form: Form) -> Table:
        note = self.syntax.note(form, whole=False)
        name = self.rules.word(form.items[1] if form.items[1:] else form, "as a table's name") or "?"
        rows = [node for node in form.items[2:] if head(node) != "@SPARE-NAMES"]
        changes = tuple(change for row in rows if (change := self.change(row)))
        return Table(name, changes, spare_names=len(rows) < len(form.items[2:]), note=note)

    def change(self, node: Node) -> Change | None:
        if isinstance(node, Form):
            left, right = split_at_equals(node.items)
            sides = [self.member(each, "in a table") for each in (*left, *(left if right is None else right))]
            match sides if len(left) == 1 else None:
                case [str(old), str(new)]:
                    return Change(old, new, note=self.syntax.note(node))
                case [Affix() as affix, "-"]:
                    return Change(affix, "", note=self.syntax.note(node))
                case [Affix() as affix, Affix(text, ending)] if ending == affix.ending:
                    return Change(affix, text, note=self.syntax.note(node))
        self.fault(node, "this is not a row of a table", "write (c- = g-), (g- = -), (word = word) or (word)")
        return None
