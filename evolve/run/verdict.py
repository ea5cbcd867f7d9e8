"""Whether a gain on held-out turns is more than chance."""

import numpy as np
from scipy.special import stdtrit

from evolve.run.folder import Json
from evolve.scoring.fitness import Floats
from evolve.text.turns import Indices

FEWEST_TO_JUDGE = 4  # conversations


def interval(values: Floats, conversation: Indices) -> tuple[float, float] | None:
    """95% limits for the mean. Turns of one conversation are not independent, so whole conversations count."""
    residuals = np.bincount(conversation, values - values.mean())
    count = len(residuals)
    if count < 2:
        return None
    margin = stdtrit(count - 1, 0.975) * np.sqrt((residuals**2).sum() * count / (count - 1)) / len(values)
    return round(float(values.mean() - margin), 6), round(float(values.mean() + margin), 6)


def gain(differences: Floats, conversation: Indices) -> Json:
    """The mean of what each turn gained, with its interval and the verdict. Conversations are numbered from 0."""
    count = len(np.unique(conversation))
    limits = interval(differences, conversation) if count else None
    value = round(float(differences.mean()), 6) if count else None
    found = {"value": value, "interval": limits and list(limits), "conversations": count}
    if limits is None or count < FEWEST_TO_JUDGE:
        return found | {"verdict": "too little data"}
    return found | {"verdict": "significant" if limits[0] > 0 else "worse" if limits[1] < 0 else "not significant"}
