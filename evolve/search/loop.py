"""The generation loop.

Each generation draws on a random generator of its own, made from the seed and its number. So a run that is resumed
needs only the population and the weights to go on as an unbroken run would.
"""

from collections.abc import Iterable, Sequence

from numpy.random import default_rng

from evolve.search.model import Generation, Genome, Individual, Outcome, Species, Strategy
from evolve.search.mutation import mutant
from evolve.search.selection import standing, tournament
from evolve.search.weights import adapt, even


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
    """The elites of the last generation unchanged, its mutants, some immigrants, and crosses of all those.

    The crosses are bred once the others are evaluated, so that what the mutants found apart is at once joined.
    """
    rng = default_rng([seed, last.number + 1])

    def choose(among: Sequence[Individual[Genome, Outcome]], count: int) -> list[Individual[Genome, Outcome]]:
        marks = standing(among, species.resemblance, strategy.crowding)
        return [among[tournament(marks, strategy.tournament, rng)] for _ in range(count)]

    parents = choose(last.population, strategy.mutants)
    mutants = [mutant(species, parent, last.weights, rng) for parent in parents]
    immigrants = [species.fresh(rng) for _ in range(strategy.immigrants)]
    newcomers = species.evaluate([each.genome for each in mutants] + immigrants)
    changes = [(name, 0.0) for each in mutants for name in each.idle]
    for each, parent, child in zip(mutants, parents, newcomers, strict=False):
        changes.append((each.operator, child.fitness - parent.fitness))
    pool = _fittest_first([*last.population[: strategy.elites], *newcomers])
    crosses = species.evaluate(
        [
            species.cross(parent, [pool[at] for at in rng.permutation(len(pool))[: strategy.mates]])
            for parent in choose(pool, strategy.crossings)
        ]
    )
    return Generation(
        last.number + 1,
        _fittest_first([*pool, *crosses]),
        adapt(last.weights, changes, strategy.adaptation, strategy.floor),
        last.evaluations + len(newcomers) + len(crosses),
    )


def _fittest_first(population: Iterable[Individual[Genome, Outcome]]) -> list[Individual[Genome, Outcome]]:
    return sorted(population, key=lambda individual: -individual.fitness)
