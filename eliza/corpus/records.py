"""JSON transcripts. Objects that hold lists are opened until flat records remain, and those are read as a table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from eliza.corpus.account import Account, listed
from eliza.corpus.columns import Row, column_name, holds_speech, is_header
from eliza.corpus.documents import json_values
from eliza.corpus.model import NoDialogueError, ReadOptions, TranscriptError
from eliza.corpus.names import CONVERSATION_COLUMNS, HEADINGS, SPEAKER_COLUMNS, exact_role
from eliza.corpus.saved import is_exact_header, read_exact
from eliza.corpus.table import read_table
from eliza.corpus.turns import Dialogue

MAX_DEPTH = 20
MAX_KEYS = 200  # different ones, among the records of one list
_LISTS = HEADINGS | {
    "messages",
    "chat messages",
    "conversations",
    "turns",
    "utterances",
    "exchanges",
    "pairs",
    "contents",
}

Placed = tuple[str, Any]


def read_json(text: str, name: str, options: ReadOptions, account: Account) -> Iterator[Dialogue]:
    values = list(json_values(text, name))
    if values and is_exact_header(values[0][1]):
        return iter(read_exact(values))
    if len(values) == 1:
        values = _items(name, values[0][1]) if isinstance(values[0][1], list) else [(name, values[0][1])]
    return _Walk(options, account).dialogues(values, "", 0)


def _items(place: str, values: list[Any]) -> list[Placed]:
    return [(f"{place}[{index}]", value) for index, value in enumerate(values)]


@dataclass
class _Walk:
    options: ReadOptions
    account: Account

    def dialogues(self, items: list[Placed], label: str, depth: int) -> Iterator[Dialogue]:
        """The conversations in one list, whose items are its records or hold conversations of their own."""
        flat: list[Placed] = []
        nested = False
        for place, value in items:
            if depth > MAX_DEPTH:
                raise TranscriptError(f"{place}: the JSON is nested deeper than the limit of {MAX_DEPTH}")
            if inner := self._inner_lists(place, value):
                nested = True
                for inner_label, inner_items in inner:
                    yield from self.dialogues(inner_items, inner_label, depth + 1)
            else:
                flat.append((place, value))
        try:
            for dialogue in self._table(flat) if flat else ():
                yield dialogue._replace(label=label or dialogue.label) if depth else dialogue
        except NoDialogueError:
            if not nested:
                raise
            for place, _ in flat:
                self.account.skip("JSON values that hold no conversation", place)

    def _inner_lists(self, place: str, value: Any) -> list[tuple[str, list[Placed]]]:
        """The lists of turns or of conversations that a value holds, each with its label. A record holds none."""
        if isinstance(value, list):
            return [("", _items(place, value))] if any(isinstance(item, dict | list) for item in value) else []
        if not isinstance(value, dict):
            return []
        lists = [key for key, inner in value.items() if isinstance(inner, list) and column_name(key) in _LISTS]
        if len(lists) > 1:
            lists = [key for key in lists if value[key]]
        if len(lists) > 1:
            raise TranscriptError(f"{place}: each of {listed(lists)} could be the conversation. Keep one of them.")
        if lists:
            if value.get("system"):
                self.account.skip("system and tool turns", place)
            return [(_label(value), _items(f"{place}.{lists[0]}", value[lists[0]]))]
        if self._is_record(value):
            return []
        return [
            (key, _items(f"{place}.{key}", inner) if isinstance(inner, list) else [(f"{place}.{key}", inner)])
            for key, inner in value.items()
            if self._may_hold_dialogue(inner)
        ]

    def _is_record(self, value: dict[str, Any]) -> bool:
        return is_header(list(value), self.options) or any(column_name(key) in SPEAKER_COLUMNS for key in value)

    def _may_hold_dialogue(self, value: Any) -> bool:
        """Tells the `data` of a wrapper from its `meta`."""
        if isinstance(value, list):
            return any(isinstance(item, list) or self._may_hold_dialogue(item) for item in value[:10])
        return isinstance(value, dict) and (
            self._is_record(value) or any(column_name(k) in _LISTS | {"data"} for k in value)
        )

    def _table(self, items: list[Placed]) -> Iterator[Dialogue]:
        place = items[0][0]
        records = [(where, _as_record(where, value)) for where, value in items]
        keys = list(dict.fromkeys(key for _, record in records for key in record))
        if len(keys) > MAX_KEYS:
            raise NoDialogueError(f"{place}: the records have more than the limit of {MAX_KEYS} different keys")
        rows = [Row(place, keys)]
        for where, record in records:
            if _is_tool_result(record):
                self.account.skip("system and tool turns", where)
            elif any(cells := [self._cell(where, key, record.get(key)) for key in keys]):
                rows.append(Row(where, cells))
        return read_table(rows, place, self.options, self.account, keyed=True)

    def _cell(self, place: str, key: str, value: Any, depth: int = 0) -> str:
        """A value as text. Speech may come as a list of parts, and a speaker as an object."""
        if not isinstance(value, dict | list):
            return "" if value is None else re.sub("\r\n?", "\n", str(value))
        is_speech = holds_speech(key) or key == self.options.text_column
        if depth < MAX_DEPTH and isinstance(value, list) and is_speech:
            return " ".join(filter(None, (self._cell(place, key, part, depth + 1).strip() for part in value)))
        if depth < MAX_DEPTH and isinstance(value, dict):
            for inner in ("text", "parts", "content", "value") if is_speech else ("role", "name"):
                if inner in value and "tool" not in str(value.get("type")):
                    return self._cell(place, key, value[inner], depth + 1)
        if is_speech:
            self.account.skip("parts of a message that are not text, such as images", place)
        return ""


def _label(conversation: dict[str, Any]) -> str:
    for key, value in conversation.items():
        if isinstance(value, str | int) and column_name(key) in CONVERSATION_COLUMNS | {"id"}:
            return str(value)
    return ""


def _as_record(place: str, value: Any) -> dict[str, Any]:
    """An object with its keys in one letter case. A list of two texts is a turn or an exchange."""
    if isinstance(value, dict):
        record = {key.strip().lower() if key.istitle() or key.isupper() else key: inner for key, inner in value.items()}
        return record if len(record) == len(value) else value
    if isinstance(value, list) and len(value) == 2:
        is_turn = isinstance(value[0], str) and value[0].isalpha() and exact_role(value[0]) and len(value[0]) > 3
        return dict(zip(("speaker", "text") if is_turn else ("user", "reply"), value, strict=True))
    raise NoDialogueError(
        f'{place}: expected a message such as {{"role": "user", "content": "hi"}}, or a pair such as '
        '{"user": "hi", "reply": "hello"}'
    )


def _is_tool_result(record: dict[str, Any]) -> bool:
    """Some APIs send a tool's answer as a message from the user."""
    parts = record.get("content")
    return isinstance(parts, list) and {isinstance(p, dict) and p.get("type") == "tool_result" for p in parts} == {True}
