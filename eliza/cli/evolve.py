"""`eliza evolve`: breed a better script from transcripts."""

import shlex
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from eliza.cli.reader_options import reader_options, warn
from eliza.cli.scorer_options import require_extra, scorer_options, weights_from
from eliza.corpus import ReadOptions, read_transcripts
from eliza.terminal import printable

if TYPE_CHECKING:
    from evolve import Result, Status

_LOG_EVERY = 20  # seconds
_VERDICTS = {
    "significant": "The gain is significant.",
    "not significant": "The gain is not significant: it may be chance.",
    "worse": "The evolved script did significantly worse on the test part.",
    "too little data": "There is too little data to tell whether the script is better on new conversations.",
}


@click.command()
@click.argument("paths", metavar="TRANSCRIPTS...", nargs=-1, required=True)
@click.option("--from", "start", metavar="SCRIPT", default="english", show_default=True, help="The starting script.")
@click.option("--out", metavar="DIR", required=True, help="The folder for best.eliza, result.json and report.html.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="Fixes the split and the search.")
@click.option("--minutes", type=float, help="End within this time.  [default: 10, unless --generations is given]")
@click.option("--generations", type=click.IntRange(0), help="End after this many generations.")
@click.option("--population", type=click.IntRange(5, 200), default=12, show_default=True, help="Scripts a generation.")
@click.option("--validation", metavar="PATH", multiple=True, help="Transcripts that choose the winner. Repeatable.")
@click.option("--test", metavar="PATH", multiple=True, help="Transcripts scored once, at the end. Repeatable.")
@click.option("--allow", metavar="WORD", multiple=True, help="A word that is no person's name. Repeatable.")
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
    """Evolve a script that answers as the transcripts do.

    TRANSCRIPTS are files, folders, or a name such as english or helpdesk. Whole conversations are held out to choose
    the winner and to test it. The result needs no model to run.
    """
    require_extra("evolve")
    import evolve

    strategy = evolve.Strategy(population=population, mates=population)
    options = evolve.Options(weights=weights_from(weights, flags["model"]), strategy=strategy, **flags)
    parts = [read_transcripts(each, reading, warn=warn) if each else [] for each in (paths, validation, test)]
    try:
        with _progress_bar() as watch:
            result = evolve.evolve(
                parts[0], out, start=start, validation=parts[1], test=parts[2], options=options, watch=watch, warn=warn
            )
    except KeyboardInterrupt:
        click.echo("Interrupted. The same command with --resume goes on from the last generation.", err=True)
        sys.exit(130)
    click.echo(printable("\n".join(_summary(result))))


@contextmanager
def _progress_bar() -> Iterator[Callable[["Status"], None]]:
    """On a terminal, a bar that is redrawn; in a log, a line now and then."""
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

        yield watch


def _summary(result: "Result") -> Iterator[str]:
    figures = result.figures
    data, gain, last = figures["data"], figures["gain"], figures["history"][-1]
    parts = [part for part in ("train", "validation", "test") if data[part]["conversations"]]
    yield f"{last['generation']} generations in {figures['seconds']:.0f} s, scored by {figures['identity']['model']}."
    if data["share_used"] < 1:
        yield f"There was time for only {data['share_used']:.0%} of the conversations: give more --minutes to use all."
    if data["duplicates"]:
        yield f"Conversations left out as duplicates: {data['duplicates']}."
    yield f"\n{figures['measure']:14}" + "".join(f"{part:>12}" for part in parts)
    for name, scores in figures["scores"].items():
        yield f"{name.replace('_', ' '):14}" + "".join(f"{scores[part]['score']:12.4f}" for part in parts)
    yield f"{'conversations':14}" + "".join(f"{data[part]['conversations']:12}" for part in parts) + "\n"
    if gain["value"] is not None:
        limits = " (95% interval {:+.4f} to {:+.4f})".format(*gain["interval"]) if gain["interval"] else ""
        yield f"Held-out gain: {gain['value']:+.4f}{limits}."
    yield _VERDICTS[gain["verdict"]]
    yield f"Parts of the script that changed: {len(figures['changes'])}. See {result.folder / 'report.html'}"
    yield f"Try it: eliza chat {shlex.quote(str(result.folder / 'best.eliza'))}"
