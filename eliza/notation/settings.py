"""Reads the `(@settings ...)` form."""

from dataclasses import replace
from typing import Any

from eliza.notation.rules import head, member_notes, whole_number
from eliza.notation.syntax import Atom, Form, Syntax
from eliza.script.faults import nearest, shown
from eliza.script.note import Note
from eliza.script.settings import CHOICES, LISTS, NUMBERS, VERSION, Settings, defaults

NAMES = ("version", "language", *CHOICES, *LISTS, "alike", "first", *NUMBERS)


def read_settings(syntax: Syntax, form: Form) -> Settings:
    note = syntax.note(form, whole=False)
    values: dict[str, Any] = {}
    notes: dict[str, Note] = {}
    for node in form.items[1:]:
        name = head(node).lower().replace("-", "_")
        if not isinstance(node, Form) or not name:
            syntax.fault(node, "a setting is a name and its values in brackets", "such as (language en)")
        elif name not in NAMES:
            known = [each.replace("_", "-") for each in NAMES]
            syntax.fault(node, f"there is no setting {shown(name)}", nearest(name, known) or f"use {', '.join(known)}")
        elif name in notes:
            syntax.fault(node, f"{head(node).lower()} is already set on line {notes[name].line}")
        else:
            own = syntax.note(node, whole=False)
            notes[name] = own._replace(members=member_notes(syntax, node, node.items[1:]))
            if (value := _value(syntax, name, node)) is not None:
                values[name] = value
    if values.pop("version", str(VERSION)) != str(VERSION):
        syntax.fault(form, f"this release reads version {VERSION} of the notation only", "upgrade eliza-evolve")
    return replace(defaults(values.get("text", "modern")), **values, notes=notes, note=note)


def _value(syntax: Syntax, name: str, form: Form) -> object:
    if name == "alike":
        pairs = [_texts(syntax, pair, skip=0) if isinstance(pair, Form) else () for pair in form.items[1:]]
        if all(len(pair) == 2 for pair in pairs):
            return tuple(pairs)
        syntax.fault(form, "alike takes pairs: a letter, and the plain one that may be typed for it", "such as (é e)")
        return None
    texts = _texts(syntax, form, skip=1)
    if name in LISTS:
        _check_quoted(syntax, name, form)
        return texts
    if len(texts) != 1:
        syntax.fault(form, f"{head(form).lower()} takes one value")
    elif name in NUMBERS:
        if (number := whole_number(texts[0])) is not None:
            return number
        syntax.fault(form, f"{head(form).lower()} takes a whole number")
    elif name not in CHOICES:
        return texts[0]
    elif texts[0].lower() in CHOICES[name]:
        return texts[0].lower()
    else:
        syntax.fault(form, f"{head(form).lower()} must be {' or '.join(CHOICES[name])}")
    return None


def _check_quoted(syntax: Syntax, name: str, form: Form) -> None:
    """A sentence that is not in straight quotes would pass for several texts of one word each."""
    bare = [node for node in form.items[1:] if isinstance(node, Atom) and node.kind != "quoted"]
    if curly := next((atom for atom in bare if atom.text[1:] and atom.text[0] in "“”„"), None):
        syntax.fault(curly, "curly quotation marks do not quote", 'use straight ones: "…"')
    elif len(bare) > 1 and name in ("greetings", "farewell"):
        syntax.fault(bare[0], f"each of these words would be a text of its own in {name}", 'put the text in "quotes"')


def _texts(syntax: Syntax, form: Form, skip: int) -> tuple[str, ...]:
    for node in form.items[skip:]:
        if isinstance(node, Form):
            syntax.fault(node, "a bracket cannot stand here", 'put text of several words in "quotes"')
    return tuple(node.text for node in form.items[skip:] if isinstance(node, Atom))
