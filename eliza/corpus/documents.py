"""The text of JSON and JSON Lines alike: a run of values, each with the place where it starts."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from eliza.corpus.account import listed
from eliza.corpus.columns import column_name, side_of
from eliza.corpus.model import ReadOptions, TranscriptError
from eliza.corpus.names import SPEAKER_COLUMNS, Role, exact_role, plain

_SPACE = re.compile(r"\s*")
_MEMBER = re.compile(r'("([^"\\\n]{1,40})" ?: ?")(?:([^"\\\n]{1,40})")?')
_PAIR = re.compile(r'(?:\[\s*)?\[\s*"([^"\\]*)(?:[^"\\]|\\.)*+",\s*"(?:[^"\\]|\\.)*+("\s*\])')
_SAMPLE = 65_536  # characters


def json_values(text: str, name: str) -> Iterator[tuple[str, Any]]:
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, strict=False)
    line, counted, end = 1, 0, 0
    while (start := _skip_space(text, end)) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            begun = f", in the value that starts on line {line}" if error.lineno != line else ""
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            raise TranscriptError(f"{name}:{error.lineno}:{error.colno}: not valid JSON: {cause}{begun}") from error
        except RecursionError as error:
            raise TranscriptError(f"{name}:{line}: the JSON is nested too deeply") from error
        except ValueError as error:
            raise TranscriptError(f"{name}:{line}: not valid JSON: {error}") from error
        yield f"{name}:{line}", value


def count_replies(text: str, options: ReadOptions) -> int:
    """How often the text repeats what marks a reply near its start. It is not parsed, so a limit can act at once."""
    marks = set()
    for member in _MEMBER.finditer(text, 0, _SAMPLE):
        key, value = column_name(member[2]), member[3] or ""
        if key == column_name(options.reply_column) if options.reply_column else side_of(key) is Role.BOT:
            marks.add(member[1])
        elif key in SPEAKER_COLUMNS and (
            plain(value) in map(plain, options.bot) if options.bot else exact_role(value) is Role.BOT
        ):
            marks.add(member[0])
    if (pair := _PAIR.match(text[:_SAMPLE].lstrip())) and not exact_role(pair[1]):
        marks.add(pair[2])
    return max(map(text.count, sorted(marks)[:10]), default=0)


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        repeated = (key for key, count in Counter(key for key, _ in pairs).items() if count > 1)
        raise ValueError(f"an object has the key {listed(repeated)} twice, so one value would be lost")
    return record
