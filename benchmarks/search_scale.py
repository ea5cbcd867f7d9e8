"""Time per generation and peak memory of `eliza evolve`, at the usual size of corpus and at ten times that.

    python -m benchmarks.search_scale [--model NAME]

The conversations are random runs of the shared training dialogues' exchanges, so the larger corpus has ten times the
turns to replay and score, but no more distinct texts to embed. Memory is that of the run and its workers together.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil  # type: ignore[import-untyped]

from benchmarks.timing import SHARED, show
from eliza.corpus import read_transcripts

SIZES = (3_000, 30_000)
GENERATIONS, RUNS, RUN = 2, 10, 3  # a conversation is so many runs of so many exchanges


def write_corpus(path: Path, size: int) -> None:
    exchanges = [turn for each in read_transcripts(SHARED / "evolution/train.csv") for turn in each.exchanges]
    rng = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        for number in range(size // RUN):
            at = rng.randrange(len(exchanges) - RUN)
            for turn in exchanges[at : at + RUN]:
                print(json.dumps({"conversation": number // RUNS, "user": turn.user, "reply": turn.reply}), file=file)


def measure(size: int, flags: list[str]) -> tuple[float, float, float]:
    """Seconds to the first generation, seconds a generation, and peak gigabytes."""
    with tempfile.TemporaryDirectory() as folder:
        write_corpus(Path(folder, "corpus.jsonl"), size)
        command = ["evolve", "corpus.jsonl", "--out", "run", "--generations", str(GENERATIONS), *flags]
        peak = 0
        with psutil.Popen([sys.executable, "-m", "eliza", *command], cwd=folder, stdout=subprocess.DEVNULL) as run:
            while run.poll() is None:
                with suppress(psutil.Error):
                    peak = max(peak, sum(each.memory_info().rss for each in [run, *run.children(recursive=True)]))
                time.sleep(0.25)
        first, *_, last = (row["seconds"] for row in json.loads(Path(folder, "run/result.json").read_text())["history"])
    return first, (last - first) / GENERATIONS, peak / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    model = parser.parse_args().model
    small, large = (measure(size, ["--model", model] if model else []) for size in SIZES)
    for what, one, other in zip(
        ("seconds to generation 0", "seconds a generation", "peak GB"), small, large, strict=True
    ):
        show(f"{what}, {SIZES[0]:,} and {SIZES[1]:,} exchanges", f"{one:.1f}, {other:.1f}", other / one, most=10)


if __name__ == "__main__":
    main()
