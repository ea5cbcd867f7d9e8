"""`check` against the engine, on generated dialogues: it misses no empty slot, and calls no live rule dead."""

from hypothesis import given, settings
from hypothesis import strategies as st

import eliza
from eliza.workbench.lint import lint

WORDS, FLAGS = ["a", "b", "c"], ["f", "g", "s"]
NAMES = [*WORDS, "x-y", "x-z"]


def dialogue(random):
    """One rule a line. The slot is s, and a reply that recalls it is `<…>`."""

    def rule(may_link=True):
        forms = [
            *(f"(@{form} {random.choice(FLAGS)})" for form in ("when", "unless", "when-all", "clear")),
            f"(@after {random.choice([*NAMES, 'NONE', 'START'])})",
            f"(@set {random.choice(FLAGS[:2])})",
            f"(@expect {random.choice(NAMES)})",
            "(@store s 2)",
        ]
        chosen = " ".join(form for form in forms if random.random() < 0.22)
        pattern = random.choice(["0 1", "0 a", "0 1 0"]) if "@store" in chosen else random.choice(["0", "0", "0 a"])
        actions = ["(Yes)", "(Yes)", "(<(@recall s)>)", "((@if (f <(@recall s)>)))", "(NEWKEY)"]
        return f"\n(({pattern}) {chosen} {random.choice(actions + [f'(={random.choice(NAMES[3:])})'] * 2 * may_link)})"

    def entry(name):
        cues = f"(@cues (1 c) (1 (@when {random.choice(FLAGS)})))" * (name == "c")
        return f"\n({name} {cues}" + "".join(rule(name in WORDS) for _ in range(random.randint(1, 4))) + ")"

    head = "(@settings (threshold 2) (no-match next-key)) (Hi)"
    return head + "".join(map(entry, NAMES)) + f"\n(NONE {rule()}\n((0) (No)))"


@settings(max_examples=80)
@given(st.randoms(use_true_random=True))
def test_warnings_agree_with_what_the_engine_does(random):
    script = eliza.parse(text := dialogue(random))
    faults = lint(script, text)
    warned = {fault.line for fault in faults if "slot s" in fault.message}
    dead = {fault.line for fault in faults if "rule never fires" in fault.message}
    for _ in range(6):
        talk = eliza.Conversation(script)
        for _ in range(12):
            trace = talk.trace(" ".join(random.choices([*WORDS, "d"], k=random.randint(1, 2))))
            assert trace.reply != "<>" or trace.source.line in warned, text
            assert not dead & {step.rule.note.line for step in trace.steps if step.rule}, text
