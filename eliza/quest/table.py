"""Takes checked values out of parsed TOML or JSON, with errors that say where the fault is."""

import math
import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from typing import Any, NoReturn, TypeVar

from eliza.quest.errors import QuestError

T = TypeVar("T")
_KINDS: dict[type, str] = {
    str: "text in quotes",
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    list: "a list",
    dict: "a table of keys and values in { }",
}


class Table:
    """A table at some place in a file. A key that is null counts as absent."""

    def __init__(self, data: object, file: str, path: str = "") -> None:
        self._file, self._path = file, path
        if not isinstance(data, dict):
            self.refuse("", "expected a table of keys and values")
        self._data: dict[str, Any] = {key: value for key, value in data.items() if value is not None}

    def __iter__(self) -> Iterator[str]:
        return iter(self._data)

    def refuse(self, key: str, cause: str) -> NoReturn:
        raise QuestError(": ".join(filter(None, [self._file, self._place(key), cause])))

    def allow(self, keys: Collection[str]) -> "Table":
        """Refuse any other key, since a misspelt one would be ignored in silence."""
        for key in self._data:
            if key not in keys:
                self.refuse(key, f"unknown key. {suggest(key, keys)}")
        return self

    def expect_format(self, version: int) -> None:
        if (found := self.get("format", int, version)) != version:
            self.refuse("format", f"this version of eliza-evolve reads format {version}, not {found}")

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        """The value, which is required unless there is a default."""
        value: Any = self._data.get(key, default)
        if value is None:
            self.refuse(key, f"missing: expected {_KINDS[kind]}")
        if type(value) is not kind and (kind, type(value)) != (float, int):
            self.refuse(key, f"expected {_KINDS[kind]}, not {value!r:.40}")
        checked: T = value
        return checked

    def text(self, key: str) -> str:
        if not (text := self.get(key, str).strip()):
            self.refuse(key, "must not be empty")
        return text

    def choice(self, key: str, choices: Collection[str], default: str | None = None) -> str:
        if (value := self.get(key, str, default)) not in choices:
            self.refuse(key, f"{value!r:.40} is not known. {suggest(value, choices)}")
        return value

    def matching(self, key: str, pattern: str, expected: str, default: str | None = None) -> str:
        if not re.fullmatch(pattern, value := self.get(key, str, default)):
            self.refuse(key, f"expected {expected}, not {value!r:.40}")
        return value

    def number(self, key: str, default: float | None = None, least: float = 0, most: float = 1e11) -> float:
        value = self.get(key, float, default)
        if not least <= value <= most or math.isnan(value):
            self.refuse(key, f"expected a number from {least:,.0f} to {most:,.0f}, not {value!r:.40}")
        return value

    def is_table(self, key: str) -> bool:
        return isinstance(self._data.get(key), dict)

    def table(self, key: str, *, optional: bool = False) -> "Table":
        return Table(self.get(key, dict, {} if optional else None), self._file, self._place(key))

    def tables(self, key: str) -> list["Table"]:
        items = enumerate(self.get(key, list, []), start=1)
        return [Table(item, self._file, f"{self._place(key)}[{number}]") for number, item in items]

    def _place(self, key: str) -> str:
        return ".".join(filter(None, [self._path, key]))


def suggest(word: str, choices: Collection[str]) -> str:
    if close := get_close_matches(word[:100], list(choices), n=1):
        return f"Did you mean {close[0]}?"
    return f"Expected one of: {', '.join(choices)}."
