"""The owner's script, and what it says of an earlier run's answers: which are reworded, pinned or struck out.

An evolved script ends with a roster in its comments: each answer's name, a hash of what it was learned from, and a
hash of its cues. An entry that is not on the roster is the owner's, and evolution never touches it.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from eliza import Conversation, Script
from eliza.model import MODERN, Entry, Template, format_node
from evolve.text.turns import Indices, Turns
from evolve.text.words import words

THRESHOLD = 10  # that weights are scaled to, where the script leaves that open
HIGHEST_LINE = 50  # that evolution draws, where the script has none
_BUSY = 0.02  # of the turns
_COUNTED = 20  # words, that the engine counts towards a total needed

HEADING = (
    "; Evolution's roster, by which `eliza evolve --from` this file knows your edits. Leave it as it is.",
    "; Reword an answer, and your words stay. Delete its block, and it stays out.",
    '; Change its cues, or write "; pinned" above it, and the whole block stays as it is.',
)
_ROW = re.compile(r";\s*learned (\S+) ([0-9a-f]{8}) ([0-9a-f]{8})\s*")
_SCALE = re.compile(r";\s*weighed for threshold (\d{1,9})\s*")
_PIN = re.compile(r";+\s*pin(ned)?\b", re.IGNORECASE)


class Row(NamedTuple):
    name: str
    wording: str  # a hash, as `mark` gives it
    cues: str

    def __str__(self) -> str:
        return f"; learned {self.name} {self.wording} {self.cues}"


def mark(text: str) -> str:
    return hashlib.sha256(" ".join(text.casefold().split()).encode(errors="replace")).hexdigest()[:8]


def mark_of_cues(entry: Entry) -> str:
    return mark(" ".join(sorted(f"{cue.weight} {format_node(cue, MODERN)}" for cue in entry.cues)))


@dataclass(frozen=True)
class Frame:
    """`script` has all that is the owner's. `earlier` are the evolved entries that may be learned anew, by name."""

    script: Script
    roster: list[Row] = field(default_factory=list)
    earlier: dict[str, Entry] = field(default_factory=dict)
    threshold: int = THRESHOLD  # that weights are scaled to. An owner who has moved the script's own keeps that move

    @classmethod
    def of(cls, script: Script) -> "Frame":
        notes = [script.closing, script.none.note, *(entry.note for entry in script.entries)]
        comments = [comment for note in notes for comment in note.comments]
        roster = [Row(*found.groups()) for found in map(_ROW.fullmatch, comments) if found]
        earlier = {
            row.name: entry
            for row in roster
            if (entry := script.entry(row.name))
            and mark_of_cues(entry) == row.cues
            and not any(map(_PIN.match, (*entry.note.comments, entry.note.remark)))
        }
        scales = [int(found[1]) for found in map(_SCALE.fullmatch, comments) if found]
        settings = script.settings
        if settings.extended and not scales and settings.threshold == 1 and not any(e.cues for e in script.entries):
            settings = replace(settings, threshold=THRESHOLD)
        entries = tuple(
            replace(each, note=each.note._replace(comments=_own(each.note.comments))) for each in script.entries
        )
        closing = script.closing._replace(comments=_own(script.closing.comments))
        script = replace(script, entries=entries, settings=settings, closing=closing)
        return cls(
            script, roster, earlier, scales[0] if scales else settings.threshold if settings.extended else THRESHOLD
        )

    def with_script(self, script: Script) -> "Frame":
        line = self.script.settings.cued_rank  # which a 1966 script cannot itself hold
        return replace(self, script=replace(script, settings=replace(script.settings, cued_rank=line)))

    def learning(self, names: Iterable[str]) -> "Frame":
        """The frame with only these earlier answers to be learned anew. The others stay as they are."""
        return replace(self, earlier={name: self.earlier[name] for name in names if name in self.earlier})

    def row_of(self, wordings: Iterable[str]) -> Row | None:
        """The roster's row for an answer that has had any of these wordings, or that the owner has reworded to one."""
        return next((self._rows[each] for each in map(mark, sorted(wordings)) if each in self._rows), None)

    @cached_property
    def _rows(self) -> dict[str, Row]:
        now = {mark(self.says(row.name)): row for row in self.roster if self.says(row.name)}
        return now | {row.wording: row for row in self.roster}

    def says(self, name: str) -> str:
        """The words of an entry's last reply; none if it is gone."""
        entry = self.script.entry(name)
        reply = entry.rules[-1].actions[-1] if entry and entry.rules else None
        return replace(self.script, opening=reply).greeting if isinstance(reply, Template) else ""

    def with_line(self, turns: Turns) -> "Frame":
        """A script that draws no line gets one just high enough for the keywords that take many turns and miss."""
        if self.script.settings.cued_rank is not None:
            return self
        hits: defaultdict[int, list[bool]] = defaultdict(list)
        for transcript in turns.transcripts:
            conversation = Conversation(self.script)
            for exchange in transcript.exchanges:
                trace = conversation.trace(exchange.user)
                if (
                    trace.source.kind == "keyword"
                    and trace.keystack
                    and (entry := self.script.entry(trace.keystack[0]))
                ):
                    hits[entry.rank].append(words(trace.reply) == words(exchange.reply))
        busy = [rank for rank, own in hits.items() if len(own) >= _BUSY * len(turns) and 2 * sum(own) < len(own)]
        line = min(max(busy, default=0), HIGHEST_LINE)
        return replace(self, script=replace(self.script, settings=replace(self.script.settings, cued_rank=line)))

    @property
    def shift(self) -> int:
        """Weights are scaled to THRESHOLD at least, lest they be too coarse. Each answer gives back the rest."""
        return min(0, self.threshold - THRESHOLD)

    def needed(self, lengths: Indices) -> Indices:
        """The total that an input of so many words asks for."""
        per_word = max(0, self.script.settings.per_word)
        return np.asarray(self.threshold - self.shift + per_word * np.minimum(lengths, _COUNTED))


def closing(frame: Frame, rows: Iterable[Row]) -> tuple[str, ...]:
    """The comments that end an evolved script."""
    roster = {row.name: row for row in (*frame.roster, *rows)}
    own = frame.script.closing.comments
    return (
        (*own, "", *HEADING, f"; weighed for threshold {frame.threshold}", *map(str, roster.values()))
        if roster
        else own
    )


def _own(comments: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(each for each in comments if not (each in HEADING or _ROW.fullmatch(each) or _SCALE.fullmatch(each)))
