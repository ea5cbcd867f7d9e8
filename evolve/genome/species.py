"""Scripts, as the search sees them."""

from collections.abc import Callable, Sequence
from functools import cached_property

from numpy.random import Generator

from eliza import Script
from evolve.genome.crossover import cross
from evolve.genome.lessons import teach
from evolve.genome.material import Material
from evolve.genome.operators import operators_for
from evolve.genome.order import in_order
from evolve.genome.outcome import Outcome
from evolve.genome.sections import Sections, growth, items, weigh
from evolve.genome.survey import Survey
from evolve.replay import Answer
from evolve.scoring.fitness import Size
from evolve.search import Individual

Member = Individual[Script, Outcome]
Replay = Callable[[Sequence[Script]], list[list[Answer]]]

ATTEMPTS = 12  # a replay costs far more than an edit, so a mutant carries several
FRESH_ATTEMPTS = 60


class Scripts:
    """`replay` answers the training turns with each script, and has the replies embedded."""

    def __init__(self, material: Material, replay: Replay) -> None:
        self._material, self._replay = material, replay
        self._operators = operators_for(material)

    @property
    def operators(self) -> Sequence[str]:
        return list(self._operators)

    @cached_property
    def start(self) -> Member:
        return self.evaluate([self._material.start])[0]

    @cached_property
    def founder(self) -> Member:
        """The starting script, with what it has been taught."""
        return self.evaluate([teach(self.start.genome, self.start.outcome.answers, self._material)])[0]

    def fresh(self, rng: Generator) -> Script:
        survey = Survey(self._material, self.founder.outcome, rng)
        for _ in range(FRESH_ATTEMPTS):
            survey.pick(list(self._operators.values()))(survey)
        return in_order(survey.draft, self._material)

    def mutate(self, operator: str, parent: Member, rng: Generator) -> Script:
        survey = Survey(self._material, parent.outcome, rng)
        for _ in range(ATTEMPTS):
            self._operators[operator](survey)
        return in_order(survey.draft, self._material) if survey.draft.is_edited else parent.genome

    def cross(self, parent: Member, mates: Sequence[Member]) -> Script:
        return cross(parent.outcome, [mate.outcome for mate in mates], self._material)

    def evaluate(self, genomes: Sequence[Script]) -> list[Member]:
        return [self._judge(script, answers) for script, answers in zip(genomes, self._replay(genomes), strict=True)]

    def resemblance(self, one: Member, other: Member) -> float:
        """The share of turns at which two scripts say the same."""
        return float((one.outcome.replies == other.outcome.replies).mean())

    def _judge(self, script: Script, answers: list[Answer]) -> Member:
        sections = Sections(script)
        assessment = self._material.fitness.assess(answers, size_of(sections, self._material))
        return Individual(script, Outcome(script, sections, answers, assessment), assessment.fitness)


def size_of(sections: Sections, material: Material) -> Size:
    written = material.written
    changed = [key for key in {**written, **sections} if sections.get(key) is not written.get(key)]
    total = material.written_size + sum(weigh(items(sections.get(k))) - weigh(items(written.get(k))) for k in changed)
    return Size(total, sum(growth(sections.get(key), written.get(key)) for key in changed) / len(material.turns))
