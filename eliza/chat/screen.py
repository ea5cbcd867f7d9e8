"""All that the chat prints goes through here, so that no script or input can act on the terminal."""

import sys
import time

from eliza.terminal import printable

MAX_REPLY = 4_000  # characters
TELETYPE_SPEED = 14  # characters a second


def notice(message: str) -> None:
    aside(f"Note: {message}")


def show(text: str) -> None:
    print(printable(text), flush=True)


def aside(text: str) -> None:
    """Tell the user on stderr, where it does not mix with the replies."""
    if sys.stderr:
        print(printable(text), file=sys.stderr, flush=True)


def plain(reply: str) -> str:
    """The reply as the chat gives it: plain text with its line breaks, cut with a notice if it is too long."""
    text = "\t".join(map(printable, reply.split("\t")))  # a 1966 script may echo a tab
    if len(text) <= MAX_REPLY:
        return text
    notice(f"the reply was cut at the limit of {MAX_REPLY:,} characters.")
    return text[: MAX_REPLY - 3] + "..."


def say(reply: str, *, teletype: bool = False) -> None:
    text = plain(reply)
    if teletype:
        for character in text:
            print(character, end="", flush=True)
            time.sleep(1 / TELETYPE_SPEED)
    sys.stdout.write("\n" if teletype else text + "\n")
    sys.stdout.flush()
