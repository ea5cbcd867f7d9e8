"""The direct fit: a weight for every sign and answer, with no limit on their number. A policy is a small copy of it."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, vstack

from evolve.scoring.scorers import Vectors
from evolve.text.turns import Indices

Mask = NDArray[np.bool_]

FOLDS = 4
_BLOCK = 128  # answers fitted at once, which bounds the memory
_STEPS = 30
_SISTERS = 0.024  # of a long sheet's answers, that share a subject with any one


@dataclass(frozen=True)
class Regression:
    """A ridge regression from the signs in each turn to what each answer earns there.

    Where that is 1 or 0, to overshoot costs nothing, as in a support vector machine. Signs with `meanings` share
    evidence: a word gets part of the weight of those near it, even if no turn has it.
    """

    found: csr_array  # turns by signs, each row divided by how much its turn asks for
    targets: Vectors  # turns by answers
    closed: bool
    scales: Vectors  # how large each sign's weight is expected to be
    meanings: Vectors | None  # for the first so many signs
    ridge: float
    nonsense: csr_array  # more rows like those of `found`, at which no answer earns anything

    def weights(self, turns: Mask | None = None, answers: Mask | None = None) -> Vectors:
        """Signs by answers, fitted on these turns."""
        rows = slice(None) if turns is None else turns
        found, targets = self.found[rows], self.targets[rows][:, slice(None) if answers is None else answers]
        found = vstack([found, self.nonsense], format="csr")
        targets = np.pad(targets, ((0, self.nonsense.shape[0]), (0, 0)))
        seen = np.unique(found.indices)
        own = (found @ diags_array(self.scales)).tocsr()[:, seen]
        meanings = np.zeros((0, 0), np.float32) if self.meanings is None else self.meanings
        meant = found[:, : len(meanings)] @ meanings
        # Each of the two descriptions of a turn has a length of about 1.
        sizes = [np.sqrt((each**2).sum() / len(targets)) + 1e-9 for each in (own.data, meant)]
        own, meant = (own / sizes[0]).astype(np.float32), (meant / sizes[1]).astype(np.float32)
        weights = np.zeros((len(self.scales), targets.shape[1]), np.float32)
        for block in (slice(start, start + _BLOCK) for start in range(0, targets.shape[1], _BLOCK)):
            slopes = self._solve(own, meant, targets[:, block])
            weights[seen, block] = slopes[: len(seen)] * self.scales[seen, None] / sizes[0]
            weights[: len(meanings), block] += meanings @ slopes[len(seen) :] / sizes[1]
        return weights

    def _solve(self, own: csr_array, meant: Vectors, targets: Vectors) -> Vectors:
        """Conjugate gradients, each answer with its own step. scipy's optimisers take five times as long on this."""
        split, across = own.shape[1], own.T.tocsr()
        # Common signs would slow the descent, so each moves in inverse proportion to its curvature.
        ease = 1 / (0.2 * np.concatenate([own.power(2).sum(axis=0), (meant**2).sum(axis=0)])[:, None] + self.ridge)
        slopes, errors = np.zeros((len(ease), targets.shape[1]), np.float32), -targets
        way, last, last_size = slopes.copy(), slopes.copy(), np.ones(targets.shape[1], np.float32)
        for _ in range(_STEPS):
            counts = (errors <= 0) == (targets > 0) if self.closed else np.ones_like(errors, bool)
            counts |= errors == 0
            felt = errors * counts
            gradient = np.vstack([across @ felt, meant.T @ felt]) + self.ridge * slopes
            down = gradient * ease
            size = _dots(gradient, down)
            way = way * np.maximum(0, (size - _dots(last, down)) / last_size) - down
            change = own @ way[:split] + meant @ way[split:]
            step = -_dots(gradient, way) / (_dots(change * counts, change) + self.ridge * _dots(way, way) + 1e-12)
            slopes, errors, last, last_size = slopes + step * way, errors + step * change, gradient, size + 1e-12
        return slopes

    def held_out(self, folds: Indices, count: int = FOLDS) -> Vectors:
        """What is expected at each turn of the first so many folds, by a fit on the others; elsewhere 0."""
        expected = np.zeros_like(self.targets)
        for held in (folds == fold for fold in range(count)):
            if held.any() and not held.all():
                expected[held] = self.found[held] @ self.weights(~held)
        return expected

    def error(self, folds: Indices) -> float:
        """On the first fold, of a fit on the others: the turns that it gets wrong, or else its squared error."""
        expected, targets = self.held_out(folds, 1)[folds == 0], self.targets[folds == 0]
        if self.closed:
            return float((targets[np.arange(len(targets)), expected.argmax(axis=1)] == 0).sum())
        return float(np.square(expected - targets).sum())

    def off_subject(self, asked: Mask) -> Vectors:
        """A stand-in for questions on other subjects: what a fit that never met its answer makes of each `asked` turn.

        It is a runner-up's total, since the best are often those of sister answers, of which a long sheet has more.
        """
        groups, totals = np.arange(self.targets.shape[1]) % FOLDS, [np.zeros(0, np.float32)]
        for answers in (groups == fold for fold in range(FOLDS)):
            held = np.asarray(self.targets[:, answers].any(axis=1))
            if answers.any() and not answers.all():
                own = self.found[held & asked] @ self.weights(~held, ~answers)
                totals.append(np.quantile(own, 1 - max(_SISTERS, 1 / max(1, own.shape[1] - 1)), axis=1))
        return np.concatenate(totals)

    def on(self, turns: Mask) -> "Regression":
        return replace(self, found=self.found[turns], targets=self.targets[turns])


def _dots(one: Vectors, other: Vectors) -> Vectors:
    """Of each column with its fellow."""
    return np.asarray(np.einsum("ij,ij->j", one, other))
