"""The training turns that a prompt may quote, and a guess, which costs no call, at which of them it should.

The guess takes a model to answer as the example with the likest input does. Selection then asks the real one.
A model also copies the examples' manner. Shown "Mm-hmm.", it says that to everything; so the apt examples go first.
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from evolve.prompts.parts import Turn
from evolve.prompts.prompt import Example
from evolve.scoring.cache import Embeddings
from evolve.scoring.encoder import SentenceEncoder
from evolve.scoring.scorers import CharacterNgrams
from evolve.text.privacy import Privacy
from evolve.text.words import pairs, words

MOST_TURNS = 1_500
MOST_WORDS = 80  # in an example from a transcript, which is paid for at every call
APT = 0.25  # the share of a transcript's examples that go first


def quotable(turn: Turn, privacy: Privacy | None) -> Example | None:
    """A sheet's row is quoted whole. Otherwise the input may have gaps; not the reply, or the model would copy them."""
    if privacy is None:
        return Example(turn.user.strip(), turn.reference.strip())
    said = words(turn.reference)
    if len(said) + len(words(turn.user)) > MOST_WORDS or privacy.withheld(turn.reference):
        return None
    if not all(privacy.is_public(word) for word in said if any(map(str.isdigit, word))):
        return None
    user = privacy.masked(turn.user, numbers=True)
    return Example(user, " ".join(turn.reference.split())) if words(user) and said else None


def _copied(user: str, reply: str) -> float:
    """The share of a reply's word pairs that its input has."""
    own = set(pairs(reply))
    return len(own.intersection(pairs(user))) / max(1, len(own))


class Examples:
    def __init__(self, train: Sequence[Turn], privacy: Privacy | None, embed: Embeddings) -> None:
        turns = train[:MOST_TURNS]
        places = {example: at for at, turn in enumerate(turns) if (example := quotable(turn, privacy))}
        self.pool, own = list(places), list(places.values())
        self.answers = 0 if privacy else len({reply for _, reply in self.pool})  # of a sheet, each of which needs one
        self._places = {example: at for at, example in enumerate(self.pool)}
        vectors = embed if isinstance(embed.scorer, SentenceEncoder) else CharacterNgrams().embed
        inputs, references = vectors([turn.user for turn in turns]), [turn.reference for turn in turns]
        self._likeness = inputs[own] @ inputs.T  # by example and turn, as is the worth
        if privacy is None or embed.scorer.literal:
            labels = np.unique(references, return_inverse=True)[1]
            self._worth = (labels[own, None] == labels).astype(np.float32)
            self._is_apt = np.ones(len(own), bool)
        else:
            replies = vectors(references)
            self._worth = replies[own] @ (replies - replies.mean(axis=0)).T
            follows = (replies * (inputs - inputs.mean(axis=0)))[own].sum(axis=1)
            aptness = follows - [_copied(*each) for each in self.pool]
            self._is_apt = aptness.argsort(kind="stable").argsort() >= int((1 - APT) * len(own))

    def added(self, examples: Sequence[Example], count: int, rng: Generator) -> tuple[Example, ...]:
        """With so many more, each the one that adds most. Each call weighs the turns afresh, and so picks others."""
        weights = rng.exponential(size=self._worth.shape[1]).astype(np.float32)
        chosen, found = self._known(examples), list(examples)
        for _ in range(min(count, len(self.pool) - len(chosen))):
            likeness, worth = self._answered(chosen)
            gains = ((self._likeness > likeness) * (self._worth - worth)) @ weights
            gains[chosen] = -np.inf
            apt = np.where(self._is_apt, gains, -np.inf)
            chosen.append(int((apt if np.isfinite(apt).any() else gains).argmax()))
            found.insert(rng.integers(len(found) + 1), self.pool[chosen[-1]])
        return tuple(found)

    def without_one(self, examples: Sequence[Example], rng: Generator) -> tuple[Example, ...]:
        """Of three drawn at random, the one that is least missed goes."""
        fewer = [(*examples[:at], *examples[at + 1 :]) for at in rng.permutation(len(examples))[:3]]
        return max(fewer, key=lambda rest: self._answered(self._known(rest))[1].sum(), default=())

    def _known(self, examples: Sequence[Example]) -> list[int]:
        return list(dict.fromkeys(self._places[each] for each in examples if each in self._places))

    def _answered(self, chosen: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """For each turn, how like it the likest example is, and what that example's reply is worth there."""
        turns = np.arange(self._worth.shape[1])
        if not chosen:
            return np.full(len(turns), -np.inf, np.float32), np.zeros(len(turns), np.float32)
        likest = np.array(chosen)[self._likeness[chosen].argmax(axis=0)]
        return self._likeness[likest, turns], self._worth[likest, turns]
