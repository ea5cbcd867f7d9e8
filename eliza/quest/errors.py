"""The error for everything that QuestGen refuses."""

from eliza.errors import ElizaError


class QuestError(ElizaError):
    """A formula, story, log or move that cannot be accepted."""
