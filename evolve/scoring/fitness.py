"""Fitness: the semantic score, less a weighted penalty for each way of getting it cheaply."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolve.errors import EvolveError
from evolve.scoring.scorers import Embed, Scorer, Vectors
from evolve.text.turns import Turns
from evolve.text.usage import Usage
from evolve.text.words import STEM, pairs, stutters, words

Floats = NDArray[np.float64]

SHORT = 5  # a reply of fewer words is a short one
LONG = 22  # words; the references' own limit is used if that is lower
RECENT = 10  # turns within which a full reply should not come again
RECENT_NOD = 2  # and the same for a short one
SHORT_ECHO = 10  # words; the longer an echo is, the less likely it is to fit its frame
CLOSER = 0.04  # an echo that ends in a word which ends fewer of its sentences than this is likely to be cut short

# The shares that cost nothing. Past one the penalty is the square of the excess, so its price rises steadily.
FREE_SHORT = 0.25
FREE_SAME = 0.06
FREE_ECHO = 0.22
FREE_NOVELTY = 0.2  # above the references' own

_BREAK = re.compile(r"[-–—](?!\w)|(?<!\w)[-–—]|[][]")


@dataclass(frozen=True)
class Weights:
    """What each penalty is multiplied by. docs/evolution.md defines them."""

    too_short: float = 0.6
    too_long: float = 0.3
    same_reply: float = 1.5
    said_lately: float = 0.05
    repeated_words: float = 0.2
    parroting: float = 2.0
    broken_echo: float = 0.15
    register: float = 0.3
    presumption: float = 0.12
    size: float = 0.000001
    growth: float = 0.06

    def check(self) -> None:
        for name, weight in asdict(self).items():
            if not 0 <= weight < math.inf:
                raise EvolveError(f"the weight of {name} must be a number from 0 up, not {weight}")

    @classmethod
    def for_exact(cls) -> "Weights":
        """Where replies are right or wrong, only the script's size is charged for."""
        return cls(0, 0, 0, 0, 0, 0, 0, 0, 0)


def default_weights(scorer: Scorer) -> Weights:
    return Weights.for_exact() if scorer.literal else Weights()


class Reply(NamedTuple):
    text: str
    echo: str | None = None  # what it copied of the input, if it has a slot
    borrowed: bool = False  # whether evolution took it from the transcripts


class Size(NamedTuple):
    """A script's rules, replies and cues; and the answers that evolution added, for each training turn."""

    total: float = 0
    growth: float = 0


@dataclass(frozen=True)
class Assessment:
    """One list of replies, judged."""

    semantic: Floats  # by turn
    penalties: Mapping[str, float]  # weighted

    @property
    def score(self) -> float:
        return float(self.semantic.mean())

    @property
    def fitness(self) -> float:
        return round(self.score - sum(self.penalties.values()), 7)

    def figures(self) -> dict[str, object]:
        penalties = {name: round(cost, 6) for name, cost in self.penalties.items()}
        return {"fitness": self.fitness, "score": round(self.score, 6), "penalties": penalties}


def targets_of(turns: Turns, embed: Embed, *, literal: bool) -> Vectors:
    """A vector a turn, such that the mean of `reply · target` is the score.

    For lift it is the reference less the references' mean: a reply that suits every turn equally earns nothing.
    """
    references = embed(turns.references)
    return references if literal else references - references.mean(axis=0)


def semantic(replies: Sequence[str], targets: Vectors, embed: Embed) -> Floats:
    return np.asarray((embed(replies) * targets).sum(axis=1), np.float64)


class _Traits(NamedTuple):
    short: float
    excess: float
    stutters: float
    echo: float
    broken: float
    novelty: float
    presumed: float


