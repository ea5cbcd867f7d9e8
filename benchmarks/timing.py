"""Timing that stays fair on a busy machine: contenders take turns, and each keeps its best round."""

import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

Name = TypeVar("Name")
SHARED = Path(__file__).resolve().parents[2] / "shared"


def seconds(job: Callable[[], object]) -> float:
    """Processor time."""
    start = time.process_time()
    job()
    return time.process_time() - start


def best_seconds(jobs: Mapping[Name, Callable[[], object]], rounds: int = 9) -> dict[Name, float]:
    times = [{name: seconds(job) for name, job in jobs.items()} for _ in range(rounds)]
    return {name: min(each[name] for each in times) for name in jobs}


def replying(reply: Callable[[str], object], lines: Sequence[str]) -> Callable[[], object]:
    return lambda: list(map(reply, lines))


def show(what: str, figure: str, ratio: float, *, least: float = 0, most: float = 0) -> None:
    """One line: a figure, its ratio to the baseline, and how that stands to a target."""
    verdict = ""
    if least or most:
        met = ratio >= least if least else ratio <= most
        verdict = f"target {'≥' if least else '≤'} {least or most:g}: {'met' if met else 'MISSED'}"
    print(f"{what:<48} {figure:>14} {ratio:>8.2f}×  {verdict}".rstrip(), flush=True)
