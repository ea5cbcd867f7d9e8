"""`eliza chat`: talk to a script, on a terminal or through a pipe."""

import io
import sys
from typing import cast

import click

from eliza.chat import pipe
from eliza.chat.screen import TELETYPE_SPEED, notice
from eliza.errors import ElizaError
from eliza.files import check_encoding
from eliza.library import load, locate
from eliza.script.faults import ScriptError


@click.command()
@click.argument("name", metavar="[SCRIPT]", default="english")
@click.option("--trace", "tracing", is_flag=True, help="Show why each reply came; through a pipe, on stderr.")
@click.option(
    "--json", "as_json", is_flag=True, help="Answer each line with a JSON object: reply, source, slots, events."
)
@click.option("--teletype", is_flag=True, help=f"Print at 1966 speed: {TELETYPE_SPEED} characters a second.")
@click.option("--encoding", metavar="NAME", help="The code page of a script or piped input that is not Unicode.")
def command(name: str, tracing: bool, as_json: bool, teletype: bool, encoding: str | None) -> None:
    """Talk to a script.

    SCRIPT is a file, or a name such as english (the default), polish or welsh. On a terminal, /help lists the
    commands. With piped input or --json, each line gets exactly one line of reply, and no line is a command.
    """
    if encoding is not None:
        check_encoding(encoding)  # a bundled script may be loaded without it
    try:
        script = load(name, encoding=encoding, warn=notice)
    except ScriptError as error:
        from eliza.chat.faults import describe

        raise ElizaError(describe(error, encoding)) from error
    if not sys.stdin or not sys.stdout:
        raise ElizaError("the chat needs a standard input and a standard output, and one of them is closed")
    if sys.stdin.isatty() and sys.stdout.isatty() and not as_json:
        from eliza.chat.repl import converse  # a pipe never pays for prompt_toolkit
        from eliza.chat.session import Session

        converse(Session(script, locate(name)), encoding=encoding, teletype=teletype, tracing=tracing)
    else:
        if sys.stdin.isatty():  # a person is typing, though the replies go elsewhere
            from eliza.chat.safeguards import NO_SAFEGUARDS, is_historical

            if is_historical(script, locate(name), encoding):
                notice(NO_SAFEGUARDS)
        stream = cast(io.BufferedReader, sys.stdin.buffer)
        pipe.answer(script, stream, encoding=encoding, teletype=teletype, tracing=tracing, as_json=as_json)
