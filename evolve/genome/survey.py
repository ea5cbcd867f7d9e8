"""A parent being mutated: where it does badly, and what would do better there."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from eliza.model import Action, Rule, Template
from evolve.genome.cues import Phrase
from evolve.genome.draft import BY_TOPIC, MOVES_ON, READ_BACK, Draft, is_fixed
from evolve.genome.material import Material
from evolve.genome.outcome import OUT_OF_REACH, Outcome
from evolve.genome.stock import template, text_of
from evolve.replay import NONE, Site, rule_at
from evolve.scoring.fitness import FREE_SAME, RECENT, RECENT_NOD, Floats
from evolve.turns import Indices
from evolve.words import sentences

T = TypeVar("T")
Barred = NDArray[np.bool_] | bool  # the replies of the stock that may not be chosen

MAX_ROTATION = 8
_FINALISTS = 2
_OFTEN = 0.02  # of the turns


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
        self.worth = parent.assessment.worth.copy()
        self.price = material.fitness.weights.growth  # of one more rule or reply
        self._free = ~material.turns.taught & np.array([answer.kind != "locked" for answer in parent.answers])
        self._free &= (parent.ranks < max(self.ranks)) | (parent.ranks == OUT_OF_REACH)

    @cached_property
    def ranks(self) -> list[int]:
        """The ranks that a new keyword may have: just above those that answer often, or that evolution gave.

        What the author ranked higher still is rare and urgent. The data says little of it, so it is left alone.
        """
        ranks, start = self.parent.ranks, self.material.start
        uses = Counter(ranks[ranks < OUT_OF_REACH].tolist())
        often = [rank for rank, count in uses.items() if count >= _OFTEN * len(ranks)]
        given = [
            each.rank for each in self.parent.script.entries if not ((old := start.entry(each.word)) and old.is_keyword)
        ]
        return sorted({0, *(rank + 1 for rank in often), *(rank + 1 for rank in given if rank in uses)})

    @cached_property
    def since_lapse(self) -> Indices:
        """For each turn, how many turns ago the user last said enough for an earlier topic to lapse."""
        lapses = (self.material.sizes >= MOVES_ON) & (self.parent.ranks < OUT_OF_REACH)
        return self.material.turns.since(np.flatnonzero(lapses).tolist())

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.rng.integers(len(options)))]

    def draw(self, options: Sequence[T], merits: Sequence[float] | Floats, count: int) -> list[T]:
        """A few different options, each the likelier for its merit, and none without any."""
        odds = np.maximum(np.round(merits, 3), 0) ** 1.5
        count = min(count, int(np.count_nonzero(odds)))
        return [options[at] for at in self.rng.choice(len(odds), count, False, odds / odds.sum())] if count else []

    def cues(self, count: int) -> list[Phrase]:
        """A few words and word pairs of the inputs that are answered worst."""
        promise = self.material.cues.promise(np.where(self._free, self.worth, self.material.ceiling))
        return self.draw(self.material.cues.all, promise - 2 * self.price, count)

    def expect(self, turns: Indices, earned: Floats) -> None:
        """Let later edits reckon with what an edit should earn."""
        self.worth[turns] = earned

    def before(self, site: Site) -> list[Rule]:
        """The rule just before one of the parent's, if it has the same pattern."""
        entry = self.parent.script.entry(site.word)
        rules = entry.rules[max(0, site.rule - 1) : site.rule + 1] if entry else ()
        return [rules[0]] if len(rules) == 2 and rules[0].pattern == rules[1].pattern else []

    def claim(self, turns: Indices) -> None:
        self._free[turns] = False

    def is_free(self, turns: Indices) -> bool:
        """Whether a change here is backed by enough conversations, and mostly clear of the child's other edits."""
        return self.material.turns.spread(turns) >= self.material.support and self.is_clear(turns)

    def is_clear(self, turns: Indices) -> bool:
        return bool(len(turns) and self._free[turns].mean() >= 0.75)

    def aim(self) -> int | None:
        """A turn, the more likely the more it falls short of what the stock could earn there."""
        regret = np.maximum(self.material.ceiling - self.worth, 0.002).round(4) * self._free
        return int(self.rng.choice(len(regret), p=regret / regret.sum())) if regret.any() else None

    def aim_at_rule(self) -> Place | None:
        """The rule that replied to such a turn. Under a literal scorer, the author's rules are taken to be right."""
        turn = self.aim()
        chain = () if turn is None else self.parent.answers[turn].chain
        if not chain or chain[-1].word == READ_BACK:
            return None
        place = self.place(chain[-1])
        may_change = not self.material.literal or self.is_evolved(place.word, place.rule)
        return place if may_change and self.is_free(place.turns) else None

    def place(self, site: Site) -> Place:
        return Place(site.word, rule_at(self.parent.script, site), self.turns_of(site))

    def turns_of(self, site: Site) -> Indices:
        return self.parent.by_site.get(site, np.zeros(0, np.intp))

    def is_evolved(self, word: str, rule: Rule) -> bool:
        written = self.material.start.entry(word)
        if word in (NONE, READ_BACK, self.draft.spell(BY_TOPIC)):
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
            overlaps = [len(seen.intersection(clause)) for clause in self.material.cues.clauses[turn]]
            self.parent.clauses[turn] = overlaps.index(max(overlaps))
        return self.parent.clauses[turn]

    def earnings(self, turns: Indices, reply: int) -> Floats:
        """What one reply of the stock would earn at each of these turns."""
        return np.asarray(self.material.values[turns, reply] - self.prices[reply], np.float64)

    def rotation(self, turns: Indices, replies: list[int]) -> Floats:
        """What some replies of the stock would earn at each of these turns, on average."""
        return np.asarray(self.material.values[turns][:, replies].mean(axis=1), np.float64)

    def ranking(self, turns: Indices, barred: Barred = False) -> Floats:
        """What each reply of the stock would earn over these turns, at today's prices."""
        earned = self.material.values[turns].sum(axis=0) - len(turns) * self.prices - self._clashes(turns)
        return np.where(barred, -np.inf, earned.round(4))

    def barred_at(self, place: Place) -> Barred:
        """A fallback or a topic answers all manner of inputs, so it may ask, and may not assert."""
        if place.word in self.draft.topics:
            return self.material.off_topic(self.draft.topic_words(place.word))
        return self.material.too_particular if place.word in (NONE, self.draft.spell(BY_TOPIC)) else False

    def gain(self, turns: Indices, earned: Floats, *, sure: bool = False) -> float:
        """The gain of earning so much at these turns, less that of the best conversations: they may be luck.

        One may be fairly `sure` of a reply that only names what the user has been talking about.
        """
        by_conversation = np.bincount(self.material.turns.conversation[turns], earned - self.worth[turns])
        luck = np.sort(by_conversation)[-(1 if sure else self.material.doubted) :].clip(min=0).sum()
        return float(by_conversation.sum() - luck * (0.3 if sure else 1))

    def plan(self, turns: Indices, barred: Barred = False, *, sure: bool = False) -> Plan:
        """The best rotation of replies from the stock. The more often a rule fires, the more replies it needs."""
        material, weights = self.material, self.material.fitness.weights
        if not len(turns) or not material.stock.replies:
            return Plan((), -1.0)
        ranking = self.ranking(turns, barred)
        order = np.argsort(-ranking, kind="stable")[: 1 if material.literal else MAX_ROTATION]
        order = order[np.isfinite(ranking[order])]
        conversation = material.turns.conversation[turns]
        nth = np.arange(len(turns)) - np.searchsorted(conversation, conversation)
        clashes = self._clashes(turns) / len(turns)
        best = Plan((), -np.inf)
        for count in range(1, len(order) + 1):
            said = order[nth % count]
            earned = material.values[turns, said] - self.prices[said] - clashes[said]
            gap = turns - turns[np.maximum(np.arange(len(turns)) - count, 0)]
            earned -= weights.said_lately * (
                (nth >= count) & (gap <= np.where(material.short[said], RECENT_NOD, RECENT))
            )
            over = np.maximum(np.bincount(nth % count) / len(self.worth) - FREE_SAME, 0)
            cost = self.price * (count + 1) + weights.same_reply * len(self.worth) * (over**2).sum()
            if (gain := round(self.gain(turns, earned, sure=sure) - cost, 4)) > best.gain:
                best = Plan(tuple(template(material.stock.replies[at]) for at in order[:count]), gain)
        return best

    def best(
        self, options: Iterable[tuple[T, Indices]], *, topic: Callable[[T], tuple[str, ...]] | None = None
    ) -> tuple[T, Plan] | None:
        """Of some conditions and the turns that each would take, the one with the best plan, if that gains.

        If the conditions are topics, `topic` gives the words of each. Any other rule must add to the fallback.
        """
        open_options = [(option, turns) for option, turns in options if self.is_free(turns)]
        if not open_options or not self.material.stock.replies:
            return None
        values = self.material.values
        bounds = [(values[turns].sum(axis=0).max() - self.worth[turns].sum()).round(4) for _, turns in open_options]
        finalists = [open_options[at] for at in np.argsort(-np.array(bounds), kind="stable")[:_FINALISTS]]
        plans = [
            self.plan(
                turns, self.material.off_topic(topic(option)) if topic else self.material.generic, sure=bool(topic)
            )
            for option, turns in finalists
        ]
        at = max(range(len(plans)), key=lambda at: plans[at].gain)
        if plans[at].gain <= 0:
            return None
        if not topic:
            self.claim(finalists[at][1])
        return finalists[at][0], plans[at]

    def outbid(self, turns: Indices, levels: Indices, choices: Sequence[int]) -> tuple[int, Indices]:
        """A new rule takes the turns whose level is below its own. The least level that gains most, and its turns."""
        if not len(turns) or not self.material.stock.replies:
            return 0, turns[:0]
        worth, values = self.worth[turns], self.material.values[turns]
        gains = values[:, np.maximum(values.T - worth, 0).sum(axis=1).round(4).argmax()] - worth
        useful = sorted({min(choices), *(each for each in choices if each - 1 in levels)})
        level = max(useful, key=lambda level: round(float(gains[levels < level].sum()), 4))
        return level, turns[levels < level]

    @cached_property
    def prices(self) -> Floats:
        """What one more use of each reply of the stock would add to the penalties on shares."""
        prices = self.parent.assessment.short_price * self.material.short
        for reply, price in self.parent.assessment.same_prices.items():
            if reply in self.material.place:
                prices[self.material.place[reply]] += price
        return np.asarray(prices, np.float64)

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
