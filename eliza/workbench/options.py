"""What the commands that read a script share."""

import click

from eliza.terminal import printable

encoding_option = click.option(
    "--encoding", metavar="NAME", help="The code page of a script or word list that is not Unicode, such as cp1250."
)
force_option = click.option("--force", is_flag=True, help="Replace the file if it exists.")


def warn(message: str) -> None:
    click.echo(printable(f"Warning: {message}"), err=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
