"""The time for a reply to real client lines that have not been seen before, against nltk and RiveScript."""

import csv
import sys
from dataclasses import replace
from statistics import median

from nltk.chat.eliza import eliza_chatbot

import eliza
from benchmarks.rive import responder
from benchmarks.timing import SHARED, replying, seconds, show
from eliza.corpus import read_transcripts
from eliza.library import BUNDLED
from eliza.script.spelling import key_of

LANGUAGES = ("english", "polish", "welsh")
ROUNDS = 9


def client_lines() -> list[str]:
    """The distinct ones, less those with a %, which crash nltk."""
    with (SHARED / "evolution/train.csv").open(encoding="utf-8", newline="") as file:
        lines = [row["utterance_text"] for row in csv.DictReader(file) if row["interlocutor"] == "client"]
    return [line for line in dict.fromkeys(lines) if "%" not in line]


def own_lines(language: str) -> list[str]:
    return [turn.user for each in read_transcripts([BUNDLED / "transcripts" / language]) for turn in each.exchanges]


def first_pass(script: eliza.Script, lines: list[str]) -> float:
    """On a copy of the script that has met no word and prepared no rule."""
    key_of.cache_clear()
    return seconds(replying(eliza.Conversation(replace(script)).reply, lines))


def main() -> None:
    if not SHARED.is_dir():
        sys.exit("This benchmark needs ../shared, which holds other people's data and is not beside this checkout.")
    lines, doctor = client_lines(), eliza.load(SHARED / "conformance/scripts/doctor-1966.txt")
    scripts = {"DOCTOR": doctor} | {name: eliza.load(name) for name in LANGUAGES}
    rounds = [
        {name: first_pass(script, lines) for name, script in scripts.items()}
        | {"nltk": seconds(replying(eliza_chatbot.respond, lines))}
        for _ in range(ROUNDS)
    ]

    def report(what: str, name: str, least: float = 0) -> None:
        time = median(each[name] for each in rounds) / len(lines)
        show(what, f"{time * 1e6:,.0f} µs", median(each["nltk"] / each[name] for each in rounds), least=least)

    print(f"Time for a reply on the first pass over {len(lines):,} lines; speed as a multiple of nltk's")
    report("nltk.chat.eliza", "nltk")
    report("DOCTOR", "DOCTOR", least=6)
    for name in LANGUAGES:
        report(name, name, least=1)
    rive, nltk = (seconds(replying(each, lines)) for each in (responder(doctor), eliza_chatbot.respond))
    show("RiveScript, with DOCTOR's rules", f"{rive / len(lines) * 1e6:,.0f} µs", nltk / rive)


if __name__ == "__main__":
    main()
