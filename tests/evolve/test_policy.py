"""The sums by which a policy is scored are what its script does in the engine."""

from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import eliza
from eliza.corpus import Exchange, Transcript
from evolve.scripts.compiling import compiled
from evolve.scripts.frame import Frame
from evolve.scripts.policy import ALWAYS, OPENING, Answer, Section, Sign, dumped, loaded
from evolve.scripts.replay import replay
from evolve.scripts.signs import Speller, history_signs, matrix, signs_of
from evolve.scripts.table import FREE, Table
from evolve.text.turns import Turns
from evolve.text.words import is_word

START = eliza.parse("(@settings (threshold 10) (per-word 1) (alike (ż z))) (Hi) (NONE ((0) (none)))")
ANSWERS = [Answer(f"say-{number}", f"reply {number}") for number in range(3)]
TOKENS = [
    "card",
    "Cards",
    "lost",
    "I",
    "can't",
    "żaba",
    "zaba",
    "0800",
    "पानी",
    "e-mail",
    "?",
    ",",
    "-",
    "🙏",
    "(",
    '"',
]
TALKS = st.lists(
    st.lists(st.lists(st.sampled_from(TOKENS), max_size=6).map(" ".join), min_size=1, max_size=5),
    min_size=1,
    max_size=3,
)


@given(TALKS, st.integers(0, 1000), st.sampled_from([1, 10, 14]))
def test_a_policy_plays_as_its_printed_script_does(talks, seed, threshold):
    turns = Turns([Transcript("", tuple(Exchange(text, "") for text in talk)) for talk in talks])
    frame = Frame(replace(START, settings=replace(START.settings, threshold=threshold)), threshold=threshold)
    speller, rng = Speller(START.settings, turns.inputs), np.random.default_rng(seed)
    lines = [speller.line(text) for text in turns.inputs]
    signs = sorted({ALWAYS, OPENING}.union(*(signs_of(line, speller) for line in lines)))
    signs += [Sign("heard", sign.words) for sign in signs if sign.kind == "word" and is_word(sign.words[0])]
    every = signs + history_signs([answer.name for answer in ANSWERS])
    policy = tuple(
        Section(
            answer,
            tuple(
                (every[at], int(rng.integers(1, 20)) * int(rng.choice([1, 1, -1])))
                for at in rng.permutation(len(every))[:8]
            ),
        )
        for answer in ANSWERS
    )
    needed, count = frame.needed(np.array([sum(map(is_word, line)) for line in lines])), len(turns)
    found = matrix(lines, turns.depth, signs, speller)
    table = Table(
        ANSWERS,
        signs,
        found,
        turns.depth,
        needed,
        np.zeros(count, int),
        np.ones((count, 3), bool),
        np.full(count, FREE),
        count,
    )
    script = eliza.parse(eliza.format_script(compiled(loaded(dumped(policy)), frame)))
    wordings = [*(answer.wording for answer in ANSWERS), "none"]
    assert [each.text for each in replay(script, talks)] == [wordings[at] for at in table.play(table.sums_of(policy))]
