"""Why a reply came: the one record of a turn, for the chat, the tests and the search."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from eliza.script.rules import Action, Rule

Kind = Literal["keyword", "none", "memory", "locked", "message", "budget"]
MAX_STEPS_TRACED = 500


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

    `number` is the rule's place in its entry, from 0.
    """

    keyword: str
    text: tuple[str, ...]
    number: int | None = None
    rule: Rule | None = None
    parts: tuple[str, ...] = ()
    action: Action | None = None


@dataclass
class Trace:
    """`clause` is the text as the scan left it, and `keystack` is listed from the top."""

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
