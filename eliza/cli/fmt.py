"""`eliza fmt`: lay scripts out in the standard way."""

import difflib
import sys
from pathlib import Path

import click

from eliza.errors import ElizaError
from eliza.library import open_script
from eliza.script.faults import ScriptError
from eliza.terminal import printable
from eliza.workbench.diagnostics import render
from eliza.workbench.formatting import formatted, rewrite
from eliza.workbench.options import encoding_option
from eliza.workbench.parts import path_of, without_parts


@click.command()
@click.argument("scripts", metavar="SCRIPT...", nargs=-1, required=True)
@click.option("--check", is_flag=True, help="Change nothing, and exit with 1 if a file would change.")
@click.option("--diff", is_flag=True, help="Like --check, and show the changes.")
@encoding_option
def command(scripts: tuple[str, ...], check: bool, diff: bool, encoding: str | None) -> None:
    """Lay scripts out neatly, keeping their comments and meaning.

    Each script is rewritten in place, with the script files that it includes. One with an error is left as it is, and
    the exit status is 1.
    """
    passed = True
    for name in without_parts(scripts, encoding):
        try:
            passed &= _format(name, encoding, write=not (check or diff), diff=diff)
        except ElizaError as error:
            passed = False
            if isinstance(error, ScriptError) and error.name:
                click.echo(
                    "\n".join(render(fault, error.name, error.source, encoding=encoding) for fault in error.faults),
                    err=True,
                )
                click.echo(printable(f"Error: {name}: has faults, and is left as it is"), err=True)
            else:
                click.echo(printable(f"Error: {error}"), err=True)
    sys.exit(int(not passed))


def _format(name: str, encoding: str | None, *, write: bool, diff: bool) -> bool:
    """Whether the script's files are now in the standard layout."""
    file = open_script(name, encoding=encoding)
    if write and (file.path != Path(name) or not file.path.is_file()):
        raise ElizaError(f"{name}: is not a file of yours. `eliza new FILE --from {name}` makes a copy to work on.")
    layouts = formatted(file)
    for part, old, new in layouts:
        shown = path_of(file.path, part) if part else name
        if write and new != old:
            rewrite(Path(shown), new)
        if diff and new != old:
            changes = difflib.unified_diff(old.split("\n"), new.split("\n"), shown, shown, lineterm="")
            click.echo(printable("\n".join(changes)))
        state = "already formatted" if new == old else "formatted" if write else "would be reformatted"
        click.echo(printable(f"{shown}: {state}"))
    return write or all(new == old for _, old, new in layouts)
