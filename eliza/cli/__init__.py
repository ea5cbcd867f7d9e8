"""The `eliza` command. Each subcommand is the `command` of the module of its name, imported only when used."""

import atexit
import codecs
import gc
import io
import sys
from importlib import import_module
from typing import Any

import click

from eliza.errors import ElizaError
from eliza.terminal import printable

COMMANDS = (
    "chat", "new", "check", "fmt", "test", "compare", "directory", "convert", "get", "transcripts", "score", "evolve",
    "evolve-prompt", "serve", "quest",
)  # fmt: skip


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = f"{__name__}.{cmd_name.replace('-', '_')}"
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(module).command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ElizaError as error:
            raise click.ClickException(printable(str(error))) from error
        except BrokenPipeError:
            raise  # click ends quietly on this one
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(printable(f"{place}{error.strerror or error}")) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="eliza-evolve")
def cli() -> None:
    """Chat with ELIZA scripts, write them, and evolve them from transcripts."""


def main() -> None:
    """Run the command line. It writes UTF-8, except to a terminal that names some other code page than ASCII."""
    gc.set_threshold(100_000)  # a script is many small objects and no garbage: do not keep searching it,
    atexit.register(gc.freeze)  # nor search it on the way out
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            as_it_is = stream.isatty() and codecs.lookup(stream.encoding).name != "ascii"
            stream.reconfigure(encoding=None if as_it_is else "utf-8", errors="replace")
    cli(prog_name="eliza")
