"""Draws operators until one finds something to change, since a copy of its parent is not worth an evaluation."""

from collections.abc import Mapping
from typing import Generic, NamedTuple

from numpy.random import Generator

from evolve.search.model import Genome, Individual, Outcome, Species
from evolve.search.weights import draw

DRAWS = 4


class Mutant(NamedTuple, Generic[Genome]):
    genome: Genome
    operator: str
    idle: list[str]  # the operators that were drawn before it, and changed nothing


def mutant(
    species: Species[Genome, Outcome], parent: Individual[Genome, Outcome], weights: Mapping[str, float], rng: Generator
) -> Mutant[Genome]:
    idle: list[str] = []
    while True:
        operator = draw({name: weight for name, weight in weights.items() if name not in idle} or weights, rng)
        genome = species.mutate(operator, parent, rng)
        if genome != parent.genome or len(idle) + 1 == DRAWS:
            return Mutant(genome, operator, idle)
        idle.append(operator)
