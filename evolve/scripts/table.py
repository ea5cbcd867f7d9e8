"""The turns on which a policy is scored, as matrices: it plays them by sums, exactly as its script would."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csc_array, csr_array

from evolve.scoring.fitness import Floats
from evolve.scoring.scorers import Vectors
from evolve.scripts.policy import Answer, Policy, Section, Sign
from evolve.scripts.signs import history_signs
from evolve.scripts.teacher import Mask
from evolve.text.turns import Indices

OWNERS, FREE = -1, -2  # in place of an answer: the owner's script replies; the policy hears its own reply
_RARE = 0.012  # of the real turns: half of what a sign earns in so many rows is expected to carry over to fresh ones


@dataclass(frozen=True)
class Table:
    answers: Sequence[Answer]
    signs: Sequence[Sign]  # the columns of `found`
    found: csr_array  # turns by signs
    depth: Indices  # of each turn in its conversation
    needed: Indices  # the total that each turn asks for
    rivals: Indices  # the total that beats the owner's own entries there
    able: Mask  # turns by answers: whether it has something to say
    told: Indices  # the answer that the talk is to remember from each turn, or FREE
    real: int  # how many of the turns, from the first, are not drills

    @cached_property
    def every_sign(self) -> list[Sign]:
        return [*self.signs, *history_signs([answer.name for answer in self.answers])]

    @cached_property
    def columns(self) -> dict[Sign, int]:
        return {sign: column for column, sign in enumerate(self.every_sign)}

    @cached_property
    def places(self) -> dict[str, int]:
        return {answer.name: place for place, answer in enumerate(self.answers)}

    @cached_property
    def reach(self) -> Floats:
        """For every sign, the share of its use that carries over. Where turns abound, a rare one learns by rote."""
        uses = np.diff(self._by_sign.indptr) + 1
        return np.concatenate([uses / (uses + _RARE * self.real), np.ones(2 * len(self.answers))])

    @cached_property
    def _by_sign(self) -> csc_array:
        return self.found.tocsc()

    @cached_property
    def _levels(self) -> list[Indices]:
        return [np.flatnonzero(self.depth == place) for place in range(self.depth.max() + 1)]

    def sums(self, section: Section | None) -> Vectors:
        """What an answer's cues make of each turn, followed by its weights for the history of the talk."""
        turns, count = self.found.shape
        sums = np.zeros(turns + 2 * len(self.answers), np.float32)
        if section:
            columns = np.array([self.columns[sign] for sign, _ in section.cues], np.intp)
            weights, plain = np.array([weight for _, weight in section.cues], np.float32), columns < count
            sums[:turns] = self._by_sign[:, columns[plain]] @ weights[plain]
            sums[:turns][~self.able[:, self.places[section.answer.name]]] = -np.inf
            sums[columns[~plain] - count + turns] = weights[~plain]
        return sums

    def sums_of(self, policy: Policy) -> Vectors:
        """A column of `sums` for each answer of the repertoire."""
        sections = {section.answer.name: section for section in policy}
        return np.column_stack([self.sums(sections.get(answer.name)) for answer in self.answers])

    def play(self, sums: Vectors) -> Indices:
        """The answer at each turn, or OWNERS. Each conversation runs free: a reply is the next turn's history."""
        totals, after, said = np.split(sums, [len(self.depth), len(self.depth) + len(self.answers)])
        if not (after.any() or said.any()):
            return self._best(totals, slice(None))
        after, said = (np.vstack([each, np.zeros_like(each[0])]) for each in (after, said))  # a row for OWNERS
        chosen, kept = np.zeros(len(totals), np.intp), np.zeros(len(totals), np.intp)
        given = np.zeros((len(totals), len(after)), np.float32)
        for place, turns in enumerate(self._levels):
            own = totals[turns]
            if place:
                given[turns] = given[turns - 1]
                given[turns, kept[turns - 1]] = 1
                own += after[kept[turns - 1]] + given[turns] @ said
            chosen[turns] = self._best(own, turns)
            kept[turns] = np.where(self.told[turns] == FREE, chosen[turns], self.told[turns])
        return chosen

    def _best(self, totals: Vectors, turns: Indices | slice) -> Indices:
        best = totals.argmax(axis=1)
        bar = np.maximum(self.needed[turns], self.rivals[turns])
        return np.where(totals[np.arange(len(best)), best] >= bar, best, OWNERS)
