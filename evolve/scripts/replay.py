"""Plays a script through conversations in the engine, and keeps of each trace what scoring needs."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from eliza import Conversation, Script, Trace
from eliza.model import Part, Template


class Heard(NamedTuple):
    text: str
    entry: str  # that gave the reply: "" for NONE, a memory or a built-in message
    echo: str | None  # what the reply copied of the input, if it has a slot
    total: int | None  # of its cues, if it is a cued entry


def replay(script: Script, dialogues: Iterable[Sequence[str]], *, traced: bool = True) -> list[Heard]:
    """The reply to every input, each dialogue in a conversation of its own. Echoes and totals need the slower trace."""
    heard = []
    for dialogue in dialogues:
        conversation = Conversation(script)
        for text in dialogue:
            trace = conversation.trace(text) if traced else Trace(text, conversation.reply(text))
            trace.source = conversation.source or trace.source
            heard.append(_heard(trace))
    return heard


def _heard(trace: Trace) -> Heard:
    kind, last = trace.source.kind, trace.steps[-1] if trace.steps else None
    entry = trace.source.keyword if kind == "keyword" else "@locked" if kind == "locked" else ""
    parts = []
    if kind in ("keyword", "none") and last and isinstance(last.action, Template):
        parts = [last.parts[item.number - 1] for item in last.action.items if isinstance(item, Part)]
    taken = {step.keyword for step in trace.steps}
    total = next((tally.total for tally in trace.tallies if tally.keyword in taken), None)
    return Heard(trace.reply, entry, " ".join(parts).strip() if parts else None, total)
