"""How time and memory grow with the script, the line and the conversation."""

import gc
import random
import string
import sys
from functools import partial

import eliza
from benchmarks.engine import LANGUAGES, own_lines
from benchmarks.timing import best_seconds, replying, show


def made_up_words(count: int, rng: random.Random) -> list[str]:
    words = ("".join(rng.choices(string.ascii_uppercase, k=rng.randint(5, 10))) for _ in range(count * 2))
    return list(dict.fromkeys(words))[:count]


def script_text(keywords: list[str]) -> str:
    entries = (f"({word} {n % 9} ((0 {word} 0) (WHY {word} 3) (TELL ME MORE)))" for n, word in enumerate(keywords))
    return "(@settings (text 1966)) (HELLO) (NONE ((0) (GO ON)))\n" + "\n".join(entries)


def keywords(rng: random.Random) -> None:
    """Every line has one keyword, drawn from the whole script, among nine other words."""
    words = made_up_words(10_500, rng)
    texts, jobs = {}, {}
    for size in (100, 1_000, 10_000):
        texts[size] = script_text(words[:size])
        lines = [
            " ".join([*rng.choices(words[-500:], k=5), rng.choice(words[:size]), *rng.choices(words[-500:], k=4)])
            for _ in range(5_000)
        ]
        for memo in (True, False):
            jobs[size, memo] = replying(eliza.Conversation(eliza.parse(texts[size]), memo=memo).reply, lines)
    best = best_seconds(jobs, rounds=5)
    for memo, what in ((True, "reply"), (False, "reply, memo off")):
        figure = f"{best[10_000, memo] / 5_000 * 1e6:,.0f} µs"
        show(f"{what}: 10,000 keywords against 100", figure, best[10_000, memo] / best[100, memo], most=1.5)
    del jobs
    load = best_seconds({size: partial(eliza.parse, texts[size]) for size in (1_000, 10_000)}, rounds=3)
    show("load: 10,000 keywords against 1,000", f"{load[10_000]:.2f} s", load[10_000] / load[1_000], most=12)


def long_lines() -> None:
    """The lines have no punctuation, so that pruning cannot shorten them."""
    for name in LANGUAGES:
        reply = eliza.Conversation(eliza.load(name)).reply
        words = [word for line in own_lines(name) for word in line.split() if word.isalpha()][:1000]
        best = best_seconds({times: partial(reply, " ".join(words * times)) for times in (1, 10)})
        show(f"{name}: 10,000 words against 1,000", f"{best[10] * 1e3:.1f} ms", best[10] / best[1], most=12)


def long_talk() -> None:
    """Each turn brings a word never seen before, so every bounded store fills. Memory is Python's allocated blocks."""
    reply, lines = eliza.Conversation(eliza.load("english")).reply, own_lines("english")
    peaks = [0, 0]
    for turn in range(1_000_000):
        reply(f"word{turn} {lines[turn % len(lines)]}")
        if turn % 5_000 == 0:
            peaks[turn >= 200_000] = max(peaks[turn >= 200_000], sys.getallocatedblocks())
    show("peak memory: 1,000,000 turns against 200,000", f"{peaks[1]:,} blocks", peaks[1] / peaks[0], most=1.05)


def main() -> None:
    keywords(random.Random(0))
    gc.collect()
    long_lines()
    long_talk()


if __name__ == "__main__":
    main()
