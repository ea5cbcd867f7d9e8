"""Replies per second on real client lines: against nltk and RiveScript, and the bundled scripts against DOCTOR."""

import csv
import sys

from nltk.chat.eliza import eliza_chatbot

import eliza
from benchmarks.rive import responder
from benchmarks.timing import SHARED, best_seconds, replying, seconds, show
from eliza.corpus import read_transcripts
from eliza.library import BUNDLED

LANGUAGES = ("english", "polish", "welsh")


def client_lines() -> list[str]:
    """The distinct ones, less those with a %, which crash nltk."""
    with (SHARED / "evolution/train.csv").open(encoding="utf-8", newline="") as file:
        lines = [row["utterance_text"] for row in csv.DictReader(file) if row["interlocutor"] == "client"]
    return [line for line in dict.fromkeys(lines) if "%" not in line]


def own_lines(language: str) -> list[str]:
    return [turn.user for each in read_transcripts([BUNDLED / "transcripts" / language]) for turn in each.exchanges]


def main() -> None:
    if not SHARED.is_dir():
        sys.exit("This benchmark needs ../shared, which holds other people's data and is not beside this checkout.")
    lines, doctor = client_lines(), eliza.load(SHARED / "conformance/scripts/doctor-1966.txt")
    replies = {"DOCTOR": eliza.Conversation(doctor).reply} | {
        name: eliza.Conversation(eliza.load(name)).reply for name in LANGUAGES
    }
    jobs = {name: replying(reply, lines) for name, reply in (replies | {"nltk": eliza_chatbot.respond}).items()}
    first = {name: seconds(jobs[name]) for name in replies}
    best = best_seconds(jobs)
    rive = seconds(replying(responder(doctor), lines))

    def each(total: float, count: int = len(lines)) -> str:
        return f"{total / count * 1e6:,.0f} µs"

    print(f"Time for a reply, on {len(lines):,} lines; speed as a multiple of nltk's")
    show("nltk.chat.eliza", each(best["nltk"]), 1)
    show("RiveScript, with DOCTOR's rules", each(rive), best["nltk"] / rive)
    show("DOCTOR", each(best["DOCTOR"]), best["nltk"] / best["DOCTOR"], least=6)
    show("DOCTOR, first pass, meeting every word anew", each(first["DOCTOR"]), best["nltk"] / first["DOCTOR"])
    print("Time as a multiple of DOCTOR's on the same lines")
    for name in LANGUAGES:
        show(f"{name}, on those lines", each(best[name]), best[name] / best["DOCTOR"], most=3)
    for name in LANGUAGES:
        own = own_lines(name)
        pair = best_seconds({who: replying(replies[who], own) for who in (name, "DOCTOR")})
        show(f"{name}, on its own transcripts", each(pair[name], len(own)), pair[name] / pair["DOCTOR"], most=3)
    for name in LANGUAGES:
        show(f"{name}, first pass, against DOCTOR's", each(first[name]), first[name] / first["DOCTOR"])


if __name__ == "__main__":
    main()
