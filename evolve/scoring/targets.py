"""What each reply is compared with: a vector a turn, such that the mean of `reply · target` is the score."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from evolve.scoring.scorers import Vectors, unit
from evolve.turns import Turns
from evolve.words import words

Embed = Callable[[Sequence[str]], Vectors]

RAW_SHARE = 0.25  # of a smoothed target, the part that is still the turn's own reference
TAUGHT_WEIGHT = 20
_RIDGES = (1.0, 3.0, 10.0, 30.0, 100.0)
_FOLDS = 4
_FADING = 0.9  # how much of the context is left after each turn


def plain_targets(turns: Turns, embed: Embed, *, literal: bool) -> Vectors:
    """The references, less their mean: a reply that suits every turn equally earns nothing."""
    references = embed(turns.references)
    return references if literal else references - references.mean(axis=0)


def smoothed_targets(turns: Turns, embed: Embed, *, literal: bool) -> Vectors:
    """Mostly what a ridge regression expects of each reference, given the input and the conversation so far.

    One reference is a very noisy sample of the good replies. Trained on references alone, a script learns accidents.
    """
    targets = plain_targets(turns, embed, literal=literal)
    if not literal and len(turns.transcripts) >= _FOLDS:
        inputs = embed(turns.inputs)
        inputs -= inputs.mean(axis=0)
        expected = _regress(_features(turns, inputs), inputs, targets, turns.conversation % _FOLDS)
        smoothed = RAW_SHARE * targets + (1 - RAW_SHARE) * expected
        targets = np.asarray(smoothed - smoothed.mean(axis=0), np.float32)
    if turns.taught.any():  # a correction is no sample: it is exactly what is wanted
        targets[turns.taught] = TAUGHT_WEIGHT * embed([turns.references[at] for at in np.flatnonzero(turns.taught)])
    return targets


def _features(turns: Turns, inputs: Vectors) -> Vectors:
    lengths = np.array([len(words(text)) for text in turns.inputs], np.float32)
    context = np.zeros_like(inputs)
    for turn in np.flatnonzero(~turns.opens):
        context[turn] = _FADING * context[turn - 1] + inputs[turn - 1] * min(1, lengths[turn - 1] / 8)
    marks = np.array([text[-1:] * (not text[-1:].isalnum()) for text in turns.inputs])
    endings = np.array([marks == mark for mark, _ in Counter(marks.tolist()).most_common(6)], np.float32).T
    features: Vectors = np.hstack([inputs, 0.5 * unit(context), 0.5 * np.log1p(lengths)[:, None], endings])
    return features - features.mean(axis=0)


def _regress(features: Vectors, inputs: Vectors, targets: Vectors, fold: np.ndarray) -> np.ndarray:
    """Ridge regression, with its strength chosen on conversations held out in turn.

    A ridge shrinks away the plainest fact of all, that a reply resembles its input. So the input is added back, in
    the amount that the held-out errors call for.
    """
    features, inputs = features.astype(np.float64), inputs.astype(np.float64)
    gram, moments, identity = features.T @ features, features.T @ targets, np.eye(features.shape[1])
    both = np.hstack([moments, features.T @ inputs])
    trials = []
    for ridge in _RIDGES:
        errors = np.hstack([targets, inputs])
        for held in (fold == each for each in range(_FOLDS)):
            own = features[held]
            errors[held] -= own @ np.linalg.solve(gram - own.T @ own + ridge * identity, both - own.T @ errors[held])
        missed, unexplained = np.hsplit(errors, 2)
        echo = max(0.0, (missed * unexplained).sum() / max(1e-9, (unexplained**2).sum()))
        trials.append((((missed - echo * unexplained) ** 2).sum(), ridge, echo))
    _, ridge, echo = min(trials)
    rest = np.linalg.solve(gram + ridge * identity, features.T @ (targets - echo * inputs))
    return np.asarray(features @ rest + echo * inputs)
