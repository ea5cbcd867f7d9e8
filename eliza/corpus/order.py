"""Puts a conversation's rows in order, so that a table sorted some other way still reads."""

import re
from datetime import UTC, datetime

from eliza.corpus.account import Account
from eliza.corpus.columns import Layout, Row

_EPOCH = re.compile(r"[0-9]{9,19}(\.[0-9]{1,9})?")
_LOCAL = re.compile(
    r"(?:(\d\d?)([./-])(\d\d?)\2(\d\d|\d{4}),? +)?(\d\d?):(\d\d)(?::(\d\d))?(?: ?([ap])\.?m\.?)?", re.IGNORECASE
)


def in_order(rows: list[Row], layout: Layout, account: Account) -> list[Row]:
    """The rows by turn number or, failing that, by date and time."""
    keys = _numbers(rows, layout.order) or _moments([row.cell(layout.time) for row in rows])
    if keys == sorted(keys):
        return rows
    account.assume("conversations whose rows were put in order of turn number or time", rows[0].place)
    places = range(len(rows))[:: -1 if _is_falling(keys) else 1]  # newest first: ties too
    return [rows[index] for index in sorted(places, key=keys.__getitem__)]


def _is_falling(keys: list[float]) -> bool:
    return keys == sorted(keys, reverse=True)


def _numbers(rows: list[Row], column: int | None) -> list[float]:
    cells = [row.cell(column) for row in rows]
    usable = all(re.fullmatch(r"[0-9]{1,15}(\.0)?", cell) for cell in cells) and len(set(cells)) == len(cells)
    return list(map(float, cells)) if usable else []


def _moments(cells: list[str]) -> list[float]:
    if all(map(_EPOCH.fullmatch, cells)):
        return list(map(float, cells))
    try:
        return [datetime.fromisoformat(cell).timestamp() for cell in cells]
    except (ValueError, OverflowError, OSError):
        pass
    # A local time may have its day or its month first, or pass midnight. So it is trusted only to show that the
    # newest row comes first, and only if no reading leaves the rows as they are.
    readings = [keys for day_first in (True, False) if (keys := _local(cells, day_first=day_first))]
    if any(keys == sorted(keys) for keys in readings):
        return []
    return next((keys for keys in readings if _is_falling(keys) and len(set(keys)) > 2), [])


def _local(cells: list[str], *, day_first: bool) -> list[float]:
    keys = []
    for cell in cells:
        if not (found := _LOCAL.fullmatch(cell)):
            return []
        first, second, year = (int(found[group] or 1) for group in (1, 3, 4))
        hour, minute, seconds = (int(found[group] or 0) for group in (5, 6, 7))
        day, month = (first, second) if day_first else (second, first)
        if found[8]:
            hour = hour % 12 + 12 * (found[8].lower() == "p")
        try:
            keys.append(datetime(year + 2000 * (year < 100), month, day, hour, minute, seconds, tzinfo=UTC).timestamp())
        except ValueError:
            return []
    return keys
