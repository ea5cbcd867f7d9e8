"""What a run is asked to do."""

import math
import re
from dataclasses import dataclass, field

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
    allow: tuple[str, ...] = ()  # words and numbers that look like a customer's details and are not
    workers: int | None = None
    scheduler: str | None = None
    resume: bool = False
    overwrite: bool = False
    faq: bool = False
    language: str | None = None  # of the FAQ's frame; None: English
    max_cues: int | None = None  # for an answer, on average
    caution: float | None = None  # from 0, to answer whatever can be, to 1

    def __post_init__(self) -> None:
        if self.minutes is not None and not 0 < self.minutes < math.inf:
            raise EvolveError(f"minutes must be a number above 0, not {self.minutes}")
        if self.seed < 0 or (self.generations or 0) < 0:
            raise EvolveError("the seed and the number of generations cannot be negative")
        if self.strategy.mutants < 1:
            least = self.strategy.population - self.strategy.mutants + 1
            raise EvolveError(f"the population must be at least {least}, to leave room for a mutant")
        if self.weights:
            self.weights.check()
        if self.max_cues is not None and self.max_cues < 1:
            raise EvolveError(f"--max-cues must be 1 or more, not {self.max_cues}")
        if self.caution is not None and not 0 <= self.caution <= 1:
            raise EvolveError(f"--caution must be a number from 0 to 1, not {self.caution}")
        if self.language is not None and not (self.faq and re.fullmatch(r"[A-Za-z]{2,3}([-_]\w+)*", self.language)):
            raise EvolveError("--language goes with --faq, and takes a code such as en, pl or cy")
        if self.workers is not None and self.scheduler is not None:
            raise EvolveError("give --workers or --scheduler, not both")

    @property
    def seconds(self) -> float:
        """How long the whole run may take."""
        if self.minutes is None:
            return 60 * DEFAULT_MINUTES if self.generations is None else math.inf
        return 60 * self.minutes
