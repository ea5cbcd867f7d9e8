"""Why a reply came: the one record of a turn, for the chat, the tests and the search."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from eliza.script.rules import Action, Cue, Rule

Kind = Literal["keyword", "none", "memory", "locked", "message", "budget"]
MAX_STEPS_TRACED = 500
MAX_TALLIES = 5


class Source(NamedTuple):
    """What gave a reply. `rule` and `action` count from 0; for a locked entry, `rule` is its place in the script.

    A "message" is a built-in one, given when no rule of `keyword` matched; "budget" is one given to end a loop.
    """

    kind: Kind
    keyword: str = ""
    rule: int = 0
    action: int = 0
    line: int = 0


class Change(NamedTuple):
    """A substitution or a rewrite, and the script line that made it."""

    typed: str
    became: str
    line: int


class Step(NamedTuple):
    """A keyword taken off the keystack (or NONE), and what came of it. `rule` is None if no pattern matched.

    `number` is the rule's place in its entry, from 0. `flags` are as its guards saw them.
    """

    keyword: str
    text: tuple[str, ...]
    number: int | None = None
    rule: Rule | None = None
    parts: tuple[str, ...] = ()
    action: Action | None = None
    flags: frozenset[str] = frozenset()


class Tally(NamedTuple):
    """A cued entry's total in a turn, and those of its cues that were found, heaviest first."""

    keyword: str
    total: int
    cues: tuple[Cue, ...]


@dataclass
class Trace:
    """`clause` is the text as the scan left it, and `keystack` is listed from the top.

    `tallies` are those of the best few cued entries, `other_tallies` the rest, and `needed` the total that earned a
    turn. `slips` has each typed word that cues took for another. `last` is what `@after` tested, `expected` the keyword
    that saw the input first, and `chosen` the entry whose offer was taken. `flags`, `slots`, `events`, `offers` and
    `expecting` are as the turn left them.
    """

    user: str
    reply: str = ""
    source: Source = Source("none")
    limit: int = 0
    changes: list[Change] = field(default_factory=list)
    clause: tuple[str, ...] = ()
    keystack: tuple[str, ...] = ()
    steps: list[Step] = field(default_factory=list)
    remembered: list[str] = field(default_factory=list)
    flags: frozenset[str] = frozenset()
    tallies: list[Tally] = field(default_factory=list)
    needed: int = 0
    expected: str = ""
    chosen: str = ""
    slots: dict[str, str] = field(default_factory=dict)
    events: tuple[str, ...] = ()
    offers: tuple[str, ...] = ()
    expecting: str = ""
    last: str = ""
    other_tallies: list[Tally] = field(default_factory=list)
    slips: dict[str, str] = field(default_factory=dict)
