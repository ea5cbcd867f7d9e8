"""The limits that a turn can meet. Each gets a notice, and the talk goes on."""

from eliza.chat.screen import notice
from eliza.engine.conversation import Conversation
from eliza.engine.state import MAX_MEMORIES

MAX_INPUT = 2_000_000  # characters in a line


def within_limit(line: str) -> str:
    """The line, or both its ends if it is too long: a locked phrase is as likely to come last as first."""
    if len(line) <= MAX_INPUT:
        return line
    notice(f"the line is longer than the limit of {MAX_INPUT:,} characters, so its middle was left out.")
    return f"{line[: MAX_INPUT // 2]} {line[-MAX_INPUT // 2 :]}"


class Watch:
    """Tells of each turn that ran out of budget, and of the first that found the memory queue full."""

    def __init__(self) -> None:
        self._told_of_memory = False

    def after_turn(self, conversation: Conversation) -> None:
        if conversation.source and conversation.source.kind == "budget":
            notice("the script's links or PRE rules ran past the budget of a turn, so a built-in message answers.")
        if not self._told_of_memory and len(conversation.memories) >= MAX_MEMORIES:
            self._told_of_memory = True
            notice(f"the memory queue is at its limit of {MAX_MEMORIES:,}; while it is full, nothing more is stored.")
