"""The flags of the transcript reader, shared by every command that reads transcripts."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any

import click

from eliza.terminal import printable

_OPTIONS = (
    click.option("--bot", metavar="NAME", multiple=True, help="The speaker whose replies count. Repeatable."),
    click.option("--user", metavar="NAME", multiple=True, help="The speaker who is answered. Repeatable."),
    click.option("--encoding", metavar="NAME", help="The code page of files that are not Unicode, such as cp1250."),
    click.option("--sheet", metavar="NAME", multiple=True, help="Read only this sheet of a workbook. Repeatable."),
    click.option("--speaker-column", metavar="COLUMN", help="One utterance a row: the column that says who speaks."),
    click.option("--text-column", metavar="COLUMN", help="One utterance a row: the column of what is said."),
    click.option("--user-column", metavar="COLUMN", help="One exchange a row: the column of the user's words."),
    click.option("--reply-column", metavar="COLUMN", help="One exchange a row: the column of the reply."),
    click.option("--conversation-column", metavar="COLUMN", help="The column that tells conversations apart."),
    click.option("--messages", metavar="KEYS", help="In JSON or YAML: the way to the messages, such as data.turns."),
    click.option("--no-header", is_flag=True, help="Tables have no header: give columns by number, from 1."),
    click.option(
        "--blank-lines",
        type=click.Choice(["split", "ignore"]),
        help="Whether blank lines part conversations in labelled text.",
    ),
)


def reader_options(function: Callable[..., None]) -> Callable[..., None]:
    """Give a command the reader's flags. It receives them as one argument, `reading: ReadOptions`."""

    @wraps(function)
    def gather(*arguments: Any, **flags: Any) -> None:
        from eliza.corpus import ReadOptions

        reading = ReadOptions(**{field.name: flags.pop(field.name) for field in fields(ReadOptions)})
        function(*arguments, reading=reading, **flags)

    for option in reversed(_OPTIONS):
        option(gather)
    return gather


def warn(message: str) -> None:
    """Tell the user on stderr, where it does not mix with a command's results."""
    click.echo(printable(f"Note: {message}"), err=True)
