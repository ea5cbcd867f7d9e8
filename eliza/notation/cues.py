"""Reads `(@cues ...)`."""

from collections.abc import Sequence
from typing import Literal

from eliza.notation.rules import RuleReader, head, whole_number
from eliza.notation.syntax import Atom, Form, Node
from eliza.script.faults import nearest, shown
from eliza.script.note import Note
from eliza.script.rules import Affix, Cue, Fact, Pattern

_FACTS: dict[str, Literal["after", "said", "heard", "when"]] = {
    "@AFTER": "after",
    "@SAID": "said",
    "@HEARD": "heard",
    "@WHEN": "when",
}


def read_cues(rules: RuleReader, form: Form) -> list[Cue]:
    """Each member of each `(weight ...)` is a cue. The first carries the comments of its group."""
    cues = []
    for group in form.items[1:]:
        first, *members = (_as_words(group.items) if isinstance(group, Form) else []) or [group]
        weight = whole_number(first.text) if isinstance(first, Atom) and first.kind == "word" else None
        if weight is None or not members or isinstance(group, Atom):
            rules.fault(group, "cues stand in brackets after their weight, a whole number", "write (5 word (a phrase))")
            continue
        note = rules.syntax.note(group)
        for member in members:
            if member is not members[0]:
                note = Note(member.line, member.column)
            if (conditions := _conditions(rules, member)) is not None:
                cues.append(Cue(weight, conditions, note=note))
    if len(form.items) == 1:
        rules.fault(form, "@cues is empty", "write (@cues (5 word))")
    return cues


def _as_words(nodes: Sequence[Node]) -> list[Node]:
    """A cue holds no count, so `0800` is a word, and so is `24h`, which the syntax cuts in two."""
    words: list[Node] = []
    number: Atom | None = None
    for node in nodes:
        if isinstance(node, Form):
            words.append(node._replace(items=_as_words(node.items)))
        elif number and node.kind == "word" and node.start == number.end:
            words[-1] = number._replace(kind="word", text=number.text + node.text, end=node.end)
        else:
            words.append(node._replace(kind="word") if node.kind == "number" else node)
        number = node if isinstance(node, Atom) and node.kind == "number" else None
    return words


def _conditions(rules: RuleReader, node: Node) -> tuple[Pattern | Fact, ...] | None:
    if isinstance(node, Atom) and node.kind == "word" and node.text.lower() == "@always":
        return ()
    is_all = isinstance(node, Form) and head(node) == "@ALL" and len(node.items) > 1
    found = [_condition(rules, each) for each in (node.items[1:] if is_all and isinstance(node, Form) else [node])]
    return None if None in found else tuple(each for each in found if each is not None)


def _condition(rules: RuleReader, node: Node) -> Pattern | Fact | None:
    name = head(node) if isinstance(node, Form) else node.text.upper() * (node.kind == "word")
    if isinstance(node, Form) and (kind := _FACTS.get(name)):
        if len(node.items) != 2:
            rules.fault(node, f"in a cue, {name.lower()} takes one name", "write a cue for each")
            return None
        named = rules.member(node.items[1], f"in {name.lower()}", affixes=kind == "heard")
        if isinstance(named, str | Affix):
            return Fact(kind, named)
        rules.stray(node.items[1], f"in {name.lower()}")
        return None
    if name[:1] == "@" and name[1:] and name != "@EDGE":
        known = [each.lower() for each in (*_FACTS, "@ALL", "@ALWAYS") if each != name]
        fix = nearest(name, known) or 'put it in "quotes" if it is a word'
        rules.fault(node, f"{shown(name.lower())} cannot stand here in a cue", fix)
        return None
    is_phrase = isinstance(node, Form) and name[:1] not in ("*", "/")
    return rules.pattern(node.items if is_phrase and isinstance(node, Form) else [node], affixes=True)
