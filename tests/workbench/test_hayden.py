"""Scripts in Charles Hayden's format."""

import json
import re
import subprocess
import sys
from collections import Counter, deque

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import eliza

SMALL = """\
# A gardener
initial: What grows?
initial: How is the garden?
final: Mind the frost.
quit: Good night.
pre: spuds potatoes
post: my your
post: your my
synon: pest slug snail
key: xnone
  decomp: *
    reasmb: Go on (if you like); 2 things = enough.
# The staple
key: Potatoes 2
  decomp: * my potatoes*
    reasm_for_memory: Back to potatoes that (2).
    reasmb: Your potatoes (2)?
    reasmb: GOTO slug
key: slug
  decomp: * @Pest *
    reasmb: A (2) !
"""
TALK = [
    ("Well, my spuds shade MY Uncle's shed", "Your potatoes shade your Uncle's shed ?"),
    ("my potatoes feed a snail", "A snail !"),
    ("slug", "A slug !"),
    ("potatoes", "Back to potatoes that shade your Uncle's shed ."),
    ("hm", "Back to potatoes that feed a snail ."),
    ("hm", "Go on (if you like); 2 things = enough."),
    ("good night!", "Mind the frost."),
]


def replies(script, lines):
    conversation = eliza.Conversation(script)
    return [conversation.reply(line) for line in lines]


def warnings_of(text):
    found = []
    return eliza.parse(text, "h.txt", warn=found.append), found


def test_a_script_loads_and_talks(save):
    script = eliza.load(save("garden.txt", SMALL), warn=pytest.fail)
    assert replies(script, [line for line, _ in TALK]) == [reply for _, reply in TALK]
    assert (script.greeting, script.settings.greetings) == ("What grows?", ("How is the garden?",))
    assert eliza.Conversation(script).is_quit("GOOD NIGHT")


def test_traces_give_the_lines_of_the_hayden_file():
    trace = eliza.Conversation(eliza.parse(SMALL)).trace("my spuds rot")
    assert [change.line for change in trace.changes] == [6]
    assert [step.rule.note.line for step in trace.steps] == [15, 15]
    assert trace.source.line == 17


def test_convert_keeps_behaviour_and_comments(run, save):
    path = save("garden.txt", SMALL + "    reasmb: (7) of them\n")
    done = run("convert", "garden.txt", "garden.eliza")
    assert "garden.txt:22:5: there is no part (7)" in done.stderr
    converted = path.with_suffix(".eliza")
    assert eliza.load(converted) == eliza.load(path)
    assert all(text in converted.read_text() for text in ("; A gardener", "; The staple", "; reasmb: (7) of them"))
    assert run("check", "--strict", converted).exit_code == run("fmt", "--check", converted).exit_code == 0


def test_convert_overwrites_only_when_told(run, save):
    save("garden.txt", SMALL)
    mine = save("mine.eliza", "my work")
    done = run("convert", "garden.txt", mine)
    assert (done.exit_code, mine.read_text()) == (1, "my work")
    assert "--force" in done.stderr
    assert run("convert", "garden.txt", mine, "--force").exit_code == 0
    assert eliza.load(mine).greeting == "What grows?"


def test_fmt_leaves_the_format_alone(run, save):
    path = save("garden.txt", SMALL)
    done = run("fmt", path)
    assert (done.exit_code, path.read_text()) == (1, SMALL)
    assert "eliza convert" in done.stderr


