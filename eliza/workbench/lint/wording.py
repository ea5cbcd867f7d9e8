"""How a warning points at its place, and suggests a name."""

import re
from collections.abc import Iterable
from contextlib import suppress

from eliza.errors import ElizaError
from eliza.notation.reader import ReadList
from eliza.script.checks.common import MAX_SUGGESTIONS
from eliza.script.faults import Fault, nearest
from eliza.script.model import Script
from eliza.script.note import Note, file_of, line_name

_REACH = 300  # characters after the start of a form in which one of its words is sought


def where(note: Note) -> str:
    return f"on {line_name(note.line)}" if note.line else "above"


class Pointer:
    """`texts` has the script's own text, which may be empty, under "", and that of each file that it includes."""

    def __init__(self, script: Script, source: str, read_list: ReadList | None) -> None:
        self.texts, self.read_list = {"": source}, read_list
        for part in script.files:
            with suppress(ElizaError):
                self.texts[part.name] = read_list(part.name) if read_list else ""
        self._lines = {name: text.split("\n") for name, text in self.texts.items()}
        self._suggestions = 0

    def fault(self, note: Note, word: str, message: str, fix: str) -> Fault:
        """A warning that points at the word, if it is on the line where its form starts."""
        lines = self._lines.get(file_of(note.line), [])
        if 0 < note.line <= len(lines) and len(word) < _REACH:
            rest = lines[note.line - 1][note.column - 1 : note.column + _REACH]
            if found := re.search(rf"(?<![\w'@-]){re.escape(word)}(?![\w'-])", rest, re.IGNORECASE):
                note = note._replace(column=note.column + found.start())
        return Fault.at(note, message, fix)

    def suggestion(self, word: str, known: Iterable[str]) -> str:
        self._suggestions += 1
        return nearest(word, known) if self._suggestions <= MAX_SUGGESTIONS else ""
