"""The generation loop, on a species that has nothing to do with scripts: rows of bits."""

from dataclasses import replace

import pytest

from evolve.search import Individual, Strategy, diversity, first_generation, next_generation
from evolve.search.selection import standing
from evolve.search.weights import adapt, even

SIZE = 60


class Bits:
    operators = ("set", "clear", "nothing")

    def fresh(self, rng):
        return tuple(rng.random(SIZE) < 0.1)

    def mutate(self, operator, parent, rng):
        chosen = set(rng.integers(SIZE, size=2)) if operator != "nothing" else ()
        return tuple(operator == "set" if at in chosen else bit for at, bit in enumerate(parent.genome))

    def cross(self, parent, mates):
        return tuple(map(max, parent.genome, mates[0].genome))

    def evaluate(self, genomes):
        return [Individual(genome, None, sum(genome) / 1e4) for genome in genomes]

    def resemblance(self, one, other):
        return sum(a == b for a, b in zip(one.genome, other.genome, strict=False)) / SIZE


def run(strategy, generations=12, seed=0):
    history = [first_generation(Bits(), (False,) * SIZE, strategy, seed)]
    for _ in range(generations):
        history.append(next_generation(Bits(), history[-1], strategy, seed))
    return history


def test_the_best_never_gets_worse_and_does_get_better():
    best = [generation.best.fitness for generation in run(Strategy())]
    assert best == sorted(best)
    assert best[-1] > 3 * best[0]


def test_crossover_gathers_what_mutation_alone_does_not():
    assert run(Strategy())[-1].best.fitness > run(Strategy(crossings=0))[-1].best.fitness


def test_weights_follow_tiny_changes_and_no_operator_dies():
    weights = run(Strategy(crossings=0), generations=40)[-1].weights
    assert weights["set"] > 2 * weights["clear"]
    assert sum(weights.values()) == pytest.approx(1)
    for _ in range(500):
        weights = adapt(weights, [("set", 1e-5), ("clear", -1e-5)], rate=0.1, floor=0.25)
    assert weights["clear"] == pytest.approx(0.25 / 3, rel=0.01)


def test_an_operator_that_changes_nothing_costs_no_evaluation():
    class Watched(Bits):
        operators = ("flip", "nothing")

        def mutate(self, operator, parent, rng):
            return parent.genome if operator == "nothing" else (*parent.genome, False)

    strategy = Strategy(crossings=0, immigrants=0, elites=0)
    born = next_generation(Watched(), first_generation(Watched(), (False,) * SIZE, strategy, 0), strategy, 0)
    assert {len(each.genome) for each in born.population} == {SIZE + 1}


def test_a_cross_joins_what_the_mutants_of_its_own_generation_found():
    class Gathering(Bits):
        operators = ("set",)

        def fresh(self, rng):
            return (False,) * SIZE

        def cross(self, parent, mates):
            return tuple(map(max, parent.genome, *(mate.genome for mate in mates)))

    born = next_generation(Gathering(), first_generation(Gathering(), (False,) * SIZE, Strategy(), 0), Strategy(), 0)
    assert sum(born.best.genome) > 4 * sum(born.population[1].genome)


def test_a_rate_of_zero_keeps_the_weights_even():
    assert run(Strategy(adaptation=0))[-1].weights == pytest.approx(even(Bits.operators))


def test_a_copy_of_a_fitter_candidate_stands_below_a_weaker_one_that_is_different():
    best, other = (True,) * 30 + (False,) * 30, (False,) * 31 + (True,) * 29
    population = Bits().evaluate([best, best, other, *[(False,) * SIZE] * 5])
    marked, unmarked = (standing(population, Bits().resemblance, crowding) for crowding in (0.3, 0))
    assert marked[1] < marked[2]
    assert unmarked[1] > unmarked[2]


def test_immigrants_keep_the_population_diverse():
    plain = Strategy(immigrants=0, crowding=0)
    spread = [diversity(run(each)[-1].population, Bits().resemblance) for each in (plain, replace(plain, immigrants=2))]
    assert spread[1] > 2 * spread[0]


def test_a_seed_fixes_the_run():
    assert run(Strategy(), seed=1) == run(Strategy(), seed=1) != run(Strategy(), seed=2)
