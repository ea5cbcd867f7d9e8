"""JSON and YAML. Lists are opened until an app's messages or flat records remain; the records are a table."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from eliza.corpus.columns import are_names, column_name, holds_speech, is_header
from eliza.corpus.formats import JSON_FORMATS
from eliza.corpus.formats.values import as_text, items
from eliza.corpus.labelled import read_labelled
from eliza.corpus.model import Dialogue, NoDialogueError, Placed, Row, Table, TranscriptError
from eliza.corpus.names import CONVERSATION_COLUMNS, HEADINGS, REPLY_COLUMNS, SPEAKER_COLUMNS, USER_COLUMNS, exact_role
from eliza.corpus.reading import Reading, listed
from eliza.corpus.saved import is_exact_header, read_exact
from eliza.corpus.turns import tidy
from eliza.terminal import without_escapes

MAX_DEPTH = 20
MAX_KEYS = 200  # different ones, among the records of one list
_LISTS = HEADINGS | {"messages", "chat messages", "conversations", "turns", "utterances", "exchanges", "pairs"}
_LISTS |= {"contents", "history"}

Parts = Iterator[Dialogue | Table]


def read_values(values: list[Placed], name: str, reading: Reading) -> Parts:
    if values and is_exact_header(values[0][1]):
        reading.kind = "a saved chat"
        for label, exchanges in read_exact(values):  # a taught reply was typed at a terminal, and is never replayed
            yield Dialogue(label, [replace(e, reply=without_escapes(e.reply)) if e.taught else e for e in exchanges])
        return
    values = [(name, values[0][1])] if len(values) == 1 else values
    for key in re.findall(r"[^./\[\]*$]+", reading.options.messages or ""):
        values = list(_under(values, key))
        if not values:
            raise NoDialogueError(f'{name}: --messages {reading.options.messages}: there is no "{key}" at that place')
    yield from _walk(values, "", 0, reading)


def _under(values: list[Placed], key: str) -> Iterator[Placed]:
    """What each value holds under a key. A list on the way stands for all its items, unless the key is a number."""
    for place, value in values:
        if isinstance(value, dict) and key in value:
            yield f"{place}.{key}", value[key]
        elif isinstance(value, list):
            inside = items(place, value)
            yield from inside[int(key) :][:1] if key.isdecimal() else _under(inside, key)


def _walk(values: list[Placed], label: str, depth: int, reading: Reading) -> Parts:
    """The conversations in one list, whose items are its records or hold conversations of their own."""
    if values and depth > MAX_DEPTH:
        raise TranscriptError(f"{values[0][0]}: the JSON is nested deeper than the limit of {MAX_DEPTH}")
    for kind, recognise, read in JSON_FORMATS if values else ():
        if recognise(values[0][1]):
            reading.kind = kind
            yield from (each._replace(label=each.label or label) for each in read(values, reading))
            return
    flat: list[Placed] = []
    for place, value in values:
        if inner := _inner_lists(place, value, reading):
            for inner_label, inner_values in inner:
                yield from _walk(inner_values, inner_label or label * isinstance(value, list), depth + 1, reading)
        else:
            flat.append((place, value))
    try:
        yield from _table(flat, label, reading) if flat else ()
    except NoDialogueError:
        if len(flat) == len(values) and depth < 2:
            raise
        reading.skip("sheets and JSON values that hold no conversation", flat[0][0])


def _inner_lists(place: str, value: Any, reading: Reading) -> list[tuple[str, list[Placed]]]:
    """The lists of turns or of conversations that a value holds, each with its label. A record holds none."""
    if not isinstance(value, dict):
        return [("", items(place, value))] if isinstance(value, list) and not _is_pair(value) else []
    keys = [key for key, inner in value.items() if isinstance(inner, list) and column_name(key) in _LISTS]
    if not keys and _is_record(value, reading):  # unless it has a list, or as pandas writes an object, for each column
        columns = {
            key: list(v.values()) if isinstance(v, dict) and all(map(str.isdecimal, v)) else v
            for key, v in value.items()
        }
        columns = {key: cells for key, cells in columns.items() if isinstance(cells, list)}
        if not is_header(columns, reading.options) or len(set(map(len, columns.values()))) > 1:
            return []
        return [
            ("", items(place, [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]))
        ]
    if not keys:
        texts = [key for key in value if column_name(key) in HEADINGS | {"text"} and isinstance(value[key], str)]
        if texts := [key for key in texts if "\n" in value[key] and ":" in value[key]]:  # labelled text in one string
            return [(_label(value), [(f"{place}.{key}", value[key])]) for key in texts]
        keys = [key for key, inner in value.items() if _may_hold_dialogue(inner, reading)]
        if not _label(value) or not all(isinstance(value[key], list) for key in keys):
            return [(as_text(key), [(f"{place}.{key}", value[key])]) for key in keys]
    if len(keys := [key for key in keys if value[key]] or keys[:1]) > 1:
        raise TranscriptError(f"{place}: each of {listed(keys)} could be the conversation. Name one with --messages.")
    return [(_label(value), _turns_under(key, place, value, reading)) for key in keys]


def _turns_under(key: str, place: str, conversation: dict[str, Any], reading: Reading) -> list[Placed]:
    """A conversation's list. Some sets keep earlier pairs in `history`, and the last exchange beside it."""
    turns = items(f"{place}.{key}", conversation[key])
    if conversation.get("system"):
        reading.skip("system and tool turns", place)
    beside = {name: text for name, text in conversation.items() if text and isinstance(text, str)}
    users, replies = ([name for name in beside if column_name(name) in it] for it in (USER_COLUMNS, REPLY_COLUMNS))
    if users and replies and all(_is_pair(turn) for _, turn in turns):
        keys = (reading.options.user_column or users[0], reading.options.reply_column or replies[0])
        return [*((where, dict(zip(keys, pair, strict=True))) for where, pair in turns), (place, beside)]
    if users or replies:
        reading.skip("prompts and replies that stand beside a list of messages", place)
    return turns


