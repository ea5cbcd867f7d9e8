"""Chooses parents by fitness, marked down for resembling fitter candidates."""

from collections.abc import Callable, Sequence
from itertools import combinations
from statistics import fmean

import numpy as np
from numpy.random import Generator

from evolve.search.model import Genome, Individual, Outcome

Resemblance = Callable[[Individual[Genome, Outcome], Individual[Genome, Outcome]], float]


def standing(
    population: Sequence[Individual[Genome, Outcome]], resemblance: Resemblance[Genome, Outcome], crowding: float
) -> list[float]:
    """A mark for each of a population sorted fittest first: minus its place, less a charge for being a near copy.

    Places, unlike fitness, mean the same early and late in a run. So does the charge, since resemblance to the
    nearest fitter candidate is measured against the population's usual distance.
    """
    usual = diversity(population, resemblance) or 1.0
    marks = []
    for place, candidate in enumerate(population):
        distance = min((1 - resemblance(candidate, fitter) for fitter in population[:place]), default=usual)
        marks.append(-place / len(population) - crowding * max(0.0, 1 - distance / usual))
    return marks


def tournament(marks: Sequence[float], size: int, rng: Generator) -> int:
    """The place of the best of a few candidates drawn at random."""
    drawn = rng.integers(len(marks), size=size)
    return int(drawn[np.argmax([marks[at] for at in drawn])])


def diversity(population: Sequence[Individual[Genome, Outcome]], resemblance: Resemblance[Genome, Outcome]) -> float:
    """The mean distance between two members, from 0 to 1."""
    return fmean([1 - resemblance(one, other) for one, other in combinations(population, 2)] or [0])