@pytest.mark.parametrize(
    ("lines", "line", "says"),
    [
        ("reasemb: hello", 1, "did you mean reasmb?"),
        ("just some words", 1, "not a `tag: value` line"),
        ("key: a\ndecomp: *\nreasmb: goto slugg", 3, "did you mean slug?"),
        ("key: a\ndecomp: @pests\nreasmb: A", 2, "did you mean pest?"),
        ("key: a\ndecomp: * a\nreasmb: (2)", 3, "no part (2)"),
        ("key: a\ndecomp: *\nreasmb: (0)", 3, "no part (0)"),
        ("key: a\ndecomp: *\nreasmb:", 3, "is empty"),
        ("key: a\ndecomp:\nreasmb: A", 2, "is empty"),
        ("key: a\ndecomp: *", 2, "has no reasmb"),
        ("key: a\nreasmb: A", 2, "no decomp comes before"),
        ("key: SLUG 9\ndecomp: *\nreasmb: A", 1, "already has a key on line 19"),
        ("pre: spuds a", 1, "already has a pre on line 6"),
        ("post: my a", 1, "already has a post on line 7"),
        ("key:\ndecomp: *\nreasmb: A", 1, "is empty"),
    ],
)
def test_a_faulty_line_is_skipped_with_a_warning(lines, line, says):
    script, (warning,) = warnings_of(SMALL + lines)
    assert warning.startswith(f"h.txt:{21 + line}:1: ")
    assert says in warning
    assert replies(script, [line for line, _ in TALK]) == [reply for _, reply in TALK]


@pytest.mark.parametrize("xnone", ["", "key: xnone\ndecomp: x\nreasmb: X", "key: xnone"])
def test_a_script_with_no_last_resort_still_answers(xnone):
    script, (warning,) = warnings_of("key: a\ndecomp: *\nreasmb: A\n" + xnone)
    conversation = eliza.Conversation(script)
    assert "xnone" in warning
    assert conversation.reply("b") == "Please continue."
    assert conversation.source.kind != "budget"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_that_is_not_utf8_is_read_as_cp1252(save, line_end):
    found = []
    path = save("de.txt", SMALL.replace("What grows?", "Grüß dich – €").replace("\n", line_end).encode("cp1252"))
    assert eliza.load(path, warn=found.append).greeting == "Grüß dich – €"
    assert ["cp1252" in warning for warning in found] == [True]


def test_a_named_code_page_comes_before_cp1252(save):
    path = save("pl.txt", SMALL.replace("What grows?", "Co rośnie?").encode("cp1250"))
    assert eliza.load(path, encoding="cp1250", warn=pytest.fail).greeting == "Co rośnie?"


def test_other_scripts_do_not_pay_for_the_reader():
    code = "import sys, eliza; eliza.load('blank'); sys.exit(any('hayden' in name for name in sys.modules))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("converted", [False, True])
def test_the_sample_replays(shared, cli, converted):
    _, *turns = map(json.loads, shared("hayden/sample.jsonl").read_text(encoding="utf-8").splitlines())
    script = shared("hayden/doctor.txt")
    if converted:
        assert cli("convert", script, "doctor.eliza").returncode == 0
        script = "doctor.eliza"
    done = cli("chat", script, input="".join(turn["user"] + "\n" for turn in turns))
    assert [line.lower().split() for line in done.stdout.splitlines()] == [it["reply"].lower().split() for it in turns]
    assert not done.stderr


@pytest.mark.parametrize(("name", "lines"), [("german-short.txt", []), ("german-full.txt", ["233", "234", "235"])])
def test_the_german_scripts_load(shared, name, lines):
    found = []
    eliza.load(shared(f"hayden/{name}"), warn=found.append)
    assert [re.search(r"txt:(\d+):", warning)[1] for warning in found] == lines


