"""All that a conversation remembers, and its stored form."""

import json
from collections import deque
from dataclasses import dataclass, field, replace
from typing import Any

from eliza.errors import ElizaError
from eliza.script.rules import START

FORMAT, VERSION = "eliza-conversation", 1
MAX_MEMORIES = 10_000  # while the queue is full, no new memory is stored
# The fields that are stored only when they hold something.
_OPTIONAL: dict[str, Any] = {
    "slots": {},
    "expect": "",
    "events": [],
    "offered": [],
    "last": "",
    "said": [],
    "heard": [],
}


class StateError(ElizaError):
    """Text that is not a saved conversation."""


@dataclass(slots=True)
class State:
    """Names are keys. The first three fields are all that a 1966 script uses."""

    limit: int = 1
    memories: deque[str] = field(default_factory=deque)
    cursors: dict[str, int] = field(default_factory=dict)
    flags: frozenset[str] = frozenset()  # with the names of the slots that are filled
    slots: dict[str, str] = field(default_factory=dict)
    expect: str = ""
    events: tuple[str, ...] = ()
    offered: tuple[str, ...] = ()
    last: str = START  # the entry whose template gave the last reply, if one did
    said: set[str] = field(default_factory=set)
    heard: frozenset[str] = frozenset()

    def copy(self) -> "State":
        own = {name: getattr(self, name).copy() for name in ("memories", "cursors", "slots", "said")}
        return replace(self, **own)

    def change_flags(self, clears: frozenset[str], sets: frozenset[str]) -> None:
        self.flags = self.flags - clears | sets
        for name in clears:
            self.slots.pop(name, None)

    def store(self, name: str, words: str) -> None:
        """Fill a slot, or with no words empty it."""
        self.change_flags(frozenset([name]), frozenset([name] if words else []))
        if words:
            self.slots[name] = words

    def note_reply(self, name: str) -> None:
        """Note the entry whose template gave a reply, or that none did."""
        self.last = name
        if name:
            self.said.add(name)

    def to_json(self) -> str:
        values = {
            "limit": self.limit,
            "memories": [*self.memories],
            "cursors": self.cursors,
            "flags": sorted(self.flags),
        }
        for name, absent in _OPTIONAL.items():
            if value := getattr(self, name):
                values[name] = sorted(value) if isinstance(value, set | frozenset) else type(absent)(value)
        return json.dumps({"format": FORMAT, "version": VERSION, **values})

    @classmethod
    def from_json(cls, text: str) -> "State":
        try:
            saved = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise StateError(f"the saved conversation is not JSON: {error}") from error
        if not isinstance(saved, dict) or saved.get("format") != FORMAT:
            raise StateError(f'this is not a saved conversation: its "format" is not "{FORMAT}"')
        if saved.get("version") != VERSION:
            raise StateError(f"this release reads saved conversations of version {VERSION} only; upgrade eliza-evolve")
        limit, memories, cursors, flags = map(saved.get, ("limit", "memories", "cursors", "flags"))
        saved = _OPTIONAL | saved
        sound = {
            "limit": type(limit) is int and 1 <= limit <= 4,
            "memories": _all_text(memories),
            "cursors": isinstance(cursors, dict) and all(type(each) is int and each >= 0 for each in cursors.values()),
            "flags": _all_text(flags),
            "slots": isinstance(saved["slots"], dict) and _all_text([*saved["slots"].values()]),
            **{name: isinstance(saved[name], str) for name in ("expect", "last")},
            **{name: _all_text(saved[name]) for name in ("events", "offered", "said", "heard")},
        }
        if damaged := [name for name, is_sound in sound.items() if not is_sound]:
            raise StateError(f'the saved conversation is damaged: "{damaged[0]}" is missing or of the wrong kind')
        return cls(
            limit=saved["limit"],
            memories=deque(saved["memories"]),
            cursors=saved["cursors"],
            flags=frozenset([*saved["flags"], *saved["slots"]]),
            slots=dict(saved["slots"]),
            expect=saved["expect"],
            events=tuple(saved["events"]),
            offered=tuple(saved["offered"]),
            last=saved["last"],
            said=set(saved["said"]),
            heard=frozenset(saved["heard"]),
        )


def _all_text(values: object) -> bool:
    return isinstance(values, list) and all(isinstance(value, str) for value in values)
