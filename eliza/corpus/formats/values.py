"""Looks into JSON values that may not have the shape that their format promises."""

import re
from typing import Any

from eliza.corpus.model import Placed


def at(value: Any, *keys: str | int) -> Any:
    """What stands under the keys, else None."""
    try:
        for key in keys:
            value = None if isinstance(value, str) else value[key]
    except (LookupError, TypeError):
        return None
    return value


def items(place: str, value: Any) -> list[Placed]:
    return [(f"{place}[{index}]", item) for index, item in enumerate(value if isinstance(value, list) else ())]


def as_text(value: object) -> str:
    """Half of an emoji, which JSON can spell and no encoding can, becomes a replacement mark. NaN is no value."""
    return (
        ""
        if value is None or value != value
        else re.sub("[\ud800-\udfff]", "\ufffd", re.sub("\r\n?", "\n", str(value)))
    )
