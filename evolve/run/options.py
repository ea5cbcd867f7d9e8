"""What a run is asked to do."""

import math
from dataclasses import asdict, dataclass, field

from evolve.errors import EvolveError
from evolve.scoring.fitness import Weights
from evolve.search import Strategy

DEFAULT_MINUTES = 10


@dataclass(frozen=True, kw_only=True)
class Options:
    """Each field is the flag of `eliza evolve` of the same name. With no limit, a run has ten minutes."""

    seed: int = 0
    minutes: float | None = None
    generations: int | None = None
    model: str | None = None  # None: the default for the script's language
    weights: Weights | None = None  # None: the defaults for the model
    strategy: Strategy = field(default_factory=Strategy)
    allow: tuple[str, ...] = ()  # words that look like names and are not
    workers: int | None = None
    scheduler: str | None = None
    resume: bool = False
    overwrite: bool = False

    def __post_init__(self) -> None:
        if self.minutes is not None and not 0 < self.minutes < math.inf:
            raise EvolveError(f"minutes must be a number above 0, not {self.minutes}")
        if self.seed < 0 or (self.generations or 0) < 0:
            raise EvolveError("the seed and the number of generations cannot be negative")
        if self.strategy.mutants < 1:
            least = self.strategy.population - self.strategy.mutants + 1
            raise EvolveError(f"the population must be at least {least}, to leave room for a mutant")
        for name, weight in asdict(self.weights or Weights()).items():
            if not 0 <= weight < math.inf:
                raise EvolveError(f"the weight of {name} must be a number from 0 up, not {weight}")
        if self.workers is not None and self.scheduler is not None:
            raise EvolveError("give --workers or --scheduler, not both")

    @property
    def seconds(self) -> float:
        """How long the whole run may take."""
        if self.minutes is None:
            return 60 * DEFAULT_MINUTES if self.generations is None else math.inf
        return 60 * self.minutes
