"""All that the chat prints goes through here, so that no script or input can act on the terminal."""

import sys
import time

from eliza.terminal import printable

MAX_REPLY = 4_000  # characters
TELETYPE_SPEED = 14  # characters a second


def notice(message: str) -> None:
    """Tell the user on stderr, where it does not mix with the replies."""
    if sys.stderr:
        print(printable(f"Note: {message}"), file=sys.stderr, flush=True)


def show(text: str) -> None:
    print(printable(text), flush=True)


def as_line(reply: str) -> str:
    """The reply as the chat gives it: one line of plain text, cut with a notice if it is too long."""
    line = "\t".join(map(printable, reply.split("\t"))).replace("\n", " ")  # a 1966 script may echo a tab
    if len(line) <= MAX_REPLY:
        return line
    notice(f"the reply was cut at the limit of {MAX_REPLY:,} characters.")
    return line[: MAX_REPLY - 3] + "..."


def say(reply: str, *, teletype: bool = False) -> None:
    line = as_line(reply)
    if teletype:
        for character in line:
            print(character, end="", flush=True)
            time.sleep(1 / TELETYPE_SPEED)
    sys.stdout.write("\n" if teletype else line + "\n")
    sys.stdout.flush()
