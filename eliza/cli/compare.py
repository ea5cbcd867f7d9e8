"""`eliza compare`: see what a new script would change, before it goes live."""

import sys
from collections import Counter
from collections.abc import Iterator

import click

from eliza.cli.reader_options import reader_options, warn
from eliza.corpus import ReadOptions, looks_like_faq, read_faq, read_transcripts
from eliza.library import load
from eliza.terminal import printable
from eliza.workbench.compare import RIGHT, Pair, Side, compare_rows, compare_talks

_ORDER = ("changed", "better", "worse")  # the worse ones come last, where a terminal leaves them in sight


@click.command()
@click.argument("old_name", metavar="OLD")
@click.argument("new_name", metavar="NEW")
@click.argument("paths", metavar="TRANSCRIPTS...", nargs=-1, required=True)
@click.option(
    "--faq/--no-faq",
    default=None,
    help="Whether each row is a question that stands alone. By default, in the sheets that look like an FAQ.",
)
@reader_options
def command(old_name: str, new_name: str, paths: tuple[str, ...], faq: bool | None, reading: ReadOptions) -> None:
    """Show which replies differ between two scripts.

    A reply is better or worse by the one in the transcript or sheet. The exit status is 1 if any is worse.
    """
    old, new = (load(name, encoding=reading.encoding, warn=warn) for name in (old_name, new_name))
    sheets = [path for path in paths if (looks_like_faq([path], reading) if faq is None else faq)]
    rows = [
        (f"{path}, question {number}", row)
        for path in sheets
        for number, row in enumerate(read_faq([path], reading, warn=warn), 1)
    ]
    pairs = list(compare_rows(old, new, rows))
    if talks := [path for path in paths if path not in sheets]:
        pairs += compare_talks(old, new, read_transcripts(talks, reading, warn=warn))
    greetings = ["Changed: the greeting", f"  old:    {old.greeting}", f"  new:    {new.greeting}", ""]
    lines = [*(greetings if old.greeting != new.greeting else []), *_report(pairs)]
    click.echo("\n".join(printable(line).replace("\n", "\n" + " " * 10) for line in lines))
    sys.exit(int(any(pair.verdict == "worse" for pair in pairs)))


def _report(pairs: list[Pair]) -> Iterator[str]:
    for verdict in _ORDER:
        for pair in (each for each in pairs if each.verdict == verdict):
            yield f"{verdict.capitalize()}: {pair.place}"
            yield f"  user:   {pair.exchange.user}"
            yield f"  old:    {_shown(pair.old)}"
            yield f"  new:    {_shown(pair.new)}"
            if RIGHT not in (pair.old.grade, pair.new.grade):
                yield f"  wanted: {pair.exchange.reply or '(to be declined)'}"
            yield ""
    counts = Counter(pair.verdict for pair in pairs)
    before, after = sum(pair.old.grade == RIGHT for pair in pairs), sum(pair.new.grade == RIGHT for pair in pairs)
    yield (
        f"Replies that change: {len(pairs) - counts['same']:,} of {len(pairs):,} "
        f"({counts['better']:,} better, {counts['worse']:,} worse, {counts['changed']:,} neither). "
        f"Right: {before:,} before, {after:,} after."
    )


def _shown(side: Side) -> str:
    notes = ["right"] * (side.grade == RIGHT) + [side.turn.outcome] * (side.turn.outcome in ("declined", "offered"))
    notes += [f"event {name}" for name in side.turn.events]
    return side.turn.reply + (f"  [{', '.join(notes)}]" if notes else "")
