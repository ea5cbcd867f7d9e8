"""Policies, as the search sees them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from evolve.scoring.fitness import Penalties, Reply, Size, Weights
from evolve.scoring.scorers import Vectors
from evolve.scripts.fitting import Fitter, Goals
from evolve.scripts.policy import ALWAYS, Answer, Policy, Section
from evolve.scripts.table import OWNERS, Table
from evolve.scripts.teacher import Mask
from evolve.search import Individual
from evolve.text.turns import Indices

Member = Individual[Policy, Indices]  # its outcome is the answer that it gives at each turn

_AT_ONCE = 5  # answers that one mutation changes
# The operators that fit an answer again, and the kinds of sign that each lets in.
_KINDS = {
    "change_words": ("word",),
    "change_stems": ("stem",),
    "change_phrases": ("phrase",),
    "change_facts": ("always", "heard", "after", "said"),
}


@dataclass(frozen=True)
class Manners:
    """For the penalties on how a script talks: what each answer, and lastly the owner's script, says at each turn."""

    penalties: Penalties
    replies: Sequence[Sequence[Reply]]


@dataclass(frozen=True)
class Policies:
    table: Table
    goals: Goals
    values: Vectors  # turns by answers, and a last column for OWNERS: what each earns
    max_cues: int
    weights: Weights
    manners: Manners | None = None

    @property
    def operators(self) -> Sequence[str]:
        refits = [name for name in _KINDS if self._among(name).any()]
        return [*refits, "move_cues", "shift_threshold", *(["swap_answers"] if self.manners else [])]

    def direct(self, max_cues: int, larger: Policy | None = None, rounds: int = 2) -> Policy:
        """The direct fit, or a `larger` policy cut down. Every cue must earn one price, which the limit sets."""
        policy = larger or ()
        if larger is None:
            fitter = Fitter(self.table, self.goals, None, self._taught)
            used = [self.table.answers[place] for place in np.unique(self._taught[self._taught != OWNERS])]
            policy = _tidy([fitter.refitted(Section(answer, ()), max_cues * 3 // 2, rounds=3) for answer in used])
        while True:
            policy, chosen = self._in_use(policy)
            if rounds <= 0 and self._fits(policy, max_cues):
                return policy
            fitter, rounds = Fitter(self.table, self.goals, policy, chosen), rounds - 1
            counts = _shared_out([fitter.worths(section) for section in policy], max_cues * len(policy))
            policy = _tidy([fitter.refitted(*each) for each in zip(policy, counts, strict=True)])

    def fresh(self, rng: Generator) -> Policy:
        """A few answers, fitted from nothing on a random half of the signs. Crossover takes any that is better."""
        fitter = Fitter(self.table, self.goals, None, self._taught)
        among, places = rng.random(len(self.table.every_sign)) < 0.5, rng.permutation(len(self.table.answers))
        answers = [self.table.answers[place] for place in np.sort(places[: _AT_ONCE // 2])]
        return _tidy([fitter.refitted(Section(answer, ()), self.max_cues, among, rounds=2) for answer in answers])

    def mutate(self, operator: str, parent: Member, rng: Generator) -> Policy:
        sections, order = {section.answer: section for section in parent.genome}, self._by_blame(parent, rng)
        drawn = [sections[answer] for answer in order if answer in sections][:_AT_ONCE]
        if operator == "shift_threshold":
            return self._joined(parent.genome, [self._shifted(section, rng.normal(0, 0.1)) for section in drawn[:2]])
        counts = [len(section.cues) for section in drawn]
        if operator == "swap_answers":
            absent = [Section(answer, ()) for answer in order if answer not in sections][:2]
            drawn, counts = [*drawn[-2:], *absent], [0] * len(drawn[-2:]) + [self.max_cues] * len(absent)
        elif operator == "move_cues" and drawn:
            donor, moved = parent.genome[rng.integers(len(sections))], int(rng.integers(1, 6))
            drawn, counts = [drawn[0], donor], [counts[0] + moved, max(1, len(donor.cues) - moved)]
        fitter = Fitter(self.table, self.goals, parent.genome, parent.outcome, rng.random(len(parent.outcome)) < 0.9)
        among = self._among(operator) & (rng.random(len(self.table.every_sign)) < 0.7)
        changed = [fitter.refitted(section, count, among) for section, count in zip(drawn, counts, strict=True)]
        return child if self._fits(child := self._joined(parent.genome, changed), self.max_cues) else parent.genome

    def cross(self, parent: Member, mates: Sequence[Member]) -> Policy:
        """Tries in turn each section that a mate has otherwise, and keeps it if the whole is then fitter."""
        policy, fitness, sums = parent.genome, parent.fitness, self.table.sums_of(parent.genome)
        tried = set(policy)
        for mate in mates:
            held = {section.answer for section in mate.genome}
            dropped = [Section(each.answer, ()) for each in policy if each.answer not in held]
            for section in [*mate.genome, *(dropped if len(dropped) < _AT_ONCE else ())]:
                if section in tried or not self._fits(child := self._joined(policy, [section]), self.max_cues):
                    continue
                tried.add(section)
                place = self.table.places[section.answer.name]
                before, sums[:, place] = sums[:, place].copy(), self.table.sums(section)
                if (found := self._fitness(child, self.table.play(sums))) > fitness:
                    policy, fitness = child, found
                else:
                    sums[:, place] = before
        return used if self._fits(used := self._in_use(policy)[0], self.max_cues) else policy

    def evaluate(self, genomes: Sequence[Policy]) -> list[Member]:
        played = [self.table.play(self.table.sums_of(policy)) for policy in genomes]
        return [Individual(*each, self._fitness(*each)) for each in zip(genomes, played, strict=True)]

    def resemblance(self, one: Member, other: Member) -> float:
        """The share of turns at which two policies say the same."""
        return float((one.outcome == other.outcome).mean())

    @cached_property
    def _taught(self) -> Indices:
        """The teacher's answer at each turn."""
        totals = np.where(self.table.able, self.goals.totals, 0)
        return np.where(totals.max(axis=1) >= 1, totals.argmax(axis=1), OWNERS)

    @cached_property
    def _kinds(self) -> np.ndarray:
        return np.array([sign.kind for sign in self.table.every_sign])

    def _among(self, operator: str) -> Mask:
        """The signs that an operator may let in: those of its kinds, or of any, that the teacher has a weight for."""
        weighed: Mask = np.asarray(self.goals.weights.any(axis=1))
        return weighed & np.isin(self._kinds, _KINDS[operator]) if operator in _KINDS else weighed

    def _earned(self, chosen: Indices) -> Vectors:
        return self.values[np.arange(len(chosen)), chosen]

    def _fitness(self, policy: Policy, chosen: Indices) -> float:
        size = Size(sum(len(section.cues) + 2 for section in policy), len(policy) / len(chosen))
        cost = self.weights.size * size.total + self.weights.growth * size.growth
        if self.manners:
            replies = [self.manners.replies[place][turn] for turn, place in enumerate(chosen.tolist())]
            cost = sum(self.manners.penalties.of(replies, size).values())
        return round(float(self._earned(chosen).mean(dtype=float)) - cost, 7)

    def _by_blame(self, member: Member, rng: Generator) -> list[Answer]:
        """The answers, drawn in turn by how much is lost at the turns that they take or should have taken."""
        regrets, count = self.values.max(axis=1) - self._earned(member.outcome), len(self.table.answers)
        blame = sum(np.bincount(each + 1, regrets, count + 1)[1:] for each in (member.outcome, self._taught))
        return [self.table.answers[place] for place in np.argsort(rng.exponential(size=count) / (blame + 1e-3))]

    def _shifted(self, section: Section, share: float) -> Section:
        """The answer, readier or slower to reply: by its weight for every turn if it has one, else by all of them."""
        weights = dict(section.cues)
        if ALWAYS in weights:
            weights[ALWAYS] += round(3 * share * float(self.table.needed.mean()))
        else:
            weights = {sign: round(weight * (1 + share)) for sign, weight in weights.items()}
        return Section(section.answer, tuple(cue for cue in weights.items() if cue[1]))

    def _joined(self, policy: Policy, changed: Sequence[Section]) -> Policy:
        sections = {section.answer.name: section for section in (*policy, *changed)}
        return _tidy(sorted(sections.values(), key=lambda section: self.table.places[section.answer.name]))

    def _in_use(self, policy: Policy) -> tuple[Policy, Indices]:
        """The policy without the answers that it never gives, and what it gives."""
        chosen = self.table.play(self.table.sums_of(policy))
        used = set(chosen.tolist())
        return tuple(each for each in policy if self.table.places[each.answer.name] in used), chosen

    @staticmethod
    def _fits(policy: Policy, max_cues: int) -> bool:
        return sum(len(section.cues) for section in policy) <= max_cues * len(policy)


def _tidy(sections: Sequence[Section]) -> Policy:
    return tuple(section for section in sections if section.cues)


def _shared_out(worths: Sequence[Sequence[float]], total: int) -> list[int]:
    """How many cues each answer keeps, if so many are kept in all: its best one, and then the worthiest of any."""
    ranked = sorted((-worth, number) for number, own in enumerate(worths) for worth in own[:-1])
    kept = [number for _, number in ranked[: total - len(worths)]]
    return [1 + int(count) for count in np.bincount(np.array(kept, np.intp), minlength=len(worths))]
