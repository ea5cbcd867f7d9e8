"""Scripts as the subject of a run: what is learned from which turns, and how a policy is stored and validated."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator, default_rng

from eliza import Script, format_script
from eliza.files import Warn
from evolve.report import chart, render
from evolve.run.folder import Json
from evolve.run.options import Options
from evolve.run.split import PARTS, Split
from evolve.scoring.cache import Embeddings
from evolve.scoring.fitness import Weights
from evolve.scripts import repertoire
from evolve.scripts.compiling import compiled
from evolve.scripts.echoes import echoes_in
from evolve.scripts.edits import squared
from evolve.scripts.findings import Findings, Rehearsal
from evolve.scripts.frame import Frame
from evolve.scripts.judging import Judge
from evolve.scripts.lessons import taught
from evolve.scripts.policy import Policy, Section, dumped, loaded
from evolve.scripts.species import Member, Policies
from evolve.scripts.training import Training
from evolve.search import Individual, Species, Spread
from evolve.text.privacy import Privacy
from evolve.text.turns import Indices, Turns
from evolve.text.usage import Usage

SCRIPT = "best.eliza"
_SIZES = (40, 20, 10)  # cues for an answer, at which accuracy is also measured
_FOLDS, _ENOUGH = 5, 600  # of a sheet; and the rows that make further folds needless
_HEAVY = 140  # exchanges


@dataclass(frozen=True)
class Given:
    """What a run starts from. `base` is what it builds on: the start, or an old run's best script."""

    start: Script
    name: str
    base: Script
    share: float  # of the conversations, that there is time for


