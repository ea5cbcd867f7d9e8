"""The values in JSON, JSON Lines and YAML, each with the place where it starts. A key may not stand twice."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from eliza.corpus.model import NoDialogueError, Placed, TranscriptError
from eliza.corpus.reading import listed

_START = re.compile(r"\S")


def json_values(text: str, name: str) -> Iterator[Placed]:
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, strict=False)
    line, counted, end = 1, 0, 0
    while found := _START.search(text, end):
        start = found.start()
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


def yaml_value(text: str, name: str) -> Any:
    """Every scalar is text, so that the reply `No` is not False. Aliases, which can swell without end, are refused."""
    import yaml

    class Loader(yaml.BaseLoader):
        def construct_mapping(self, node: Any, deep: bool = False) -> Any:
            return _without_repeats([(str(key), value) for key, value in self.construct_pairs(node, deep)])

    try:
        if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text, Loader)):
            raise ValueError("it has an alias, such as *name")
        documents = list(yaml.load_all(text, Loader))
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        line = f":{mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
        raise NoDialogueError(f"{name}{line}: cannot be read as YAML: {getattr(error, 'problem', error)}") from error
    return documents[0] if len(documents) == 1 else documents


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        repeated = (key for key, count in Counter(key for key, _ in pairs).items() if count > 1)
        raise ValueError(f"an object has the key {listed(repeated)} twice, so one value would be lost")
    return record
