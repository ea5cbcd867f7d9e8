"""What holds of every valid script, tried on generated ones that use each form of both dialects."""

import re
from collections import Counter
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import eliza
from eliza import model as m
from eliza.library import ScriptFile
from eliza.workbench.formatting import formatted
from eliza.workbench.lint import lint

PLAIN = ["a", "b", "c", "dd", "ee", "żółw", "zolw", "it's"]
AWKWARD = ["pre", "newkey", "dlist", "start", "-x", "x-", "-", "*", "/x", ",", "but", "x,", "\\", "long" * 12]
QUOTED = ["none", "memory", "3", "2nd", "@edge", "@if", "a b", "(", ")", "=", "x=y"]
MODERN_ONLY = ['"', '"""', ";", "?", "Anna", "…", '\\"']
NAMES = ["t", "u"]  # of tags, flags and tables


class Generator:
    """Valid scripts by construction. `awkward` is the share of words that the printer must take care over."""

    def __init__(self, random, awkward=0.3):
        self.random, self.awkward = random, awkward
        self.extended = random.random() < 0.75
        self.modern = self.extended and random.random() < 0.8
        self.keywords = list({word.upper(): word for word in self.some(self.word, 1, 5)}.values())

    def some(self, make, least=0, most=3):
        most = 25 if self.awkward and most > 3 and self.chance(0.03) else most  # long enough to wrap
        return tuple(make() for _ in range(self.random.randint(least, most)))

    def chance(self, share=0.3):
        return self.random.random() < share

    def one(self, *makers, extended=()):
        return self.random.choice([*makers, *extended * self.extended])()

    def spelled(self, words):
        word = self.random.choice(words)
        return word if self.modern else word.upper()

    def word(self):
        awkward = AWKWARD + QUOTED * self.extended + MODERN_ONLY * self.modern
        return self.spelled(awkward if self.chance(self.awkward) else PLAIN)

    def name(self):
        return self.spelled(NAMES)

    def names(self):
        return self.some(self.name, 1, 2) if self.extended and self.chance(0.15) else ()

    def affix(self):
        return m.Affix(self.spelled(["d", "e", "ż", "w"]), self.chance(0.5))

    def member(self):
        return self.one(self.word, self.word, self.affix)

    def element(self):
        return self.one(
            *[lambda: 0] * 4,
            *[self.word] * 3,
            lambda: self.random.choice([1, 2]),
            lambda: m.Group("*", self.some(self.word, 0, 4)),
            lambda: m.Group("/", self.some(self.name, 1, 2)),
            *[lambda: m.Group("", (self.spelled(PLAIN),))] * self.chance(),
        )

    def phrase(self, least=1, tags=True):
        kinds = [self.word, self.member, lambda: 1, lambda: m.Group("*", self.some(self.member, 1, 4))]
        return self.some(lambda: self.one(*kinds, *[lambda: m.Group("/", (self.name(),))] * tags), least, 2)

    def part(self, parts, tables=True):
        return m.Part(self.random.randint(1, parts), self.names() if tables else ())

    def items(self, parts, least=0, plain=False, nested=False):
        def choice():
            cases = self.some(lambda: (self.name(), self.items(parts, nested=True)), 1, 2)
            return m.Choice(cases, self.items(parts, nested=True))

        kinds = [self.word, self.word, *[lambda: self.part(parts, not plain)] * bool(parts)]
        items = []
        for item in self.some(lambda: self.one(*kinds, extended=[choice] * (not plain and not nested)), least, 4):
            items += [m.JOIN, item] if items and self.modern and self.chance() else [item]
        return tuple(items) if self.extended or items != ["NEWKEY"] else ("A",)

    def template(self, parts, **options):
        return m.Template(self.items(parts, **options))

    def link(self):
        return m.Link(self.random.choice(self.keywords))

    def action(self, parts):
        return self.one(
            *[lambda: self.template(parts)] * 6,
            self.link,
            m.NewKey,
            lambda: m.Pre(self.template(parts, plain=True), self.link()),
            extended=[lambda: m.Remember(self.template(parts))],
        )

    def rule(self):
        pattern = self.some(self.element, 1, 4)
        actions = self.some(lambda: self.action(len(pattern)), 1)
        return m.Rule(pattern, actions, self.names(), self.names(), self.names())

    def entry(self, word, is_keyword):
        link = self.link() if is_keyword and self.chance(0.2) else None
        rules = self.some(self.rule, 0 if link else 1, 4) if is_keyword else ()
        substitute = self.word() if self.chance() else None
        return m.Entry(word, rules, self.random.choice([0, 0, 1, 50]), substitute, self.some(self.name, 0, 1), link)

    def memory(self):
        patterns = [self.some(lambda: self.one(lambda: 0, self.word), 1) for _ in range(4)]
        return m.Memory(self.keywords[0], tuple(m.Rule(it, (self.template(len(it), least=1),)) for it in patterns))

    def context(self):
        return self.one(lambda: (m.EDGE,), self.phrase) if self.chance(0.15) else ()

    def effects(self):
        return m.Options(self.some(lambda: self.link().target, 0, 1), self.names(), self.names(), self.names())

    def options(self, echo):
        options = m.Options() if echo else self.effects()._replace(quiet=self.chance(0.1), plain=self.chance(0.1))
        return options._replace(after=self.context(), before=self.context())

    def rewrite(self, echo):
        if self.chance(0.1):
            return m.Include("list.tsv", self.random.choice([(1,), (1, 2), (2, 1)]))
        phrase = self.phrase()
        becomes = self.some(lambda: self.one(self.word, self.word, lambda: self.part(len(phrase))), 0, 2)
        if isinstance(phrase[0], m.Affix) and self.chance(0.7):
            becomes += (self.affix()._replace(ending=phrase[0].ending),)
        return m.Rewrite(phrase, None if self.chance(0.2) else becomes, self.options(echo))

    def rewrites(self):
        echo = self.chance()
        return m.Rewrites(self.some(lambda: self.rewrite(echo), 0, 4), self.options(echo), echo)

    def word_class(self):
        members = self.some(lambda: self.one(*[self.member] * 9, lambda: m.Include("list.tsv", (2,))), 0, 6)
        return m.WordClass(members, self.effects())

    def change(self):
        if self.chance():
            return m.Change(self.word(), self.word())
        return m.Change(self.affix(), self.spelled(["", "g"]))

    def locked(self):
        phrases = self.some(lambda: (self.word(), *self.phrase(tags=False), *[m.EDGE] * self.chance()), 1, 4)
        return m.Locked(phrases, self.some(lambda: self.template(0), 1))

    def settings(self):
        if not self.extended:
            return m.Settings()
        choices = {
            "language": ["pl", "pt-BR"],
            "delimiters": [(), self.some(self.word, 1, 4)],
            "messages": [tuple(self.word() for _ in range(4))],
            "greetings": [self.some(self.word, 1, 4)],
            "farewell": [(self.word(),)],
            "quit": [self.some(self.word, 1, 4)],
            "alike": [(("ż", "z"), ("ó", "o"), ("ł", "l"))],
            "first": self.keywords,
            "keystack": ["sorted"],
            "no_match": ["next-key"],
            "clauses": ["each"],
            "recall": ["always"],
        }
        changed = {name: self.random.choice(values) for name, values in choices.items() if self.chance()}
        return replace(m.MODERN if self.modern else m.Settings(extended=True), **changed)

    def script(self):
        words = {word.upper(): word for word in (*self.some(self.word, 0, 4), *self.keywords)}.values()
        replies = self.some(lambda: self.one(*[lambda: self.template(1)] * 5, extended=[self.link]), 1)
        script = eliza.Script(
            m.Template(self.some(lambda: self.one(self.word, self.word, lambda: "007"), 0, 4)),
            tuple(self.entry(word, word in self.keywords) for word in words),
            m.Rule((0,), replies),
            self.memory() if not self.extended or self.chance() else None,
            self.settings(),
        )
        if not self.extended:
            return script
        return replace(
            script,
            locked=self.some(self.locked, 0, 2),
            rewrites=self.some(self.rewrites, 0, 2),
            classes=self.some(self.word_class, 0, 2),
            tables=tuple(m.Table(self.spelled([it]), self.some(self.change, 0, 4), self.chance()) for it in NAMES),
            lists=(m.WordList("list.tsv", '# ; "quoted" \\\nb\tc\n-d\t-e\n\ndd ee\t(\n'),),
        )

    def text(self):
        return " ".join(self.some(self.word, 0, 3) + self.some(self.word, 0, 2))


