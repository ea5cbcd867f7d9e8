"""All that a conversation remembers, and its stored form."""

import json
from collections import deque
from dataclasses import dataclass, field

from eliza.errors import ElizaError

FORMAT, VERSION = "eliza-conversation", 1
MAX_MEMORIES = 10_000  # while the queue is full, no new memory is stored


class StateError(ElizaError):
    """Text that is not a saved conversation."""


@dataclass(slots=True)
class State:
    limit: int = 1
    memories: deque[str] = field(default_factory=deque)
    cursors: dict[str, int] = field(default_factory=dict)
    flags: frozenset[str] = frozenset()

    def copy(self) -> "State":
        return State(self.limit, self.memories.copy(), self.cursors.copy(), self.flags)

    def to_json(self) -> str:
        values = {
            "limit": self.limit,
            "memories": [*self.memories],
            "cursors": self.cursors,
            "flags": sorted(self.flags),
        }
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
        sound = {
            "limit": type(limit) is int and 1 <= limit <= 4,
            "memories": _all_text(memories),
            "cursors": isinstance(cursors, dict) and all(type(each) is int and each >= 0 for each in cursors.values()),
            "flags": _all_text(flags),
        }
        if damaged := [name for name, is_sound in sound.items() if not is_sound]:
            raise StateError(f'the saved conversation is damaged: "{damaged[0]}" is missing or of the wrong kind')
        return cls(saved["limit"], deque(saved["memories"]), saved["cursors"], frozenset(saved["flags"]))


def _all_text(values: object) -> bool:
    return isinstance(values, list) and all(isinstance(value, str) for value in values)
