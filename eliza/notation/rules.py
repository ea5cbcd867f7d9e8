"""Reads words, patterns, templates and rules out of forms."""

import re
from collections.abc import Sequence
from typing import Any

from eliza.notation.syntax import Atom, Form, Node, Syntax
from eliza.script.checks.common import MAX_NUMBER
from eliza.script.faults import nearest, shown
from eliza.script.language import word_or_affix
from eliza.script.note import Note
from eliza.script.rules import (
    BREAK,
    EDGE,
    JOIN,
    OFFERS,
    Action,
    Affix,
    Choice,
    Element,
    Group,
    Item,
    Link,
    NewKey,
    Part,
    Pattern,
    Pre,
    Recall,
    Remember,
    Rule,
    Sign,
    Store,
    Template,
)
from eliza.script.settings import Settings

_SAME_LINE = Note()
# The forms that may follow a pattern, each with the field of a rule that it fills.
GUARDS = {"@after": "after", "@when": "when", "@when-all": "when_all", "@unless": "unless"}
EFFECTS = {"@set": "sets", "@clear": "clears", "@store": "stores", "@expect": "expect", "@event": "events"}
_IN_REPLY = ("@IF", "@RECALL", "@OFFERS", "@BREAK")


def whole_number(text: str) -> int | None:
    return int(text) if re.fullmatch("[+-]?[0-9]{1,20}", text) else None


def head(node: Node) -> str:
    """The unquoted word or `=` that opens a form, in capitals, or "". A quoted word is never a reserved one."""
    if isinstance(node, Form) and node.items and isinstance(first := node.items[0], Atom):
        return first.text.upper() if first.kind in ("word", "=") else ""
    return ""


def _is_text(node: Node) -> bool:
    """Whether it is a word, and could not be taken for a stem, an ending, a group's mark or a reserved word."""
    if isinstance(node, Form) or node.kind != "word":
        return isinstance(node, Atom) and node.kind == "quoted"
    return node.text[0] not in "@*/" and word_or_affix(node.text) == node.text


def split_at_equals(nodes: Sequence[Node]) -> tuple[Sequence[Node], Sequence[Node] | None]:
    for index, node in enumerate(nodes):
        if isinstance(node, Atom) and node.kind == "=":
            return nodes[:index], nodes[index + 1 :]
    return nodes, None


def member_notes(syntax: Syntax, form: Form, members: Sequence[Node]) -> tuple[Note, ...]:
    """A note for each of these items of a form that starts a line, and an empty one for each of the others."""
    notes, starts, last_line = [], {member.start for member in members}, form.line
    for node in form.items:
        if node.start in starts:
            place = Form([], node.line, node.column, node.start, node.end, node.line)
            notes.append(syntax.note(place) if node.line > last_line else _SAME_LINE)
        last_line = node.end_line if isinstance(node, Form) else node.line
    return tuple(notes)


