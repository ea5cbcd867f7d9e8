"""How many questions the QuestGen informants understand.

    python -m benchmarks.quest_phrasings [FILE...] [--misses] [--plain]

A file has three tab-separated columns: the story, a question, and its fact, ~fact or refusal.
"""

import argparse
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

from eliza.quest.cues import without_cues
from eliza.quest.informant import Informant, informant_for
from eliza.quest.story import REFUSALS, load_story

PHRASINGS = Path(__file__).resolve().parents[1] / "tests" / "quest" / "phrasings"
OUTCOMES = ("understood", "refused", "wrong sign", "wrong fact")


class Phrasing(NamedTuple):
    story: str
    question: str
    reading: str


def read_phrasings(path: Path) -> list[Phrasing]:
    return [Phrasing(*line.split("\t")) for line in path.read_text(encoding="utf-8").splitlines() if line]


def outcome(reading: str, expected: str) -> str:
    if reading == expected:
        return "understood"
    if reading in REFUSALS:
        return "refused"
    return "wrong sign" if reading.lstrip("~") == expected.lstrip("~") else "wrong fact"


@cache
def _informant(name: str, plain: bool) -> Informant:
    return informant_for(without_cues(load_story(name)) if plain else load_story(name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(PHRASINGS.glob("??-*.tsv")))
    parser.add_argument("--misses", action="store_true", help="list each question that was not understood")
    parser.add_argument("--plain", action="store_true", help="use informants made from the wordings alone")
    options = parser.parse_args()
    for path in options.files:
        counts: Counter[str] = Counter()
        for story, question, expected in read_phrasings(path):
            reading = _informant(story, options.plain).read(question)
            counts[outcome(reading, expected)] += 1
            if options.misses and reading != expected:
                print(f"  {story}: {question}  [{reading}, not {expected}]")
        print(f"{path.name}: of {counts.total()}, " + ", ".join(f"{counts[each]} {each}" for each in OUTCOMES))


if __name__ == "__main__":
    main()
