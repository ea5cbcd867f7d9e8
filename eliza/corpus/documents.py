"""Parses JSON and JSON Lines alike, as a run of values with the place where each starts."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from eliza.corpus.account import listed
from eliza.corpus.model import TranscriptError

_SPACE = re.compile(r"\s*")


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


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        repeated = (key for key, count in Counter(key for key, _ in pairs).items() if count > 1)
        raise ValueError(f"an object has the key {listed(repeated)} twice, so one value would be lost")
    return record
