"""Operator weights that follow what each operator has been earning."""

from collections.abc import Mapping, Sequence
from math import exp
from statistics import fmean, median

from numpy.random import Generator

_MOST = 3.0  # typical changes; one lucky or ruinous child counts for no more


def even(operators: Sequence[str]) -> dict[str, float]:
    return dict.fromkeys(operators, 1 / len(operators))


def draw(weights: Mapping[str, float], rng: Generator) -> str:
    total = sum(weights.values())
    return list(weights)[rng.choice(len(weights), p=[weight / total for weight in weights.values()])]


def adapt(
    weights: Mapping[str, float], changes: Sequence[tuple[str, float]], rate: float, floor: float
) -> dict[str, float]:
    """`w[op] *= exp(rate * mean fitness change of op)`, normalised, with none below `floor` times an even weight.

    Raw changes are near 0.0001 and would move nothing, so they are counted in units of the generation's typical
    change, from its median change: an operator rises by beating the others, as one that was not drawn does not.
    """
    middle = median([change for _, change in changes] or [0])
    unit = fmean([abs(change - middle) for _, change in changes] or [0]) or 1.0
    grown = {}
    for operator, weight in weights.items():
        own = [max(-_MOST, min(_MOST, (change - middle) / unit)) for name, change in changes if name == operator]
        grown[operator] = weight * exp(rate * fmean(own or [0]))
    least, total = floor / len(weights), sum(grown.values())
    spare = {operator: max(0.0, weight / total - least) for operator, weight in grown.items()}
    scale = (1 - floor) / (sum(spare.values()) or 1.0)
    return {operator: least + extra * scale for operator, extra in spare.items()}
