"""How a reply and a load grow with the number of cues, on a made-up FAQ of 77 answers."""

import random
from dataclasses import replace
from functools import partial
from itertools import accumulate

import eliza
from benchmarks.scale import made_up_words
from benchmarks.timing import best_seconds, replying, show

ENTRIES, QUESTIONS, LENGTH = 77, 3_000, 12


def faq(words: list[str], cues: int, rng: random.Random) -> str:
    """Half the cues are words, a quarter stems and a quarter pairs of words."""

    def cue() -> str:
        one, other = rng.choices(words, k=2)
        return f"({rng.randint(-5, 20)} {rng.choice([one, one, one[:5] + '-', f'({one} {other})'])})"

    entries = (
        f"(answer-{n} (@cues {' '.join(cue() for _ in range(cues // ENTRIES + 1))}) ((0) (An answer.)))"
        for n in range(ENTRIES)
    )
    text = "(@settings (threshold 10) (slips 5)) (Hello.) (NONE ((0) (No.)))\n" + "\n".join(entries)
    return eliza.format_script(eliza.parse(text))


def main() -> None:
    """The words are drawn by Zipf's law, for the cues and the questions alike, so a large script finds many cues."""
    rng = random.Random(0)
    vocabulary = [word.lower() for word in made_up_words(3_000, rng)]
    words = rng.choices(vocabulary, cum_weights=list(accumulate(1 / (rank + 10) for rank in range(3_000))), k=50_000)
    questions = [" ".join(rng.choices(words, k=LENGTH)) + "?" for _ in range(QUESTIONS)]
    texts = {cues: faq(words, cues, rng) for cues in (150, 15_000)}
    load = best_seconds({cues: partial(_start, text) for cues, text in texts.items()}, rounds=3)
    show("load: 15,000 cues against 150", f"{load[15_000]:.2f} s", load[15_000] / load[150])
    scripts = {cues: eliza.parse(text) for cues, text in texts.items()}
    fresh = [{cues: eliza.Conversation(replace(it)).reply for cues, it in scripts.items()} for _ in range(5)]
    for what in ("first pass", "second pass"):
        rounds = [best_seconds({cues: replying(it, questions) for cues, it in each.items()}, 1) for each in fresh]
        small, large = (min(each[cues] for each in rounds) for cues in scripts)
        show(f"reply, {what}: 15,000 cues against 150", f"{large / QUESTIONS * 1e6:,.0f} µs", large / small)


def _start(text: str) -> None:
    eliza.Conversation(eliza.parse(text))


if __name__ == "__main__":
    main()
