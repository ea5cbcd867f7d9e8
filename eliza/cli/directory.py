"""`eliza directory`: show the hash buckets of a script's keyword directory."""

import click

from eliza.engine.directory import Directory
from eliza.library import load
from eliza.terminal import printable
from eliza.workbench.buckets import listing, lookup
from eliza.workbench.options import encoding_option, warn


@click.command()
@click.argument("name", metavar="SCRIPT")
@click.argument("words", metavar="[WORD]...", nargs=-1)
@click.option("--all", "empty_too", is_flag=True, help="Show the empty buckets too.")
@encoding_option
def command(name: str, words: tuple[str, ...], empty_too: bool, encoding: str | None) -> None:
    """Show the hash buckets in which a script's entries are filed.

    With WORDs, show how each is looked up: its bucket, and the entries that it is compared with.
    """
    script = load(name, encoding=encoding, warn=warn)
    directory = Directory(script)
    lines = lookup(script, directory, words) if words else listing(directory, empty_too=empty_too)
    click.echo(printable("\n".join(lines)))
