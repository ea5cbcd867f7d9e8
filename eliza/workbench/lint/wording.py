"""How a warning points at its place, and suggests a name."""

import re
from collections.abc import Iterable

from eliza.script.faults import Fault, nearest
from eliza.script.note import Note
from eliza.script.validation import MAX_SUGGESTIONS

_REACH = 300  # characters after the start of a form in which one of its words is sought


def where(note: Note) -> str:
    return f"on line {note.line}" if note.line else "above"


class Pointer:
    """Knows the script's text, which may be empty."""

    def __init__(self, source: str) -> None:
        self.source, self._lines = source, source.split("\n")
        self._suggestions = 0

    def fault(self, note: Note, word: str, message: str, fix: str) -> Fault:
        """A warning that points at the word, if it is on the line where its form starts."""
        if 0 < note.line <= len(self._lines) and len(word) < _REACH:
            rest = self._lines[note.line - 1][note.column - 1 : note.column + _REACH]
            if found := re.search(rf"(?<![\w'@-]){re.escape(word)}(?![\w'-])", rest, re.IGNORECASE):
                note = note._replace(column=note.column + found.start())
        return Fault.at(note, message, fix)

    def suggestion(self, word: str, known: Iterable[str]) -> str:
        self._suggestions += 1
        return nearest(word, known) if self._suggestions <= MAX_SUGGESTIONS else ""
