"""A reply's fitness: its semantic score, less penalties for its length and for degenerate vocabulary.

All is reckoned by turn, so that two prompts can be compared on the few turns that both have answered.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from evolve.errors import EvolveError
from evolve.prompts.calls import Completion
from evolve.prompts.parts import DECLINE, Turn
from evolve.scoring.cache import Embeddings
from evolve.scoring.fitness import Floats
from evolve.scoring.pairs import lift_against
from evolve.text.turns import Turns
from evolve.text.usage import Usage
from evolve.text.words import pairs, words

_RANGE = (5, 95)  # percentiles of the references' lengths


@dataclass(frozen=True)
class PromptWeights:
    """What each penalty, from 0 to 1 for a reply, is multiplied by. docs/prompts.md defines them."""

    length: float = 0.1
    repetition: float = 0.1
    register: float = 0.1

    def __post_init__(self) -> None:
        for name, weight in asdict(self).items():
            if not 0 <= weight < math.inf:
                raise EvolveError(f"the weight of {name} must be a number from 0 up, not {weight}")


class Marks(NamedTuple):
    score: Floats
    penalties: Mapping[str, Floats]  # weighted

    @property
    def fitness(self) -> Floats:
        return self.score - sum(self.penalties.values())


Marker = Callable[[Sequence[Completion]], Marks]


class Fitness:
    """The references' range and register are those of the training part."""

    def __init__(self, train: Turns, embed: Embeddings, weights: PromptWeights) -> None:
        self._embed, self._weights, self._usage = embed, weights, Usage(train)
        self._answers = set(map(_plain, train.references)) - {_plain(""), _plain(DECLINE)}
        lengths = [len(words(each or DECLINE)) for each in train.references]
        self._shortest, self._longest = np.percentile(lengths, _RANGE)

    def on(self, turns: Sequence[Turn]) -> Marker:
        """What marks the replies to these turns, or to the first few of them. A failed call has every penalty."""
        references = [turn.reference for turn in turns]
        lift = None if self._embed.scorer.literal else lift_against(references, self._embed)

        def mark(replies: Sequence[Completion]) -> Marks:
            texts = [each.text for each in replies]
            score = lift(texts) if lift else np.array(list(map(self.is_right, texts, references)), float)
            given, wanted = Counter(texts), Counter(references[: len(texts)])
            rows = [
                self._penalties(reply, turn, (given[reply.text] - wanted[turn.reference]) / len(texts))
                for reply, turn in zip(replies, turns, strict=False)
            ]
            weighted = zip(asdict(self._weights).items(), np.clip(rows, 0, 1).T, strict=True)
            has_text = np.array(list(map(bool, texts)))
            return Marks(score * has_text, {name: weight * costs for (name, weight), costs in weighted})

        return mark

    def is_right(self, reply: str, reference: str) -> bool:
        """Whether a reply holds its answer word for word, and no other."""
        said, wanted = _plain(reply), _plain(reference)
        others = any(each in said and each not in wanted for each in self._answers)
        return bool(reply) and not others and (wanted in said or reference == DECLINE)

    def _penalties(self, reply: Completion, turn: Turn, sameness: float) -> tuple[float, float, float]:
        if not (length := len(words(reply.text))):
            return 1, 1, 1
        own = len(words(turn.reference))
        shortest, longest = min(self._shortest, own), max(self._longest, own, 1)
        outside = 1 if reply.is_cut else max(length / longest - 1, 1 - length / max(1, shortest))
        repetition = max(sameness, _repeated(reply.text, turn.user) - _repeated(turn.reference, turn.user))
        neighbours, known = pairs(reply.text), self._usage.pair_spread
        novelty = sum(each not in known for each in neighbours) / len(neighbours)
        return outside, repetition, novelty - self._usage.novelty


def _repeated(reply: str, user: str) -> float:
    """The share of a reply's word pairs that it has said before, or has copied from the input."""
    neighbours = list(pairwise(words(reply)))
    return 1 - len(set(neighbours).difference(pairwise(words(user)))) / len(neighbours) if neighbours else 0


def _plain(text: str) -> str:
    return f" {' '.join(words(text))} "
