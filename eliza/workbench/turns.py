"""A turn as a served bot takes it, and how it came out."""

from typing import Literal, NamedTuple

from eliza import Conversation

# "offered": questions were offered to choose from. "chosen": the input was the number of one.
Outcome = Literal["answered", "declined", "offered", "chosen"]
_UNANSWERED = ("none", "message", "budget")


class Turn(NamedTuple):
    reply: str
    outcome: Outcome
    events: tuple[str, ...]


def reply_to(conversation: Conversation, text: str) -> str:
    """The reply that `take_turn` gives, without the cost of finding out how it came out."""
    reply = conversation.reply(text)
    return _farewell(conversation, text) or reply


def take_turn(conversation: Conversation, text: str) -> Turn:
    """A turn that reaches NONE is declined even if NONE links on, as it may to hand over after a second miss."""
    trace = conversation.trace(text)
    if farewell := _farewell(conversation, text):
        return Turn(farewell, "answered", trace.events)
    outcome: Outcome = "chosen" if trace.chosen else "answered"
    if trace.offers:
        outcome = "offered"
    elif trace.source.kind in _UNANSWERED or any(step.keyword == "NONE" for step in trace.steps):
        outcome = "declined"
    return Turn(trace.reply, outcome, trace.events)


def _farewell(conversation: Conversation, text: str) -> str:
    """A quit word that the script has no reply to gets the farewell, as on a terminal, though the talk stays open."""
    farewells, source = conversation.script.settings.farewell, conversation.source
    unanswered = source and source.kind in _UNANSWERED and not conversation.offers
    return farewells[0] if farewells and unanswered and conversation.is_quit(text) else ""
