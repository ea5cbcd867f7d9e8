"""One run, from transcripts to a folder of results."""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from eliza import ElizaError, Script, format_script, load, parse
from eliza.files import Warn
from evolve.errors import EvolveError
from evolve.genome.lessons import teach
from evolve.genome.pruning import with_comments, without_dead_rules
from evolve.report import render
from evolve.run import findings
from evolve.run.folder import CHECKPOINT, RESULT_FORMAT, SCRIPT, Folder, held
from evolve.run.inputs import Name, Transcripts, digest, digest_of, script_of, transcripts_of
from evolve.run.options import Options
from evolve.run.progress import Progress
from evolve.run.split import Split, split
from evolve.run.study import PARTS, Study, affordable, open_lab, sample
from evolve.scoring.fitness import default_weights
from evolve.scoring.scorers import Scorer, choose_scorer
from evolve.search import first_generation, next_generation

_PREPARING = 0.5  # the share of the time that embedding the transcripts and the first generations may take
_FINISHING = 2.5  # generations' time, that pruning and the report take
_MARGIN = 4  # seconds, for starting and stopping


class Status(NamedTuple):
    """How far a run has come. `done` goes from 0 to 1 within each stage: "embedding", then "evolving"."""

    stage: str
    done: float
    generation: int = 0
    train: float | None = None
    validation: float | None = None


@dataclass(frozen=True)
class Result:
    """`figures` is the content of result.json."""

    script: Script
    folder: Path
    figures: dict[str, Any]


def evolve(
    transcripts: Transcripts,
    out: Name,
    *,
    start: Script | Name = "english",
    validation: Transcripts = (),
    test: Transcripts = (),
    options: Options | None = None,
    watch: Callable[[Status], None] | None = None,
    warn: Warn | None = None,
) -> Result:
    """Evolve `start` on the transcripts, and write best.eliza, result.json and report.html into the folder `out`.

    A part that is not given is drawn from `transcripts`. Whatever the caller can put right is an `ElizaError`.
    """
    began, options = time.monotonic(), options or Options()
    script = script_of(start, warn)
    given = [transcripts_of(each, warn) for each in (transcripts, validation, test)]
    parts = split(given[0], options.seed, given[1], given[2])
    references = (turn.reply for each in parts.everything for turn in each.exchanges)
    scorer = choose_scorer(options.model, script.settings.language, references)
    with held(Path(out)) as folder:
        folder.check_free(resume=options.resume, overwrite=options.overwrite)
        name = "a script" if isinstance(start, Script) else Path(start).name
        return _Run(script, name, parts, scorer, options, folder, began, watch or (lambda _: None)).go()


