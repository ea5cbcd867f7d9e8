"""How prompts mutate and cross."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from numpy.random import Generator

from evolve.prompts.examples import Examples
from evolve.prompts.prompt import SECTIONS, Prompt
from evolve.prompts.race import Race
from evolve.prompts.rewriting import Rewriter
from evolve.run.folder import Json
from evolve.run.subject import ExhaustedError
from evolve.search import Individual
from evolve.text.words import sentences, words

Member = Individual[Prompt, None]  # no outcome: an operator must learn nothing of the selection turns


class Prompts:
    """`steps` tells how each prompt that took the lead was made."""

    operators = ("rephrase", "reorder", "add_example", "remove_example", "tighten", "loosen", "format")

    def __init__(self, start: Prompt, race: Race, examples: Examples, rewriter: Rewriter, max_examples: int) -> None:
        self._start, self._race, self._examples, self._rewriter = start, race, examples, rewriter
        self._max_examples = max_examples
        self._made = {start: "start"}
        self.steps: list[Json] = []

    def fresh(self, rng: Generator) -> Prompt:
        """The starting prompt, with at least half of the room for examples filled, or enough for a sheet."""
        room = self._max_examples - len(self._start.examples)
        fewest = min(room, max((room + 1) // 2, self._examples.answers))
        examples = self._examples.added(self._start.examples, int(rng.integers(fewest, room + 1)), rng)
        return self._by("fresh examples", replace(self._start, examples=examples))

    def mutate(self, operator: str, parent: Member, rng: Generator) -> Prompt:
        if self._race.ended:
            raise ExhaustedError(self._race.ended)
        try:
            return self._by(operator, self._mutated(operator, parent.genome, rng))
        except ExhaustedError:
            return parent.genome

    def cross(self, parent: Member, mates: Sequence[Member]) -> Prompt:
        """The parent with one or two sections of the fittest mate with which that makes a prompt not yet tried."""
        for mate in sorted(mates, key=lambda each: -each.fitness):
            for swapped in (*combinations(SECTIONS, 1), *combinations(SECTIONS, 2)):
                child = replace(parent.genome, **{section: getattr(mate.genome, section) for section in swapped})
                if child.digest not in self._race.entries:
                    return self._by("crossover", child)
        return parent.genome

    def evaluate(self, genomes: Sequence[Prompt]) -> list[Member]:
        members = []
        for prompt in genomes:
            members.append(Individual(prompt, None, fitness := self._race.run(prompt)))
            if prompt == self._race.leader and (not self.steps or fitness > self.steps[-1]["fitness"]):
                self.steps.append({"by": self._made[prompt], "fitness": fitness, "prompt": str(prompt)})
        return members

    def resemblance(self, one: Member, other: Member) -> float:
        """The share of their sentences and examples that both have."""
        first, second = ({*_sentences(each.genome), *each.genome.examples} for each in (one, other))
        return len(first & second) / max(1, len(first | second))

    def _by(self, operator: str, prompt: Prompt) -> Prompt:
        self._made[prompt] = self._made.get(prompt, operator)
        return prompt

    def _mutated(self, operator: str, prompt: Prompt, rng: Generator) -> Prompt:
        instructions, examples = prompt.instructions, prompt.examples
        match operator:
            case "reorder":
                return replace(
                    prompt, instructions=tuple(instructions[at] for at in rng.permutation(len(instructions)))
                )
            case "add_example" if self._max_examples and self._examples.pool:
                kept = examples if len(examples) < self._max_examples else self._examples.without_one(examples, rng)
                return replace(prompt, examples=self._examples.added(kept, 1, rng))
            case "remove_example":
                return replace(prompt, examples=self._examples.without_one(examples, rng))
            case "format":
                old = _one_of(_sentences_in(prompt.format), rng)
                new = self._rewriter.rewritten(operator, old, prompt, rng)
                return replace(prompt, format=prompt.format.replace(old, new, 1) if old else new or prompt.format)
            case "rephrase" | "tighten" | "loosen":
                constraints = _sentences_in(*instructions) if operator != "rephrase" else []
                if old := _one_of(constraints or _sentences_in(prompt.frame, *instructions), rng):
                    new = self._rewriter.rewritten(operator, old, prompt, rng)
                    rewritten = tuple(each.replace(old, new, 1) for each in instructions)
                    return replace(prompt, frame=prompt.frame.replace(old, new, 1), instructions=rewritten)
        return prompt


def _sentences(prompt: Prompt) -> list[str]:
    return _sentences_in(prompt.frame, *prompt.instructions, prompt.format)


def _sentences_in(*texts: str) -> list[str]:
    """Those that can be replaced where they stand, leaving the layout around them."""
    lines = [line.lstrip("-*• ") for text in texts for line in text.split("\n") if not line.startswith("#")]
    return [each for line in lines for each in sentences(line) if each in line and len(words(each)) > 1]


def _one_of(choices: Sequence[str], rng: Generator) -> str:
    return choices[int(rng.integers(len(choices)))] if choices else ""