class Breeding:
    """`drawn` says that no part was named by the user, so all may be learned from in the end."""

    def __init__(
        self, given: Given, parts: Split, drawn: bool, embed: Embeddings, options: Options, warn: Warn
    ) -> None:
        self._given, self._parts, self._drawn, self._options = given, parts, drawn, options
        turns = {part: Turns(getattr(parts, part)) for part in PARTS}
        train, scorer = turns["train"], embed.scorer
        frame = Frame.of(given.base).with_line(train)
        lessons = [each for transcript in parts.train for each in transcript.exchanges if each.taught]
        if lessons:
            frame = frame.with_script(taught(frame.script, lessons, warn))
        privacy = None if options.faq else self._privacy(train)
        if privacy:
            echoes = echoes_in(train, frame.script, privacy) if frame.script.settings.extended else {}
            found = repertoire.of_transcripts(train, privacy, scorer, embed, echoes)
        else:
            found = repertoire.of_sheet(train)
        edited = squared(found, frame, train, warn, faq=options.faq)
        is_literal = options.faq or scorer.literal
        weights = options.weights or (Weights.for_exact() if is_literal else Weights())
        if found.closed and options.weights and replace(weights, size=0, growth=0) not in _UNTOUCHED:
            warn("replies here are right or wrong, so of the weights only size and growth apply to the search")
        self._training = Training(train, edited.repertoire, edited.frame, privacy, embed, options, weights)
        judge = Judge(train, embed, is_literal, Usage(train), weights, edited.entries if options.faq else None)
        self._judges = {part: replace(judge, turns=own) for part, own in turns.items() if own}
        self.frame = edited.frame
        self._findings = Findings(given.start, found, edited, self._training, self._judges)
        began = time.monotonic()
        self._policies: Policies | None = None
        if edited.repertoire.answers:
            self._policies, self._least = self._training.species()
        self.finishing = 3 + len(train) / 1500 + self._learns_the_rest * (time.monotonic() - began)
        self._rehearsals: list[Rehearsal] | None = None
        self.is_heavy = self._policies is not None and len(train) >= _HEAVY

    @property
    def species(self) -> Species[Policy, Indices]:
        return self._policies or _Barren()

    @cached_property
    def carried(self) -> Json:
        start, name, base, share = (getattr(self._given, each) for each in ("start", "name", "base", "share"))
        texts = [format_script(script, embed_lists=True) for script in (start, base)[: 1 + (base is not start)]]
        return {"start": texts[0], "base": texts[-1] if base is not start else None, "name": name, "share": share}

    def founder(self, spread: Spread) -> Policy:
        """The direct fit. A sheet is rehearsed alongside."""
        if not self._policies:
            return ()
        began = time.monotonic()
        (founder, *_), *_ = self._rehearse(spread, [None])
        self.finishing += 1.5 * (time.monotonic() - began) * (not self._options.faq)  # for its smaller cuts
        return founder

    def validate(self, genome: Policy) -> float | None:
        """The fitness, or where replies are right or wrong the share that are right."""
        if not (judge := self._judges.get("validation")):
            return None
        script = compiled(genome, self.frame)
        heard = judge.hear(script)
        if self._training.repertoire.closed:
            return round(float(np.mean([each.is_right for each in self._findings.trials(judge.turns, heard)])), 7)
        return judge.assess(script, heard, [section.answer.name for section in genome]).fitness

    def dump(self, genome: Policy) -> Any:
        return dumped(genome)

    def load(self, saved: Any) -> Policy:
        return _known(loaded(saved), self._policies)

    def conclude(self, first: Policy, winner: Policy, spread: Spread) -> tuple[Json, Mapping[str, str]]:
        if self._rehearsals is None:
            self._rehearse(spread, [])
        final, rehearsals = winner, self._rehearsals or []
        if self._policies and not rehearsals and "test" in self._judges:
            jobs = [(None, winner), *([(self._the_rest(), winner)] if self._learns_the_rest else [])]
            sized, *rest = spread(_sized, jobs)
            rehearsals, final = [Rehearsal(self._judges["test"].turns, sized)], rest[0][0] if rest else winner
        figures, script = self._findings.conclusion(first, winner, final, rehearsals)
        figures = {"start": self._given.name, **figures}
        figures["data"] |= {"duplicates": self._parts.duplicates, "share_used": round(self._given.share, 3)}
        return figures, {SCRIPT: format_script(script, embed_lists=True)}

    def report(self, result: Json) -> str:
        points = [(each["cues"], 100 * each["right"]) for each in result["by_size"]]
        return render(
            __package__, "report.html", result, sizes=chart({"% right": points}, "cues for an answer") if points else ""
        )

    @property
    def _learns_the_rest(self) -> bool:
        """Right answers gain from every example, so once the winner is tested it is shown the held-out parts too."""
        return self._drawn and self._training.repertoire.closed and "test" in self._judges

    def _the_rest(self) -> Policies:
        training, turns = self._training, Turns(self._parts.everything)
        labels = np.concatenate(
            [training.repertoire.labels, self._findings.labels(turns.references[len(training.turns) :])]
        )
        whole = replace(
            training, turns=turns, repertoire=replace(training.repertoire, labels=labels), privacy=self._privacy(turns)
        )
        return whole.species(self._least)[0]

    def _privacy(self, turns: Turns) -> Privacy:
        script = self._given.start
        known = [Frame(script).says(entry.word) for entry in script.entries]
        return Privacy(turns, known, self._options.allow)

    def _rehearse(self, spread: Spread, also: Sequence[None]) -> list[list[Policy]]:
        """All of a sheet's rows are learned, so its record comes from fits that each lack a fifth of them."""
        training, held, jobs = self._training, [], list[tuple[Policies | None, None]]()
        if self._policies and self._options.faq and "test" not in self._judges:
            labels, rng = training.repertoire.labels, default_rng(self._options.seed)
            folds = np.full(len(labels), -1)
            for own in (rng.permutation(np.flatnonzero(labels == label)) for label in np.unique(labels)):
                folds[own] = (np.arange(len(own)) + rng.integers(_FOLDS)) % _FOLDS if len(own) > 1 else -1
            for fold in range(min(_FOLDS, -(-_ENOUGH * _FOLDS // len(labels)))):
                rows = training.turns.transcripts
                if (folds == fold).any():
                    kept = replace(training.repertoire, labels=labels[folds != fold])
                    fewer = replace(
                        training, turns=Turns([rows[at] for at in np.flatnonzero(folds != fold)]), repertoire=kept
                    )
                    held.append(Turns([rows[at] for at in np.flatnonzero(folds == fold)]))
                    jobs.append((fewer.species(self._least)[0], None))
        done = spread(_sized, [*((None, None) for _ in also), *jobs])
        self._rehearsals = [Rehearsal(*each) for each in zip(held, done[len(also) :], strict=True)]
        return done


_UNTOUCHED = [replace(each, size=0, growth=0) for each in (Weights(), Weights.for_exact())]


def _sized(own: Policies, job: tuple[Policies | None, Policy | None]) -> list[Policy]:
    """The direct fit of a species, or a policy as it stands or fitted to another; and then smaller cuts of that."""
    other, policy = job
    species = other or own
    sized = [
        policy
        if policy is not None and not other
        else species.direct(species.max_cues, policy and _known(policy, species))
    ]
    if (other is None) != (policy is None):
        for size in (size for size in _SIZES if size * len(sized[0]) < sum(len(each.cues) for each in sized[-1])):
            sized.append(species.direct(size, sized[-1], rounds=1))
    return sized


def _known(policy: Policy, species: Policies | None) -> Policy:
    """The policy without the answers and signs that a species does not have."""
    if species is None:
        return ()
    table = species.table
    kept = (Section(answer, tuple(cue for cue in cues if cue[0] in table.columns)) for answer, cues in policy)
    return tuple(section for section in kept if section.cues and section.answer.name in table.places)


class _Barren:
    """The species of an empty repertoire."""

    operators = ("none",)

    def fresh(self, rng: Generator) -> Policy:
        return ()

    def mutate(self, operator: str, parent: Member, rng: Generator) -> Policy:
        return ()

    def cross(self, parent: Member, mates: Sequence[Member]) -> Policy:
        return ()

    def evaluate(self, genomes: Sequence[Policy]) -> list[Member]:
        return [Individual(each, np.zeros(0, np.intp), 0.0) for each in genomes]

    def resemblance(self, one: Member, other: Member) -> float:
        return 1.0