def _is_record(value: dict[str, Any], reading: Reading) -> bool:
    return is_header(value, reading.options) or any(column_name(key) in SPEAKER_COLUMNS for key in value)


def _is_pair(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 2 and not any(isinstance(each, dict | list) for each in value)


def _may_hold_dialogue(value: Any, reading: Reading, depth: int = 0) -> bool:
    """Tells the `data` of a wrapper from its `meta`."""
    if any(recognise(value) for _, recognise, _ in JSON_FORMATS):
        return True
    if isinstance(value, dict):
        if _is_record(value, reading) or any(column_name(key) in _LISTS for key in value):
            return True
        value = [inner for inner in value.values() if not _is_pair(inner)]
    inside = value if isinstance(value, list) and depth <= MAX_DEPTH else []
    return any(_is_pair(item) or _may_hold_dialogue(item, reading, depth + 1) for item in inside)


def _label(value: Any) -> str:
    keys = (
        [key for key in value if column_name(key) in CONVERSATION_COLUMNS | {"id"}] if isinstance(value, dict) else []
    )
    return next((as_text(value[key]) for key in keys if isinstance(value[key], str | int)), "")


def _table(values: list[Placed], label: str, reading: Reading) -> Parts:
    """A list of texts is labelled text, and a list of two texts is a turn or an exchange."""
    place = values[0][0]
    if all(isinstance(value, str) for _, value in values):
        lines = [(where, line) for where, text in values for line in tidy(as_text(text)).split("\n")]
        yield from (each._replace(label=label) for each in read_labelled(lines, place, reading))
        return
    firsts = [str(value[0]) for _, value in values if _is_pair(value)]
    are_turns = all(map(exact_role, firsts)) or are_names(firsts, reading.options)
    pair = ("speaker", "text") if are_turns and not (reading.options.user_column or reading.faq) else ("user", "reply")
    records = []
    for where, value in values:
        if not isinstance(value, dict) and not _is_pair(value):
            example = '{"role": "user", "content": "hi"}, or a pair such as {"user": "hi", "reply": "hello"}'
            raise NoDialogueError(f"{where}: expected a message such as {example}")
        record = value if isinstance(value, dict) else dict(zip(pair, value, strict=True))
        lower = {key.strip().lower() if key.istitle() or key.isupper() else key: v for key, v in record.items()}
        parts = record.get("content")
        if isinstance(parts, list) and {isinstance(p, dict) and p.get("type") == "tool_result" for p in parts} == {
            True
        }:
            reading.skip("system and tool turns", where)  # some APIs send a tool's answer as the user's message
        elif isinstance(about := record.get("metadata"), dict) and (about.get("private") or about.get("internal")):
            reading.skip("private notes", where)
        else:
            records.append((where, lower if len(lower) == len(record) else record))
    keys = list(dict.fromkeys(key for _, record in records for key in record))
    if len(keys) > MAX_KEYS:
        raise NoDialogueError(f"{place}: the records have more than the limit of {MAX_KEYS} different keys")
    rows = [Row(where, [_cell(where, key, record.get(key), reading) for key in keys]) for where, record in records]
    yield Table(place, label, [Row(place, keys), *rows], keyed=True)


def _cell(place: str, key: str, value: Any, reading: Reading, depth: int = 0) -> str:
    """A value as text. Speech may come as a list of parts, and a speaker as an object."""
    if not isinstance(value, dict | list):
        return as_text(value)
    is_speech = holds_speech(key) or key == reading.options.text_column
    if depth < MAX_DEPTH and isinstance(value, list) and is_speech:
        return " ".join(filter(None, (_cell(place, key, part, reading, depth + 1).strip() for part in value)))
    if depth < MAX_DEPTH and isinstance(value, dict) and not re.search("tool|reasoning", str(value.get("type"))):
        if not is_speech:
            kind = value.get("type") if exact_role(str(value.get("type"))) else None
            return as_text(reading.called(value.get("role"), kind, *map(value.get, ("name", "displayName", "id"))))
        for inner in ("text", "parts", "content", "value"):
            if inner in value:
                return _cell(place, key, value[inner], reading, depth + 1)
    if is_speech:
        reading.skip("parts of a message that are not text, such as images", place)
    return ""
