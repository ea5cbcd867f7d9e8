"""The local step: gives one answer the few cues, and whole weights, with which it best copies the teacher."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, hstack

from evolve.scoring.fitness import Floats
from evolve.scoring.scorers import Vectors
from evolve.scripts.policy import Section
from evolve.scripts.signs import history
from evolve.scripts.table import FREE, Table
from evolve.scripts.teacher import Mask
from evolve.text.turns import Indices

_CONTENDS = 0.5  # an answer's total matters where it is this share of the best total, or of what is needed
_TRUST = 1.0  # the teacher's own weight for a sign counts as so many turns
_CHEAPEST = 0.3  # what a cue must save, in squared shares of the total needed


@dataclass(frozen=True)
class Goals:
    """What the teacher would do. Totals are given as shares of what each turn needs."""

    totals: Vectors  # turns by answers
    weights: Vectors  # signs by answers

    @cached_property
    def bar(self) -> Vectors:
        return np.asarray(_CONTENDS * np.maximum(self.totals.max(axis=1), 1), np.float32)


class Fitter:
    """Fits on the talks as they go when `chosen` are the replies. `emphasis` is how much each turn counts."""

    def __init__(self, table: Table, goals: Goals, chosen: Indices, emphasis: Vectors | None = None) -> None:
        self._table, self._goals = table, goals
        self._root = np.ones(len(chosen), np.float32) if emphasis is None else np.sqrt(emphasis)
        facts = history(np.where(table.told == FREE, chosen, table.told), table.depth, len(table.answers))
        scale = diags_array((self._root / table.needed).astype(np.float32))
        self._found: csr_array = (scale @ hstack([table.found, facts], format="csr")).tocsr()
        self._trust = _TRUST / float(table.needed.mean()) ** 2

    def refitted(self, section: Section, count: int, among: Mask | None = None, rounds: int = 1) -> Section:
        """The answer with at most `count` cues, from its own and the most promising others `among` the signs."""
        place, (columns, weights) = self._table.places[section.answer.name], self._unpacked(section)
        prior, turns = self._goals.weights[:, place], self._goals.totals[:, place] > self._goals.bar
        for _ in range(rounds):
            turns, found, errors, targets = self._errors(place, columns, weights, turns)
            promise = (errors @ found + self._trust * prior) ** 2 / (found.power(2).sum(axis=0) + self._trust)
            promise[columns] = 0
            promise *= (prior != 0) & (True if among is None else among)
            new = np.argsort(-promise, kind="stable")[: 20 + count // 2]
            columns = np.concatenate([columns, new[promise[new] > _CHEAPEST / 2]])
            weights = self._solved(found, targets, columns, place, len(columns))[0]
            turns, found, errors, targets = self._errors(place, columns, weights, turns)
            weights = self._solved(found, targets, columns, place, count)[0].round()
            columns, weights = columns[weights != 0], weights[weights != 0]
        cues = sorted(zip(columns.tolist(), weights.tolist(), strict=True), key=lambda cue: (-cue[1], cue[0]))
        return Section(section.answer, tuple((self._table.every_sign[at], int(weight)) for at, weight in cues))

    def worths(self, section: Section) -> list[float]:
        """What it would cost to lose each of an answer's cues, if they went one by one, the least missed first."""
        place, (columns, weights) = self._table.places[section.answer.name], self._unpacked(section)
        _, found, _, targets = self._errors(place, columns, weights, self._goals.totals[:, place] > self._goals.bar)
        return list(np.maximum.accumulate(self._solved(found, targets, columns, place, 0)[1]))

    def _unpacked(self, section: Section) -> tuple[Indices, Floats]:
        columns = np.array([self._table.columns[sign] for sign, _ in section.cues], np.intp)
        return columns, np.array([weight for _, weight in section.cues], float)

    def _errors(
        self, place: int, columns: Indices, weights: Floats, turns: Mask
    ) -> tuple[Mask, csr_array, Vectors, Vectors]:
        """The turns that matter (these, and any at which the answer wrongly contends), their signs, errors and goals."""
        every = np.zeros(self._found.shape[1], np.float32)
        every[columns] = weights
        totals, bar = self._found @ every, self._goals.bar * self._root
        turns = (turns | (totals > bar)) & self._table.able[:, place]
        targets = np.maximum(
            self._goals.totals[turns, place] * self._root[turns], np.minimum(totals[turns], bar[turns] / 2)
        )
        return turns, self._found[turns], targets - totals[turns], targets

    def _solved(
        self, found: csr_array, targets: Vectors, columns: Indices, place: int, count: int
    ) -> tuple[Floats, Sequence[float]]:
        block = found[:, columns].toarray()
        gram = (block.T @ block).astype(float) + self._trust * np.eye(len(columns))
        return _pruned(gram, targets @ block + self._trust * self._goals.weights[columns, place], count)


def _pruned(gram: NDArray[np.float64], moments: Vectors, count: int) -> tuple[Floats, list[float]]:
    """Least squares with at most `count` weights, and what each removal cost (Hassibi and Stork's brain surgeon)."""
    inverse = np.linalg.inv(gram)
    weights, kept, costs = inverse @ moments, np.ones(len(gram), bool), list[float]()
    while count < len(gram) and kept.any():
        worth = np.where(kept, weights**2 / np.maximum(inverse.diagonal(), 1e-9), np.inf)
        least = int(worth.argmin())
        if kept.sum() <= count and worth[least] >= _CHEAPEST:
            break
        share = inverse[least] / inverse[least, least]
        weights, kept[least] = weights - weights[least] * share, False
        inverse -= np.outer(inverse[least], share)
        costs.append(float(worth[least]))
    return weights * kept, costs
