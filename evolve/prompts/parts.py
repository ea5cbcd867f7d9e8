"""The held-out parts, and the few turns of each that the calls can pay for."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from numpy.random import default_rng

from eliza.corpus import Exchange, Transcript
from evolve.prompts.prompt import Message, dialogue
from evolve.run.split import Split, sheet

DECLINE = "Sorry, I do not know."  # stands for the empty answer of a question to decline
_SHARE = 0.2  # of an answer's phrasings, for each held-out part


class Turn(NamedTuple):
    conversation: int
    exchanges: Sequence[Exchange]  # all of that conversation's
    depth: int  # this one's place among them
    user: str
    reference: str

    def messages(self, context: int) -> tuple[Message, ...]:
        recent = self.exchanges[max(0, self.depth - context) : self.depth]
        return *dialogue([(each.user, each.reply) for each in recent]), Message("user", self.user)


def sheet_parts(
    rows: Sequence[Transcript], seed: int, validation: Sequence[Transcript], test: Sequence[Transcript]
) -> Split:
    """A part that the user has not named takes a fifth of each answer's phrasings. Train always keeps one."""
    parts, rng = sheet(rows, validation, test), default_rng(seed)
    drawn = [part for part in (parts.validation, parts.test) if not part]
    phrasings = defaultdict[str, list[Transcript]](list)
    for at in rng.permutation(len(parts.train)):
        phrasings[parts.train[at].exchanges[0].reply].append(parts.train[at])
    for own in phrasings.values():
        share = max(1, round(_SHARE * len(own)))
        for part in sorted(drawn, key=len):
            part += [own.pop() for _ in range(min(share, len(own) - 1))]
    return parts._replace(train=[row for own in phrasings.values() for row in own])


def turns_of(transcripts: Sequence[Transcript], seed: int, *, faq: bool) -> list[Turn]:
    """Every turn, in an order such that the first few are spread over the conversations, or over a sheet's answers."""
    turns = [
        Turn(number, each.exchanges, at, exchange.user, exchange.reply or DECLINE)
        for number, each in enumerate(transcripts)
        for at, exchange in enumerate(each.exchanges)
    ]
    seen, places = Counter[Hashable](), {}
    for at in default_rng(seed).permutation(len(turns)).tolist():
        group = turns[at].reference if faq else turns[at].conversation
        places[at] = seen[group]
        seen[group] += 1
    return [turns[at] for at in sorted(places, key=places.__getitem__)]
