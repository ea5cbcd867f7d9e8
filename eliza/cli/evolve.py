"""`eliza evolve`: breed a better script from transcripts."""

import shlex
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from textwrap import shorten
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from eliza.cli.reader_options import reader_options, warn
from eliza.cli.scorer_options import require_extra, scorer_options, weights_from
from eliza.corpus import ReadOptions, Transcript, looks_like_faq, read_faq, read_transcripts
from eliza.terminal import printable

if TYPE_CHECKING:
    from evolve import Result, Status

_LOG_EVERY = 20  # seconds
_EXAMPLES_APART = 14
VERDICTS = {
    "significant": "The gain is significant.",
    "not significant": "The gain is not significant: it may be chance.",
    "worse": "The evolved script did significantly worse on the test part.",
    "too little data": "There is too little data to tell whether the script is better on new conversations.",
}


@click.command()
@click.argument("paths", metavar="TRANSCRIPTS...", nargs=-1, required=True)
@click.option("--faq", is_flag=True, help="The files are sheets of questions and answers, each row standing alone.")
@click.option("--language", metavar="CODE", help="With --faq: the language of the frame, en, pl or cy.  [default: en]")
@click.option(
    "--from",
    "start",
    metavar="SCRIPT",
    default="english",
    help="The starting script.  [default: english, or an FAQ's frame]",
)
@click.option(
    "--max-cues", type=click.IntRange(1), metavar="N", help="Cues for an answer, on average.  [default: 150 to 250]"
)
@click.option(
    "--caution",
    type=float,
    metavar="0..1",
    help="Higher gives fewer answers and fewer mistakes.  [default: 0.8 for an FAQ or --model exact, else 0]",
)
@click.option("--out", metavar="DIR", required=True, help="The folder for best.eliza, result.json and report.html.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="Fixes the split and the search.")
@click.option("--minutes", type=float, help="End within this time.  [default: 10, unless --generations is given]")
@click.option("--generations", type=click.IntRange(0), help="End after this many generations.")
@click.option("--population", type=click.IntRange(5, 200), default=12, show_default=True, help="Scripts a generation.")
@click.option("--validation", metavar="PATH", multiple=True, help="Transcripts that choose the winner. Repeatable.")
@click.option("--test", metavar="PATH", multiple=True, help="Transcripts scored once, at the end. Repeatable.")
@click.option("--allow", metavar="TEXT", multiple=True, help="A name or number that is yours to publish. Repeatable.")
@click.option("--resume", is_flag=True, help="Go on from DIR's checkpoint, if it has one.")
@click.option("--overwrite", is_flag=True, help="Replace the results of an earlier run in DIR.")
@click.option("--workers", type=click.IntRange(1), metavar="N", help="Run on N Dask workers on this machine.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster that has this scheduler.")
@scorer_options
@reader_options
def command(
    paths: tuple[str, ...],
    start: str,
    out: str,
    population: int,
    validation: tuple[str, ...],
    test: tuple[str, ...],
    weights: tuple[str, ...],
    reading: ReadOptions,
    **flags: Any,
) -> None:
    """Evolve a script that answers as an FAQ or some transcripts do.

    TRANSCRIPTS are files, folders, or a name such as english or helpdesk. The report tells how the script does on
    questions that it has not seen. It needs no model to run.
    """
    require_extra("evolve")
    import evolve

    strategy = evolve.Strategy(population=population, mates=population)
    model = "exact" if flags["faq"] else flags["model"]
    options = evolve.Options(weights=weights_from(weights, model), strategy=strategy, **flags)
    parts = read_parts((paths, validation, test), reading, faq=options.faq)
    is_named = click.get_current_context().get_parameter_source("start") is not ParameterSource.DEFAULT
    with progress() as watch:
        result = evolve.evolve(
            parts[0],
            out,
            start=start if is_named else None,
            validation=parts[1],
            test=parts[2],
            options=options,
            watch=watch,
            warn=warn,
        )
    for line in _summary(result):
        click.echo(printable(line))


def read_parts(parts: Iterable[Sequence[str]], reading: ReadOptions, *, faq: bool) -> list[list[Transcript]]:
    """The transcripts of each part; a sheet's rows come as one."""
    if faq:
        return [[Transcript(each[0], tuple(read_faq(each, reading, warn=warn)))] if each else [] for each in parts]
    if any(each and looks_like_faq(each, reading) for each in parts):
        warn("this looks like a sheet of questions and answers. If each row stands alone, add --faq")
    return [read_transcripts(each, reading, warn=warn) if each else [] for each in parts]


@contextmanager
def progress() -> Iterator[Callable[["Status"], None]]:
    """On a terminal, a bar that is redrawn; in a log, a line now and then. Ctrl-C ends the command."""
    from tqdm import tqdm

    on_terminal, last_line = sys.stderr.isatty(), time.monotonic()
    shape = "{desc} {percentage:3.0f}%|{bar}| {elapsed}{postfix}"
    with tqdm(desc="loading", total=1.0, bar_format=shape, leave=False, disable=not on_terminal) as bar:

        def watch(status: "Status") -> None:
            nonlocal last_line
            fitness = "" if status.train is None else f"generation {status.generation}, fitness {status.train:.4f}"
            fitness += "" if status.validation is None else f", validation {status.validation:.4f}"
            if on_terminal:
                bar.n = status.done
                bar.set_description_str(status.stage, refresh=False)
                bar.set_postfix_str(fitness)
            elif time.monotonic() - last_line >= _LOG_EVERY:
                click.echo(f"{status.stage} {status.done:.0%} {fitness}".rstrip(), err=True)
                last_line = time.monotonic()

        try:
            yield watch
        except KeyboardInterrupt:
            bar.close()
            click.echo("Interrupted. The same command with --resume goes on from the last generation.", err=True)
            sys.exit(130)


def _summary(result: "Result") -> Iterator[str]:
    """A finished run of an earlier release has no record of its answers."""
    figures = result.figures
    data, gain, counts = figures["data"], figures["gain"], figures.get("held_out")
    yield f"{figures['history'][-1]['generation']} generations in {figures['seconds']:.0f} s."
    if data["share_used"] < 1:
        yield f"There was time for only {data['share_used']:.0%} of the conversations: give more --minutes to use all."
    if data["duplicates"]:
        yield f"Left out as duplicates: {data['duplicates']}."
    if counts:
        yield figures["nothing_learned"] or f"Answers: {len(figures['answers'])}."
        examples = figures["examples"]["turns"][::_EXAMPLES_APART] if figures["changes"] else []
        if examples:
            yield f"Some inputs from the {figures['examples']['part']} part:"
        for turn in examples:
            yield ""
            for label, key in ((">", "user"), ("  before:", "before"), ("  after: ", "after")):
                yield f"{label} {shorten(turn[key], 100)}"
        yield ""
    if counts and counts["turns"] and figures["kind"] != "talk":
        shares = (f"{counts[each] / counts['turns']:.0%} {each}" for each in ("right", "wrong", "unanswered"))
        things = "questions" if figures["kind"] == "sheet" else "turns"
        yield f"On {counts['turns']} held-out {things}: {', '.join(shares)}."
    if gain["value"] is not None:
        limits = " (95% interval {:+.4f} to {:+.4f})".format(*gain["interval"]) if gain["interval"] else ""
        yield f"Held-out gain in {figures['measure']}: {gain['value']:+.4f}{limits}."
    yield VERDICTS[gain["verdict"]]
    yield from figures.get("advice", ())
    if withheld := figures.get("withheld"):
        yield f"Withheld as customers' details: {', '.join(each['text'] for each in withheld[:5])}. See the report."
    yield f"Read the report: {result.folder / 'report.html'}"
    yield f"Try it: eliza chat {shlex.quote(str(result.folder / 'best.eliza'))}"
