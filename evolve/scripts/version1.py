"""Reads the best script out of a checkpoint of version 1. That format is frozen, and so is this reader.

It holds a script as its difference from the starting script, and of that only a hash. The scripts that were bundled
with it are kept in version1.zip, each in a file named by its hash, since today's may differ.
"""

import zipfile
from dataclasses import replace
from importlib.resources import files
from typing import Any

from eliza import Script, model, parse, validate
from evolve.run.folder import Json

_KINDS = ("Affix", "Choice", "Entry", "Group", "Include", "Link", "Memory", "NewKey", "Note", "Options", "Part", "Pre")
_KINDS += ("Remember", "Rule", "Template", "WordClass")  # type: ignore[assignment]


def scripts_of(saved: Json, given: Script) -> tuple[Script, Script]:
    """The script that the run started from, which is the one `given` unless it was bundled; and its best so far."""
    start = given
    with files(__package__).joinpath("version1.zip").open("rb") as file, zipfile.ZipFile(file) as bundled:
        if (name := saved["identity"]["script"] + ".eliza") in bundled.namelist():
            start = parse(bundled.read(name).decode())
    rules = [start.none, *(rule for entry in start.entries for rule in entry.rules)]
    nodes = [model.Note(), start.memory, *start.entries, *start.classes, *rules, *(a for r in rules for a in r.actions)]

    def decode(value: Any) -> Any:
        match value:
            case list():
                return tuple(map(decode, value))
            case {"start": number}:
                return nodes[number]
            case {"sign": sign}:
                return {"JOIN": model.JOIN, "EDGE": model.EDGE}[sign]
            case {"kind": kind, **parts} if kind in _KINDS:
                return getattr(model, kind)(**{str(name): decode(part) for name, part in parts.items()})
        return value

    patch = saved["winner"]
    parts = {name: decode(patch[name]) for name in ("entries", "none", "memory", "classes")}
    return start, validate(replace(start, settings=replace(start.settings, first=patch["first"]), **parts))
