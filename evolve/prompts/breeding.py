"""Prompts as the subject of a run: how the calls and the time are shared out, and the final test."""

import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import ndiff
from itertools import pairwise
from statistics import fmean, median
from typing import Any, NamedTuple

import numpy as np

from evolve.errors import EvolveError
from evolve.prompts.calls import FAULTS, Completion, Ledger, Model
from evolve.prompts.examples import Examples
from evolve.prompts.fitness import Fitness, Marks
from evolve.prompts.options import PromptOptions
from evolve.prompts.parts import DECLINE, Turn, turns_of
from evolve.prompts.prompt import Prompt, parse_prompt
from evolve.prompts.race import FIRST_LAP, Entry, Race, Speaker
from evolve.prompts.rewriting import Rewriter
from evolve.prompts.rival import Rival
from evolve.prompts.species import Prompts
from evolve.report import render
from evolve.run.evolution import Run
from evolve.run.folder import Json
from evolve.run.split import PARTS, Split
from evolve.run.subject import ExhaustedError
from evolve.run.verdict import gain
from evolve.scoring.cache import Embeddings
from evolve.search import Spread
from evolve.text.privacy import Privacy
from evolve.text.turns import Turns
from evolve.text.words import words

TEXT, MESSAGES = "best.prompt.md", "best.prompt.json"
EXAMPLES, MOST_FOR_A_SHEET = 8, 200
_TEST_LAP = 12  # turns, between two looks at the clock


