"""`evolve_prompt`, as a program calls it."""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from eliza import Script
from eliza.corpus import Transcript
from eliza.files import Warn
from evolve.errors import EvolveError
from evolve.prompts.breeding import MESSAGES, TEXT, Breeding, Given, Sizes
from evolve.prompts.calls import Ledger, Model
from evolve.prompts.endpoint import Endpoint
from evolve.prompts.local import Local
from evolve.prompts.options import PromptOptions
from evolve.prompts.parts import sheet_parts
from evolve.prompts.prompt import FOR_A_SHEET, FOR_TRANSCRIPTS, Prompt, parse_prompt, read_prompt
from evolve.prompts.rival import rival_of
from evolve.run.evolution import Run, Status
from evolve.run.folder import CHECKPOINT, Json, held
from evolve.run.inputs import Name, Transcripts, digest_of, transcripts_of
from evolve.run.split import FEWEST_TO_SPLIT, PARTS, Split, split
from evolve.scoring.cache import Embeddings
from evolve.scoring.scorers import choose_scorer

LEDGER = "calls.jsonl"  # it is there while the run is unfinished


@dataclass(frozen=True)
class PromptResult:
    """`figures` is the content of result.json."""

    prompt: Prompt
    folder: Path
    figures: dict[str, Any]


def evolve_prompt(
    transcripts: Transcripts,
    out: Name,
    options: PromptOptions,
    *,
    start: Prompt | Name | None = None,
    script: Script | Name | None = None,
    validation: Transcripts = (),
    test: Transcripts = (),
    watch: Callable[[Status], None] | None = None,
    warn: Warn | None = None,
) -> PromptResult:
    """Evolve a prompt, and write best.prompt.md, best.prompt.json, result.json and report.html into the folder `out`.

    `script` is set beside the winner in the report. `warn` is told where the transcripts will go, before any do.
    Whatever the caller can put right is an `ElizaError`.
    """
    began, watch, warn, status = time.monotonic(), watch or _ignore, warn or _ignore, Status("evolving", 0.0)
    first, llm, rewriter = _start(start, options, warn), *_models(options)
    parts = _parts([transcripts_of(each, warn, faq=options.faq) for each in (transcripts, validation, test)], options)
    digests = {part: digest_of(getattr(parts, part)) for part in PARTS}
    rival = None if script is None else rival_of(script, digests["test"], warn)
    scorer = choose_scorer(options.model, rival.script.settings.language if rival else None, ())
    given = Given(first, parts, llm, rewriter, rival, options)
    identity = {
        "species": "prompt",
        **{name: getattr(options, name) for name in ("seed", "llm", "faq", "max_examples", "max_tokens", "context")},
        "rewriter": rewriter.name,
        "model": scorer.name,
        "start": first.digest,
        "transcripts": digests,
        "weights": asdict(options.weights),
        "strategy": asdict(options.strategy),
        "allow": sorted(options.allow),
    }

    def show(latest: Status | None = None) -> None:
        """The bar moves with every call."""
        nonlocal status
        status = latest._replace(stage="evolving", validation=None) if latest else status
        watch(status._replace(done=min(1.0, max(status.done, len(ledger.paid) / options.calls))))

    def prepare(saved: Json | None) -> Breeding:
        warn(_notice(llm, rewriter, options))
        run.began += scorer.fetch() + sum(each.fetch() for each in {llm, rewriter})
        embed = Embeddings(scorer, lambda done: watch(Status("embedding", done)))
        with folder.reading(CHECKPOINT):
            sizes = Sizes(*map(int, saved["sizes"])) if saved else Sizes.within(options.calls)
        breeding = Breeding(given, sizes, embed, ledger, run)
        embed.report = _ignore
        if saved:
            with folder.reading(CHECKPOINT):
                breeding.restore(saved)
        return breeding

    with held(Path(out)) as folder:
        if (folder.path / LEDGER).exists() and not (options.resume or options.overwrite):
            raise EvolveError(f"{out} holds an unfinished run: --resume goes on with it, --overwrite starts again")
        folder.check_free([TEXT, MESSAGES], resume=options.resume, overwrite=options.overwrite)
        ledger = Ledger(options.calls, folder.path / LEDGER, warn, show)
        if not options.resume:
            ledger.forget()
            (folder.path / CHECKPOINT).unlink(missing_ok=True)
        run = Run(folder, identity, options.of_the_run(), show, began)
        figures = (None if ledger.paid else run.finished()) or run.go(prepare)
        ledger.forget()
        if rival and not figures["script"]:
            warn("this run had finished without a script, so its report has none")
        return PromptResult(read_prompt(folder.path / TEXT), folder.path, figures)


def _start(start: Prompt | Name | None, options: PromptOptions, warn: Warn) -> Prompt:
    if start is None:
        return FOR_A_SHEET if options.faq else FOR_TRANSCRIPTS
    prompt = parse_prompt(str(start)) if isinstance(start, Prompt) else read_prompt(Path(start), warn=warn)
    if options.max_examples is not None and len(prompt.examples) > options.max_examples:
        raise EvolveError(f"the starting prompt has {len(prompt.examples)} examples, more than --max-examples allows")
    return prompt


def _parts(given: list[list[Transcript]], options: PromptOptions) -> Split:
    parts = (sheet_parts if options.faq else split)(given[0], options.seed, given[1], given[2])
    if not parts.validation:
        needed = "some answers need two phrasings" if options.faq else f"it takes {FEWEST_TO_SPLIT} conversations"
        raise EvolveError(f"there is nothing to hold out for choosing a prompt: {needed}, or give --validation")
    return parts


def _models(options: PromptOptions) -> tuple[Model, Model]:
    """A second endpoint has a key of its own, so that neither is sent the other's."""

    def usual(name: str) -> Model:
        return Local(name) if options.endpoint is None else Endpoint(name, options.endpoint, options.parallel)

    llm = usual(options.llm)
    if options.rewriter and options.rewriter_endpoint not in (None, options.endpoint):
        variable = "OPENAI_API_KEY" if options.endpoint is None else "REWRITER_API_KEY"
        return llm, Endpoint(options.rewriter, str(options.rewriter_endpoint), 1, variable)
    return llm, llm if options.rewriter in (None, options.llm) else usual(str(options.rewriter))


def _notice(llm: Model, rewriter: Model, options: PromptOptions) -> str:
    places = [place for place in dict.fromkeys((llm.place, rewriter.place)) if place != Local.place]
    if not places:
        return f"{llm.name} runs on this machine, and the transcripts are sent nowhere."
    return (
        f"turns of the transcripts, details and all, will be sent to {' and '.join(places)}, "
        f"in at most {options.calls:,} calls."
    )


def _ignore(_: object) -> None:
    pass
