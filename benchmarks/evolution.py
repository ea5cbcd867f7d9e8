"""`eliza evolve` on the shared counselling dialogues from a cold cache, judged by the shared yardstick.

    python -m benchmarks.evolution [--minutes 3] [--seeds 0 1 2] [--from SCRIPT] [--keep DIR] [--sample N]

A run that is already in DIR is judged, and not made again. `--sample` prints random replies of each script, to read.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.judges import shared_module
from benchmarks.timing import SHARED, show
from evolve.scoring.cache import Embeddings
from evolve.scoring.scorers import choose_scorer

DATA = SHARED / "evolution"
RETRIEVER = 0.054  # its lift under the yardstick, from the README there


def load_yardstick() -> Any:
    """With its embeddings kept on disk, since the scripts share most of their replies."""
    module = shared_module("evolution/yardstick.py")
    module.embed = Embeddings(choose_scorer(module.JUDGE, "en", ()))
    return module


def run(out: Path, start: str, minutes: float, seed: int, warm: bool) -> None:
    command = ["evolve", DATA / "train.csv", "--from", start, "--out", out, "--minutes", minutes, "--seed", seed]
    with tempfile.TemporaryDirectory() as cold:
        began = time.monotonic()
        environment = os.environ | ({} if warm else {"ELIZA_HOME": cold})
        subprocess.run(
            [sys.executable, "-m", "eliza", *map(str, command)], env=environment, check=True, stdout=subprocess.DEVNULL
        )
    print(f"{out.name} took {time.monotonic() - began:.0f} s", flush=True)


def judge(out: Path, seed: int, yardstick: Any, sample: int) -> float:
    turns = yardstick.read_turns(DATA / "check.csv")
    replies = yardstick.script_replies(str(out / "best.eliza"), turns)
    figures, result = yardstick.measure(turns, replies), json.loads((out / "result.json").read_text())
    generations = f"generation {result['winner']} of {result['history'][-1]['generation']}"
    print(f"{out.name}: {generations}, ended by {result['stopped_by']}\n    {yardstick.summary(figures)}", flush=True)
    for at in sorted(random.Random(300 + seed).sample(range(len(turns)), sample)):
        print(f"{at}\t{turns[at].user}\n\t> {replies[at]}")
    return float(figures["lift"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, nargs="+", default=[3])
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--from", dest="start", default="english")
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--warm", action="store_true", help="use the usual cache of embeddings")
    parser.add_argument("--sample", type=int, default=0)
    options, yardstick = parser.parse_args(), load_yardstick()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        for minutes in options.minutes:
            runs = {seed: folder / f"{Path(options.start).stem}-{minutes:g}min-seed{seed}" for seed in options.seeds}
            for seed, out in runs.items():
                if not (out / "result.json").exists():
                    run(out, options.start, minutes, seed, options.warm)
            lift = median(judge(out, seed, yardstick, options.sample) for seed, out in runs.items())
            show(f"{minutes:g} minutes: median lift, to the retriever's", f"{lift:.4f}", lift / RETRIEVER, least=1)


if __name__ == "__main__":
    main()
