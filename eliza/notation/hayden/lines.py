"""Cuts the text into `tag: value` lines, and files each reply under its pattern and each pattern under its key."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from eliza.script.checks.common import MAX_SUGGESTIONS
from eliza.script.faults import Fault, nearest, shown
from eliza.script.note import Note

_PLAIN = ("initial", "final", "quit", "pre", "post", "synon", "key")
_PARENT = {"decomp": "key", "reasmb": "decomp", "reasm_for_memory": "decomp"}
_TAGS = (*_PLAIN, *_PARENT)
_CONTROL = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


@dataclass
class Line:
    """`comments` are those above it, already in the bracketed notation's form."""

    tag: str
    words: list[str]
    number: int
    column: int
    text: str
    comments: list[str]
    below: "list[Line]" = field(default_factory=list)
    skipped: bool = False

    @property
    def value(self) -> str:
        return " ".join(self.words)

    @property
    def place(self) -> Note:
        return Note(self.number, self.column)


class Outline:
    def __init__(self, text: str) -> None:
        self.warnings: list[Fault] = []
        self.lines: list[Line] = []
        self.tagged: dict[str, list[Line]] = {tag: [] for tag in _PLAIN}
        self._open: dict[str, Line] = {}  # the last key, and its last pattern
        self._comments: list[str] = []
        for number, raw in enumerate(text.split("\n"), 1):
            spaced = _CONTROL.sub(" ", raw)
            if (stripped := spaced.strip()).startswith(("#", ";")):
                self._comments.append(";" + stripped[1:])
            elif stripped:
                tag, colon, value = stripped.partition(":")
                column = len(spaced) - len(spaced.lstrip()) + 1
                self._add(Line(tag.rstrip().lower() * bool(colon), value.split(), number, column, stripped, []))

    def warn(self, line: Line, message: str, fix: str = "") -> None:
        self.warnings.append(Fault.at(line.place, message, fix))

    def skip(self, line: Line, reason: str, fix: str = "") -> None:
        """Pass over a line, and those under it."""
        self.warn(line, f"{reason}, so the line is skipped" + " with those under it" * bool(line.below), fix)
        line.comments.append(f"; skipped: {reason}")
        for each in (line, *line.below, *(reply for below in line.below for reply in below.below)):
            each.skipped = True

    def suggestion(self, word: str, known: Iterable[str]) -> str:
        return nearest(word, known) if len(self.warnings) < MAX_SUGGESTIONS else ""

    def comments(self, noted: Iterable[int]) -> tuple[dict[int, tuple[str, ...]], tuple[str, ...]]:
        """Comments and skipped lines, for the next of the noted lines; and those that come after them all."""
        waiting: list[str] = []
        found, keepers = {}, set(noted)
        for line in self.lines:
            waiting += line.comments + [f"; {line.text}"] * line.skipped
            if line.number in keepers:
                found[line.number] = tuple(waiting)
                waiting.clear()
        return found, (*waiting, *self._comments)

    def _add(self, line: Line) -> None:
        line.comments, self._comments = self._comments, []
        self.lines.append(line)
        if line.tag == "key":
            self._open = {}
        if line.tag in ("key", "decomp"):
            self._open[line.tag] = line
        if not line.tag:
            self.skip(line, "this is not a `tag: value` line", "start a comment with #")
        elif line.tag not in _TAGS:
            self.skip(line, f"there is no tag {shown(line.tag)}", self.suggestion(line.tag, _TAGS))
        elif line.tag in _PLAIN:
            self.tagged[line.tag].append(line)
        elif parent := self._open.get(_PARENT[line.tag]):
            parent.below.append(line)
            line.skipped = parent.skipped
        else:
            self.skip(line, f"no {_PARENT[line.tag]} comes before this {line.tag}")
