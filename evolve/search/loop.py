"""The generation loop.

Each generation draws on a random generator of its own, made from the seed and its number. So a run that is resumed
needs only the population and the weights to go on as an unbroken run would.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from numpy.random import Generator, default_rng

from evolve.search.model import Generation, Genome, Individual, Outcome, Species, Strategy
from evolve.search.mutation import Mutant, mutant
from evolve.search.selection import standing, tournament
from evolve.search.weights import adapt, even

# Gives `[job(species, item) for item in items]`, wherever it has them done. Each item brings its own generator.
Spread = Callable[[Callable[[Any, Any], Any], Sequence[Any]], list[Any]]


def first_generation(
    species: Species[Genome, Outcome], founder: Genome, strategy: Strategy, seed: int, spread: Spread | None = None
) -> Generation[Genome, Outcome]:
    """The founder among fresh genomes."""
    rng = default_rng([seed, 0])
    genomes = [founder, *(spread or _here(species))(_fresh, rng.spawn(strategy.population - 1))]
    return Generation(0, _fittest_first(species.evaluate(genomes)), even(species.operators), len(genomes))


def next_generation(
    species: Species[Genome, Outcome],
    last: Generation[Genome, Outcome],
    strategy: Strategy,
    seed: int,
    spread: Spread | None = None,
) -> Generation[Genome, Outcome]:
    """The elites of the last generation unchanged, its mutants, some immigrants, and crosses of all those.

    The crosses are bred once the others are evaluated, so that what the mutants found apart is at once joined.
    """
    rng, spread = default_rng([seed, last.number + 1]), spread or _here(species)

    def choose(among: Sequence[Individual[Genome, Outcome]], count: int) -> list[Individual[Genome, Outcome]]:
        marks = standing(among, species.resemblance, strategy.crowding)
        return [among[tournament(marks, strategy.tournament, rng)] for _ in range(count)]

    parents = choose(last.population, strategy.mutants)
    mutants = spread(_mutant, [(parent, last.weights, *rng.spawn(1)) for parent in parents])
    immigrants = spread(_fresh, rng.spawn(strategy.immigrants))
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


def _here(species: object) -> Spread:
    return lambda job, items: [job(species, item) for item in items]


def _fresh(species: Species[Genome, Outcome], rng: Generator) -> Genome:
    return species.fresh(rng)


def _mutant(species: Species[Genome, Outcome], arguments: tuple[Any, ...]) -> Mutant[Genome]:
    return mutant(species, *arguments)


def _fittest_first(population: Iterable[Individual[Genome, Outcome]]) -> list[Individual[Genome, Outcome]]:
    return sorted(population, key=lambda individual: -individual.fitness)
