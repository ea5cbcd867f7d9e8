"""`eliza new`: start a script."""

import shlex

import click

from eliza.terminal import printable
from eliza.workbench.copying import copy_of, write_new
from eliza.workbench.options import encoding_option, force_option, warn


@click.command()
@click.argument("file")
@click.option("--from", "origin", metavar="NAME", default="blank", help="The script to copy: a name or a file.")
@force_option
@encoding_option
def command(file: str, origin: str, force: bool, encoding: str | None) -> None:
    """Start a script, from the blank one or as a copy of another.

    The copy holds the files that the script includes, so it loads wherever it is put.
    """
    write_new(file, copy_of(origin, encoding, warn), force=force)
    typed = shlex.quote(file)
    click.echo(printable(f"Wrote {file}, from {origin}. Edit it, then:\n  eliza check {typed}\n  eliza chat {typed}"))
