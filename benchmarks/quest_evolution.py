"""Shows evolution teaching an informant the phrasings that it missed, through the commands that a user would run.

    python -m benchmarks.quest_evolution [--seeds 3] [--generations 30] [--keep DIR]

Games of Arsen L. are put together from written questions, with a simulated person as the informant, who labels each one
rightly. The questions of the held-out games are in none of these. The start is the informant made from the wordings
alone, since the bundled one already reads every question that there is to learn from.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmarks.quest_phrasings import OUTCOMES, PHRASINGS, Phrasing, outcome, read_phrasings
from eliza.quest.game import Mode, new_game
from eliza.quest.informant import informant_for
from eliza.quest.log import append_game
from eliza.quest.story import load_story

STORY = load_story("arsen")
GAMES, QUESTIONS_A_GAME = 200, 3


def eliza(*arguments: object) -> None:
    done = subprocess.run([sys.executable, "-m", "eliza", *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)


def questions(paths: list[Path]) -> dict[str, Phrasing]:
    """By their words, so that case and punctuation make no new question."""
    phrasings = (each for path in paths for each in read_phrasings(path) if each.story == STORY.name)
    return {" ".join(re.findall(r"\w+", each.question.lower())): each for each in phrasings}


def write_games(path: Path, phrasings: list[Phrasing], rng: random.Random) -> None:
    """Questions are drawn afresh for each game, since different players often ask in the same words."""
    for number in range(GAMES):
        game = new_game(STORY, str(number), "detective", "person", Mode.COOPERATIVE, None, 0)
        for each in rng.sample(phrasings, QUESTIONS_A_GAME):
            game = game.ask(each.question, 0).reply(STORY, each.reading, 0, by="person")
        append_game(path, replace(game, id=str(number)).accuse(STORY, STORY.solution, 0))


def measure(script: Path, held_out: list[Phrasing]) -> str:
    informant = informant_for(STORY, script)
    counts = Counter(outcome(informant.read(each.question), each.reading) for each in held_out)
    return ", ".join(f"{counts[each]} {each}" for each in OUTCOMES)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--train", nargs="+", type=Path, default=[PHRASINGS / "arsen-games.tsv"])
    parser.add_argument("--held-out", nargs="+", type=Path, default=sorted(PHRASINGS.glob("en-*.tsv")))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--generations", type=int, default=30)
    parser.add_argument("--keep", type=Path, help="a new folder in which to keep the logs and scripts")
    options = parser.parse_args()
    train = questions(options.train)
    held_out = [each for key, each in questions(options.held_out).items() if key not in train]
    print(f"{len(train)} questions to learn from, {len(held_out)} held out")
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(exist_ok=not options.keep)
        write_games(folder / "games.log", list(train.values()), random.Random(0))
        eliza("quest", "export", folder / "games.log", "-o", folder / "arsen.jsonl")
        start = folder / "start.eliza"
        eliza("quest", "informant", "arsen", "--plain", "-o", start)
        print(f"before: {measure(start, held_out)}", flush=True)
        for seed in range(options.seeds):
            out = folder / f"seed-{seed}"
            search = ["--model", "exact", "--seed", seed, "--generations", options.generations]
            eliza("evolve", folder / "arsen.jsonl", "--from", start, "--out", out, *search)
            print(f"seed {seed}: {measure(out / 'best.eliza', held_out)}", flush=True)


if __name__ == "__main__":
    main()
