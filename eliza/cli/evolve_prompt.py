"""`eliza evolve-prompt`: breed a prompt for a language model from transcripts."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

import click

from eliza.cli.evolve import VERDICTS, progress, read_parts
from eliza.cli.reader_options import reader_options, warn
from eliza.cli.scorer_options import require_extra
from eliza.corpus import ReadOptions
from eliza.errors import ElizaError
from eliza.terminal import printable

if TYPE_CHECKING:
    from evolve import PromptResult, PromptWeights


@click.command()
@click.argument("paths", metavar="TRANSCRIPTS...", nargs=-1, required=True)
@click.option("--llm", metavar="NAME", required=True, help="The model at the endpoint, or a Hugging Face name to run.")
@click.option("--endpoint", metavar="URL", help="An OpenAI-compatible address. Its key is read from OPENAI_API_KEY.")
@click.option("--out", metavar="DIR", required=True, help="The folder for best.prompt.md and .json, and the report.")
@click.option("--from", "start", metavar="PROMPT", help="A text file with the starting prompt.")
@click.option("--faq", is_flag=True, help="The files are sheets of questions and answers, each row standing alone.")
@click.option("--calls", default=1000, show_default=True, metavar="N", help="The most calls, the final test included.")
@click.option("--max-examples", type=int, metavar="N", help="In a prompt.  [default: 8, or two for an FAQ's answer]")
@click.option("--script", metavar="SCRIPT", help="A script, or the folder of its run, to set beside the prompt.")
@click.option("--rewriter", metavar="NAME", help="A stronger model, to write new sentences.  [default: the --llm]")
@click.option("--rewriter-endpoint", metavar="URL", help="Where that model is.  [default: the --endpoint]")
@click.option("--parallel", default=4, show_default=True, metavar="N", help="Calls to the endpoint at once.")
@click.option("--context", default=2, show_default=True, metavar="N", help="Earlier exchanges sent with a turn.")
@click.option("--max-tokens", type=int, metavar="N", help="Of a reply.  [default: enough for the references]")
@click.option(
    "--model",
    metavar="NAME",
    help="The scorer: a sentence-transformers or BLEURT name or folder, ngram, or exact.  [default: all-MiniLM-L6-v2]",
)
@click.option("--weight", "weights", metavar="NAME=NUMBER", multiple=True, help="Of length, repetition or register.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="Fixes the split and the search.")
@click.option("--minutes", type=float, help="End within this time, even if calls are left.")
@click.option("--generations", type=click.IntRange(0), help="End after this many generations.")
@click.option("--validation", metavar="PATH", multiple=True, help="Transcripts that choose the winner. Repeatable.")
@click.option("--test", metavar="PATH", multiple=True, help="Transcripts scored once, at the end. Repeatable.")
@click.option("--allow", metavar="TEXT", multiple=True, help="A name or number that is yours to publish. Repeatable.")
@click.option("--resume", is_flag=True, help="Go on with DIR's unfinished run, paying for no reply twice.")
@click.option("--overwrite", is_flag=True, help="Replace the results of an earlier run in DIR.")
@reader_options
def command(
    paths: tuple[str, ...],
    out: str,
    start: str | None,
    script: str | None,
    validation: tuple[str, ...],
    test: tuple[str, ...],
    weights: tuple[str, ...],
    reading: ReadOptions,
    **flags: Any,
) -> None:
    """Evolve a prompt with which a language model answers as an FAQ or some transcripts do.

    With --endpoint, turns of the transcripts are sent there, and each call may cost money.
    """
    require_extra("evolve-prompt")
    import evolve
    from evolve.prompts.prompt import read_prompt

    options = evolve.PromptOptions(weights=_weights(weights), **flags)
    first = None if start is None else read_prompt(start, reading.encoding, warn)
    parts = read_parts((paths, validation, test), reading, faq=options.faq)
    with progress() as watch:
        result = evolve.evolve_prompt(
            parts[0],
            out,
            options,
            start=first,
            script=script,
            validation=parts[1],
            test=parts[2],
            watch=watch,
            warn=_say,
        )
    for line in _summary(result):
        click.echo(printable(line))


def _say(message: str) -> None:
    """On a line of its own, above the bar."""
    from tqdm import tqdm

    with tqdm.external_write_mode():
        warn(message)


def _weights(settings: Sequence[str]) -> "PromptWeights":
    from evolve import PromptWeights

    weights = PromptWeights()
    for setting in settings:
        name, _, number = setting.partition("=")
        try:
            weights = replace(weights, **{name: float(number)})
        except (TypeError, ValueError):
            names = ", ".join(asdict(weights))
            raise ElizaError(f"--weight {setting}: write one of {names} and a number, such as length=0.2") from None
    return weights


def _summary(result: "PromptResult") -> Iterator[str]:
    figures = result.figures
    gain, measure, script = figures["gain"], figures["measure"], figures["script"]
    calls, read, written = (
        sum(own[each] for own in figures["spent"].values()) for each in ("calls", "tokens_in", "tokens_out")
    )
    yield f"{figures['tried']} prompts tried in {figures['seconds']:.0f} s."
    yield f"Spent: {calls:,} calls, {read:,} tokens in and {written:,} out."
    if figures["test"]:
        yield f"For a reply, on {figures['data']['test']} held-out turns:"
    for name, own in figures["test"].items():
        cost = f"{1000 * own['seconds']:9.2f} ms {own['tokens_in'] + own['tokens_out']:6.0f} tokens"
        right = "" if own["right"] is None else f"  right {own['right']:4.0%}"
        yield f"  {name:7}{measure} {own['score']:7.4f}  fitness {own['fitness']:7.4f}{right}{cost}"
    if script and not script["is_fair"]:
        yield "If the script was evolved, it may have learned those turns: give both runs the same --test."
    if figures["prompts"]["best"] == figures["prompts"]["start"]:
        yield "No prompt did better than the starting one."
    else:
        if gain["value"] is not None:
            limits = " (95% interval {:+.4f} to {:+.4f})".format(*gain["interval"]) if gain["interval"] else ""
            yield f"Held-out gain in fitness: {gain['value']:+.4f}{limits}."
        yield VERDICTS[gain["verdict"]].replace("script", "prompt")
    if not figures["data"]["quotable"]:
        yield "No training turn could be an example: each is too long, or has a customer's details. See --allow."
    if missing := figures["missing_answers"]:
        yield f"The prompt lacks {len(missing)} of the sheet's answers, so the model cannot give them."
    yield f"Read the report: {result.folder / 'report.html'}"
    yield f"The prompt: {result.folder / 'best.prompt.md'}, and for a program best.prompt.json"