class Sizes(NamedTuple):
    """The most turns that a prompt answers. So the final test, of two prompts, takes at most a quarter of the calls."""

    selection: int
    test: int

    @classmethod
    def within(cls, calls: int) -> "Sizes":
        return cls(max(FIRST_LAP, calls // 20), calls // 8)


@dataclass(frozen=True)
class Given:
    start: Prompt
    parts: Split
    llm: Model
    rewriter: Model
    rival: Rival | None
    options: PromptOptions


class Breeding:
    is_heavy = False

    def __init__(self, given: Given, sizes: Sizes, embed: Embeddings, ledger: Ledger, run: Run) -> None:
        self._given, self._sizes, self._ledger, self._run = given, sizes, ledger, run
        start, parts, options = given.start, given.parts, given.options
        train, selection, test = (turns_of(getattr(parts, part), options.seed, faq=options.faq) for part in PARTS)
        selection, self._test = _unquoted(selection, start)[: sizes.selection], _unquoted(test, start)[: sizes.test]
        if not selection:
            raise EvolveError("the starting prompt quotes every turn that could choose the winner: give --validation")
        ledger.kept_back = 2 * len(self._test)
        self._answers = sorted({turn.reference for turn in train} - {DECLINE}) if options.faq else []
        self._is_literal, known = embed.scorer.literal, Turns(parts.train)
        privacy = None if options.faq else Privacy(known, [str(start)], options.allow)
        self._fitness, self._examples = Fitness(known, embed, options.weights), Examples(train, privacy, embed)
        self._speaker = Speaker(given.llm, ledger, options.context, options.max_tokens or _room_for(train, options.faq))
        self._race = Race(self._speaker, self._fitness, selection, self._is_late)
        rewriter = Rewriter(given.rewriter, self._speaker, self._fitness, train, privacy)
        usual = max(EXAMPLES, len(start.examples), min(MOST_FOR_A_SHEET, 2 * len(self._answers)))
        most = usual if options.max_examples is None else options.max_examples
        self.species = Prompts(start, self._race, self._examples, rewriter, most)
        self._began, self._paid_before = time.monotonic(), len(ledger.paid)

    @property
    def carried(self) -> Json:
        race = self._race
        ended_at = self._ledger.limit if race.ended == "calls" else None
        return {"sizes": self._sizes, "entries": race.entries, "steps": self.species.steps, "ended_at": ended_at}

    def restore(self, saved: Json) -> None:
        self._race.entries = {digest: Entry(*entry) for digest, entry in saved["entries"].items()}
        self._race.ended = "calls" if (saved["ended_at"] or 0) >= self._ledger.limit else ""
        self.species.steps = list(saved["steps"])

    @property
    def finishing(self) -> float:
        """Time for the test at the pace so far, but at most a third of all."""
        pace = (time.monotonic() - self._began) / max(1, len(self._ledger.paid) - self._paid_before)
        return min(pace * 2 * len(self._test), self._run.options.seconds / 3)

    def founder(self, spread: Spread) -> Prompt:
        """The starting prompt. A model that cannot answer with it is found out at once."""
        start, ledger = self._given.start, self._ledger
        try:
            replies = self._speaker.replies(start, self._race.turns[:FIRST_LAP], "selection")
        except ExhaustedError:
            raise self._overspent() from None
        if all(each.fault for each in replies):
            ledger.forget()  # the next try may be after a change at the server
            problem = FAULTS[replies[0].fault].format(self._given.llm.name)
            raise EvolveError(f"all {len(replies)} first calls with the starting prompt failed, since {problem}")
        return start

    def validate(self, genome: Prompt) -> float:
        """Selection has been on the validation part all along."""
        return self._race.run(genome)

    def dump(self, genome: Prompt) -> Any:
        return str(genome)

    def load(self, saved: Any) -> Prompt:
        return parse_prompt(saved)

    def conclude(self, first: Prompt, winner: Prompt, spread: Spread) -> tuple[Json, Mapping[str, str]]:
        given, options, race = self._given, self._given.options, self._race
        replies = self._tested(winner)
        turns = self._test[: len(replies["best"])]
        if given.rival:
            replies["script"] = given.rival.replies(turns)
        mark = self._fitness.on(turns) if turns else None
        marks = {name: mark(own) for name, own in replies.items()} if mark else {}
        conversations = np.unique([turn.conversation for turn in turns], return_inverse=True)[1]

        def over(other: str, measure: str) -> Json:
            ahead = getattr(marks["best"], measure) - getattr(marks[other], measure) if marks else np.zeros(0)
            return gain(ahead, conversations)

        figures = {
            "limits": {"calls": options.calls, "minutes": options.minutes, "generations": options.generations},
            "measure": "accuracy" if self._is_literal else "lift",
            "prompts": {"start": str(given.start), "best": str(winner)},
            "steps": self.species.steps,
            "data": {
                "train": sum(len(each.exchanges) for each in given.parts.train),
                "quotable": len(self._examples.pool),
                "selection": len(race.turns),
                "test": len(turns),
            },
            "tried": len(race.entries),
            "dropped": sum(entry.turns < len(race.turns) for entry in race.entries.values()),
            "gain": over("start", "fitness"),
            "gain_in_score": over("start", "score"),
            "test": {name: self._figures(marks[name], replies[name], turns) for name in marks},
            "script": given.rival
            and {"name": given.rival.name, "is_fair": given.rival.is_fair, "lead": over("script", "score")},
            "missing_answers": [
                each for each in self._answers if not any(each.strip() in text for _, text in winner.opening)
            ],
            "spent": self._ledger.spending(),
            "turns": [
                {"user": turn.user, "reference": turn.reference} | {name: own[at].text for name, own in replies.items()}
                for at, turn in enumerate(turns)
            ],
        }
        messages = json.dumps({"messages": winner.messages()}, indent=1, ensure_ascii=False) + "\n"
        return figures, {TEXT: str(winner), MESSAGES: messages}

    def report(self, result: Json) -> str:
        steps = [
            step | {"changes": [line for line in _changes(last["prompt"], step["prompt"]) if line[0] != " "]}
            for last, step in pairwise(result["steps"])
        ]
        history = [row | {"train": None} for row in result["history"]]
        changes = _changes(result["prompts"]["start"], result["prompts"]["best"])
        return render(__package__, "report.html", result | {"history": history, "steps": steps}, changes=changes)

    def _is_late(self) -> bool:
        return self._run.elapsed + self.finishing > self._run.options.seconds

    def _tested(self, winner: Prompt) -> dict[str, list[Completion]]:
        """The replies of both prompts to as many of the test turns as there is time for."""
        self._ledger.kept_back = 0
        replies: dict[str, list[Completion]] = {"start": [], "best": []}
        lap = _TEST_LAP if self._given.options.minutes else max(1, len(self._test))
        for at in range(0, len(self._test), lap):
            if at and self._run.elapsed > self._run.options.seconds:
                break
            for own, prompt in zip(replies.values(), (self._given.start, winner), strict=True):
                try:
                    own += self._speaker.replies(prompt, self._test[at : at + lap], "test")
                except ExhaustedError:
                    raise self._overspent() from None
                self._ledger.tell_faults(self._given.llm, own)
        return replies

    def _overspent(self) -> EvolveError:
        spent = len(self._ledger.paid)
        return EvolveError(f"this run has made {spent} calls already, and cannot end within --calls: raise it")

    def _figures(self, marks: Marks, replies: Sequence[Completion], turns: Sequence[Turn]) -> Json:
        right = (self._fitness.is_right(reply.text, turn.reference) for reply, turn in zip(replies, turns, strict=True))
        return {
            "fitness": round(float(marks.fitness.mean()), 6),
            "score": round(float(marks.score.mean()), 6),
            "penalties": {name: round(float(costs.mean()), 6) for name, costs in marks.penalties.items()},
            "right": round(fmean(right), 6) if self._given.options.faq else None,
            "seconds": median(each.seconds for each in replies),
            "tokens_in": round(fmean(each.tokens_in for each in replies), 1),
            "tokens_out": round(fmean(each.tokens_out for each in replies), 1),
        }


def _unquoted(turns: Sequence[Turn], start: Prompt) -> list[Turn]:
    """A turn that the starting prompt has as an example is not held out."""
    quoted = {(words(user), words(reply)) for user, reply in start.examples}
    return [turn for turn in turns if (words(turn.user), words(turn.reference)) not in quoted]


def _room_for(train: Sequence[Turn], faq: bool) -> int:
    """Tokens enough for every answer of a sheet, or for all but the longest references. A token is seldom a byte."""
    return 16 + int(np.percentile([len(turn.reference.encode()) for turn in train], 100 if faq else 95)) // 2


def _changes(before: str, after: str) -> list[str]:
    """Each line that has text, after "+ ", "- " or two spaces."""
    return [line for line in ndiff(before.splitlines(), after.splitlines()) if line[0] != "?" and line[2:]]
