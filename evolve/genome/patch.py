"""A script as its difference from the starting script, in JSON values: small to send to a worker, safe to store."""

from dataclasses import fields, is_dataclass, replace
from enum import Enum
from typing import Any

from eliza import Script, model

Patch = dict[str, Any]

_KINDS = {name: kind for name in model.__all__ if isinstance(kind := getattr(model, name), type)}
_SIGNS = {sign.name: sign for sign in (model.JOIN, model.EDGE)}


def patch_of(script: Script, start: Script) -> Patch:
    """Whatever the starting script also has is given by its number there."""
    shared = {id(node): number for number, node in enumerate(_nodes(start))}

    def encode(node: Any) -> Any:
        if node is None or isinstance(node, str | int):
            return node
        if id(node) in shared:
            return {"start": shared[id(node)]}
        if isinstance(node, Enum):
            return {"sign": node.name}
        if is_dataclass(node) or hasattr(node, "_fields"):
            names = [field.name for field in fields(node)] if is_dataclass(node) else node._fields
            return {"kind": type(node).__name__} | {name: encode(getattr(node, name)) for name in names}
        return [encode(each) for each in node]

    parts = {name: encode(getattr(script, name)) for name in ("entries", "none", "memory", "classes")}
    return parts | {"first": script.settings.first}


def patched(start: Script, patch: Patch) -> Script:
    nodes = _nodes(start)

    def decode(value: Any) -> Any:
        match value:
            case list():
                return tuple(map(decode, value))
            case {"start": number}:
                return nodes[number]
            case {"sign": name}:
                return _SIGNS[name]
            case {"kind": kind, **parts}:
                return _KINDS[kind](**{str(name): decode(part) for name, part in parts.items()})
        return value

    parts = {name: decode(patch[name]) for name in ("entries", "none", "memory", "classes")}
    return replace(start, settings=replace(start.settings, first=patch["first"]), **parts)


def _nodes(start: Script) -> list[Any]:
    rules = [start.none, *(rule for entry in start.entries for rule in entry.rules)]
    actions = [action for rule in rules for action in rule.actions]
    return [_NO_NOTE, start.memory, *start.entries, *start.classes, *rules, *actions]


_NO_NOTE = model.Template().note
