"""`eliza test`: replay transcripts against a script."""

import sys
from collections.abc import Iterator

import click

from eliza.cli.reader_options import reader_options
from eliza.corpus import ReadOptions, read_transcripts
from eliza.library import load, locate
from eliza.terminal import printable
from eliza.workbench.options import counted, warn
from eliza.workbench.replay import Difference, Replay


@click.command()
@click.argument("name", metavar="SCRIPT")
@click.argument("paths", metavar="TRANSCRIPTS...", nargs=-1, required=True)
@click.option("--loose", is_flag=True, help="Ignore letter case and spacing in replies.")
@click.option("--strict", is_flag=True, help="Exit with 1 if a rule is never reached, too.")
@reader_options
def command(name: str, paths: tuple[str, ...], loose: bool, strict: bool, reading: ReadOptions) -> None:
    """Replay transcripts against a script.

    Each reply that differs is shown, then the rules never reached. Each conversation starts afresh.
    The exit status is 1 if a reply differs.
    """
    script = load(name, encoding=reading.encoding, warn=warn)
    replay = Replay(script, read_transcripts(paths, reading, warn=warn), loose=loose)
    click.echo("\n".join(printable(line.replace("\n", " ")) for line in _report(replay, str(locate(name)))))
    sys.exit(int(bool(replay.differences or (strict and replay.unreached))))


def _report(replay: Replay, file: str) -> Iterator[str]:
    for difference in replay.differences:
        yield f"{difference.conversation}, turn {difference.turn}"
        yield f"  user:     {difference.exchange.user}"
        yield f"  expected: {difference.exchange.reply}"
        yield f"  got:      {difference.reply}"
        yield f"  from:     {_origin(difference, file)}"
        yield ""
    if replay.unreached:
        yield "Never reached:"
        yield from (f"  {file}:{line}: {description}" for line, description in replay.unreached)
        yield ""
    same, reached = replay.turns - len(replay.differences), replay.rules - len(replay.unreached)
    yield f"Replies as expected: {same:,} of {replay.turns:,}. Reached: {reached:,} of {counted(replay.rules, 'rule')}."


def _origin(difference: Difference, file: str) -> str:
    source = difference.source
    return {
        "keyword": f"the keyword {source.keyword}",
        "none": "NONE",
        "locked": "a locked entry",
        "memory": "a memory",
        "message": f"a built-in message, as no pattern of {source.keyword} matched",
        "budget": "a built-in message, as the turn's links did not end",
    }[source.kind] + f", at {file}:{source.line}" * bool(source.line)
