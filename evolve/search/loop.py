"""The generation loop.

Each generation draws on a random generator of its own, made from the seed and its number. So a run that is resumed
needs only the population and the weights to go on as an unbroken run would.
"""

from collections.abc import Iterable

from numpy.random import default_rng

from evolve.search.model import Generation, Genome, Individual, Outcome, Species, Strategy
from evolve.search.selection import standing, tournament
from evolve.search.weights import adapt, draw, even


def first_generation(
    species: Species[Genome, Outcome], founder: Genome, strategy: Strategy, seed: int
) -> Generation[Genome, Outcome]:
    """The founder among fresh genomes."""
    rng = default_rng([seed, 0])
    genomes = [founder, *(species.fresh(rng) for _ in range(strategy.population - 1))]
    return Generation(0, _fittest_first(species.evaluate(genomes)), even(species.operators), len(genomes))


def next_generation(
    species: Species[Genome, Outcome], last: Generation[Genome, Outcome], strategy: Strategy, seed: int
) -> Generation[Genome, Outcome]:
    """The elites of the last generation unchanged, its mutants and crosses, and some immigrants."""
    rng = default_rng([seed, last.number + 1])
    marks = standing(last.population, species.resemblance, strategy.crowding)

    def choose() -> Individual[Genome, Outcome]:
        return last.population[tournament(marks, strategy.tournament, rng)]

    births = [(draw(last.weights, rng), choose()) for _ in range(strategy.mutants)]
    genomes = [species.mutate(operator, parent, rng) for operator, parent in births]
    for _ in range(strategy.crossings):
        mates = [last.population[at] for at in rng.permutation(len(marks))[: strategy.mates]]
        genomes.append(species.cross(choose(), mates))
    genomes += [species.fresh(rng) for _ in range(strategy.immigrants)]
    newcomers = species.evaluate(genomes)
    changes = [(name, child.fitness - parent.fitness) for (name, parent), child in zip(births, newcomers, strict=False)]
    return Generation(
        last.number + 1,
        _fittest_first([*last.population[: strategy.elites], *newcomers]),
        adapt(last.weights, changes, strategy.adaptation, strategy.floor),
        last.evaluations + len(newcomers),
    )


def _fittest_first(population: Iterable[Individual[Genome, Outcome]]) -> list[Individual[Genome, Outcome]]:
    return sorted(population, key=lambda individual: -individual.fitness)
