"""Propositions as reduced, ordered binary decision diagrams (Bryant, 1986).

Equivalent propositions are the same small integer, so entailment is a comparison, and the solver sees at once that two
lines of questioning have reached the same position.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import reduce

from eliza.quest.errors import QuestError
from eliza.quest.formula import Formula

MAX_ATOMS = 100
MAX_STEPS = 1_000_000

Proposition = int
World = Mapping[str, bool]
FALSE, TRUE = 0, 1


class Diagrams:
    """The propositions over some atoms. Diagrams stay small when atoms that occur together are listed together."""

    def __init__(self, atoms: Iterable[str]) -> None:
        self._atoms = list(dict.fromkeys(atoms))
        if len(self._atoms) > MAX_ATOMS:
            raise QuestError(f"{len(self._atoms)} different atoms are past the limit of {MAX_ATOMS}")
        self._levels = {atom: level for level, atom in enumerate(self._atoms)}
        bottom = len(self._atoms)
        self._nodes = [(bottom, FALSE, FALSE), (bottom, TRUE, TRUE)]  # level, then where false and true lead
        self._numbers: dict[tuple[int, Proposition, Proposition], Proposition] = {}
        self._choices: dict[tuple[Proposition, Proposition, Proposition], Proposition] = {}
        self._splits: dict[tuple[Proposition, int], tuple[Proposition, Proposition]] = {}

    def of(self, formula: Formula, fixed: World | None = None) -> Proposition:
        """What the formula says, once the `fixed` atoms have their values."""
        match formula.symbol, [self.of(operand, fixed) for operand in formula.operands]:
            case "~", [a]:
                return self.negation(a)
            case "&", [a, b]:
                return self._choose(a, b, FALSE)
            case "|", [a, b]:
                return self._choose(a, TRUE, b)
            case "->", [a, b]:
                return self._choose(a, b, TRUE)
            case "<->", [a, b]:
                return self._choose(a, b, self.negation(b))
        if fixed and formula.symbol in fixed:
            return TRUE if fixed[formula.symbol] else FALSE
        return self._node(self._levels[formula.symbol], FALSE, TRUE)

    def negation(self, proposition: Proposition) -> Proposition:
        return self._choose(proposition, FALSE, TRUE)

    def all(self, propositions: Iterable[Proposition]) -> Proposition:
        return reduce(lambda a, b: self._choose(a, b, FALSE), propositions, TRUE)

    def any(self, propositions: Iterable[Proposition]) -> Proposition:
        return reduce(lambda a, b: self._choose(a, TRUE, b), propositions, FALSE)

    def entails(self, premise: Proposition, conclusion: Proposition) -> bool:
        return self._choose(premise, conclusion, TRUE) == TRUE

    def split(self, proposition: Proposition, atom: str) -> tuple[Proposition, Proposition]:
        """What is left of the proposition if the atom is false, and if it is true."""
        level, low, high = self._nodes[proposition]
        wanted = self._levels[atom]
        if level >= wanted:
            return self._branches(proposition, wanted)
        if (known := self._splits.get((proposition, wanted))) is None:
            lows, highs = self.split(low, atom), self.split(high, atom)
            known = self._node(level, lows[0], highs[0]), self._node(level, lows[1], highs[1])
            self._splits[proposition, wanted] = known
        return known

    def forget(self, proposition: Proposition, atoms: Iterable[str]) -> Proposition:
        """All that the proposition says about the other atoms."""
        return reduce(lambda rest, atom: self.any(self.split(rest, atom)), atoms, proposition)

    def example(self, proposition: Proposition) -> dict[str, bool]:
        """Values for just enough atoms to make a consistent proposition true."""
        world = {}
        while proposition > TRUE:
            level, low, high = self._nodes[proposition]
            world[self._atoms[level]] = low == FALSE
            proposition = low or high
        return world

    def holds(self, proposition: Proposition, world: World) -> bool:
        """Whether it is true in the world, where an atom with no value is false."""
        while proposition > TRUE:
            level, low, high = self._nodes[proposition]
            proposition = high if world.get(self._atoms[level]) else low
        return proposition == TRUE

    def repairs(self, proposition: Proposition, world: World) -> Iterator[str]:
        """For a proposition that is false in the world, each atom whose change alone would make it true."""
        while proposition > TRUE:
            level, low, high = self._nodes[proposition]
            proposition, other = (high, low) if world.get(self._atoms[level]) else (low, high)
            if self.holds(other, world):
                yield self._atoms[level]

    def _choose(self, test: Proposition, then: Proposition, otherwise: Proposition) -> Proposition:
        """If-then-else, of which every connective is a case."""
        if test == TRUE or then == otherwise:
            return then
        if test == FALSE:
            return otherwise
        key = test, then, otherwise
        if (known := self._choices.get(key)) is None:
            if len(self._choices) > MAX_STEPS:
                raise QuestError(f"the formulas are too tangled to decide within the limit of {MAX_STEPS:,} steps")
            level = min(self._nodes[part][0] for part in key)
            low, high = zip(*(self._branches(part, level) for part in key), strict=True)
            known = self._choices[key] = self._node(level, self._choose(*low), self._choose(*high))
        return known

    def _branches(self, proposition: Proposition, level: int) -> tuple[Proposition, Proposition]:
        top, low, high = self._nodes[proposition]
        return (low, high) if top == level else (proposition, proposition)

    def _node(self, level: int, low: Proposition, high: Proposition) -> Proposition:
        if low == high:
            return low
        node = level, low, high
        if node not in self._numbers:
            self._numbers[node] = len(self._nodes)
            self._nodes.append(node)
        return self._numbers[node]
