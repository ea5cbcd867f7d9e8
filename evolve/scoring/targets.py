"""What each reply is compared with: a vector a turn, such that the mean of `reply · target` is the score."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from evolve.scoring.scorers import Vectors
from evolve.turns import Turns
from evolve.words import words

Embed = Callable[[Sequence[str]], Vectors]

RAW_SHARE = 0.25  # of a smoothed target, the part that is still the turn's own reference
WRONG_LABEL = -2  # under a literal scorer, a guess must be right two times in three to beat the fallback
TAUGHT_WEIGHT = 20
_RIDGES = (1.0, 4.0, 16.0, 64.0)
_FOLDS = 4
_AXES = 320
_FADINGS = (0.6, 0.95)  # how much of the recent, and of the whole, context is left after each turn
_LIKENESS = 0.6
_PLAIN = 0.12  # a residual as predictable as this, as a share of its variance, needs less smoothing


def plain_targets(turns: Turns, embed: Embed, *, literal: bool) -> Vectors:
    """The references, less their mean: a reply that suits every turn equally earns nothing."""
    references = embed(turns.references)
    return references if literal else references - references.mean(axis=0)


class Smoother:
    """A ridge regression, fitted on the training part, from an input and its context to the reference.

    One reference is a very noisy sample of the good replies. Trained on references alone, a script learns accidents.
    """

    def __init__(self, train: Turns, embed: Embed, *, literal: bool, fallbacks: Sequence[str]) -> None:
        self._embed, self._literal, self._fallbacks = embed, literal, fallbacks
        self._marks = [mark for mark, _ in Counter(train.last_marks.tolist()).most_common(6)]
        self._fitted = not literal and len(train.transcripts) >= _FOLDS
        self.trust = 1.0  # the share of a target that is the turn's own reference
        if self._fitted:
            self._centre = embed(train.gists).mean(axis=0)
            self._fit(train)

    def targets(self, turns: Turns) -> Vectors:
        """Mostly what the regression expects. A taught reply is no sample, but exactly what is wanted."""
        targets = plain_targets(turns, self._embed, literal=self._literal)
        if self._literal and self._fallbacks:
            targets += WRONG_LABEL * (1 - targets) * ~self._embed(self._fallbacks).any(axis=0)
        if self._fitted:
            features, heard = self._features(turns)
            expected = features @ self._slopes + np.tensordot(self._echoes, heard, 1)
            smoothed = self.trust * targets + (1 - self.trust) * expected
            targets = np.asarray(smoothed - smoothed.mean(axis=0), np.float32)
        if len(taught := np.flatnonzero(turns.taught)):
            targets[taught] = TAUGHT_WEIGHT * self._embed([turns.references[at] for at in taught])
        return targets

    def hunch(self, texts: Sequence[str], replies: Vectors) -> Vectors:
        """What each reply should earn after each of some words, going by the regression and by plain likeness."""
        vectors = self._embed(texts)
        vectors -= vectors.mean(axis=0)
        expected = _LIKENESS * vectors + (vectors @ self._slopes[: vectors.shape[1]] if self._fitted else 0)
        return np.asarray(expected @ (replies - replies.mean(axis=0)).T, np.float32)

    def _features(self, turns: Turns) -> tuple[Vectors, Vectors]:
        """What the regression reads, and the texts that a reply may simply resemble: the input and its contexts."""
        lengths = np.array([len(words(text)) for text in turns.inputs], np.float32)
        inputs = self._embed(turns.gists) - self._centre
        said = inputs * np.minimum(1, lengths / 8)[:, None]
        contexts = np.zeros((len(_FADINGS), *inputs.shape), np.float32)
        for context, fading in zip(contexts, _FADINGS, strict=True):
            mass = 0.0
            for turn in range(1, len(turns)):
                before = 0.0 if turns.opens[turn] else fading * mass
                mass = 0.0 if turns.opens[turn] else before + min(1.0, lengths[turn - 1] / 8)
                if not turns.opens[turn]:
                    context[turn] = (context[turn - 1] * (before + fading) + said[turn - 1]) / (mass + 1)
        endings = np.array([turns.last_marks == mark for mark in self._marks], np.float32).T
        features = np.hstack([inputs, 0.5 * contexts[0], 0.5 * np.log1p(lengths)[:, None], 2 * endings])
        heard = np.array([inputs, said, *contexts])
        return features - features.mean(axis=0), heard - heard.mean(axis=1, keepdims=True)

    def _fit(self, train: Turns) -> None:
        """The ridge's strength is chosen on conversations held out in turn.

        A ridge shrinks away the plainest fact of all, that a reply resembles what was just said. So that is fitted
        apart, by one number for each of the texts heard.
        """
        features, heard = self._features(train)
        targets = plain_targets(train, self._embed, literal=False)
        flat = heard.reshape(len(heard), -1)
        axes = _principal_axes(features)
        features = features @ axes
        gram = (features.T @ features).astype(np.float64)
        folds = [train.conversation % _FOLDS == each for each in range(_FOLDS)]
        self._echoes = np.zeros(len(heard), np.float32)
        for _ in range(2):  # each fit in turn explains what the other leaves
            rest = targets - np.tensordot(self._echoes, heard, 1)
            trials = {ridge: _held_out(features, rest, gram, folds, ridge) for ridge in _RIDGES}
            ridge = min(trials, key=lambda ridge: float(((rest - trials[ridge]) ** 2).sum()))
            left = (targets - trials[ridge] * (0.5 if not self._echoes.any() else 1)).ravel()
            self._echoes = np.linalg.solve(flat @ flat.T + np.eye(len(heard)), flat @ left).astype(np.float32).round(4)
        explained = 1 - ((rest - trials[ridge]) ** 2).sum() / max(1e-9, (targets**2).sum())
        self.trust = float(np.clip(round(RAW_SHARE * explained / _PLAIN, 2), RAW_SHARE, 0.8))
        rest = targets - np.tensordot(self._echoes, heard, 1)
        slopes = np.linalg.solve(gram + ridge * np.eye(len(gram)), features.T @ rest)
        self._slopes = axes @ slopes.astype(np.float32)


def _principal_axes(features: Vectors) -> Vectors:
    """The directions in which the features vary most. A ridge would shrink the rest to almost nothing."""
    few_turns = len(features) < features.shape[1]
    narrow = (features.T if few_turns else features).astype(np.float64)
    variances, axes = np.linalg.eigh(narrow.T @ narrow)
    kept = np.flatnonzero(variances > 1e-4)[-_AXES:]
    axes = narrow @ axes[:, kept] / np.sqrt(variances[kept]) if few_turns else axes[:, kept]
    return np.asarray(axes, np.float32)


def _held_out(features: Vectors, targets: Vectors, gram: np.ndarray, folds: list[np.ndarray], ridge: float) -> Vectors:
    """What a ridge fitted on the other folds expects at each turn."""
    expected, moments = np.zeros_like(targets), features.T @ targets
    for held in folds:
        own = features[held]
        slopes = np.linalg.solve(gram - own.T @ own + ridge * np.eye(len(gram)), moments - own.T @ targets[held])
        expected[held] = own @ slopes.astype(np.float32)
    return expected
