"""What can go wrong in scoring and evolving that the user can put right."""

from eliza.errors import ElizaError


class EvolveError(ElizaError):
    """Transcripts, settings, a model or an output folder that a run cannot use."""
