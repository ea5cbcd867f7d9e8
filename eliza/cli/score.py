"""`eliza score`: how well a script answers some transcripts."""

import json
from dataclasses import asdict

import click

from eliza.cli.reader_options import reader_options, warn
from eliza.cli.scorer_options import require_extra, scorer_options, weights_from
from eliza.corpus import ReadOptions, read_transcripts
from eliza.terminal import printable


@click.command()
@click.argument("script")
@click.argument("paths", metavar="TRANSCRIPTS...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@scorer_options
@reader_options
def command(
    script: str,
    paths: tuple[str, ...],
    as_json: bool,
    model: str | None,
    weights: tuple[str, ...],
    reading: ReadOptions,
) -> None:
    """Score a script's replies against those in transcripts.

    Lift is how much closer a reply comes to its own reference than to references in general: 0 for a script that
    ignores its input. Fitness is lift less the penalties.
    """
    require_extra("score")
    import evolve

    transcripts = read_transcripts(paths, reading, warn=warn)
    found = evolve.score(script, transcripts, model=model, weights=weights_from(weights, model), warn=warn)
    if as_json:
        click.echo(json.dumps(asdict(found), indent=1))
        return
    limits = "  (95%: {:.4f} to {:.4f})".format(*found.interval) if found.interval else ""
    click.echo(printable(f"{found.exchanges} exchanges in {found.conversations} conversations, by {found.model}"))
    click.echo(f"{found.measure:16}{found.score:8.4f}{limits}")
    for name, cost in found.penalties.items():
        click.echo(f"  {name:14}{0 - cost:8.4f}")
    click.echo(f"{'fitness':16}{found.fitness:8.4f}")
