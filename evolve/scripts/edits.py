"""Squares a new repertoire with what the owner has done to the answers of an earlier run."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from eliza.files import Warn
from evolve.scripts.frame import Frame, mark
from evolve.scripts.repertoire import Repertoire, named
from evolve.text.turns import Turns
from evolve.text.words import words


class Squared(NamedTuple):
    repertoire: Repertoire  # what is left to learn, each answer with its name
    frame: Frame
    entries: dict[str, str]  # for each wording in the transcripts, the entry that gives it: "" if it is struck out
    edits: dict[str, str]  # "reworded", "pinned" or "struck out", by the entry's name


def squared(repertoire: Repertoire, frame: Frame, turns: Turns, warn: Warn, *, faq: bool) -> Squared:
    """An earlier answer keeps its name and the owner's words. One that is pinned or struck out is not learned."""
    if faq:
        frame = _without_superseded(frame, repertoire, turns, warn)
    owners = {mark(frame.says(entry.word)): entry.word for entry in frame.script.entries if entry.cues}
    taken = [*(entry.word for entry in frame.script.entries), *(row.name for row in frame.roster)]
    texts = [
        " ".join([answer.wording, answer.question, *(turns.inputs[t] for t in np.flatnonzero(repertoire.labels == at))])
        if faq and answer.question
        else answer.wording or answer.echoes[0].before
        for at, answer in enumerate(repertoire.answers)
    ]
    answers, labels = named(repertoire, texts, taken).answers, repertoire.labels.copy()
    entries, edits, places, dropped = dict[str, str](), dict[str, str](), dict[str, int](), set[int]()
    for at, variants in enumerate(repertoire.variants):
        row = frame.row_of(variants)
        name = row.name if row else owners.get(mark(answers[at].wording), "")
        if name and name not in frame.earlier:
            edits[name] = "pinned" if frame.script.entry(name) else "struck out"
            dropped.add(at)
        elif name in places:  # the sheet has it both as it was and as reworded
            labels[labels == at] = places[name]
            dropped.add(at)
        elif row:
            places[name], answers[at] = at, answers[at]._replace(name=name)
            if answers[at].wording and mark(frame.says(name)) != row.wording:
                edits[name] = "reworded"
        entries |= dict.fromkeys(variants, "" if edits.get(name) == "struck out" else name or answers[at].name)
    if faq and (left := [name for name in frame.earlier if name not in places]):
        warn(f"kept, though the sheet does not have them: {', '.join(left)}. Delete a block to drop its answer")
    return Squared(
        replace(repertoire, answers=answers, labels=labels).without(dropped), frame.learning(places), entries, edits
    )


def _without_superseded(frame: Frame, repertoire: Repertoire, turns: Turns, warn: Warn) -> Frame:
    """An earlier answer goes if the sheet no longer has it, and gives its question another."""
    current = {row.name for variants in repertoire.variants if (row := frame.row_of(variants))}
    asked = set(map(words, turns.inputs))
    gone = {name for name, entry in frame.earlier.items() if name not in current and words(entry.question) in asked}
    if gone:
        warn(f"replaced, since the sheet now has other answers to their questions: {', '.join(sorted(gone))}")
    return replace(
        frame,
        script=replace(frame.script, entries=tuple(each for each in frame.script.entries if each.word not in gone)),
        roster=[row for row in frame.roster if row.name not in gone],
        earlier={name: entry for name, entry in frame.earlier.items() if name not in gone},
    )