def scrambled(text, random, extended):
    """The same tokens with other gaps, and comments in some of them."""
    numbers, busy = count(), random.choice([0.02, 0.15, 0.5])

    def gap(found):
        if not found[0].isspace():
            return found[0]
        if random.random() > busy:
            return random.choice([" ", found[0], found[0]])
        return random.choice(["\n", "\n\n\t", "   ", f" ; ({next(numbers)}\n", f'\n\n  ;;"{next(numbers)}\n;\n'])

    quoted = r'"""\n(?:[^"\\]|\\.)*"""|"(?:[^"\\]|\\.)*"|'
    return "; first\n" + re.sub(quoted * extended + r"\s+", gap, text) + "; last"


def comments(text):
    return Counter(re.findall(r"; first|; last|; \(\d+|;;\"\d+", text))


def fmt(text):
    return formatted(ScriptFile(Path("generated.eliza"), text, lambda name: pytest.fail(f"{name} was looked for")))[
        0
    ].new


randoms = st.randoms(use_true_random=True)


@settings(max_examples=60)
@given(randoms)
def test_a_valid_script_prints_and_reads_back_equal(random):
    script = eliza.validate(Generator(random).script())
    printed = eliza.format_script(script)
    assert eliza.parse(printed) == script
    assert fmt(printed) == printed


