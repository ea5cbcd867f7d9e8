"""`eliza serve`: put a script in front of people."""

import math
import os
import re
import secrets
from contextlib import ExitStack

import click

from eliza.errors import ElizaError
from eliza.library import SUFFIX, names
from eliza.terminal import printable

SHORT_SECRET = 16  # characters


def _origins(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> list[str]:
    """Each as a browser spells it: in lower case, with no path and no default port."""
    origins = []
    for text in given:
        if not (found := re.fullmatch(r"(https?)://([a-z0-9.-]+)(:\d+)?/?", text.lower())):
            raise click.BadParameter(f"{text} is not an origin: give a scheme and a host, as in https://example.com")
        scheme, host, port = found.groups("")
        origins.append(f"{scheme}://{host}{'' if port == {'http': ':80', 'https': ':443'}[scheme] else port}")
    return origins


@click.command()
@click.argument("name", metavar="[SCRIPT]", default="english")
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 opens it to your network.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free one.")
@click.option(
    "--allow-origin",
    "origins",
    metavar="URL",
    multiple=True,
    callback=_origins,
    help="A site that may show the widget and call the API, such as https://example.com. Repeatable.",
)
@click.option(
    "--rate",
    type=click.FloatRange(0),
    metavar="N",
    default=20,
    show_default=True,
    help="Requests a second from one client; 0 for no limit.",
)
@click.option(
    "--log",
    "place",
    metavar="[FILE|URL]",
    is_flag=False,
    flag_value="eliza-log.db",
    help="Keep the turns for review: in eliza-log.db, another SQLite file, or the database at a URL.",
)
@click.option("--keep-days", type=click.IntRange(1, 36_500), metavar="N", help="Delete logged turns after N days.")
@click.option("--classroom", is_flag=True, help="Add a page where visitors read, trace and edit a copy of the script.")
@click.option("--encoding", metavar="NAME", help="The code page of a script that is not Unicode.")
def command(
    name: str,
    host: str,
    port: int,
    origins: list[str],
    rate: float,
    place: str | None,
    keep_days: int | None,
    classroom: bool,
    encoding: str | None,
) -> None:
    """Serve a script as a chat page and an API.

    SCRIPT is a file, or a name such as english (the default). It is read again whenever it changes.
    Set ELIZA_SECRET to a long random text, so that talks outlast a restart and can move between copies of the server.
    """
    if not math.isfinite(rate):
        raise click.BadParameter("give a number, or 0 for no limit", param_hint="--rate")
    if place is not None and (not place or place.endswith(SUFFIX) or place in names()):
        raise click.UsageError(f"--log takes a database, not {place!r}. Put the script first: eliza serve SCRIPT --log")
    if keep_days and not place:
        raise click.UsageError("--keep-days needs --log: without it, nothing is kept")
    try:
        from eliza import serving
        from eliza.web.app import build
        from eliza.web.live import LiveScript
        from eliza.web.state import Seal

        if place:
            from eliza.web.review.log import Log
    except ModuleNotFoundError as error:
        raise ElizaError(f'the server needs {error.name}. In the project\'s folder: pip install ".[web]"') from error

    secret = os.environ.get("ELIZA_SECRET", "")
    live, seal = LiveScript(name, encoding), Seal(secret or secrets.token_hex())
    with ExitStack() as stack:
        listener = stack.enter_context(serving.listen(host, port))
        log = stack.enter_context(Log(place, keep_days)) if place else None
        app = build(live, seal, log=log, classroom=classroom, origins=origins, rate=rate)
        address = serving.address(host, listener)
        lines = [f"Chat:      {address}"]
        if classroom:
            lines.append(f"Classroom: {address}classroom (any visitor can read the script)")
        if log:
            lines.append(f"Review:    {address}review#token={seal.owner_token} (keep this to yourself)")
            lines.append(f"Log:       {log.name}")
        if origins:
            lines.append(f'Widget:    <script src="{address}widget.js" async></script>')
        if not secret:
            lines.append("ELIZA_SECRET is not set, so talks will not outlast a restart.")
        elif len(secret) < SHORT_SECRET:
            lines.append(f"ELIZA_SECRET is under {SHORT_SECRET} characters: whoever guesses it can read the log.")
        click.echo(printable("\n".join([*lines, f"Serving {live.name}. Ctrl-C stops it."])))
        serving.run(app, listener)
