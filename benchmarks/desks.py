"""`eliza evolve` on the shared FAQs and desk, as an owner would run it, judged by the judge beside them.

    python -m benchmarks.desks [small large polish welsh desk] [--sizes 0 40] [--keep DIR] [--sample N]

A size is a value for --max-cues, and 0 the default. A run that is already in DIR is judged, and not made again.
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
from typing import NamedTuple

import psutil

import eliza
from benchmarks.judges import shared_module
from benchmarks.timing import SHARED, show
from evolve.scoring.scorers import choose_scorer

DATA = SHARED / "desks"
DECLINED, SLIP, FASTER = 0.65, 0.03, 20  # the aims: off-topic questions declined; the cost of a slip; against the model


class Trial(NamedTuple):
    file: str
    flags: tuple[str, ...]
    minutes: float
    aims: dict[int, float]  # the share right, by size


TRIALS = {
    "small": Trial("faq-small", ("--faq",), 3, {0: 0.82, 40: 0.79}),
    "large": Trial("faq-large", ("--faq",), 3, {0: 0.89, 40: 0.87}),
    "polish": Trial("faq-polish", ("--faq", "--language", "pl"), 3, {0: 0.73, 40: 0.72}),
    "welsh": Trial("faq-welsh", ("--faq", "--language", "cy"), 3, {0: 0.72, 40: 0.68}),
    "desk": Trial("desk", ("--from", "blank"), 5, {0: 0.55, 40: 0.53}),
}


def evolve(trial: Trial, size: int, out: Path) -> None:
    command = ["evolve", DATA / f"{trial.file}-train.csv", *trial.flags, "--minutes", trial.minutes, "--out", out]
    command += ["--max-cues", size] if size else []
    began, peak = time.monotonic(), 0
    with psutil.Popen([sys.executable, "-m", "eliza", *map(str, command)], stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (run, *run.children(recursive=True))))
            time.sleep(0.5)
    if run.returncode:
        sys.exit(run.returncode)
    print(f"{out.name} took {time.monotonic() - began:.0f} s, and at most {peak / 1e9:.2f} GB with its workers")


def slipped(question: str, rng: random.Random) -> str:
    """One letter changed, in one of its words of four letters or more."""
    words = question.split()
    if places := [at for at, word in enumerate(words) if len(word) >= 4 and word.isalpha()]:
        word = words[place := rng.choice(places)]
        at = rng.randrange(len(word))
        words[place] = word[:at] + rng.choice([c for c in "abcdefghijklmnoprstuwy" if c != word[at]]) + word[at + 1 :]
    return " ".join(words)


def speed(path: Path, questions: list[str]) -> None:
    """Against embedding one question at a time, which is the least that an embedding classifier must do."""
    scorer = choose_scorer(None, "en", ())
    scorer.embed(["Warm up."])
    times = [time.process_time()]
    script = eliza.load(path)
    eliza.Conversation(script).reply("")
    times.append(time.process_time())
    for question in questions:
        eliza.Conversation(script).reply(question)
    times.append(time.process_time())
    for question in questions[::10]:
        scorer.embed([question])
    load, ours, theirs = times[1] - times[0], times[2] - times[1], 10 * (time.process_time() - times[2])
    figure = f"{1e6 * ours / len(questions):.0f} µs; loads in {load:.2f} s"
    show("    speed, to the embedding model's", figure, theirs / ours, least=FASTER)


def measure(name: str, size: int, out: Path, sample: int) -> None:
    judge, trial, script = shared_module("desks/judge.py"), TRIALS[name], str(out / "best.eliza")
    rows = judge.read(DATA / f"{trial.file}-test.csv")
    replies, result = judge.script_replies(script, rows), json.loads((out / "result.json").read_text())
    figures, cues = judge.measure(rows, replies), [each["cues"] for each in result["answers"]]
    is_met = figures["right"] >= trial.aims.get(size, 0) and figures.get("declined", 1) >= DECLINED
    print(f"{out.name}: {judge.summary(figures)}  (aim {trial.aims.get(size)}: {'met' if is_met else 'MISSED'})")
    print(f"    {len(cues)} answers of {sum(cues) / len(cues):.0f} cues; {len(result['history']) - 1} generations")
    if name != "desk":
        rng = random.Random(0)
        typed = [row | {"question": slipped(row["question"], rng)} for row in rows]
        cost = figures["right"] - judge.measure(typed, judge.script_replies(script, typed))["right"]
        print(f"    a slip in each question costs {100 * cost:.1f} points ({'met' if cost <= SLIP else 'MISSED'})")
    if name == "large":
        speed(out / "best.eliza", [row["question"] for row in rows])
    for at in sorted(random.Random(1).sample(range(len(rows)), sample)):
        print(f"\t{' | '.join(rows[at].values())}\n\t> {replies[at]}")
    sys.stdout.flush()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(TRIALS))
    parser.add_argument("--sizes", type=int, nargs="+", default=[0, 40])
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--sample", type=int, default=0, help="print so many replies of each script")
    parser.add_argument("--minutes", type=float, help="in place of 3 for an FAQ and 5 for the desk")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name, size in ((name, size) for name in options.names for size in options.sizes):
            out = (options.keep or Path(scratch)) / f"{name}-{size or 'default'}"
            if not (out / "result.json").exists():
                evolve(TRIALS[name]._replace(minutes=options.minutes or TRIALS[name].minutes), size, out)
            measure(name, size, out, options.sample)


if __name__ == "__main__":
    main()
