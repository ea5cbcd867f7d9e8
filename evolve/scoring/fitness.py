"""Fitness: the semantic score, less a weighted penalty for each way of getting it cheaply."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolve.replay import Answer
from evolve.scoring.presumption import Presumption
from evolve.scoring.scorers import Scorer, Vectors
from evolve.scoring.targets import Embed
from evolve.turns import Turns
from evolve.usage import Usage
from evolve.words import pairs, stutters, words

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

    @classmethod
    def for_exact(cls) -> "Weights":
        """Where replies are right or wrong, only the script's size is charged for."""
        return cls(0, 0, 0, 0, 0, 0, 0, 0, 0)


def default_weights(scorer: Scorer) -> Weights:
    return Weights.for_exact() if scorer.literal else Weights()


class Size(NamedTuple):
    """A script's rules and replies; and those of them that evolution added, for each training turn."""

    total: float = 0
    growth: float = 0


@dataclass(frozen=True)
class Assessment:
    """One list of replies, judged."""

    semantic: Floats  # by turn
    worth: Floats  # by turn: the semantic score less its own penalties, and what it adds to those on shares
    penalties: Mapping[str, float]  # weighted
    short_price: float  # what one more short reply would cost
    same_prices: Mapping[str, float]  # what one more use of a frequent reply would cost

    @property
    def score(self) -> float:
        return float(self.semantic.mean())

    @property
    def fitness(self) -> float:
        return round(self.score - sum(self.penalties.values()), 7)


class _Traits(NamedTuple):
    semantic: float
    short: float
    excess: float
    stutters: float
    echo: float
    broken: float
    novelty: float
    presumed: float


class Fitness:
    """Judges replies to some turns. `usage` is that of the training part, whichever part the turns are."""

    def __init__(
        self,
        turns: Turns,
        targets: Vectors,
        embed: Embed,
        usage: Usage,
        weights: Weights,
        presumption: Presumption | None = None,
    ) -> None:
        self.turns, self.targets, self.weights, self.presumption = turns, targets, weights, presumption
        self._embed, self._usage = embed, usage
        lengths = [len(words(reference)) for reference in turns.references]
        self._longest = max(2 * SHORT, min(LONG, float(np.percentile(lengths, 95))))
        self._free_short = _free_short(float(np.mean([length < SHORT for length in lengths])))
        self._heard = [frozenset(words(text)) for text in turns.inputs]
        self._traits = lru_cache(maxsize=20 * len(turns))(self._read)  # most replies are the parent's

    def assess(self, answers: Sequence[Answer], size: Size) -> Assessment:
        weights, count = self.weights, len(answers)
        replies = [answer.reply for answer in answers]
        traits = [self._traits(turn, each.reply, each.echo, each.borrowed) for turn, each in enumerate(answers)]
        semantic, short, excess, stutter, echo, broken, novelty, presumed = np.array(traits).T
        own = {
            "too_long": weights.too_long * excess,
            "said_lately": weights.said_lately * self._said_lately(replies, short),
            "repeated_words": weights.repeated_words * stutter,
            "broken_echo": weights.broken_echo * broken,
            "presumption": weights.presumption * presumed,
        }
        over_short = max(0.0, short.mean() - self._free_short)
        over_echo = max(0.0, echo.mean() - FREE_ECHO)
        over_novelty = max(0.0, novelty.mean() - self._usage.novelty - FREE_NOVELTY)
        shares = {reply: (uses - 1) / count for reply, uses in Counter(replies).items()}
        over_same = {reply: share - FREE_SAME for reply, share in shares.items() if share > FREE_SAME}
        penalties = {name: cost.mean() for name, cost in own.items()} | {
            "too_short": weights.too_short * over_short**2,
            "same_reply": weights.same_reply * sum(over**2 for over in over_same.values()),
            "parroting": weights.parroting * over_echo**2,
            "register": weights.register * over_novelty**2,
            "size": weights.size * size.total,
            "growth": weights.growth * size.growth,
        }
        short_price = 2 * weights.too_short * over_short
        same_prices = {reply: 2 * weights.same_reply * over for reply, over in over_same.items()}
        worth = semantic - sum(own.values()) - short_price * short - 2 * weights.parroting * over_echo * echo
        worth -= [same_prices.get(reply, 0.0) for reply in replies]
        ordered = {name: float(penalties[name]) for name in asdict(weights)}
        return Assessment(semantic, worth, ordered, short_price, same_prices)

    def values(self, replies: Sequence[str]) -> Vectors:
        """What each of some borrowed replies would earn at each turn, before the penalties on repeats and shares."""
        values = self.targets @ self._embed(replies).T
        for column, reply in zip(values.T, replies, strict=True):
            column -= self.weights.too_long * self._excess(words(reply))
            if self.presumption:
                column -= self.weights.presumption * self.presumption.of(reply, slice(None))
        return values

    def _read(self, turn: int, reply: str, echo: str | None, borrowed: bool) -> _Traits:
        said, neighbours = words(reply), pairs(reply)
        return _Traits(
            semantic=float(self._embed([reply])[0] @ self.targets[turn]),
            short=len(said) < SHORT,
            excess=self._excess(said),
            stutters=stutters(said),
            echo=sum(word in self._heard[turn] for word in said) / max(1, len(said)),
            broken=0 if echo is None else self._broken(echo),
            novelty=sum(pair not in self._usage.pair_spread for pair in neighbours) / max(1, len(neighbours)),
            presumed=self.presumption.of(reply, slice(turn, turn + 1))[0] if borrowed and self.presumption else 0,
        )

    def _excess(self, said: Sequence[str]) -> float:
        return min(1.0, max(0.0, len(said) / self._longest - 1))

    def _broken(self, echo: str) -> float:
        """Roughly the chance that an echo is no whole phrase: it is empty, broken off, long, or ends oddly."""
        said = words(echo)
        if not said or _BREAK.search(echo):
            return 1.0
        return min(1.0, max(0.0, len(said) / SHORT_ECHO - 1, 1 - self._usage.closers.get(said[-1], 1) / CLOSER))

    def _said_lately(self, replies: Sequence[str], short: Floats) -> Floats:
        again, last = np.zeros(len(replies)), dict[str, int]()
        for turn, (reply, opens) in enumerate(zip(replies, self.turns.opens.tolist(), strict=True)):
            if opens:
                last = {}
            if reply in last and turn - last[reply] <= (RECENT_NOD if short[turn] else RECENT):
                again[turn] = 1
            last[reply] = turn
        return again


def _free_short(of_references: float) -> float:
    """The references' share of short replies, but no more than FREE_SHORT unless they are mostly short."""
    return of_references if of_references > 2 / 3 else min(of_references + 0.05, FREE_SHORT)
