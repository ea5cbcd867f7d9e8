"""Decomposition and reassembly rules, and the entries that hold them."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from eliza.script.note import Noted


class Sign(Enum):
    JOIN = "join"  # in a template: no space here
    EDGE = "@edge"  # in a rewrite's context: punctuation, or either end of the text


JOIN, EDGE = Sign.JOIN, Sign.EDGE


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


Item = str | Part | Choice | Sign


@dataclass(frozen=True)
class Template(Noted):
    """A reassembly rule. Its items are joined by single spaces, except across a JOIN."""

    items: tuple[Item, ...] = ()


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


@dataclass(frozen=True)
class Rule(Noted):
    """A decomposition rule, with the actions that it takes in rotation.

    It changes the flags in `sets` and `clears`. With flags in `when`, it is tried only while one of them is set.
    """

    pattern: Pattern
    actions: tuple[Action, ...]
    sets: tuple[str, ...] = ()
    clears: tuple[str, ...] = ()
    when: tuple[str, ...] = ()

    @property
    def flags(self) -> tuple[str, ...]:
        return self.when + self.sets + self.clears


@dataclass(frozen=True)
class Entry(Noted):
    """Everything that a script says about one word."""

    word: str
    rules: tuple[Rule, ...] = ()
    rank: int = 0
    substitute: str | None = None
    tags: tuple[str, ...] = ()
    link: Link | None = None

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
    """Replies to phrases found anywhere in the input as typed. Nothing else in a script can come before them."""

    phrases: tuple[Pattern, ...]
    replies: tuple[Template, ...]
