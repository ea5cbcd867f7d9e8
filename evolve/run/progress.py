"""A search under way: its latest generation, its history, and the genome that validation likes best so far."""

from dataclasses import dataclass, field
from typing import Any, Generic

from evolve.run.folder import Json
from evolve.run.subject import Subject
from evolve.search import Generation, diversity
from evolve.search.model import Genome, Outcome

PATIENCE, FLAT = 15, 0.0003  # generations, and the gain over them that counts as none


@dataclass
class Progress(Generic[Genome, Outcome]):
    subject: Subject[Genome, Outcome]
    generation: Generation[Genome, Outcome]
    first: Genome  # the best of the first generation
    winner: Genome
    won_at: int
    won_with: float | None = None
    history: list[dict[str, Any]] = field(default_factory=list)

    def record(self, generation: Generation[Genome, Outcome], seconds: float) -> None:
        """Only each generation's best is shown to the validation part, so that it is not overfitted in its turn."""
        validation = self.subject.validate(generation.best.genome)
        self.generation, best = generation, generation.best
        if validation is None or self.won_with is None or validation >= self.won_with:
            self.won_at = self.won_at if best.genome == self.winner else generation.number
            self.winner, self.won_with = best.genome, validation
        self.history.append(
            {
                "generation": generation.number,
                "seconds": round(seconds, 2),
                "evaluations": generation.evaluations,
                "train": best.fitness,
                "validation": validation,
                "diversity": round(diversity(generation.population, self.subject.species.resemblance), 5),
                "weights": {name: round(weight, 5) for name, weight in generation.weights.items()},
            }
        )

    @property
    def has_converged(self) -> bool:
        """Whether the best fitness has all but stopped rising. Rows bred by other operators had another fitness."""
        own = [row["train"] for row in self.history if row["weights"].keys() == self.generation.weights.keys()]
        return len(own) > PATIENCE and own[-1] - own[-1 - PATIENCE] < FLAT

    def saved(self) -> Json:
        dump = self.subject.dump
        return {
            "population": [dump(each.genome) for each in self.generation.population],
            "weights": dict(self.generation.weights),
            "first": dump(self.first),
            "winner": dump(self.winner),
            "won_at": self.won_at,
            "won_with": self.won_with,
            "history": self.history,
        }

    @classmethod
    def restored(cls, saved: Json, subject: Subject[Genome, Outcome]) -> "Progress[Genome, Outcome]":
        first, winner, best, *others = map(subject.load, (saved["first"], saved["winner"], *saved["population"]))
        species, last = subject.species, saved["history"][-1]
        weights = {name: float(saved["weights"][name]) for name in species.operators}
        generation = Generation(last["generation"], species.evaluate([best, *others]), weights, last["evaluations"])
        return cls(subject, generation, first, winner, saved["won_at"], saved["won_with"], saved["history"])
