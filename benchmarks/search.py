"""What the search adds to the direct fit, and to a hill-climber with as much processor time, on the shared tests.

    python -m benchmarks.search [small large polish welsh desk] [--max-cues N] [--seconds S] [--seeds 0 1]

All start from one direct fit on the whole training file, and use the same operators, in one process.
"""

import argparse
import tempfile
import time
from pathlib import Path
from typing import Any

from numpy.random import default_rng
from threadpoolctl import threadpool_limits

import eliza
from benchmarks.desks import DATA, TRIALS
from benchmarks.judges import shared_module
from evolve import Options, Strategy
from evolve.run.inputs import transcripts_of
from evolve.run.split import Split, sheet
from evolve.scoring.cache import Embeddings
from evolve.scoring.scorers import choose_scorer
from evolve.scripts.api import FRAMES
from evolve.scripts.breeding import Breeding, Given
from evolve.scripts.compiling import compiled
from evolve.scripts.species import Member, Policies
from evolve.search import first_generation, next_generation
from evolve.search.mutation import mutant
from evolve.search.weights import even


def genetic(species: Policies, founder: Member, end: float, seed: int) -> Member:
    generation = first_generation(species, founder.genome, Strategy(), seed)
    while time.process_time() < end:
        generation = next_generation(species, generation, Strategy(), seed)
    return generation.best


def hill_climber(species: Policies, best: Member, end: float, seed: int) -> Member:
    """One policy, replaced by a mutant of it whenever that is no worse."""
    rng = default_rng([seed, 1])
    while time.process_time() < end:
        (child,) = species.evaluate([mutant(species, best, even(species.operators), rng).genome])
        best = child if child.fitness >= best.fitness else best
    return best


def measure(name: str, seed: int, arguments: Any) -> None:
    trial, judge = TRIALS[name], shared_module("desks/judge.py")
    faq, language = "--faq" in trial.flags, trial.flags[-1] if "--language" in trial.flags else "en"
    start = eliza.load(FRAMES[language] if faq else "blank")
    talks = transcripts_of(DATA / f"{trial.file}-train.csv", None, faq=faq)
    embed = Embeddings(choose_scorer(None if language == "en" else "ngram", language, ()))
    options = Options(faq=faq, seed=seed, max_cues=arguments.max_cues)
    parts = sheet(talks) if faq else Split(talks, [], [], 0)
    breeding = Breeding(Given(start, name, start, 1), parts, False, embed, options, print)
    species, rows = breeding.species, judge.read(DATA / f"{trial.file}-test.csv")
    assert isinstance(species, Policies)
    (founder,) = species.evaluate([species.direct(species.max_cues)])
    for label, search in {"direct fit": None, "genetic algorithm": genetic, "hill-climber": hill_climber}.items():
        best = search(species, founder, time.process_time() + arguments.seconds, seed) if search else founder
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "script.eliza")
            path.write_text(eliza.format_script(compiled(best.genome, breeding.frame)), encoding="utf-8")
            figures = judge.summary(judge.measure(rows, judge.script_replies(str(path), rows)))
        print(f"{name:7}seed {seed}  {label:18}fitness {best.fitness:.4f}  {figures}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(TRIALS))
    parser.add_argument("--max-cues", type=int, default=40)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    arguments = parser.parse_args()
    with threadpool_limits(1, "blas"):
        for name, seed in ((name, seed) for name in arguments.names for seed in arguments.seeds):
            measure(name, seed, arguments)


if __name__ == "__main__":
    main()
