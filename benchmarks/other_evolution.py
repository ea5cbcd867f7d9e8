"""Evolution on the project's own transcripts, beside the neural retriever, with each conversation held out once.

    python -m benchmarks.other_evolution [helpdesk coach support english polish welsh] [--generations N] [--sample N]

English is judged as the shared yardstick judges, by a model that neither the search nor the retriever sees.
"""

import argparse
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

import eliza
import evolve
from benchmarks.retriever import answered, embedder, lifts, retrieved
from benchmarks.timing import show
from eliza.corpus import read_transcripts
from evolve.run.verdict import interval
from evolve.text.turns import Turns


class Trial(NamedTuple):
    transcripts: str | Path
    start: str
    aim: float = 0  # as a share of the retriever's lift


HERE = Path(__file__).with_name("transcripts")
TRIALS = {
    "helpdesk": Trial("helpdesk", "blank", 0.8),
    "coach": Trial(HERE / "coach.txt", "blank", 0.8),
    "support": Trial(HERE / "support.txt", "english", 0.9),
    "english": Trial("english", "english", 0.9),
    "polish": Trial("polish", "polish"),
    "welsh": Trial("welsh", "welsh"),
}
JUDGE = "sentence-transformers/all-mpnet-base-v2"
FOLDS = 4


def measure(name: str, generations: int, sample: int) -> None:
    trial = TRIALS[name]
    start, transcripts = eliza.load(trial.start), read_transcripts(trial.transcripts)
    embed, tested = embedder(None, start.settings.language), []
    replies: dict[str, list[str]] = {"start": [], "evolved": [], "retriever": []}
    for fold in range(FOLDS):
        test = transcripts[fold::FOLDS]
        train = [each for at, each in enumerate(transcripts) if at % FOLDS != fold]
        with tempfile.TemporaryDirectory() as out:
            options = evolve.Options(generations=generations)
            script = evolve.evolve(train, out, start=start, test=test, options=options).script
        replies["start"] += answered(start, test)
        replies["evolved"] += answered(script, test)
        replies["retriever"] += retrieved(train, test, embed)
        tested += test
    judge = embedder(JUDGE) if start.settings.language == "en" else embed
    turns, lift = Turns(tested), {who: lifts(said, tested, judge) for who, said in replies.items()}
    gains = np.asarray(lift["evolved"] - lift["start"], np.float64)
    print(f"{name}: {len(turns)} turns; " + ", ".join(f"{who} {each.mean():.4f}" for who, each in lift.items()))
    print(f"    gain {gains.mean():+.4f}, 95% interval {interval(gains, turns.conversation)}")
    ratio = float(lift["evolved"].mean() / lift["retriever"].mean())
    show("    evolved lift, to the retriever's", "", ratio, least=trial.aim)
    changed = [at for at, reply in enumerate(replies["evolved"]) if reply != replies["start"][at]]
    print(f"    {len(changed)} replies changed", flush=True)
    for at in sorted(np.random.default_rng(0).permutation(changed)[:sample]):
        print(f"\t{turns.inputs[at]}\n\t> {replies['evolved'][at]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(TRIALS))
    parser.add_argument("--generations", type=int, default=20)
    parser.add_argument("--sample", type=int, default=0, help="print so many of the replies that changed")
    options = parser.parse_args()
    for name in options.names:
        measure(name, options.generations, options.sample)


if __name__ == "__main__":
    main()
