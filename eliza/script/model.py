"""A whole script, as an immutable value."""

from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from eliza.script.language import Include, Rewrites, Table, WordClass, WordList
from eliza.script.note import Note
from eliza.script.rules import Entry, Locked, Memory, Rule, Template, gap
from eliza.script.settings import Settings


@dataclass(frozen=True, repr=False)
class Script:
    """Change one with `dataclasses.replace`, and pass what you build to `validate` before you talk to it.

    `none` is the last rule of NONE, which answers any text, and `before_none` holds those that are tried before it.
    `files` are the top-level @include forms, whose contents are already in the other fields.
    """

    opening: Template
    entries: tuple[Entry, ...]
    none: Rule
    memory: Memory | None = None
    settings: Settings = field(default_factory=Settings)
    locked: tuple[Locked, ...] = ()
    rewrites: tuple[Rewrites, ...] = ()
    classes: tuple[WordClass, ...] = ()
    tables: tuple[Table, ...] = ()
    lists: tuple[WordList, ...] = ()
    closing: Note = field(default=Note(), compare=False)
    before_none: tuple[Rule, ...] = ()
    files: tuple[Include, ...] = field(default=(), compare=False)

    @property
    def none_rules(self) -> tuple[Rule, ...]:
        return (*self.before_none, self.none)

    @property
    def greeting(self) -> str:
        """What the script says before anything is typed."""
        items = self.opening.items
        return "".join(gap(items, index) + item for index, item in enumerate(items) if isinstance(item, str))

    def entry(self, word: str) -> Entry | None:
        """The entry for a word, in any letter case."""
        return self._entries.get(self.settings.key(word))

    def reflect(self, text: str) -> str:
        """Turn a whole text round with the script's own substitutions and rewrites, cutting no clause."""
        from eliza.engine.reflection import reflect  # the model's one call outwards

        return reflect(self, text)

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        """A stored script may have two words that share a key, such as `İz` and `iz`. The plainer one holds it."""
        entries: dict[str, Entry] = {}
        for entry in self.entries:
            if (key := self.settings.key(entry.word)) not in entries or entry.word.upper() == key:
                entries[key] = entry
        return entries

    @cached_property
    def _derived(self) -> dict[object, Any]:
        """Where the engine keeps what it works out from this script, so that both are freed together."""
        return {}

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def __repr__(self) -> str:
        return f"<Script of {len(self.entries)} entries: {self.greeting!r}>"
