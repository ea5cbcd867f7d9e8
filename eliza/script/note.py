"""Comments and source positions, which ride beside the model and are no part of its equality."""

from dataclasses import dataclass, field
from typing import NamedTuple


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
