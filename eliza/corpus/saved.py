"""Exact transcripts: the chat's own format, and the replay files that share its lines.

Both are JSON Lines: a header, then one {"user", "reply"} object a line. Their text is never trimmed or normalised,
because a replay must give the script the very characters that were typed.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from eliza.corpus.documents import json_values
from eliza.corpus.model import MAX_BYTES, Dialogue, Exchange, Placed, TranscriptError
from eliza.files import decode, read_bytes, write_text

FORMAT = "eliza-transcript"
VERSION = 1

# Characters that UTF-8, an editor or a terminal would not leave alone.
_FRAGILE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")


@dataclass(frozen=True)
class Saved:
    """A saved chat. `state` is the JSON value that was saved with it, or None."""

    exchanges: tuple[Exchange, ...]
    state: Any = None


def save_transcript(
    path: str | Path, exchanges: Iterable[Exchange], *, state: Any = None, overwrite: bool = False
) -> None:
    """Write one conversation, so that `read_transcripts` and `load_saved` give back exactly these exchanges."""
    header = {"format": FORMAT, "version": VERSION} | ({} if state is None else {"state": state})
    records = [header, *map(record_of, exchanges)]
    write_text(path, "".join(json_line(record) + "\n" for record in records), overwrite=overwrite)


def load_saved(path: str | Path) -> Saved:
    """Read back a file that `save_transcript` wrote."""
    text = decode(read_bytes(path, limit=MAX_BYTES), str(path))
    values = list(json_values(text, str(path))) if text.lstrip().startswith("{") else []
    if not values or values[0][1].get("format") != FORMAT:
        raise TranscriptError(f"{path}: not a chat that /save wrote")
    first, *others = read_exact(values)
    if others:
        raise TranscriptError(f"{path}: holds {len(others) + 1} saved chats, not one")
    return Saved(tuple(first.exchanges), values[0][1].get("state"))


def record_of(exchange: Exchange) -> dict[str, Any]:
    return {"user": exchange.user, "reply": exchange.reply} | ({"taught": True} if exchange.taught else {})


def json_line(record: dict[str, Any]) -> str:
    """One line of JSON, with letters left readable."""
    return _FRAGILE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(record, ensure_ascii=False))


def is_exact_header(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    return value.get("format") == FORMAT or ("script" in value and value.keys() <= {"script", "source"})


def read_exact(values: list[Placed]) -> list[Dialogue]:
    """The conversations of a file that starts with a header. Each further header starts another."""
    dialogues: list[Dialogue] = []
    for place, value in values:
        if is_exact_header(value):
            if "format" in value and value.get("version") != VERSION:
                raise TranscriptError(
                    f"{place}: saved in version {value.get('version')} of the format, and this eliza reads version "
                    f"{VERSION}. Upgrade eliza-evolve."
                )
            dialogues.append(Dialogue("", []))
        elif isinstance(value, dict) and isinstance(value.get("user"), str) and isinstance(value.get("reply"), str):
            dialogues[-1].exchanges.append(Exchange(value["user"], value["reply"], value.get("taught") is True))
        else:
            raise TranscriptError(f'{place}: expected {{"user": TEXT, "reply": TEXT}}')
    return dialogues
