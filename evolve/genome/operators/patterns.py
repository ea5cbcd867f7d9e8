"""Builds and alters the patterns that evolution writes. Their replies copy nothing, so parts may be renumbered."""

from collections.abc import Sequence

from eliza.model import Group, Pattern
from evolve.genome.cues import Phrase
from evolve.genome.draft import members_of
from evolve.genome.survey import Survey
from evolve.words import words


def anywhere(survey: Survey, phrases: Sequence[Phrase]) -> Pattern:
    """For a text that holds one phrase, or one of several words. Patterns see the text after substitution."""
    draft = survey.draft
    seen = [[draft.spell(word) for word in as_seen(survey, phrase)] for phrase in phrases]
    if len(seen) == 1:
        return (0, *seen[0], 0)
    return (0, Group("*", tuple(each[0] for each in seen if len(each) == 1)), 0)


def as_seen(survey: Survey, phrase: Phrase) -> list[str]:
    return words(survey.material.start.reflect(" ".join(phrase))) or list(phrase)


def regrouped(pattern: Pattern, word: str, synonym: str) -> Pattern | None:
    """`(0 word 0)` with a synonym beside the word; None for any other pattern."""
    if len(pattern) != 3 or pattern[0] != 0 or pattern[2] != 0:
        return None
    members = members_of(pattern[1])
    return (0, Group("*", (*members, synonym)), 0) if word in members and synonym not in members else None