class Reference:
    """The format's semantics, written out as plainly as can be. It shares no code with the engine."""

    def __init__(self, text):
        self.words = {"pre": {}, "post": {}, "synon": {}}
        self.keys, self.turns, self.memories = {}, Counter(), deque()
        for line in text.lower().splitlines():
            tag, value = line.split(":", 1)
            first, *rest = value.split()
            if tag in self.words:
                self.words[tag].setdefault(first, rest)
            elif tag == "key":
                self.keys.setdefault(first, (int(rest[0]) if rest else 0, decomps := []))
            elif tag == "decomp":
                decomps.append((first == "$", rest if first == "$" else [first, *rest], reasmbs := []))
            else:
                reasmbs.append(value.strip())

    def swapped(self, tag, words):
        return [new for word in words for new in self.words[tag].get(word, [word])]

    def match(self, pattern, words):
        if not pattern:
            return None if words else []
        first, *rest = pattern
        group = [first[1:], *self.words["synon"][first[1:]]] if first[0] == "@" else [first]
        for size in range(len(words) + 1) if first == "*" else [1] * bool(words and words[0] in group):
            if (parts := self.match(rest, words[size:])) is not None:
                return [words[:size]] * (first[0] in "*@") + parts
        return None

    def attempt(self, key, words):
        for remembers, pattern, reasmbs in self.keys[key][1]:
            if (parts := self.match(pattern, words)) is None:
                continue
            reasmb = reasmbs[self.turns[id(reasmbs)] % len(reasmbs)]
            self.turns[id(reasmbs)] += 1
            if reasmb.startswith("goto "):
                return self.attempt(reasmb[5:], words)
            for number, part in enumerate(parts, 1):
                reasmb = reasmb.replace(f"({number})", f" {' '.join(self.swapped('post', part))} ")
            if not remembers:
                return reasmb
            self.memories.append(reasmb)
        return None

    def reply(self, text):
        words = []
        for sentence in filter(str.strip, re.split("[,.?!]", text.lower())):
            words = self.swapped("pre", sentence.split())
            for key in sorted(dict.fromkeys(filter(self.keys.get, words)), key=lambda word: -self.keys[word][0]):
                if (reply := self.attempt(key, words)) is not None:
                    return reply
        return self.memories.popleft() if self.memories else self.attempt("xnone", words)


WORDS = ["a", "b", "c", "dö", "it's", "none", "but", "7"]


def random_script(random):
    def words(least, most, choices=WORDS):
        return [
            random.choice([word, word, word.upper()]) for word in random.choices(choices, k=random.randint(least, most))
        ]

    lines = [f"{tag}: {' '.join(words(2, 3))}" for tag in ("pre", "post") for _ in range(random.randint(0, 3))]
    lines += [f"synon: {name} {' '.join(words(1, 3))}" for name in ("a", "g")]
    keys = words(1, 6)
    for index, key in enumerate(keys):
        # A goto leads only to a key that is first written later, so that the reference ends.
        later = [each for each in keys[index:] if each.lower() not in map(str.lower, keys[: index + 1])]
        lines.append(f"key: {key} {random.choice(['', '', '1', '5', '-1'])}")
        for _ in range(random.choice([0, 1, 2, 2, 3])):
            pattern = words(1, 4, ["*"] * 14 + ["@a", "@g", key, key, *WORDS])
            parts = [f"({number + 1})" for number in range(sum(word[0] in "*@" for word in pattern))]
            lines.append(f"decomp: {random.choice(['', '', '', '$'])} {' '.join(pattern)}")
            for _ in range(random.randint(1, 3)):
                reply = f"r{len(lines)} " + " | ".join(words(0, 3, ["(x)", "=", "5;", *parts * 3])) + "?"
                lines.append(f"reasmb: {f'goto {random.choice(later)}' if later and random.random() < 0.25 else reply}")
        if random.random() < 0.1:
            lines += ["decomp: b *", "reasmb: goto xnone"]
    lines += ["key: xnone", *["decomp: z z", "reasmb: never"] * random.randint(0, 1)]
    return "\n".join([*lines, "decomp: *", "reasmb: one", "reasmb: two (1)"])


@settings(max_examples=200)
@given(st.randoms(use_true_random=True))
def test_replies_are_those_of_a_naive_interpreter(random):
    text = random_script(random)
    script, reference = eliza.parse(text), Reference(text)
    assert eliza.parse(eliza.format_script(script)) == script
    typed = [*WORDS * 2, "A", "Dö", "other", ",", "b.", "c?", "!"]
    lines = [" ".join(random.choices(typed, k=random.randint(0, 7))) for _ in range(25)]
    for line, reply in zip(lines, replies(script, lines), strict=True):
        assert "".join(reply.lower().split()) == "".join(reference.reply(line).split()), (text, line)
