"""`eliza test`: replay transcripts against a script."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from eliza.cli.reader_options import reader_options, warn
from eliza.corpus import ReadOptions, Transcript, read_transcripts
from eliza.errors import ElizaError
from eliza.library import load, locate
from eliza.script.note import file_of
from eliza.terminal import printable
from eliza.workbench.accepting import accepted, file_holding
from eliza.workbench.formatting import rewrite
from eliza.workbench.options import counted
from eliza.workbench.parts import path_of
from eliza.workbench.replay import Difference, Replay


@click.command()
@click.argument("name", metavar="SCRIPT")
@click.argument("paths", metavar="TRANSCRIPTS...", nargs=-1, required=True)
@click.option("--loose", is_flag=True, help="Ignore letter case and spacing in replies.")
@click.option("--strict", is_flag=True, help="Exit with 1 if a rule is never reached, too.")
@click.option("--accept", is_flag=True, help="Write the replies that differ into the transcripts.")
@reader_options
def command(name: str, paths: tuple[str, ...], loose: bool, strict: bool, accept: bool, reading: ReadOptions) -> None:
    """Replay transcripts against a script.

    Each reply that differs is shown, then the rules never reached. Each conversation starts afresh.
    The exit status is 1 if a reply differs, and was not accepted.
    """
    script = load(name, encoding=reading.encoding, warn=warn)
    transcripts = read_transcripts(paths, reading, warn=warn)
    replay = Replay(script, transcripts, loose=loose)
    click.echo("\n".join(printable(line.replace("\n", " ")) for line in _report(replay, str(locate(name)))))
    left = _accept(transcripts, replay.differences, reading) if accept else len(replay.differences)
    sys.exit(int(bool(left or (strict and replay.unreached))))


def _accept(transcripts: Sequence[Transcript], differences: list[Difference], reading: ReadOptions) -> int:
    """Gives the number of replies that still differ."""
    files: defaultdict[str, dict[str, Transcript]] = defaultdict(dict)
    for transcript in transcripts:
        files[file_holding(transcript)][transcript.name] = transcript
    if taught := sum(each.exchange.taught for each in differences):
        warn(f"{counted(taught, 'correction')} made with /teach left as written: `eliza evolve` learns from those")
    left = len(differences)
    for file, own in files.items():
        if changes := [each for each in differences if each.conversation in own and not each.exchange.taught]:
            try:
                rewrite(Path(file), accepted(file, list(own.values()), changes, reading))
            except ElizaError as error:
                click.echo(printable(f"Error: {error}"), err=True)
            else:
                left -= len(changes)
                click.echo(printable(f"{file}: accepted {counted(len(changes), 'change')}"))
    return left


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
        yield from (f"  {_place(file, line)}: {description}" for line, description in replay.unreached)
        yield ""
    same, reached = replay.turns - len(replay.differences), replay.rules - len(replay.unreached)
    yield f"Replies as expected: {same:,} of {replay.turns:,}. Reached: {reached:,} of {counted(replay.rules, 'rule')}."


def _place(script: str, line: int) -> str:
    return f"{path_of(script, file_of(line))}:{line}"


def _origin(difference: Difference, file: str) -> str:
    source = difference.source
    return {
        "keyword": f"the keyword {source.keyword}",
        "none": "NONE",
        "locked": "a locked entry",
        "memory": "a memory",
        "message": f"a built-in message, as no pattern of {source.keyword} matched",
        "budget": "a built-in message, as the turn's links did not end",
    }[source.kind] + f", at {_place(file, source.line)}" * bool(source.line)