class Penalties:
    """Charges for replies to some turns. `usage` is that of the training part, whichever part the turns are."""

    def __init__(self, turns: Turns, usage: Usage, weights: Weights) -> None:
        self.weights, self._turns, self._usage = weights, turns, usage
        lengths = [len(words(reference)) for reference in turns.references]
        self._longest = max(2 * SHORT, min(LONG, float(np.percentile(lengths, 95))))
        self._free_short = _free_short(float(np.mean([length < SHORT for length in lengths])))
        self._typed = [frozenset(words(text)) for text in turns.inputs]
        self._stems = [{word[:STEM] for word in typed} for typed in self._typed]
        self._traits: dict[tuple[int, Reply], _Traits] = {}  # most replies are the parent's

    def of(self, replies: Sequence[Reply], size: Size) -> dict[str, float]:
        weights, texts = self.weights, [reply.text for reply in replies]
        traits = [self._traits.get(each) or self._read(*each) for each in enumerate(replies)]
        short, excess, stutter, echo, broken, novelty, presumed = np.array(traits).T
        shares = [(uses - 1) / len(texts) for uses in Counter(texts).values()]
        found = {
            "too_short": max(0.0, short.mean() - self._free_short) ** 2,
            "too_long": excess.mean(),
            "same_reply": sum(max(0.0, share - FREE_SAME) ** 2 for share in shares),
            "said_lately": self._said_lately(texts, short) / len(texts),
            "repeated_words": stutter.mean(),
            "parroting": max(0.0, echo.mean() - FREE_ECHO) ** 2,
            "broken_echo": broken.mean(),
            "register": max(0.0, novelty.mean() - self._usage.novelty - FREE_NOVELTY) ** 2,
            "presumption": presumed.mean(),
            "size": size.total,
            "growth": size.growth,
        }
        return {name: weight * float(found[name]) for name, weight in asdict(weights).items()}

    def at(self, turn: int, reply: Reply) -> float:
        """What one reply costs, whatever is said at other turns."""
        weights, said = self.weights, words(reply.text)
        cost = weights.too_long * self._excess(said) + weights.broken_echo * self._broken(reply.echo)
        return cost + weights.presumption * (reply.borrowed and self._presumes(turn, said))

    def _read(self, turn: int, reply: Reply) -> _Traits:
        said, neighbours = words(reply.text), pairs(reply.text)
        self._traits[turn, reply] = _Traits(
            short=len(said) < SHORT,
            excess=self._excess(said),
            stutters=stutters(said),
            echo=sum(word in self._typed[turn] for word in said) / max(1, len(said)),
            broken=self._broken(reply.echo),
            novelty=sum(pair not in self._usage.pair_spread for pair in neighbours) / max(1, len(neighbours)),
            presumed=reply.borrowed and self._presumes(turn, said),
        )
        return self._traits[turn, reply]

    def _presumes(self, turn: int, said: Sequence[str]) -> bool:
        """Whether a reply names subjects, and the input none of them."""
        subjects = {word[:STEM] for word in self._usage.topical.intersection(said)}
        return bool(subjects) and len(said) > 2 and subjects.isdisjoint(self._stems[turn])

    def _excess(self, said: Sequence[str]) -> float:
        return min(1.0, max(0.0, len(said) / self._longest - 1))

    def _broken(self, echo: str | None) -> float:
        """Roughly the chance that an echo is no whole phrase: it is empty, broken off, long, or ends oddly."""
        if echo is None:
            return 0.0
        said = words(echo)
        if not said or _BREAK.search(echo):
            return 1.0
        return min(1.0, max(0.0, len(said) / SHORT_ECHO - 1, 1 - self._usage.closers.get(said[-1], 1) / CLOSER))

    def _said_lately(self, replies: Sequence[str], short: Floats) -> int:
        again, last = 0, dict[str, int]()
        for turn, (reply, depth) in enumerate(zip(replies, self._turns.depth.tolist(), strict=True)):
            again += reply in last and turn - last[reply] <= min(depth, RECENT_NOD if short[turn] else RECENT)
            last[reply] = turn
        return again


def _free_short(of_references: float) -> float:
    """The references' share of short replies, but no more than FREE_SHORT unless they are mostly short."""
    return of_references if of_references > 2 / 3 else min(of_references + 0.05, FREE_SHORT)
