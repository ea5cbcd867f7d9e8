"""Scores prompts on the selection turns, a few at a time, and drops one that falls behind the best so far."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evolve.prompts.calls import Completion, Ledger, Model, Request
from evolve.prompts.fitness import Fitness
from evolve.prompts.parts import Turn
from evolve.prompts.prompt import Prompt
from evolve.run.subject import ExhaustedError

FIRST_LAP = 6  # turns; each later lap doubles the number answered
_DOUBT = 0.5  # standard errors by which a prompt may trail and go on


@dataclass(frozen=True)
class Speaker:
    """The model whose prompt is evolved."""

    model: Model
    ledger: Ledger
    context: int
    max_tokens: int

    def replies(self, prompt: Prompt, turns: Sequence[Turn], purpose: str) -> list[Completion]:
        opening = prompt.opening
        requests = [Request(opening, turn.messages(self.context), self.max_tokens) for turn in turns]
        return self.ledger.ask(self.model, requests, purpose)


class Entry(NamedTuple):
    fitness: float  # for a dropped prompt, the leader's less what it trailed by
    turns: int  # that it answered


class Race:
    """`entries` are by a prompt's digest. `ended` is why no more prompts are tried: "calls" or "minutes"."""

    def __init__(self, speaker: Speaker, fitness: Fitness, turns: Sequence[Turn], is_late: Callable[[], bool]) -> None:
        self.speaker, self.turns, self._mark, self._is_late = speaker, turns, fitness.on(turns), is_late
        self.entries: dict[str, Entry] = {}
        self.leader: Prompt | None = None
        self.ended = ""

    def run(self, prompt: Prompt) -> float:
        """Its fitness. One that cannot be paid for comes last, so that the generation keeps what it has found."""
        if prompt.digest not in self.entries and not self.ended:
            try:
                self.entries[prompt.digest] = self._laps(prompt)
            except ExhaustedError as error:
                self.ended = str(error)
        if (entry := self.entries.get(prompt.digest)) is None:
            return min((each.fitness for each in self.entries.values()), default=0) - 1e-6
        if self.leader is None or entry.fitness > self.entries[self.leader.digest].fitness:
            self.leader = prompt
        return entry.fitness

    def _laps(self, prompt: Prompt) -> Entry:
        count = FIRST_LAP
        while self.leader and count < len(self.turns):
            if self._is_late():
                raise ExhaustedError("minutes")
            ahead = self._fitness(prompt, count) - self._fitness(self.leader, count)
            if ahead.mean() + _DOUBT * ahead.std(ddof=1) / np.sqrt(count) < 0:
                return Entry(round(self.entries[self.leader.digest].fitness + float(ahead.mean()), 7), count)
            count *= 2
        return Entry(round(float(self._fitness(prompt, len(self.turns)).mean()), 7), len(self.turns))

    def _fitness(self, prompt: Prompt, count: int) -> np.ndarray:
        replies = self.speaker.replies(prompt, self.turns[:count], "selection")
        self.speaker.ledger.tell_faults(self.speaker.model, replies)
        return self._mark(replies).fitness
