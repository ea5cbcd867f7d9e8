"""Fuzzes both script readers, the linter and the formatter. It needs `pip install atheris`.

python tests/fuzz/scripts.py -max_total_time=60 [FOLDER OF SCRIPTS]
"""

import re
import sys
import tempfile
from pathlib import Path
from random import Random

import atheris

with atheris.instrument_imports(include=["eliza"]):
    import eliza
    import eliza.engine.budget
    import eliza.notation.hayden
    from eliza.library import ScriptFile
    from eliza.notation.reader import is_hayden, read
    from eliza.workbench.diagnostics import render
    from eliza.workbench.formatting import formatted
    from eliza.workbench.lint import lint

SEEDS = [
    "(HI 1) START (A = B DLIST(/T) 5 ((0 (*A B) (/T) 1) (X 1) (=A) (NEWKEY) (PRE (2 C) (=C))) (=C)) ; a\n"
    "(C ((0) (Y)))\n(NONE ((0) (Z))) (MEMORY A (0 = A 1) (0 = B) (0 = C) (0 = D)) ()",
    '(@settings (alike (é e)) (first a) (quit "q" ; a\n"r"))\n(Hi)\n(@locked ((b- -c) (1 d @edge)) (No))\n'
    "(a ((0 b) (@when f) (@set f) (@remember 1) ((@if (f (1 t)) (@else x))?)))\n(NONE ((0) (Z) (=a)))",
    '(@settings) (Hi) (@rewrite (@key a) (b 1 = (2 t) (@after c)) (-d = -e (@quiet)) (@include "l" 1 2))\n'
    "(@echo (f =)) (@words (@tag t) g\n h-) (@table t (@spare-names) (c- = -) (i))\n"
    '(a ((0 (/ t)) (1))) (NONE ((0) (1))) (@list "l" """\nj\tk\n""")',
    "# a\ninitial: Hi\nfinal: Bye\nquit: q.\npre: b a c\npost: c d\nsynon: s e\nkey: xnone\n decomp: *\n reasmb: (1)\n"
    "key: a -1\n decomp: $ * @s*\n reasmb: (2)?\n decomp: a *\n reasm_for_memory: m\n reasmb: goto xnone\n",
]
TOKEN = re.compile(r'\([^()]*\)|"""|[^\s()]+|[\s()]')  # an innermost form counts as one, so most mutants balance
TOKENS = [token for seed in SEEDS for token in TOKEN.findall(seed)] + ['"', "\\", "\x1b", "ß", "\u200b", "\u0301", "-"]


def mutate(data, limit, seed):
    """Mostly swap whole tokens, since random bytes seldom spell a reserved word."""
    random = Random(seed)
    if random.random() < 0.25:
        return atheris.Mutate(data, limit)
    tokens = TOKEN.findall(data.decode(errors="replace"))
    at = random.randint(0, len(tokens))
    tokens[at : at + random.randint(0, 1)] = random.choices(TOKENS, k=random.randint(0, 2))
    return "".join(tokens).encode()[:limit]


def read_list(name):
    return "a\tb\n-c\t-d\ne f\n"


def fuzz(data):
    text = data.decode(errors="replace").replace("\r", "\n").removeprefix("\ufeff")
    script, errors, warnings = read(text, read_list)
    for fault in (*errors, *warnings, *(lint(script, text) if script else ())):
        assert "\x1b" not in render(fault, "fuzzed", text)
    if errors:
        assert not is_hayden(text), errors
        return
    assert eliza.parse(eliza.format_script(script)) == script
    if not is_hayden(text):
        tidy = formatted(ScriptFile(Path("fuzzed"), text, read_list))[0].new
        assert formatted(ScriptFile(Path("fuzzed"), tidy, read_list))[0].new == tidy
    conversation = eliza.Conversation(script)
    for line in ("a b", "b e, c a d", "xd g j a", "q", "", text[-30:]):
        conversation.reply(line)


if __name__ == "__main__":
    eliza.engine.budget.MAX_STEPS = 8  # a loop of links would spend a whole budget
    with tempfile.TemporaryDirectory() as folder:
        for number, seed in enumerate(SEEDS):
            Path(folder, str(number)).write_text(seed, encoding="utf-8")
        atheris.Setup(
            [sys.argv[0], folder, "-max_len=600", "-len_control=0", *sys.argv[1:]], fuzz, custom_mutator=mutate
        )
        atheris.Fuzz()
