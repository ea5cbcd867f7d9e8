"""What a run on prompts is asked to do."""

from dataclasses import dataclass, field

from evolve.errors import EvolveError
from evolve.prompts.fitness import PromptWeights
from evolve.run.options import Options
from evolve.search import Strategy

FEWEST_CALLS = 40
_A_YEAR = 525_600  # minutes: the calls end a run that has no other limit
_STRATEGY = Strategy(population=6, tournament=3, mates=6)  # small, since each member costs calls


@dataclass(frozen=True, kw_only=True)
class PromptOptions:
    """Each field is the flag of `eliza evolve-prompt` of the same name."""

    llm: str
    endpoint: str | None = None  # None: `llm` is run on this machine
    rewriter: str | None = None  # None: `llm`
    rewriter_endpoint: str | None = None  # None: `endpoint`
    calls: int = 1000
    parallel: int = 4
    max_examples: int | None = None  # None: 8, or for an FAQ two for each answer
    max_tokens: int | None = None  # of a reply; None: enough for the references
    context: int = 2  # earlier exchanges sent with a turn
    faq: bool = False
    model: str | None = None  # the scorer; None: the default for the script's language, or for English
    weights: PromptWeights = field(default_factory=PromptWeights)
    strategy: Strategy = _STRATEGY
    allow: tuple[str, ...] = ()
    seed: int = 0
    minutes: float | None = None
    generations: int | None = None
    resume: bool = False
    overwrite: bool = False

    def __post_init__(self) -> None:
        least = {"calls": FEWEST_CALLS, "parallel": 1, "max_examples": 0, "max_tokens": 1, "context": 0}
        for name, bound in least.items():
            if (value := getattr(self, name)) is not None and value < bound:
                raise EvolveError(f"--{name.replace('_', '-')} must be {bound} or more, not {value}")
        if not self.llm.strip():
            raise EvolveError("--llm needs the name of a model")
        if self.rewriter_endpoint and not self.rewriter:
            raise EvolveError("--rewriter-endpoint needs --rewriter, the name of the model there")
        self.of_the_run()

    def of_the_run(self) -> Options:
        return Options(
            seed=self.seed,
            minutes=_A_YEAR if self.minutes is None else self.minutes,
            generations=self.generations,
            strategy=self.strategy,
            resume=self.resume,
            overwrite=self.overwrite,
        )
