"""Evolution on the bundled transcripts, beside the neural retriever, with each conversation held out once.

python -m benchmarks.bundled_evolution [helpdesk english polish welsh] [--generations N] [--sample N]
"""

import argparse
import tempfile

import numpy as np

import eliza
import evolve
from benchmarks.retriever import answered, embedder, lifts, retrieved
from benchmarks.timing import show
from eliza.corpus import read_transcripts
from evolve.run.findings import interval
from evolve.turns import Turns

STARTS = {"helpdesk": "blank", "english": "english", "polish": "polish", "welsh": "welsh"}
FOLDS = 4


def measure(name: str, generations: int, sample: int) -> None:
    start, transcripts = eliza.load(STARTS[name]), read_transcripts(name)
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
    turns, lift = Turns(tested), {who: lifts(said, tested, embed) for who, said in replies.items()}
    gains = np.asarray(lift["evolved"] - lift["start"], np.float64)
    print(f"{name}: {len(turns)} turns; " + ", ".join(f"{who} {each.mean():.4f}" for who, each in lift.items()))
    print(f"    gain {gains.mean():+.4f}, 95% interval {interval(gains, turns.conversation)}")
    ratio = float(lift["evolved"].mean() / lift["retriever"].mean())
    show("    evolved lift, to the retriever's", "", ratio, least=0.8 * (name == "helpdesk"))
    changed = [at for at, reply in enumerate(replies["evolved"]) if reply != replies["start"][at]]
    print(f"    {len(changed)} replies changed")
    for at in sorted(np.random.default_rng(0).permutation(changed)[:sample]):
        print(f"\t{turns.inputs[at]}\n\t> {replies['evolved'][at]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(STARTS))
    parser.add_argument("--generations", type=int, default=30)
    parser.add_argument("--sample", type=int, default=0, help="print so many of the replies that changed")
    options = parser.parse_args()
    for name in options.names:
        measure(name, options.generations, options.sample)


if __name__ == "__main__":
    main()
