"""The local step: gives one answer the few cues, and whole weights, with which the policy best copies the teacher.

Totals are read as odds, and the loss is the cross-entropy between the teacher's choice and the policy's. So only an
answer's lead matters, and only at the turns where it is in doubt. Each step is Newton's, with the other answers fixed.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from evolve.scoring.fitness import Floats
from evolve.scoring.scorers import Vectors
from evolve.scripts.policy import Policy, Section
from evolve.scripts.signs import history
from evolve.scripts.table import FREE, Table
from evolve.scripts.teacher import Mask
from evolve.text.turns import Indices

_TRUST = 4.0  # the teacher's own weight for a sign counts as so many doubtful turns
_COMMON = 20  # and for less if the sign is in fewer turns than this, or rare words would take every place
_SETTLED = 0.01  # a turn with less doubt than this is left out of a step


@dataclass(frozen=True)
class Goals:
    """What the teacher would do. Totals are given as shares of what each turn needs."""

    totals: Vectors  # turns by answers
    weights: Vectors  # signs by answers
    sharpness: float  # the log-odds that a lead of one such share gives
    price: float  # the loss that a cue must save

    def odds(self, totals: Vectors) -> Floats:
        """Of answers with these totals, against giving none."""
        return np.asarray(np.exp(np.clip(self.sharpness * (totals - 1), -30, 30), dtype=float))

    @cached_property
    def chances(self) -> Vectors:
        """Turns by answers, with a last column for none."""
        odds = np.column_stack([self.odds(self.totals), np.ones(len(self.totals))])
        return np.asarray(odds / odds.sum(axis=1, keepdims=True), np.float32)


class _Step(NamedTuple):
    """A least-squares problem that stands for the loss near some weights."""

    found: csr_array
    targets: Floats
    errors: Floats


class Fitter:
    """Changes a policy answer by answer, on the talks as they go when `chosen` are the replies.

    With no policy, the other answers are the teacher's. Only the turns in `sample` count.
    """

    def __init__(
        self, table: Table, goals: Goals, policy: Policy | None, chosen: Indices, sample: Mask | None = None
    ) -> None:
        self._table, self._goals, self._sample = table, goals, True if sample is None else sample
        facts = history(np.where(table.told == FREE, chosen, table.told), table.depth, len(table.answers))
        shares = diags_array((1 / table.needed).astype(np.float32))
        self._found: csr_array = (shares @ hstack([table.found, facts], format="csr")).tocsr()
        self._by_sign = self._found.tocsc()
        uses = np.diff(self._by_sign.indptr) + 1
        self._trust = _TRUST * uses / (uses + _COMMON) / float(table.needed.mean()) ** 2
        self._odds = np.asfortranarray(goals.odds(goals.totals) * (policy is None))
        self._all = 1 + self._odds.sum(axis=1)
        for section in policy or ():
            self._adopt(section)

    def refitted(self, section: Section, count: int, among: Mask | None = None, rounds: int = 1) -> Section:
        """The answer with at most `count` cues, from its own and the most promising others `among` the signs."""
        place, (columns, weights) = self._table.places[section.answer.name], self._unpacked(section)
        prior = self._goals.weights[:, place]
        for _ in range(rounds):
            step = self._step(place, columns, weights)
            promise = (step.errors @ step.found + self._trust * prior) ** 2
            promise *= ((prior != 0) & (True if among is None else among)) / (step.found.power(2).sum(0) + self._trust)
            promise *= self._table.reach
            promise[columns] = 0
            new = np.flatnonzero(promise > self._goals.price / 2)
            columns = np.concatenate([columns, new[np.argsort(-promise[new], kind="stable")[: 20 + count // 2]]])
            weights = self._solved(step, columns, place, count)[0]
            columns, weights = columns[weights != 0], weights[weights != 0]
        weights = self._solved(self._step(place, columns, weights), columns, place, len(columns))[0].round()
        cues = sorted(zip(columns.tolist(), weights.tolist(), strict=True), key=lambda cue: (-cue[1], cue[0]))
        signs = self._table.every_sign
        return self._adopt(Section(section.answer, tuple((signs[at], int(weight)) for at, weight in cues if weight)))

    def worths(self, section: Section) -> list[float]:
        """What it would cost to lose each of an answer's cues, if they went one by one, the least missed first."""
        place, (columns, weights) = self._table.places[section.answer.name], self._unpacked(section)
        return list(np.maximum.accumulate(self._solved(self._step(place, columns, weights), columns, place, 0)[1]))

    def _unpacked(self, section: Section) -> tuple[Indices, Floats]:
        columns = np.array([self._table.columns[sign] for sign, _ in section.cues], np.intp)
        return columns, np.array([weight for _, weight in section.cues], float)

    def _adopt(self, section: Section) -> Section:
        place, (columns, weights) = self._table.places[section.answer.name], self._unpacked(section)
        odds = self._goals.odds(self._by_sign[:, columns] @ weights) * self._table.able[:, place] * bool(section.cues)
        self._all = np.maximum(self._all - self._odds[:, place], 1) + odds
        self._odds[:, place] = odds
        return section

    def _step(self, place: int, columns: Indices, weights: Floats) -> _Step:
        """An answer that has no cues yet starts from the teacher's totals."""
        goals, own = self._goals, self._by_sign[:, columns] @ weights
        totals = own if len(columns) else goals.totals[:, place]
        odds = goals.odds(totals)
        chances = odds / (odds + np.maximum(self._all - self._odds[:, place], 1))
        misses = goals.chances[:, place] - chances
        doubt = chances * (1 - chances) + np.abs(misses) / 2  # the second term keeps the step short
        # Where cues are dear, the turns that are surely its own must still count, or no cue would seem worth its price.
        doubt = np.maximum(doubt, _SETTLED * goals.price * goals.chances[:, place])
        turns = np.flatnonzero((doubt > _SETTLED) & self._table.able[:, place] & self._sample)
        roots = goals.sharpness * np.sqrt(doubt[turns])
        targets = totals[turns] * roots + misses[turns] * goals.sharpness / roots
        found = (diags_array(roots.astype(np.float32)) @ self._found[turns]).tocsr()
        return _Step(found, targets, targets - own[turns] * roots)

    def _solved(self, step: _Step, columns: Indices, place: int, count: int) -> tuple[Floats, list[float]]:
        block = step.found[:, columns].toarray()
        gram = (block.T @ block).astype(float) + np.diag(self._trust[columns])
        return _pruned(
            gram,
            step.targets @ block + self._trust[columns] * self._goals.weights[columns, place],
            count,
            self._goals.price,
            self._table.reach[columns],
        )


def _pruned(gram: Floats, moments: Floats, count: int, price: float, reach: Floats) -> tuple[Floats, list[float]]:
    """Least squares with at most `count` weights, and what each removal cost (Hassibi and Stork's brain surgeon)."""
    inverse = np.linalg.inv(gram)
    weights, spread, costs = inverse @ moments, inverse.diagonal().copy(), list[float]()
    kept, removed = np.ones(len(gram), bool), np.zeros_like(gram)  # the inverse is now less removed.T @ removed
    for done in range(len(gram)):
        worth = np.where(kept, reach * weights**2 / np.maximum(spread, 1e-9), np.inf)
        least = int(worth.argmin())
        if len(gram) - done <= count and worth[least] >= price:
            break
        row = inverse[least] - removed[:done, least] @ removed[:done]
        removed[done], kept[least] = row / np.sqrt(row[least]), False
        weights, spread = weights - weights[least] * row / row[least], spread - removed[done] ** 2
        costs.append(float(worth[least]))
    return weights * kept, costs
