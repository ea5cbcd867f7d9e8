"""A turn as a served bot takes it, and how it came out."""

from typing import Literal, NamedTuple

from eliza import Conversation

# "offered": questions were offered to choose from. "chosen": the input was the number of one.
Outcome = Literal["answered", "declined", "offered", "chosen"]


class Turn(NamedTuple):
    reply: str
    outcome: Outcome
    events: tuple[str, ...]


def take_turn(conversation: Conversation, text: str) -> Turn:
    """A quit word that the script has no reply to gets the farewell, as on a terminal, though the talk stays open."""
    trace = conversation.trace(text) if conversation.offers else None  # only a trace tells whether one was taken
    reply = trace.reply if trace else conversation.reply(text)
    outcome: Outcome = "chosen" if trace and trace.chosen else "answered"
    if conversation.offers:
        outcome = "offered"
    elif conversation.source and conversation.source.kind in ("none", "message", "budget"):
        farewell = conversation.script.settings.farewell
        reply, outcome = (farewell[0], outcome) if farewell and conversation.is_quit(text) else (reply, "declined")
    return Turn(reply, outcome, conversation.events)
