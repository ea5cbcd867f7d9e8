"""`eliza transcripts`: show what the reader understands."""

import sys
from collections.abc import Iterator

import click

from eliza.cli.reader_options import reader_options, warn
from eliza.corpus import ReadOptions, Transcript
from eliza.corpus.account import Account, lines, listed
from eliza.corpus.reader import read_all
from eliza.corpus.saved import json_line, record_of
from eliza.terminal import printable


@click.command()
@click.argument("paths", metavar="FILE...", nargs=-1, required=True)
@click.option("--summary", is_flag=True, help="Print counts, the speakers and what was skipped.")
@reader_options
def command(paths: tuple[str, ...], summary: bool, reading: ReadOptions) -> None:
    """Print the exchanges that are found in transcripts.

    Each FILE is labelled text, CSV, TSV, xlsx, JSON or JSON Lines, a folder of them, or a name such as english. The
    output is one {"conversation", "user", "reply"} object a line: exactly what score, evolve and test would read.
    """
    account = Account()
    transcripts = read_all(paths, reading, account)
    if summary:
        click.echo(printable("\n".join(_summary(transcripts, account))))
        return
    for transcript in transcripts:
        for exchange in transcript.exchanges:  # as bytes, because JSON is UTF-8 whatever the locale
            sys.stdout.buffer.write(json_line({"conversation": transcript.name} | record_of(exchange)).encode() + b"\n")
    sys.stdout.flush()
    for line in account.warnings():
        warn(line)


def _summary(transcripts: list[Transcript], account: Account) -> Iterator[str]:
    exchanges = [exchange for transcript in transcripts for exchange in transcript.exchanges]
    yield f"files: {account.files}"
    yield f"conversations: {len(transcripts)}"
    yield f"exchanges: {len(exchanges)}"
    if taught := sum(exchange.taught for exchange in exchanges):
        yield f"taught: {taught}"
    for side, speakers in (("user", account.users), ("bot", account.bots)):
        if speakers:
            yield f"{side}: {listed(name for name, _ in speakers.most_common())}"
    skipped = [*account.passed_over, *lines(account.skipped), *lines(account.routine)]
    yield "skipped:" if skipped else "skipped: nothing"
    yield from (f"  {line}" for line in skipped)
    if account.assumed:
        yield "assumed:"
        yield from (f"  {line}" for line in lines(account.assumed))
