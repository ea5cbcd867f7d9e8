"""What is wrong with a script, and where."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from eliza.errors import ElizaError
from eliza.script.note import Note, file_of


class Fault(NamedTuple):
    """Line and column count from 1, and are 0 in a script that was never text."""

    line: int
    column: int
    message: str
    fix: str = ""

    @classmethod
    def at(cls, note: Note, message: str, fix: str = "") -> "Fault":
        return cls(note.line, note.column, message, fix)

    def describe(self, name: str) -> str:
        """`name` is that of the script's own file."""
        if file := file_of(self.line):
            name = os.path.join(os.path.dirname(name), file)  # noqa: PTH118, PTH120 - a name, which need be no path
        place = f"{name}:{self.line}:{self.column}" if self.line else name
        return f"{place}: {self.message}" + (f"; {self.fix}" if self.fix else "")


class ScriptError(ElizaError):
    """A script that cannot be used. `faults` holds them all; the message and `line` are those of the first."""

    def __init__(self, faults: Iterable[Fault], name: str = "<script>", source: str = "") -> None:
        self.faults, self.name, self.source = tuple(faults), name, source
        super().__init__(self.faults, name, source)

    @property
    def line(self) -> int:
        return self.faults[0].line

    @property
    def column(self) -> int:
        return self.faults[0].column

    def __str__(self) -> str:
        first, more = self.faults[0], len(self.faults) - 1
        text = first.describe(self.name) if self.name else first.message
        return text + (f" (and {more} more: `eliza check` lists them)" if more else "")


def shown(word: object) -> str:
    """A word from the script, short enough to stand in a message."""
    text = str(word)
    return text if len(text) <= 40 else text[:39] + "…"


def nearest(word: str, known: Iterable[str]) -> str:
    """A fix that suggests the known word most like this one, or "" if none is like it."""
    from difflib import get_close_matches  # only a faulty script pays for the import

    spelled = {each.upper(): each for each in known}
    close = get_close_matches(word[:100].upper(), spelled, n=1)
    return f"did you mean {spelled[close[0]]}?" if close else ""
