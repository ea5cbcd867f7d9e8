"""The logical skeleton of a story, and what a detective knows at each point of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from eliza.quest.diagrams import FALSE, Diagrams, Proposition, World
from eliza.quest.formula import Formula

Position = tuple[Proposition, ...]
"""For each answer, what must hold of the facts not yet asked about if it is the true one. FALSE rules it out."""


@dataclass(frozen=True)
class Literal:
    """A fact or its negation: the only kind of thing that a detective may ask about."""

    fact: str
    value: bool = True

    @classmethod
    def read(cls, text: str) -> "Literal":
        return cls(text.removeprefix("~"), not text.startswith("~"))

    def __str__(self) -> str:
        return self.fact if self.value else f"~{self.fact}"


class Puzzle:
    """Answers, facts and premises. That exactly one answer is true is always a further premise.

    An atom of the premises that is neither an answer nor a fact is hidden: nobody can be asked about it.
    """

    def __init__(self, answers: Iterable[str], facts: Iterable[str], premises: Sequence[Formula]) -> None:
        self.answers, self.facts = tuple(answers), tuple(facts)
        atoms = [atom for premise in premises for atom in premise.atoms() if atom not in self.answers]
        self.logic = Diagrams([*atoms, *self.facts])
        self.start: Position = tuple(
            self.logic.forget(self._supposing(answer, premises), dict.fromkeys(a for a in atoms if a not in self.facts))
            for answer in self.answers
        )
        self.nowhere: Position = (FALSE,) * len(self.answers)
        linked = _linked(self.answers, premises)
        self.clues = tuple(fact for fact in self.facts if fact in linked)

    def open_answers(self, position: Position) -> tuple[str, ...]:
        return tuple(answer for answer, worlds in zip(self.answers, position, strict=True) if worlds != FALSE)

    def branches(self, position: Position, fact: str) -> tuple[Position, Position]:
        """The positions after a no and after a yes, so that a truth value picks its own."""
        no, yes = zip(*(self.logic.split(worlds, fact) for worlds in position), strict=True)
        return no, yes

    def after(self, world: World) -> Position:
        position = self.start
        for fact, value in world.items():
            position = self.branches(position, fact)[value]
        return position

    def implied(self, position: Position, fact: str) -> bool:
        """Whether the main question, cut down to its open answers, e-implies the yes/no question on this fact."""
        still_open = count_open(position)
        return still_open > 1 and all(count_open(branch) < still_open for branch in self.branches(position, fact))

    def dead_end(self) -> dict[str, bool] | None:
        """Values of all the facts that still leave two answers open, if there are such."""
        for pair in combinations(self.start, 2):
            if (both := self.logic.all(pair)) != FALSE:
                return dict.fromkeys(self.facts, False) | self.logic.example(both)
        return None

    def _supposing(self, answer: str, premises: Sequence[Formula]) -> Proposition:
        only_this = {other: other == answer for other in self.answers}
        return self.logic.all(self.logic.of(premise, only_this) for premise in premises)


def count_open(position: Position) -> int:
    return len(position) - position.count(FALSE)


def _linked(answers: Sequence[str], premises: Sequence[Formula]) -> set[str]:
    """The atoms that some chain of premises ties to an answer. No other fact is worth a question."""
    linked, groups = set(answers), [set(premise.atoms()) for premise in premises]
    while joining := [group for group in groups if group & linked and group - linked]:
        linked.update(*joining)
    return linked
