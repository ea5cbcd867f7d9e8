"""JSON transcripts. Objects that hold lists are opened until flat records remain, and those are read as a table."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from eliza.corpus.account import Account, listed
from eliza.corpus.columns import Row, column_name, holds_speech, is_header
from eliza.corpus.documents import count_replies, json_values
from eliza.corpus.labelled import read_labelled
from eliza.corpus.model import NoDialogueError, ReadOptions, TranscriptError
from eliza.corpus.names import CONVERSATION_COLUMNS, HEADINGS, REPLY_COLUMNS, SPEAKER_COLUMNS, USER_COLUMNS, exact_role
from eliza.corpus.saved import is_exact_header, read_exact
from eliza.corpus.table import read_table
from eliza.corpus.turns import Dialogue
from eliza.files import normalise

MAX_DEPTH = 20
MAX_KEYS = 200  # different ones, among the records of one list
_LISTS = HEADINGS | {
    "messages", "chat messages", "conversations", "turns", "utterances", "exchanges", "pairs", "contents", "history",
}  # fmt: skip
_MESSENGER = {"sender_name", "timestamp_ms"}

Placed = tuple[str, Any]


def read_json(text: str, name: str, options: ReadOptions, account: Account) -> Iterator[Dialogue]:
    account.check_room(count_replies(text, options), name)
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
        if _is_tree(value):
            return [(_label(value), self._last_branch(place, value["mapping"], value["current_node"]))]
        lists = [key for key, inner in value.items() if isinstance(inner, list) and column_name(key) in _LISTS]
        if len(lists) > 1:
            lists = [key for key in lists if value[key]]
        if len(lists) > 1:
            raise TranscriptError(f"{place}: each of {listed(lists)} could be the conversation. Keep one of them.")
        if lists:
            return [(_label(value), self._turns_under(lists[0], place, value))]
        if self._is_record(value):
            return [("", _items(place, records))] if (records := self._by_column(value)) else []
        if texts := [key for key in value if _is_whole_text(key, value[key])]:
            return [(_label(value), [(f"{place}.{key}", value[key])]) for key in texts]
        return [
            (_as_text(key), _items(f"{place}.{key}", inner) if isinstance(inner, list) else [(f"{place}.{key}", inner)])
            for key, inner in value.items()
            if self._may_hold_dialogue(inner)
        ]

    def _turns_under(self, key: str, place: str, conversation: dict[str, Any]) -> list[Placed]:
        """A conversation's list. Some sets keep earlier pairs in `history`, and the last exchange beside it."""
        items = _items(f"{place}.{key}", conversation[key])
        if conversation.get("system"):
            self.account.skip("system and tool turns", place)
        beside = {name: text for name, text in conversation.items() if text and isinstance(text, str)}
        users, replies = ([name for name in beside if column_name(name) in it] for it in (USER_COLUMNS, REPLY_COLUMNS))
        if users and replies and all(_is_pair(item) for _, item in items):
            keys = (self.options.user_column or users[0], self.options.reply_column or replies[0])
            return [*((where, dict(zip(keys, pair, strict=True))) for where, pair in items), (place, beside)]
        if users or replies:
            self.account.skip("prompts and replies that stand beside a list of messages", place)
        return items

    def _last_branch(self, place: str, nodes: dict[str, Any], last: str) -> list[Placed]:
        """ChatGPT exports a tree, which branches wherever a message was edited or made again."""
        unread, branch = dict(nodes), list[Placed]()
        while isinstance(node := unread.pop(last, None), dict):
            if node.get("message"):
                branch.append((f"{place}.mapping.{last}", node["message"]))
            last = str(node.get("parent"))
        for name in unread:
            self.account.skip("messages on abandoned branches", f"{place}.mapping.{name}")
        return branch[::-1]

    def _by_column(self, table: dict[str, Any]) -> list[dict[str, Any]]:
        """The records of a table that is kept as a list for each column or, as pandas writes it, a numbered object."""
        columns = {
            key: list(inner.values()) if isinstance(inner, dict) else inner
            for key, inner in table.items()
            if isinstance(inner, list) or (isinstance(inner, dict) and all(map(str.isdecimal, inner)))
        }
        if not is_header(list(columns), self.options) or len(set(map(len, columns.values()))) > 1:
            return []
        return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]

    def _is_record(self, value: dict[str, Any]) -> bool:
        return is_header(list(value), self.options) or any(column_name(key) in SPEAKER_COLUMNS for key in value)

    def _may_hold_dialogue(self, value: Any, depth: int = 0) -> bool:
        """Tells the `data` of a wrapper from its `meta`."""
        if isinstance(value, dict):
            if self._is_record(value) or _is_tree(value) or any(column_name(key) in _LISTS for key in value):
                return True
            value = [inner for inner in value.values() if not _is_pair(inner)]
        if not isinstance(value, list) or depth > MAX_DEPTH:
            return False
        return any(_is_pair(item) or self._may_hold_dialogue(item, depth + 1) for item in value)

    def _table(self, items: list[Placed]) -> Iterator[Dialogue]:
        place = items[0][0]
        if all(isinstance(value, str) for _, value in items):
            lines = ((where, line) for where, text in items for line in normalise(_as_text(text)).split("\n"))
            return read_labelled(lines, place, self.options, self.account)
        are_turns = all(_is_pair(value) and exact_role(str(value[0])) for _, value in items)
        records = [(where, _as_record(where, value, is_turn=are_turns)) for where, value in items]
        keys = list(dict.fromkeys(key for _, record in records for key in record))
        if len(keys) > MAX_KEYS:
            raise NoDialogueError(f"{place}: the records have more than the limit of {MAX_KEYS} different keys")
        rows = [Row(place, keys)]
        for where, record in records:
            if _is_tool_result(record):
                self.account.skip("system and tool turns", where)
            elif any(cells := [self._cell(where, key, record.get(key)) for key in keys]):
                rows.append(Row(where, list(map(_ungarbled, cells)) if record.keys() >= _MESSENGER else cells))
        return read_table(rows, place, self.options, self.account, keyed=True)

    def _cell(self, place: str, key: str, value: Any, depth: int = 0) -> str:
        """A value as text. Speech may come as a list of parts, and a speaker as an object."""
        if not isinstance(value, dict | list):
            is_missing = isinstance(value, float) and math.isnan(value)  # as pandas writes an empty cell
            return "" if is_missing else _as_text(value)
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


