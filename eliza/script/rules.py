"""Decomposition and reassembly rules, and the entries that hold them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Literal, NamedTuple

from eliza.script.note import Noted


class Sign(Enum):
    JOIN = "join"  # in a template: no space here
    EDGE = "@edge"  # in a phrase: punctuation, or either end of the text
    OFFERS = "@offers"  # in a template: the questions of the cued entries that fell just short


JOIN, EDGE, OFFERS = Sign.JOIN, Sign.EDGE, Sign.OFFERS
BREAK = "\n"  # the item of a template that is written (@break)
START, NONE = "START", "NONE"  # what @after may name beside keywords


class Affix(NamedTuple):
    """The ending (`-ing`) or the beginning (`friend-`) of a word."""

    text: str
    ending: bool


class Group(NamedTuple):
    """One word out of several: `(* A B)` lists them, `(/ T U)` names their tags. With no mark it never matches."""

    mark: str
    words: tuple[str | Affix | Sign, ...]


# A number stands for that many words, and 0 for any run of them.
Element = int | str | Group | Affix | Sign
Pattern = tuple[Element, ...]


def may_be_edge(element: Element) -> bool:
    return element is EDGE or (isinstance(element, Group) and EDGE in element.words)


@dataclass(frozen=True)
class Part(Noted):
    """The words that the pattern's nth element captured, the first of them passed through the named tables."""

    number: int
    tables: tuple[str, ...] = ()


class Choice(NamedTuple):
    """The wording of the first case whose flag is set, or else `otherwise`."""

    cases: "tuple[tuple[str, tuple[Item, ...]], ...]"
    otherwise: "tuple[Item, ...]" = ()


@dataclass(frozen=True)
class Recall(Noted):
    """`(@recall NAME)`: the words in a slot."""

    name: str


Item = str | Part | Choice | Sign | Recall


def gap(items: Sequence[Item], index: int) -> str:
    """What stands between an item and the one before."""
    before, item = items[index - 1] if index else JOIN, items[index]
    breaks = (isinstance(before, str) and before.endswith(BREAK)) or (isinstance(item, str) and item.startswith(BREAK))
    return "" if before is JOIN or breaks else " "


def every_item(items: Iterable[Item]) -> Iterator[Item]:
    """The items, and those in each wording of a choice."""
    for item in items:
        yield item
        if isinstance(item, Choice):
            for wording in (*(wording for _, wording in item.cases), item.otherwise):
                yield from every_item(wording)


@dataclass(frozen=True)
class Template(Noted):
    """A reassembly rule. Its items are joined by single spaces, except across a JOIN or a line break."""

    items: tuple[Item, ...] = ()


def verbatim(text: str) -> Template:
    """A template that says this text word for word. It is trimmed, and a tab or a control character becomes a space."""
    lines = unicodedata.normalize("NFC", text).splitlines()
    said = "\n".join(re.sub(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff]", " ", line).rstrip() for line in lines).strip()
    return Template((said,) if said else ())


@dataclass(frozen=True)
class Link(Noted):
    """`(=TARGET)`: go on with another keyword's rules."""

    target: str


@dataclass(frozen=True)
class NewKey(Noted):
    """`(NEWKEY)`: go on with the next keyword on the keystack."""


@dataclass(frozen=True)
class Pre(Noted):
    """`(PRE (template) (=TARGET))`: reassemble the text, then follow the link."""

    template: Template
    link: Link


@dataclass(frozen=True)
class Remember(Noted):
    """`(@remember template)`: store a memory, and go on to the keyword's next rule."""

    template: Template


Action = Template | Link | NewKey | Pre | Remember


class Store(NamedTuple):
    """`(@store NAME 4)`: keep a part in a slot."""

    name: str
    part: Part


@dataclass(frozen=True)
class Rule(Noted):
    """A decomposition rule, with the actions that it takes in rotation.

    Its guards are `when` (one of these flags is set), `when_all`, `unless` (none is) and `after` (one of these entries
    gave the last reply). When it matches, it has its effects: `clears`, `sets`, `stores`, `expect` and `events`.
    """

    pattern: Pattern
    actions: tuple[Action, ...]
    sets: tuple[str, ...] = ()
    clears: tuple[str, ...] = ()
    when: tuple[str, ...] = ()
    when_all: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    stores: tuple[Store, ...] = ()
    expect: str = ""
    events: tuple[str, ...] = ()

    @property
    def flags(self) -> tuple[str, ...]:
        """The flags and slots that it tests or changes."""
        slots = tuple(store.name for store in self.stores)
        return self.when + self.sets + self.clears + self.when_all + self.unless + slots

    @property
    def offers(self) -> bool:
        """Whether one of its replies has `(@offers)`."""
        return any(isinstance(each, Template) and OFFERS in every_item(each.items) for each in self.actions)

    @property
    def is_guarded(self) -> bool:
        """Whether it may be passed over although its pattern matches."""
        return bool(self.when or self.when_all or self.unless or self.after) or self.offers

    @property
    def has_effects(self) -> bool:
        return bool(self.sets or self.clears or self.stores or self.expect or self.events)


@dataclass(frozen=True)
class Fact:
    """Something about the talk so far: `(@after ENTRY)`, `(@said ENTRY)`, `(@heard WORD)` or `(@when FLAG)`."""

    kind: Literal["after", "said", "heard", "when"]
    name: str | Affix


@dataclass(frozen=True)
class Cue(Noted):
    """Adds its weight to its entry's total when all its conditions hold. A word is a phrase of one element."""

    weight: int
    conditions: tuple[Pattern | Fact, ...] = ()


@dataclass(frozen=True)
class Entry(Noted):
    """Everything that a script says about one word. With `cues`, the word is a name, which typing does not raise."""

    word: str
    rules: tuple[Rule, ...] = ()
    rank: int = 0
    substitute: str | None = None
    tags: tuple[str, ...] = ()
    link: Link | None = None
    cues: tuple[Cue, ...] = ()
    question: str = ""

    @property
    def is_keyword(self) -> bool:
        return bool(self.rules) or self.link is not None


@dataclass(frozen=True)
class Memory(Noted):
    """The word whose sentences are remembered, and four rules of one template each."""

    word: str
    rules: tuple[Rule, ...]


@dataclass(frozen=True)
class Locked(Noted):
    """Replies to phrases found anywhere in the input as typed. Nothing else in a script can come before them.

    Its effects are those of a rule. The parts that it may store are the elements of the phrase that was found.
    """

    phrases: tuple[Pattern, ...]
    replies: tuple[Template, ...]
    sets: tuple[str, ...] = ()
    clears: tuple[str, ...] = ()
    stores: tuple[Store, ...] = ()
    expect: str = ""
    events: tuple[str, ...] = ()

    @property
    def rule(self) -> Rule:
        """Its replies and effects, as a rule that matches any text."""
        return Rule(
            (0,), self.replies, self.sets, self.clears,
            stores=self.stores, expect=self.expect, events=self.events, note=self.note,
        )  # fmt: skip
