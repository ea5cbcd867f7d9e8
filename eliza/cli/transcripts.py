"""`eliza transcripts`: show what the reader understands."""

import sys
from collections.abc import Iterator

import click

from eliza.cli.reader_options import reader_options, warn
from eliza.corpus import ReadOptions, Transcript
from eliza.corpus.reader import read_all
from eliza.corpus.reading import Reading, listed, tallies
from eliza.corpus.saved import json_line, record_of
from eliza.terminal import printable


@click.command()
@click.argument("paths", metavar="FILE...", nargs=-1, required=True)
@click.option("--summary", is_flag=True, help="Print counts, the speakers and what was skipped.")
@reader_options
def command(paths: tuple[str, ...], summary: bool, reading: ReadOptions) -> None:
    """Print the exchanges that are found in transcripts.

    Each FILE is labelled text, a table, JSON, subtitles, an app's export, a folder or zip of them, or a name such as
    english. The output is one {"conversation", "user", "reply"} object a line: what score, evolve and test would read.
    """
    account = Reading(reading)
    transcripts = read_all(paths, account)
    if summary:
        click.echo(printable("\n".join(_summary(transcripts, account))))
    else:
        for talk in transcripts:
            sys.stdout.writelines(json_line({"conversation": talk.name} | record_of(e)) + "\n" for e in talk.exchanges)
        sys.stdout.flush()
    for line in account.taken_for() if summary else account.notes():
        warn(line)


def _summary(transcripts: list[Transcript], reading: Reading) -> Iterator[str]:
    yield f"files: {len(reading.files)}"
    yield f"conversations: {len(transcripts)}"
    yield f"exchanges: {reading.exchanges}"
    if taught := sum(exchange.taught for transcript in transcripts for exchange in transcript.exchanges):
        yield f"taught: {taught}"
    yield from (f"{side}: {listed(dict(who.most_common()))}" for side, who in reading.speakers.items() if who)
    skipped = [*tallies(reading.skipped), *tallies(reading.routine)]
    yield "\n  ".join(["skipped:", *skipped]) if skipped else "skipped: nothing"
    if assumed := [*reading.notices, *tallies(reading.assumed)]:
        yield "\n  ".join(["assumed:", *assumed])
