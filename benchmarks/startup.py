"""`echo hello | eliza chat SCRIPT` against `python -c pass`, by the clock."""

import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.timing import show

ELIZA = str(Path(sys.executable).with_name("eliza"))


def elapsed(command: list[str]) -> float:
    """As on a user's machine, Python may keep its compiled modules."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    start = time.perf_counter()
    subprocess.run(command, input=b"hello\n", stdout=subprocess.DEVNULL, env=environment, check=True)
    return time.perf_counter() - start


def main() -> None:
    commands = {"python -c pass": [sys.executable, "-c", "pass"]}
    commands |= {f"eliza chat {name}": [ELIZA, "chat", name] for name in ("polish", "welsh", "english")}
    rounds = [{name: elapsed(command) for name, command in commands.items()} for _ in range(15)]
    best = {name: min(each[name] for each in rounds) for name in commands}
    for name, seconds in best.items():
        show(name, f"{seconds * 1e3:.0f} ms", seconds / best["python -c pass"], most=15 * (name != "python -c pass"))


if __name__ == "__main__":
    main()