def _as_text(value: object) -> str:
    """Half of an emoji, which JSON can spell and no encoding can, becomes a replacement mark."""
    return "" if value is None else re.sub("[\ud800-\udfff]", "\ufffd", re.sub("\r\n?", "\n", str(value)))


def _ungarbled(text: str) -> str:
    """Facebook's and Instagram's exports spell each byte of UTF-8 as a letter of its own."""
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text


def _is_pair(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 2 and not any(isinstance(each, dict | list) for each in value)


def _is_tree(value: dict[str, Any]) -> bool:
    return isinstance(value.get("mapping"), dict) and isinstance(value.get("current_node"), str)


def _is_whole_text(key: str, value: Any) -> bool:
    """Whether it is a conversation kept as labelled text in one string."""
    return isinstance(value, str) and column_name(key) in HEADINGS | {"text"} and "\n" in value and ":" in value


def _label(conversation: dict[str, Any]) -> str:
    for key, value in conversation.items():
        if isinstance(value, str | int) and column_name(key) in CONVERSATION_COLUMNS | {"id"}:
            return _as_text(value)
    return ""


def _as_record(place: str, value: Any, *, is_turn: bool) -> dict[str, Any]:
    """An object with its keys in one letter case. A list of two texts is a turn or an exchange."""
    if isinstance(value, dict):
        record = {key.strip().lower() if key.istitle() or key.isupper() else key: inner for key, inner in value.items()}
        return record if len(record) == len(value) else value
    if _is_pair(value):
        return dict(zip(("speaker", "text") if is_turn else ("user", "reply"), value, strict=True))
    raise NoDialogueError(
        f'{place}: expected a message such as {{"role": "user", "content": "hi"}}, or a pair such as '
        '{"user": "hi", "reply": "hello"}'
    )


def _is_tool_result(record: dict[str, Any]) -> bool:
    """Some APIs send a tool's answer as a message from the user."""
    parts = record.get("content")
    return isinstance(parts, list) and {isinstance(p, dict) and p.get("type") == "tool_result" for p in parts} == {True}