class RuleReader:
    """Reports a form of the wrong shape and reads on. What a well-shaped form may say is the validator's affair."""

    def __init__(self, syntax: Syntax, settings: Settings, *, verbatim: bool = False) -> None:
        self.syntax, self.fault, self.extended = syntax, syntax.fault, syntax.extended
        self.spelling, self._verbatim = settings.spelling, verbatim or settings.spelling.keeps_case

    def spelled(self, text: str) -> str:
        return text if self._verbatim else self.spelling.normalise(text)

    def stray(self, node: Node, where: str, fix: str = "") -> None:
        what = "a bracket" if isinstance(node, Form) else shown(node.text)
        self.fault(node, f"{what} cannot stand {where}", fix)

    def word(self, node: Node, where: str) -> str | None:
        if isinstance(node, Atom) and node.kind in ("word", "quoted"):
            return self.spelled(node.text)
        self.stray(node, where, 'put it in "quotes" if it is a word' * (self.extended and isinstance(node, Atom)))
        return None

    def words(self, nodes: Sequence[Node], where: str) -> tuple[str, ...]:
        return tuple(word for node in nodes if (word := self.word(node, where)) is not None)

    def number(self, atom: Atom) -> int:
        digits = atom.text.lstrip("0") or "0"
        if len(digits) > len(str(MAX_NUMBER)):
            self.fault(atom, f"a number is at most {MAX_NUMBER:,}", 'put it in "quotes" if it is text' * self.extended)
            return 1
        return int(digits)

    def member(self, node: Node, where: str, *, affixes: bool, phrases: bool = False) -> str | Affix | Sign | None:
        """With `phrases`, `(ice cream)` is another way to write `"ice cream"`."""
        if isinstance(node, Form) and self.extended and node.items and all(map(_is_text, node.items)) and phrases:
            return " ".join(self.spelled(each.text) for each in node.items if isinstance(each, Atom))
        word = self.word(node, where)
        if word is not None and affixes and isinstance(node, Atom) and node.kind == "word":
            return EDGE if word.lower() == EDGE.value else word_or_affix(word)
        return word

    def marked(self, form: Form) -> tuple[str, Sequence[Node]]:
        """A group's `*` or `/`, which may touch the first word, and its other nodes."""
        if (mark := head(form)[:1]) in ("*", "/") and isinstance(first := form.items[0], Atom):
            return mark, [first._replace(text=first.text[1:])] * (first.text != mark) + form.items[1:]
        return "", form.items

    def pattern(self, nodes: Sequence[Node], *, affixes: bool = False) -> Pattern:
        elements: list[Element | None] = []
        for node in nodes:
            if isinstance(node, Form):
                mark, inside = self.marked(node)
                lists = mark == "*"
                members = (self.member(each, "in a group", affixes=affixes and lists, phrases=lists) for each in inside)
                elements.append(Group(mark, tuple(member for member in members if member is not None)))
            elif node.kind == "number":
                elements.append(self.number(node))
            else:
                elements.append(self.member(node, "in a pattern", affixes=affixes))
        return tuple(element for element in elements if element is not None)

    def items(self, nodes: Sequence[Node], *, numbers_are_words: bool = False) -> tuple[Item, ...]:
        items: list[Item] = []
        end, joins = -1, self.spelling.keeps_case
        for node in nodes:
            item: Item | None
            if isinstance(node, Form):
                item = self.insert(node) if head(node) in _IN_REPLY and self.extended else self.part(node)
            elif node.kind == "number":
                item = node.text if numbers_are_words else self.part(node)
            else:
                item = node.text if joins and node.kind == "word" else self.word(node, "in a reply")
            if item:
                items += (JOIN, item) if joins and node.start == end else (item,)
                end = node.end
        return tuple(items)

    def part(self, node: Node) -> Part | None:
        """`3`, or `(3 TABLE ...)`."""
        number, *tables = node.items or [node] if isinstance(node, Form) and self.extended else [node]
        if isinstance(number, Atom) and number.kind == "number":
            return Part(self.number(number), self.words(tables, "as a table's name"), note=Note(node.line, node.column))
        fix = 'is a ) missing before it? Brackets that are text go in "quotes"'
        self.stray(node, "in a reply", fix if self.extended else "is a ) missing before it?")
        return None

    def insert(self, form: Form) -> Item | None:
        """A form that stands among the words of a reply."""
        match head(form), form.items[1:]:
            case "@IF", _:
                return self.choice(form)
            case "@RECALL", [node]:
                name = self.word(node, "as a slot's name")
                return Recall(name, note=Note(form.line, form.column)) if name else None
            case "@RECALL", _:
                self.fault(form, "@recall names one slot", "write (@recall NAME)")
            case name, []:
                return OFFERS if name == "@OFFERS" else BREAK
            case name, _:
                self.fault(form, f"{name.lower()} takes nothing", f"write ({name.lower()})")
        return None

    def choice(self, form: Form) -> Choice:
        cases: list[tuple[str, tuple[Item, ...]]] = []
        otherwise: tuple[Item, ...] = ()
        for case in form.items[1:]:
            if not isinstance(case, Form) or not case.items:
                self.stray(case, "in an @if", "write (@if (flag wording) (@else wording))")
            elif head(case) == "@ELSE":
                otherwise = self.items(case.items[1:])
                if case is not form.items[-1]:
                    self.fault(case, "@else comes last")
            elif flag := self.word(case.items[0], "as a flag"):
                cases.append((flag, self.items(case.items[1:])))
        return Choice(tuple(cases), otherwise)

    def template(self, form: Form) -> Template:
        return Template(self.items(form.items), note=self.syntax.note(form))

    def link(self, form: Form, note: Note) -> Link | None:
        if len(form.items) != 2:
            self.fault(form, "a link names one keyword", "write (=KEYWORD)")
        elif target := self.word(form.items[1], "as a link's target"):
            return Link(target, note=note)
        return None

    def action(self, form: Form) -> Action:
        """A faulty action reads as an empty reply, so that its rule is not also blamed for having none."""
        note, reserved = self.syntax.note(form), head(form)
        match form.items:
            case _ if reserved == "=":
                return self.link(form, note) or Template()
            case [_] if reserved == "NEWKEY":
                return NewKey(note=note)
            case [_, Form() as template, Form() as target] if reserved == "PRE" and head(target) == "=":
                link = self.link(target, Note(target.line, target.column))
                return Pre(self.inner(template, template.items), link, note=note) if link else Template()
            case [_, Form(), *_] if reserved == "PRE":
                self.fault(form, "PRE takes a template and a link", "write (PRE (template) (=KEYWORD))")
                return Template()
            case [_, *nodes] if reserved == "@REMEMBER" and self.extended:
                return Remember(self.inner(form, nodes), note=note)
        if self.extended and reserved in _IN_REPLY:
            self.fault(form, f"{reserved.lower()} stands inside a reply", "put a further pair of brackets round it")
            return Template()
        if self.extended and reserved[1:].isalpha() and reserved[0] == "@":
            fix = nearest(reserved, [*GUARDS, *EFFECTS, "@remember"]) or 'a reply that starts so goes in "quotes"'
            self.fault(form, f"{shown(reserved.lower())} is not an action", fix)
        return Template(self.items(form.items), note=note)

    def inner(self, form: Form, nodes: Sequence[Node]) -> Template:
        """A template inside a node that holds the comments."""
        return Template(self.items(nodes), note=Note(form.line, form.column))

    def rule(self, form: Form) -> Rule | None:
        if not form.items or not isinstance(pattern := form.items[0], Form):
            self.fault(form, "a rule starts with a pattern in brackets", "write ((0) (a reply))")
            return None
        note = self.syntax.note(form, whole=False)
        elements = self.pattern(pattern.items)
        actions: list[Action] = []
        fields: dict[str, Any] = {}
        for node in form.items[1:]:
            if isinstance(node, Atom):
                self.stray(node, "between replies", "put each reply in brackets")
                actions.append(Template())
                break
            if self.extended and (field := GUARDS.get(name := head(node).lower()) or EFFECTS.get(name)):
                self.dialogue(node, field, fields)
            else:
                actions.append(self.action(node))
        if not pattern.items:
            note = note._replace(line=pattern.line, column=pattern.column)
        return Rule(elements, tuple(actions), **fields, note=note)

    def dialogue(self, form: Form, field: str, fields: dict[str, Any]) -> None:
        """Add a guard or an effect to the fields of its rule."""
        name, nodes = head(form).lower(), form.items[1:]
        if field == "stores":
            if len(nodes) != 2 or (isinstance(nodes[1], Atom) and nodes[1].kind != "number"):
                self.fault(form, "@store takes a name and the number of a part", "write (@store NAME 4)")
            elif (slot := self.word(nodes[0], "as a slot's name")) and (part := self.part(nodes[1])):
                fields[field] = (*fields.get(field, ()), Store(slot, part))
        elif field == "expect":
            if len(nodes) != 1 or field in fields:
                self.fault(form, "a rule expects one keyword", "write (@expect KEYWORD) once")
            else:
                fields[field] = self.word(nodes[0], "as a keyword") or ""
        elif not nodes and field not in ("when", "sets", "clears"):  # stored scripts may hold those three empty
            self.fault(form, f"{name} needs a name", f"write ({name} NAME)")
        else:
            fields[field] = fields.get(field, ()) + self.words(nodes, f"in {name}")
