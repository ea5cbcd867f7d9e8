"""The genetic algorithm against simpler searches, and against itself with one mechanism switched off.

    python -m benchmarks.search [TRANSCRIPTS] [--from SCRIPT] [--generations N] [--seeds 0 1 2] [--model NAME]
        [--baselines]

For each seed, all start from the same first generation, use the same operators and get the same number of evaluations.
The figures are means over the seeds, for the fittest script at the end.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from statistics import fmean

from numpy.random import default_rng

import eliza
from eliza.corpus import read_transcripts
from evolve import Options, Strategy
from evolve.genome.outcome import Outcome
from evolve.genome.species import Member, Scripts
from evolve.run.split import split
from evolve.run.study import Study, open_lab
from evolve.scoring.scorers import choose_scorer
from evolve.search import Generation, first_generation, next_generation
from evolve.search.mutation import mutant

First = Generation[eliza.Script, Outcome]
Search = Callable[[Scripts, First, int, int], Member]  # given the number of evaluations, and a seed
FULL = Strategy()


def genetic(strategy: Strategy, species: Scripts, first: First, evaluations: int, seed: int) -> Member:
    generation = first
    while generation.evaluations + strategy.population - strategy.elites <= evaluations:
        generation = next_generation(species, generation, strategy, seed)
    return generation.best


def hill_climber(species: Scripts, first: First, evaluations: int, seed: int) -> Member:
    """One script, replaced by a mutant of it whenever that is no worse."""
    best, rng = first.best, default_rng([seed, 1])
    for _ in range(evaluations - first.evaluations):
        (child,) = species.evaluate([mutant(species, best, first.weights, rng).genome])
        best = child if child.fitness >= best.fitness else best
    return best


def random_search(species: Scripts, first: First, evaluations: int, seed: int) -> Member:
    """Mutants of the first generation and fresh scripts in equal numbers. Nothing builds on anything found."""
    best, rng = first.best, default_rng([seed, 1])
    for _ in range((evaluations - first.evaluations) // 2):
        parent = first.population[int(rng.integers(len(first.population)))]
        tries = [species.fresh(rng), mutant(species, parent, first.weights, rng).genome]
        best = max(best, *species.evaluate(tries), key=lambda each: each.fitness)
    return best


SEARCHES: dict[str, Search] = {
    "generation 0": lambda species, first, evaluations, seed: first.best,
    "genetic algorithm": partial(genetic, FULL),
    "random search": random_search,
    "hill-climber": hill_climber,
}
ABLATIONS: dict[str, Search] = {
    "no elitism": partial(genetic, replace(FULL, elites=0)),
    "no crossover": partial(genetic, replace(FULL, crossings=0)),
    "no adaptive weights": partial(genetic, replace(FULL, adaptation=0)),
    "no diversity": partial(genetic, replace(FULL, crowding=0, immigrants=0)),
}


def results(options: argparse.Namespace, seed: int) -> Iterator[tuple[str, float, float]]:
    """Each search's fitness on the training part, and its score on all that was held out."""
    start, parts = eliza.load(options.start), split(read_transcripts(options.transcripts), seed)
    parts = parts._replace(validation=[], test=parts.validation + parts.test)
    scorer = choose_scorer(options.model, start.settings.language, ())
    with open_lab(start, scorer, parts, Options()) as lab:
        study = Study(start, parts, scorer, lab, Options())
        first = first_generation(study.species, study.species.founder.genome, FULL, seed)
        evaluations = first.evaluations + options.generations * (FULL.population - FULL.elites)
        for name, search in (SEARCHES | ({} if options.baselines else ABLATIONS)).items():
            best = search(study.species, first, evaluations, seed)
            yield name, best.fitness, study.assess([best.genome], "test")[0].score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transcripts", nargs="?", default="helpdesk")
    parser.add_argument("--from", dest="start", default="blank")
    parser.add_argument("--generations", type=int, default=20)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--model")
    parser.add_argument("--baselines", action="store_true", help="leave out the runs with a mechanism switched off")
    options, found = parser.parse_args(), defaultdict(list)
    for seed in options.seeds:
        for name, fitness, held_out in results(options, seed):
            found[name].append((fitness, held_out))
    print(f"{'':22}{'fitness':>9}{'held out':>10}   fitness by seed")
    for name, rows in found.items():
        fitness, held_out = map(fmean, zip(*rows, strict=True))
        print(f"{name:22}{fitness:9.4f}{held_out:10.4f}   {' '.join(f'{each:.4f}' for each, _ in rows)}")


if __name__ == "__main__":
    main()
