"""A script made ready to run. Each keyword is prepared when it is first taken off the keystack."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, reduce
from operator import or_

from eliza.engine.cues import Cues
from eliza.engine.decomposition import Decomposition
from eliza.engine.lexicon import Lexicon
from eliza.engine.reassembly import Reassembly
from eliza.engine.trace import Kind, Source
from eliza.engine.words import Memo
from eliza.script.model import Script
from eliza.script.rules import Action, Link, Pre, Remember, Rule, Template


@dataclass(slots=True)
class Move:
    """An action: what it fills, where it links, and how it is named if it gives the reply."""

    action: Action
    reassembly: Reassembly
    target: str | None
    source: Source


class Transformation:
    """A rule: its decomposition, and the moves that it makes in rotation."""

    __slots__ = (
        "clears",
        "decomposition",
        "index",
        "is_guarded",
        "moves",
        "name",
        "needs",
        "only",
        "rule",
        "sets",
        "stores",
        "when",
    )

    def __init__(self, rule: Rule, machine: "Machine", kind: Kind, word: str, index: int) -> None:
        settings = machine.settings
        self.rule, self.index = rule, index
        self.name = f"{kind} {index} {settings.key(word)}".rstrip()  # under which a conversation keeps its cursor
        sieve = machine.lexicon.sieve
        self.needs = sieve.needs(rule.pattern)
        # Only a keyword's rules are sieved before they are matched.
        self.decomposition = Decomposition(
            sieve.unsettled(rule.pattern) if kind == "keyword" else rule.pattern, settings
        )
        self.when, self.sets, self.clears = (
            frozenset(map(settings.key, flags)) for flags in (rule.when, rule.sets, rule.clears)
        )
        self.is_guarded = rule.is_guarded
        spans = self.decomposition.spans
        self.stores = [
            (settings.key(name), Reassembly(("x", part), spans, machine.lexicon, settings))
            for name, part in (rule.stores if kind != "locked" else ())
        ]
        self.moves = []
        for number, action in enumerate(rule.actions):
            template = action.template if isinstance(action, Pre | Remember) else action
            items = template.items if isinstance(template, Template) else ()
            link = action.link if isinstance(action, Pre) else action
            self.moves.append(
                Move(
                    action,
                    Reassembly(items, self.decomposition.spans, machine.lexicon, settings),
                    settings.key(link.target) if isinstance(link, Link) else None,
                    Source(kind, word, index, number, action.note.line),
                )
            )
        self.only = self.moves[0] if len(self.moves) == 1 and not rule.has_effects else None  # nothing rotates


class Keyword:
    """`rules` maps those of the sieve's bits in `needs` that a text has to the rules that may still match it."""

    __slots__ = ("is_memory", "link", "needs", "rules", "word")

    def __init__(self, word: str, rules: Sequence[Transformation], link: str | None, is_memory: bool) -> None:
        self.word, self.link, self.is_memory = word, link, is_memory
        self.needs = reduce(or_, (rule.needs for rule in rules), 0)
        self.rules = Memo(partial(_passing, rules), 2_000)


def _passing(rules: Sequence[Transformation], bits: int) -> list[Transformation]:
    return [rule for rule in rules if rule.needs & bits == rule.needs]


class Machine(dict[str, Keyword]):
    """Maps a keyword's key to its rules. It holds nothing that belongs to a conversation."""

    def __init__(self, script: Script, *, memo: bool) -> None:
        self.settings, self.lexicon = script.settings, Lexicon(script, memo=memo)
        last = Transformation(script.none, self, "none", "", len(script.before_none))
        last.name = "none 0"
        self.none = Keyword("NONE", [last], None, is_memory=False)
        self.before_none = []
        for index, rule in enumerate(script.before_none):
            own = Transformation(rule, self, "none", "", index)
            own.name, own.needs = f"none {index} BEFORE", 0
            self.before_none.append(Keyword("NONE", [own], None, is_memory=False))
        has_cues = any(entry.cues for entry in script.entries)
        self.cues = Cues(script, lambda key: self.lexicon.word(" " + key).marks, memo=memo) if has_cues else None
        memory = script.memory
        self._memory_key = memory and self.settings.key(memory.word)
        self.memory = [
            Transformation(rule, self, "memory", "", index) for index, rule in enumerate(memory.rules if memory else ())
        ]
        self.locked = [
            Transformation(entry.rule, self, "locked", "", index) for index, entry in enumerate(script.locked)
        ]

    def __missing__(self, key: str) -> Keyword:
        entry = self.lexicon.directory.find(key)
        if entry is None:
            raise KeyError(f"{key} is not a keyword: a script that was built in code must pass eliza.validate")
        rules = [Transformation(rule, self, "keyword", entry.word, index) for index, rule in enumerate(entry.rules)]
        link = self.settings.key(entry.link.target) if entry.link else None
        self[key] = Keyword(entry.word, rules, link, key == self._memory_key)
        return self[key]


def machine_of(script: Script, *, memo: bool = True) -> Machine:
    """The one machine that all conversations with this script share."""
    machine: Machine | None = script._derived.get((Machine, memo))
    if machine is None:
        machine = script._derived[Machine, memo] = Machine(script, memo=memo)
    return machine
