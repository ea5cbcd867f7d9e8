"""Shows a fault as a compiler would: the place, the line, a caret and the fix."""

import unicodedata
from contextlib import suppress
from functools import lru_cache

from eliza.errors import ElizaError
from eliza.library import open_script
from eliza.script.faults import Fault
from eliza.script.note import file_of
from eliza.terminal import printable
from eliza.workbench.parts import path_of

_SHOWN_BEFORE, _SHOWN_AFTER = 70, 50  # characters of a long line, on each side of the caret


def render(fault: Fault, name: str, source: str, severity: str = "error", *, encoding: str | None = None) -> str:
    """The fault on a few lines that are safe for a terminal. `name` and `source` are those of its script's own file."""
    if part := file_of(fault.line):
        source = ""
        with suppress(ElizaError):
            source = open_script(name, encoding=encoding).read_list(part)
        name = path_of(name, part)
    place = f"{name}:{fault.line}:{fault.column}" if fault.line else name
    lines = [f"{place}: {severity}: {fault.message}" if place else f"{severity}: {fault.message}"]
    margin = " " * (len(str(fault.line)) + 2)
    if source and 0 < fault.line <= len(_lines(source)):
        before, after = _excerpt(_lines(source)[fault.line - 1], max(fault.column - 1, 0))
        lines.append(f"  {fault.line} | {before}{after}".rstrip())
        lines.append(f"{margin} | {' ' * _width(before)}^")
    if fault.fix:
        lines.append(f"{margin} = {fault.fix}")
    return "\n".join(printable(line.replace("\n", " ")) for line in lines)


@lru_cache(maxsize=1)
def _lines(source: str) -> list[str]:
    return source.split("\n")


def _excerpt(line: str, at: int) -> tuple[str, str]:
    """What is shown of a line before the caret, and from it on."""
    start = 0 if len(line) <= _SHOWN_BEFORE + _SHOWN_AFTER else max(at - _SHOWN_BEFORE, 0)
    end = start + _SHOWN_BEFORE + _SHOWN_AFTER
    before, after = "…" * (start > 0) + line[start:at], line[at:end] + "…" * (end < len(line))
    return printable(before.replace("\t", "    ")), printable(after.replace("\t", "    "))


def _width(text: str) -> int:
    """How many columns of a terminal the text fills."""
    spacing = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in spacing)
