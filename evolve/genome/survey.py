"""A parent being mutated: where it does badly, and what would do better there."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator

from eliza.model import Action, Rule, Template
from evolve.genome.draft import BY_TOPIC, Draft, is_fixed
from evolve.genome.material import Material
from evolve.genome.outcome import Outcome
from evolve.genome.stock import template, text_of
from evolve.replay import NONE, Site, rule_at
from evolve.scoring.fitness import FREE_SAME, RECENT, Floats
from evolve.turns import Indices
from evolve.words import sentences

T = TypeVar("T")

MAX_ROTATION = 8
_FINALISTS = 2


class Plan(NamedTuple):
    """Replies for a set of turns, and what they are expected to gain there."""

    actions: tuple[Action, ...]
    gain: float


class Place(NamedTuple):
    """A rule of the parent, and the turns that it answered."""

    word: str
    rule: Rule
    turns: Indices


class Survey:
    """Gains are sums over turns. A turn that one edit has claimed is left alone by the child's later edits."""

    def __init__(self, material: Material, parent: Outcome, rng: Generator) -> None:
        self.material, self.parent, self.rng = material, parent, rng
        self.draft = Draft(parent.script)
        self.worth = parent.assessment.worth
        self.price = material.fitness.weights.growth  # of one more rule or reply
        self._free = ~material.turns.taught & np.array([answer.kind != "locked" for answer in parent.answers])

    def pick(self, options: Sequence[T]) -> T:
        return options[self.rng.integers(len(options))]

    def claim(self, turns: Indices) -> None:
        self._free[turns] = False

    def is_free(self, turns: Indices) -> bool:
        """Whether a change here is backed by enough conversations, and mostly clear of the child's other edits."""
        enough = self.material.spread(turns) >= self.material.support
        return enough and self._free[turns].mean() >= 0.75

    def aim(self) -> int | None:
        """A turn, the more likely the more it falls short of what the stock could earn there."""
        regret = np.maximum(self.material.ceiling - self.worth, 0.002).round(4) * self._free
        return int(self.rng.choice(len(regret), p=regret / regret.sum())) if regret.any() else None

    def aim_at_rule(self) -> Place | None:
        """The rule that replied to such a turn. Under a literal scorer, a fallback is better than a guess."""
        turn = self.aim()
        chain = () if turn is None else self.parent.answers[turn].chain
        if not chain or (self.material.literal and chain[-1].word == NONE):
            return None
        place = self.place(chain[-1])
        return place if self.is_free(place.turns) else None

    def place(self, site: Site) -> Place:
        return Place(site.word, rule_at(self.parent.script, site), self.turns_of(site))

    def turns_of(self, site: Site) -> Indices:
        return self.parent.by_site.get(site, np.zeros(0, np.intp))

    def is_evolved(self, word: str, rule: Rule) -> bool:
        written = self.material.start.entry(word)
        if word in (NONE, self.draft.spell(BY_TOPIC)):
            return False
        return not written or all((each.pattern, each.when) != (rule.pattern, rule.when) for each in written.rules)

    def in_stock(self, rule: Rule) -> list[int]:
        """The places in the stock of a rule's replies, not counting a nod before one."""
        texts = [text_of(action) for action in rule.actions if isinstance(action, Template) and is_fixed(action)]
        place = self.material.place
        return [at for text in texts if (at := place.get(text, place.get(sentences(text)[-1]))) is not None]

    def seen(self, turn: int) -> list[str]:
        """The text as the rule that replied saw it."""
        return self.parent.answers[turn].text.lower().split()

    def clause_answered(self, turn: int) -> int:
        """The number of the input's clause that is most like that text."""
        if turn not in self.parent.clauses:
            seen = set(self.seen(turn))
            overlaps = [len(seen.intersection(clause)) for clause in self.material.clauses[turn]]
            self.parent.clauses[turn] = overlaps.index(max(overlaps))
        return self.parent.clauses[turn]

    def earnings(self, turns: Indices, reply: int) -> Floats:
        """What one reply of the stock would earn at each of these turns."""
        return np.asarray(self.material.values[turns, reply] - self.prices[reply], np.float64)

    def ranking(self, turns: Indices) -> Floats:
        """What each reply of the stock would earn over these turns, at today's prices."""
        return np.asarray(self.material.values[turns].sum(axis=0) - len(turns) * self.prices - self._clashes(turns))

    def gain(self, turns: Indices, earned: Floats) -> float:
        """The gain of earning so much at these turns, less what the best conversation gives: it may be an accident."""
        by_conversation = np.bincount(self.material.turns.conversation[turns], earned - self.worth[turns])
        return float(by_conversation.sum() - max(0.0, by_conversation.max(initial=0)))

    def plan(self, turns: Indices) -> Plan:
        """The best rotation of replies from the stock. The more often a rule fires, the more replies it needs."""
        material, weights = self.material, self.material.fitness.weights
        if not len(turns) or not material.stock.replies:
            return Plan((), -1.0)
        order = np.argsort(-self.ranking(turns).round(4), kind="stable")[:MAX_ROTATION]
        conversation = material.turns.conversation[turns]
        nth = np.arange(len(turns)) - np.searchsorted(conversation, conversation)
        clashes = self._clashes(turns) / len(turns)
        best = Plan((), -np.inf)
        for count in range(1, len(order) + 1):
            said = order[nth % count]
            earned = material.values[turns, said] - self.prices[said] - clashes[said]
            gap = turns - turns[np.maximum(np.arange(len(turns)) - count, 0)]
            earned -= weights.said_lately * ((nth >= count) & (gap <= np.where(material.short[said], 1, RECENT)))
            over = np.maximum(np.bincount(nth % count) / len(self.worth) - FREE_SAME, 0)
            cost = self.price * (count + 1) + weights.same_reply * len(self.worth) * (over**2).sum()
            if (gain := round(self.gain(turns, earned) - cost, 4)) > best.gain:
                best = Plan(tuple(template(material.stock.replies[at]) for at in order[:count]), gain)
        return best

    def best(self, options: Iterable[tuple[T, Indices]]) -> tuple[T, Plan] | None:
        """Of some conditions and the turns that each would take, the one with the best plan, if that gains."""
        open_options = [(option, turns) for option, turns in options if self.is_free(turns)]
        if not open_options or not self.material.stock.replies:
            return None
        values = self.material.values
        bounds = [(values[turns].sum(axis=0).max() - self.worth[turns].sum()).round(4) for _, turns in open_options]
        finalists = [open_options[at] for at in np.argsort(-np.array(bounds), kind="stable")[:_FINALISTS]]
        plans = [self.plan(turns) for _, turns in finalists]
        at = max(range(len(plans)), key=lambda at: plans[at].gain)
        if plans[at].gain <= 0:
            return None
        self.claim(finalists[at][1])
        return finalists[at][0], plans[at]

    @cached_property
    def prices(self) -> Floats:
        """What one more use of each reply of the stock would add to the penalties on shares."""
        prices = self.parent.assessment.short_price * self.material.short
        for reply, price in self.parent.assessment.same_prices.items():
            if reply in self.material.place:
                prices[self.material.place[reply]] += price
        return prices

    @cached_property
    def _said(self) -> Indices:
        """By turn, the parent's reply as a place in the stock; one past the end if it is not there, or is short."""
        material = self.material
        said = np.array([material.place.get(answer.reply, len(material.short)) for answer in self.parent.answers])
        return np.where(np.append(material.short, True)[said], len(material.short), said)

    def _clashes(self, turns: Indices) -> Floats:
        """For each reply of the stock, the cost of other rules saying it close to these turns."""
        inside = np.zeros(len(self.worth))
        inside[turns] = 1
        near = np.convolve(inside, np.ones(2 * RECENT + 1))[RECENT:-RECENT].clip(max=2) * (1 - inside)
        counts = np.bincount(self._said, near, len(self.material.short) + 1)[:-1]
        return np.asarray(self.material.fitness.weights.said_lately * counts, np.float64)