@dataclass
class _Run:
    start: Script
    name: str
    parts: Split
    scorer: Scorer
    options: Options
    folder: Folder
    began: float
    watch: Callable[[Status], None]
    share: float = 1.0  # of the conversations, that there is time for
    first_pace: float = 0.0  # seconds that a generation should take, until some have been timed

    def go(self) -> Result:
        options, identity = self.options, self._identity()
        saved = self.folder.checkpoint(identity) if options.resume else None
        if options.resume and not (saved or options.overwrite) and (figures := self.folder.result(identity)):
            return Result(load(self.folder.path / SCRIPT), self.folder.path, figures)
        with open_lab(self.start, self.scorer, self.parts, options) as lab:
            if saved:
                self._restore(lambda: self._take_clock(saved))
            else:
                seconds = _PREPARING * options.seconds - self.elapsed
                self.share = affordable(self.parts, lab, seconds, lambda done: self.watch(Status("embedding", done)))
            study = Study(self.start, sample(self.parts, self.share), self.scorer, lab, options)
            progress = self._restore(lambda: Progress.restored(saved, study)) if saved else self._begin(study)
            while not (reason := self._reason_to_stop(progress)):
                self.folder.save(identity, progress.saved(self.start) | {"share": self.share})
                self._show(progress)
                generation = next_generation(study.species, progress.generation, options.strategy, options.seed)
                progress.record(generation, study, self.elapsed)
            self.folder.save(identity, progress.saved(self.start) | {"share": self.share})
            self._show(progress)
            text = format_script(final_script(progress.winner, study))
            script = parse(text, SCRIPT)
            figures = self._figures(study, progress, script, identity, reason)
        self.folder.finish(text, render(figures), figures)
        return Result(script, self.folder.path, figures)

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.began

    def _identity(self) -> dict[str, Any]:
        """All that the course of the search depends on. The limits and the workers may change on resuming."""
        options = self.options
        return {
            "seed": options.seed,
            "model": self.scorer.name,
            "script": digest(format_script(self.start)),
            "transcripts": {part: digest_of(getattr(self.parts, part)) for part in PARTS},
            "weights": asdict(options.weights or default_weights(self.scorer)),
            "strategy": asdict(options.strategy),
            "allow": sorted(options.allow),
        }

    def _begin(self, study: Study) -> Progress:
        species, options = study.species, self.options
        founder, began = species.founder.genome, self.elapsed
        generation = first_generation(species, founder, options.strategy, options.seed)
        self.first_pace = 0.7 * (self.elapsed - began)
        progress = Progress(generation, generation.best.genome, generation.best.genome)
        progress.record(generation, study, self.elapsed)
        return progress

    def _take_clock(self, saved: dict[str, Any]) -> None:
        self.share = float(saved["share"])
        self.began -= saved["history"][-1]["seconds"]

    def _restore(self, read: Callable[[], Any]) -> Any:
        try:
            return read()
        except (LookupError, TypeError, ValueError, AttributeError, ElizaError) as error:
            if isinstance(error, EvolveError):
                raise
            path = self.folder.path / CHECKPOINT
            raise EvolveError(f"{path} is damaged; --overwrite without --resume starts again") from error

    def _reason_to_stop(self, progress: Progress) -> str | None:
        """Time is kept for one more generation, and for the results."""
        options, times = self.options, [row["seconds"] for row in progress.history[-4:]]
        if options.generations is not None and progress.generation.number >= options.generations:
            return "generations"
        if options.generations is None and progress.has_converged:
            return "converged"
        pace = (times[-1] - times[0]) / (len(times) - 1) if len(times) > 1 else self.first_pace
        return "minutes" if self.elapsed + (1 + _FINISHING) * pace + _MARGIN > options.seconds else None

    def _show(self, progress: Progress) -> None:
        last, options = progress.history[-1], self.options
        done = max(self.elapsed / options.seconds, last["generation"] / (options.generations or float("inf")))
        self.watch(Status("evolving", min(1.0, done), last["generation"], last["train"], last["validation"]))

    def _figures(
        self, study: Study, progress: Progress, final: Script, identity: dict[str, Any], reason: str
    ) -> dict[str, Any]:
        sizes = {
            part: {"conversations": len(turns.transcripts), "exchanges": len(turns)}
            for part, turns in study.turns.items()
        }
        scripts = {"start": self.start, "generation_0": progress.first, "final": final}
        return RESULT_FORMAT | {
            "identity": identity,
            "start": self.name,
            "language": self.start.settings.language,
            "measure": "accuracy" if self.scorer.literal else "lift",
            "limits": {"minutes": self.options.minutes, "generations": self.options.generations},
            "data": sizes | {"duplicates": self.parts.duplicates, "share_used": round(self.share, 3)},
            "stopped_by": reason,
            "winner": progress.won_at,
            "scores": findings.scores(study, scripts),
            "gain": findings.gain(study, final),
            "history": progress.history,
            "changes": findings.changes(study, final),
            "examples": findings.examples(study, final),
            "seconds": round(self.elapsed, 1),
        }


def final_script(winner: Script, study: Study) -> Script:
    """The winner, sure of its lessons, without dead rules, and with every comment of the starting script."""
    script = teach(winner, study.replay([winner], "train")[0], study.material)
    script = without_dead_rules(script, study.start, study.replay([script], "train")[0])
    return with_comments(script, study.start)
