"""What the search is given, and what it keeps from one generation to the next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from numpy.random import Generator

Genome = TypeVar("Genome")
Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class Individual(Generic[Genome, Outcome]):
    """An evaluated genome. Its outcome is whatever the species needs to aim a mutation."""

    genome: Genome
    outcome: Outcome
    fitness: float


class Species(Protocol[Genome, Outcome]):
    """Everything that depends on what is being evolved."""

    @property
    def operators(self) -> Sequence[str]: ...

    def fresh(self, rng: Generator) -> Genome:
        """A random genome that owes nothing to the population."""

    def mutate(self, operator: str, parent: Individual[Genome, Outcome], rng: Generator) -> Genome: ...

    def cross(self, parent: Individual[Genome, Outcome], mates: Sequence[Individual[Genome, Outcome]]) -> Genome:
        """The parent, with whatever one of the mates does better."""

    def evaluate(self, genomes: Sequence[Genome]) -> list[Individual[Genome, Outcome]]: ...

    def resemblance(self, one: Individual[Genome, Outcome], other: Individual[Genome, Outcome]) -> float:
        """From 0, for nothing in common, to 1."""


@dataclass(frozen=True)
class Strategy:
    """How the search breeds. A zero switches a mechanism off."""

    population: int = 12
    elites: int = 1
    immigrants: int = 1
    tournament: int = 6
    crossings: int = 1  # children bred by crossover; the rest are mutants
    mates: int = 11  # the most that one of those takes from, two parents at a time
    crowding: float = 0.3  # how far down the ranking an exact copy is moved, as a share of the population
    adaptation: float = 0.1  # the rate at which operator weights learn
    floor: float = 0.25  # the least weight of an operator, as a share of an even weight

    @property
    def mutants(self) -> int:
        return self.population - self.elites - self.immigrants - self.crossings


@dataclass(frozen=True)
class Generation(Generic[Genome, Outcome]):
    """A population, fittest first, with the operator weights that will breed the next."""

    number: int
    population: Sequence[Individual[Genome, Outcome]]
    weights: Mapping[str, float]
    evaluations: int  # of every generation so far

    @property
    def best(self) -> Individual[Genome, Outcome]:
        return self.population[0]
