"""`evolve` and `score`, as a program calls them."""

import time
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from eliza import Script, load, parse
from eliza.files import Warn
from evolve.errors import EvolveError
from evolve.run.evolution import Run, Status
from evolve.run.folder import CHECKPOINT, Json, held
from evolve.run.inputs import Name, Transcripts, digest_of, transcripts_of
from evolve.run.options import Options
from evolve.run.split import PARTS, sample, sheet, split
from evolve.run.verdict import interval
from evolve.scoring.cache import Embeddings
from evolve.scoring.fitness import Weights, default_weights
from evolve.scoring.scorers import choose_scorer, language_code
from evolve.scripts import version1
from evolve.scripts.breeding import SCRIPT, Breeding, Given
from evolve.scripts.judging import Judge
from evolve.text.turns import Turns
from evolve.text.usage import Usage

FRAMES = {"en": "faq-english", "pl": "faq-polish", "cy": "faq-welsh"}
_PACE = 25  # exchanges that a run can take up for each of its seconds, on two cores
_OF_ADDITIONS = ("presumption", "growth")  # these weigh what evolution added, and in `score` nothing was


@dataclass(frozen=True)
class Result:
    """`figures` is the content of result.json."""

    script: Script
    folder: Path
    figures: dict[str, Any]


@dataclass(frozen=True)
class Score:
    """`score` is lift, or the share of right replies, as `measure` says. `fitness` is that less the penalties."""

    model: str
    measure: str
    conversations: int
    exchanges: int
    score: float
    interval: tuple[float, float] | None  # 95%, over conversations
    penalties: Mapping[str, float]
    fitness: float


def evolve(
    transcripts: Transcripts,
    out: Name,
    *,
    start: Script | Name | None = None,
    validation: Transcripts = (),
    test: Transcripts = (),
    options: Options | None = None,
    watch: Callable[[Status], None] | None = None,
    warn: Warn | None = None,
) -> Result:
    """Evolve `start` on the transcripts, and write best.eliza, result.json and report.html into the folder `out`.

    With no `start` it is `english`, or for an FAQ the frame of its language. A part that is not given is drawn from
    `transcripts`. Whatever the caller can put right is an `ElizaError`.
    """
    began, options, watch, warn = time.monotonic(), options or Options(), watch or _ignore, warn or _ignore
    script, name = _start(start, options, warn)
    given = [transcripts_of(each, warn, faq=options.faq) for each in (transcripts, validation, test)]
    parts = sheet(*given) if options.faq else split(given[0], options.seed, given[1], given[2])
    references = (turn.reply for each in parts.everything for turn in each.exchanges)
    # A model only lends an FAQ words, and it has those in English alone.
    unaided = "exact" if options.faq and language_code(script.settings.language) != "en" else None
    scorer = choose_scorer(options.model or unaided, script.settings.language, references)
    identity = {
        "seed": options.seed,
        "model": scorer.name,
        "transcripts": {part: digest_of(getattr(parts, part)) for part in PARTS},
        "weights": asdict(options.weights or (Weights.for_exact() if options.faq else default_weights(scorer))),
        "strategy": asdict(options.strategy),
        "allow": sorted(options.allow),
        "faq": options.faq,
        "max_cues": options.max_cues,
        "caution": options.caution,
    }

    def prepare(saved: Json | None) -> Breeding:
        run.began += scorer.fetch()
        exchanges = sum(len(each.exchanges) for each in parts.everything)
        origin = Given(script, name, script, 1.0 if options.faq else min(1.0, _PACE * options.seconds / exchanges))
        if saved:
            with folder.reading(CHECKPOINT):
                origin = _resumed(saved, origin, identity, warn)
        embed = Embeddings(scorer, lambda done: watch(Status("embedding", done)))
        breeding = Breeding(origin, sample(parts, origin.share), not (given[1] or given[2]), embed, options, warn)
        embed.report = _ignore
        return breeding

    with held(Path(out)) as folder:
        folder.check_free([SCRIPT], resume=options.resume, overwrite=options.overwrite)
        run = Run(folder, identity, options, watch, began)
        figures = run.finished() or run.go(prepare)
        return Result(load(folder.path / SCRIPT), folder.path, figures)


def score(
    script: Script | Name,
    transcripts: Transcripts,
    *,
    model: str | None = None,
    weights: Weights | None = None,
    warn: Warn | None = None,
) -> Score:
    """Replay each conversation with the script, and compare its replies with those that were really given."""
    loaded = script if isinstance(script, Script) else load(script, warn=warn)
    turns = Turns(transcripts_of(transcripts, warn))
    if not turns:
        raise EvolveError("there are no exchanges to score")
    scorer = choose_scorer(model, loaded.settings.language, turns.references)
    weights = weights or default_weights(scorer)
    weights.check()
    judge = Judge(turns, Embeddings(scorer), scorer.literal, Usage(turns), weights)
    found = judge.assess(loaded, judge.hear(loaded))
    return Score(
        model=scorer.name,
        measure="accuracy" if scorer.literal else "lift",
        conversations=len(turns.transcripts),
        exchanges=len(turns),
        score=round(found.score, 6),
        interval=interval(found.semantic, turns.conversation),
        penalties={name: round(cost, 6) for name, cost in found.penalties.items() if name not in _OF_ADDITIONS},
        fitness=found.fitness,
    )


def _start(start: Script | Name | None, options: Options, warn: Warn) -> tuple[Script, str]:
    code = language_code(options.language)
    if start is None and options.faq and code not in FRAMES:
        warn(
            f"there is no frame in {options.language}, so the fixed replies are in English: translate them in {SCRIPT}"
        )
    name = start if start is not None else FRAMES.get(code, FRAMES["en"]) if options.faq else "english"
    script = name if isinstance(name, Script) else load(name, warn=warn)
    if options.language and script.settings.extended:
        script = replace(script, settings=replace(script.settings, language=options.language))
    return script, "a script" if isinstance(name, Script) else Path(name).name


def _resumed(saved: Json, origin: Given, identity: Json, warn: Warn) -> Given:
    """A run goes on with the script that it started from, whatever has become of that since."""
    if saved["version"] == 1:
        start, base = version1.scripts_of(saved, origin.start)
        warn("this run is from an earlier release: it goes on from its best script, and learns cues beside that")
        if saved["identity"]["transcripts"] != identity["transcripts"]:
            warn("the transcripts do not read or split as they did then, so it may have seen some held-out turns")
    else:
        start = parse(saved["start"])
        base = parse(saved["base"]) if saved["base"] else start
    if saved["version"] > 1 and replace(start, lists=()) != replace(origin.start, lists=()):
        warn(f"{origin.name} is not the script that this run started from: it goes on with its own copy of that")
    return Given(start, saved.get("name", origin.name), base, float(saved["share"]))


def _ignore(_: object) -> None:
    pass
