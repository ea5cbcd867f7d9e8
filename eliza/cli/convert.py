"""`eliza convert`: write a script from Hayden's format in the bracketed notation."""

import click

from eliza.library import load
from eliza.terminal import printable
from eliza.workbench.copying import standalone, write_new
from eliza.workbench.options import counted, encoding_option, force_option, warn


@click.command()
@click.argument("source", metavar="IN")
@click.argument("target", metavar="OUT")
@force_option
@encoding_option
def command(source: str, target: str, force: bool, encoding: str | None) -> None:
    """Write a script in Hayden's format in the bracketed notation.

    OUT gives the same replies as IN. Comments are kept, and each faulty line is reported and kept as a comment.
    An IN that is bracketed already is written as UTF-8, with the files that it includes inside.
    """
    script = load(source, encoding=encoding, warn=warn)
    write_new(target, standalone(script), force=force)
    keywords = sum(entry.is_keyword for entry in script.entries)
    click.echo(printable(f"Wrote {target}, with {counted(keywords, 'keyword')}. Try: eliza chat {target}"))
