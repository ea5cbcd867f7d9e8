"""A search under way: its latest generation, its history, and the script that validation likes best so far."""

from dataclasses import dataclass, field
from typing import Any

from eliza import Script, validate
from evolve.genome.outcome import Outcome
from evolve.genome.patch import patch_of, patched
from evolve.run.study import Study
from evolve.search import Generation, diversity

PATIENCE, FLAT = 15, 0.0003  # generations, and the gain over them that counts as none


@dataclass
class Progress:
    generation: Generation[Script, Outcome]
    first: Script  # the best of generation 0
    winner: Script
    won_at: int = 0
    history: list[dict[str, Any]] = field(default_factory=list)

    def record(self, generation: Generation[Script, Outcome], study: Study, seconds: float) -> None:
        """Only each generation's best is shown to the validation part, so that it is not overfitted in its turn."""
        self.generation, best = generation, generation.best
        validation = None
        if study.turns["validation"]:
            validation = study.assess([best.genome], "validation", smooth=True)[0].fitness
        if validation is None or not self.history or validation >= self.history[self.won_at]["validation"]:
            self.winner, self.won_at = best.genome, generation.number
        self.history.append(
            {
                "generation": generation.number,
                "seconds": round(seconds, 2),
                "evaluations": generation.evaluations,
                "train": best.fitness,
                "validation": validation,
                "diversity": round(diversity(generation.population, study.species.resemblance), 5),
                "weights": {name: round(weight, 5) for name, weight in generation.weights.items()},
            }
        )

    @property
    def has_converged(self) -> bool:
        """Whether the best fitness has all but stopped rising."""
        return len(self.history) > PATIENCE and self.history[-1]["train"] - self.history[-1 - PATIENCE]["train"] < FLAT

    def saved(self, start: Script) -> dict[str, Any]:
        return {
            "population": [patch_of(each.genome, start) for each in self.generation.population],
            "weights": dict(self.generation.weights),
            "first": patch_of(self.first, start),
            "winner": patch_of(self.winner, start),
            "won_at": self.won_at,
            "history": self.history,
        }

    @classmethod
    def restored(cls, saved: dict[str, Any], study: Study) -> "Progress":
        first, winner, *scripts = (
            validate(patched(study.start, patch)) for patch in (saved["first"], saved["winner"], *saved["population"])
        )
        last, weights = saved["history"][-1], {name: float(saved["weights"][name]) for name in study.species.operators}
        generation = Generation(last["generation"], study.species.evaluate(scripts), weights, last["evaluations"])
        return cls(generation, first, winner, saved["won_at"], saved["history"])
