"""One run of any species: its clock, its checkpoints, and its end."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from evolve.run.folder import CHECKPOINT, REPORT, RESULT, Folder, Json, header
from evolve.run.options import Options
from evolve.run.progress import Progress
from evolve.run.subject import ExhaustedError, Subject
from evolve.run.workers import workers_for
from evolve.search import Spread, first_generation, next_generation

_MARGIN = 5  # seconds, for starting and stopping


class Status(NamedTuple):
    """How far a run has come. `done` goes from 0 to 1 within each stage: "embedding", "fitting", then "evolving"."""

    stage: str
    done: float
    generation: int = 0
    train: float | None = None
    validation: float | None = None


@dataclass
class Run:
    """`identity` is all that the course of the search depends on. The limits and the workers may change on resuming."""

    folder: Folder
    identity: Json
    options: Options
    watch: Callable[[Status], None]
    began: float = field(default_factory=time.monotonic)

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.began

    def finished(self) -> Json | None:
        """The result of an earlier run, if there is nothing left to resume."""
        is_over = self.options.resume and not (self.options.overwrite or (self.folder.path / CHECKPOINT).exists())
        return self.folder.read(RESULT, self.identity) if is_over else None

    def go(self, prepare: Callable[[Json | None], Subject[Any, Any]]) -> Json:
        """Breed, and write the results. `prepare` is given the checkpoint, if the run is resumed from one.

        A checkpoint of version 1 keeps its history, and a new population is founded.
        """
        options = self.options
        saved = self.folder.read(CHECKPOINT, self.identity) if options.resume else None
        self.began -= saved["history"][-1]["seconds"] if saved else 0
        with threadpool_limits(1, "blas"):  # one seed gives one result, however many cores there are
            subject = prepare(saved)
            with workers_for(options.workers, options.scheduler, parallel=subject.is_heavy) as workers:
                workers.install(subject.species)
                progress = self._begin(subject, saved, workers.map)
                reason = self._breed(progress, workers.map)
                figures, files = subject.conclude(progress.first, progress.winner, workers.map)
        result = header(RESULT) | {
            "identity": self.identity,
            "limits": {"minutes": options.minutes, "generations": options.generations},
            "stopped_by": reason,
            "winner": progress.won_at,
            **figures,
            "history": progress.history,
            "seconds": round(self.elapsed, 1),
        }
        self.folder.finish({**files, REPORT: subject.report(result)}, result)
        return result

    def _begin(self, subject: Subject[Any, Any], saved: Json | None, spread: Spread) -> Progress[Any, Any]:
        if saved and saved["version"] > 1:
            with self.folder.reading(CHECKPOINT):
                return Progress.restored(saved, subject)
        self.watch(Status("fitting", 0.0))
        founder = subject.founder(spread)
        generation = first_generation(subject.species, founder, self.options.strategy, self.options.seed, spread)
        best = generation.best.genome
        if saved:
            with self.folder.reading(CHECKPOINT):
                last = saved["history"][-1]
                generation = replace(generation, number=last["generation"], evaluations=last["evaluations"])
            return Progress(subject, generation, best, best, generation.number, history=saved["history"])
        progress = Progress(subject, generation, best, best, 0)
        progress.record(generation, self.elapsed)
        return progress

    def _breed(self, progress: Progress[Any, Any], spread: Spread) -> str:
        """Returns why it stopped. Time is kept for one more generation, and for the results."""
        options, subject, paces = self.options, progress.subject, [0.0]
        while True:
            began, last = self.elapsed, progress.history[-1]
            self.folder.save({"identity": self.identity, **subject.carried, **progress.saved()})
            done = max(self.elapsed / options.seconds, last["generation"] / (options.generations or float("inf")))
            self.watch(Status("evolving", min(1.0, done), last["generation"], last["train"], last["validation"]))
            if options.generations is not None and progress.generation.number >= options.generations:
                return "generations"
            if options.generations is None and progress.has_converged:
                return "converged"
            if self.elapsed + max(paces[-3:]) + subject.finishing + _MARGIN > options.seconds:
                return "minutes"
            try:
                bred = next_generation(subject.species, progress.generation, options.strategy, options.seed, spread)
                progress.record(bred, self.elapsed)
            except ExhaustedError as error:
                return str(error)
            paces.append(self.elapsed - began)