@settings(max_examples=60)
@given(randoms)
def test_fmt_keeps_meaning_and_comments_and_is_idempotent(random):
    script = Generator(random).script()
    untidy = scrambled(eliza.format_script(script), random, script.settings.extended)
    tidy = fmt(untidy)
    assert eliza.parse(tidy) == script
    assert comments(tidy) == comments(untidy)
    assert fmt(tidy) == tidy


@pytest.fixture
def short_turns(monkeypatch):
    """Generated links often loop, and each loop would spend a whole budget."""
    monkeypatch.setattr("eliza.engine.budget.MAX_STEPS", 8)


@pytest.mark.usefixtures("short_turns")
@settings(max_examples=60)
@given(randoms, st.lists(st.text(max_size=20), max_size=3))
def test_a_valid_script_answers_any_text_as_its_printed_copy_does(random, texts):
    generator = Generator(random)
    script = generator.script()
    built, read = eliza.Conversation(script), eliza.Conversation(eliza.parse(eliza.format_script(script)), memo=False)
    for text in (*texts, *(generator.text() for _ in range(15))):
        assert built.reply(text) == read.trace(text).reply


@pytest.mark.usefixtures("short_turns")
@settings(max_examples=60)
@given(randoms)
def test_no_rule_fires_that_check_says_never_will(random):
    generator = Generator(random, awkward=0.05)
    script = generator.script()
    # One rule a line, so that a warning's line tells which rule it is about.
    script = eliza.parse(eliza.format_script(script))
    rules = {rule.note.line: rule for entry in script.entries for rule in entry.rules}
    dead = {
        fault.line
        for fault in lint(script)
        if "rule never fires" in fault.message
        or (fault.line in rules and fault.message.partition(" never matches")[0] in rules[fault.line].pattern)
    }
    conversation = eliza.Conversation(script)
    traces = [conversation.trace(generator.text()) for _ in range(60 if dead else 0)]
    assert not dead & {step.rule.note.line for trace in traces for step in trace.steps if step.rule}
