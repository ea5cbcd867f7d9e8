"""Comments and source positions, which ride beside the model and are no part of its equality."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Line(int):
    """The number of a line in a file that the script includes. In the script's own file, it is a plain number."""

    file: str


def file_of(line: int) -> str:
    """The name, as @include gives it, of the file that a line is in; or "" for the script's own."""
    return line.file if isinstance(line, Line) else ""


def in_file(number: int, file: str) -> int:
    line = Line(number)
    line.file = file
    return line if file else int(number)


def line_name(line: int) -> str:
    return f"line {line} of {file_of(line)}" if file_of(line) else f"line {line}"


class Note(NamedTuple):
    """Where a node was written (line 0: nowhere), the comments above it ("" is an empty line), and the one after it."""

    line: int = 0
    column: int = 0
    comments: tuple[str, ...] = ()
    remark: str = ""
    members: "tuple[Note, ...]" = ()  # of the bare words or phrases that a form lists


@dataclass(frozen=True)
class Noted:
    note: Note = field(default=Note(), compare=False, repr=False, kw_only=True)
