"""Finds the optimal e-scenarios of a puzzle: those with the fewest questions in the worst case, from every node."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from eliza.quest.diagrams import FALSE, World
from eliza.quest.errors import QuestError
from eliza.quest.puzzle import Position, Puzzle, count_open

MAX_POSITIONS = 30_000


@dataclass(frozen=True)
class Ask:
    """A node of a scenario: the question on `fact`, put while `answers` are open."""

    fact: str
    answers: tuple[str, ...]
    implied: bool
    yes: "Scenario"
    no: "Scenario"

    def bridge(self) -> list[str]:
        """A question that the main one e-implies and that e-implies this one, for where there is no direct step."""
        return [f"{answer} & {sign}{self.fact}" for answer in self.answers for sign in ("", "~")]


Scenario = Ask | str  # a leaf is the answer that is entailed there


class Solver:
    """Iterative deepening over positions, which remembers the bounds that it has proved. The puzzle has no dead end."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._at_least: dict[Position, int] = {}
        self._at_most: dict[Position, int] = {}
        self._models: dict[Position, Scenario] = {}
        self._budget = MAX_POSITIONS

    def depth(self, position: Position) -> int:
        """How many more questions the best detective needs in the worst case."""
        self._budget = MAX_POSITIONS
        return next(depth for depth in range(len(self._puzzle.clues) + 1) if self._within(position, depth))

    def is_optimal(self, position: Position, fact: str) -> bool:
        depth = self.depth(position)
        branches = self._puzzle.branches(position, fact)
        return depth > 0 and all(any(branch) and self._within(branch, depth - 1) for branch in branches)

    def model(self, position: Position) -> Scenario:
        """The optimal scenario that prefers the facts that the story lists first."""
        if position not in self._models:
            fact = next(self._optimal_facts(position), None)
            if fact is None:
                return self._puzzle.open_answers(position)[0]
            no, yes = self._puzzle.branches(position, fact)
            self._models[position] = self._ask(position, fact, self.model(yes), self.model(no))
        return self._models[position]

    def scenarios(self, position: Position) -> Iterator[Scenario]:
        """Every optimal scenario, the model first. There may be very many."""
        yield self.model(position)
        yield from islice(self._compounded(position), 1, None)

    def _compounded(self, position: Position) -> Iterator[Scenario]:
        """Branches start from their models, which are shared, so the first scenarios of a deep puzzle come at once."""
        for fact in self._optimal_facts(position):
            no, yes = self._puzzle.branches(position, fact)
            for after_yes in self.scenarios(yes):
                for after_no in self.scenarios(no):
                    yield self._ask(position, fact, after_yes, after_no)

    def _ask(self, position: Position, fact: str, yes: Scenario, no: Scenario) -> Ask:
        return Ask(fact, self._puzzle.open_answers(position), self._puzzle.implied(position, fact), yes, no)

    def _optimal_facts(self, position: Position) -> Iterator[str]:
        return (fact for fact in self._puzzle.clues if self.is_optimal(position, fact))

    def _within(self, position: Position, depth: int) -> bool:
        """Whether so many questions always settle the position."""
        answers = count_open(position)
        if answers <= 1 or depth >= self._at_most.get(position, len(self._puzzle.clues)):
            return True
        if answers > 2**depth or depth < self._at_least.get(position, 0):
            return False
        self._budget -= 1
        if self._budget < 0:
            raise QuestError(f"no optimal scenario was found within the limit of {MAX_POSITIONS:,} positions")
        moves = {fact: self._puzzle.branches(position, fact) for fact in self._puzzle.clues}
        if depth > 1 and (bound := self._lower_bound(position, moves)) > depth:
            self._at_least[position] = bound
            return False
        useful = [(no, yes) for no, yes in moves.values() if no != yes and any(no) and any(yes)]
        for branches in sorted(useful, key=lambda branches: max(map(count_open, branches))):
            if all(self._within(branch, depth - 1) for branch in sorted(branches, key=count_open, reverse=True)):
                self._at_most[position] = depth
                return True
        self._at_least[position] = depth + 1
        return False

    def _lower_bound(self, position: Position, moves: dict[str, tuple[Position, Position]]) -> int:
        """The most questions that one of a few awkward informants can force. It spares the search on deep puzzles."""
        least_helpful = {fact: count_open(yes) > count_open(no) for fact, (no, yes) in moves.items()}
        examples = [self._puzzle.logic.example(worlds) for worlds in position if worlds != FALSE]
        return max(self._forced(position, sheet) for sheet in (least_helpful, *examples))

    def _forced(self, position: Position, sheet: World) -> int:
        """Against this sheet, each fact whose change alone would give another answer has to be asked about.

        If the sheet fits no answer, the facts that lead to one of them can be spared.
        """
        logic = self._puzzle.logic
        rivals = [worlds for worlds in position if not logic.holds(worlds, sheet)]
        counts = [len(list(logic.repairs(worlds, sheet))) for worlds in rivals]
        return sum(counts) - (max(counts) if len(rivals) == len(position) else 0)
