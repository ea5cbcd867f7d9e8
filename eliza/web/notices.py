"""What the owner is told, on the terminal that runs the server."""

import sys
import time
from contextlib import suppress

from eliza.terminal import printable


def tell(message: str) -> None:
    with suppress(OSError):  # a closed terminal must not stop the log or the reloading
        print(time.strftime("%Y-%m-%d %H:%M:%S"), printable(message), file=sys.stderr, flush=True)
