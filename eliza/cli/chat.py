"""`eliza chat`: talk to a script, on a terminal or through a pipe."""

import io
import sys
from typing import cast

import click

from eliza.chat import pipe
from eliza.chat.screen import TELETYPE_SPEED, notice
from eliza.library import load


@click.command()
@click.argument("name", metavar="[SCRIPT]", default="english")
@click.option("--teletype", is_flag=True, help=f"Print at 1966 speed: {TELETYPE_SPEED} characters a second.")
@click.option("--encoding", metavar="NAME", help="The code page of a script or piped input that is not Unicode.")
def command(name: str, teletype: bool, encoding: str | None) -> None:
    """Talk to a script.

    SCRIPT is a file, or a name such as english (the default), polish or welsh. On a terminal, /help lists the
    commands. With piped input, each line gets exactly one line of reply, and no line is a command.
    """
    script = load(name, encoding=encoding, warn=notice)
    if sys.stdin and sys.stdout:
        pipe.answer(script, cast(io.BufferedReader, sys.stdin.buffer), encoding=encoding, teletype=teletype)
