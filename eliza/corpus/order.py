"""Puts a conversation's rows in order, so that a table sorted some other way still reads."""

import re
from contextlib import suppress
from datetime import datetime

from eliza.corpus.columns import Layout
from eliza.corpus.model import Row
from eliza.corpus.reading import Reading


def in_order(rows: list[Row], layout: Layout, reading: Reading) -> list[Row]:
    """The rows by turn number or, failing that, by date and time."""
    turns = [row.cell(layout.order) for row in rows]
    numbered = all(re.fullmatch(r"[0-9]{1,15}(\.0)?", turn) for turn in turns) and len(set(turns)) == len(turns)
    keys = list(map(float, turns)) if numbered else _moments([row.cell(layout.time) for row in rows])
    if keys == sorted(keys):
        return rows
    reading.assume("conversations whose rows were put in order of turn number or time", rows[0].place)
    places = range(len(rows))[:: -1 if keys == sorted(keys, reverse=True) else 1]  # newest first: ties too
    return [rows[index] for index in sorted(places, key=keys.__getitem__)]


def _moments(cells: list[str]) -> list[float]:
    if all(re.fullmatch(r"[0-9]{9,19}(\.[0-9]{1,9})?", cell) for cell in cells):
        return list(map(float, cells))
    with suppress(ValueError, OverflowError, OSError):
        return [datetime.fromisoformat(cell).timestamp() for cell in cells]
    if not all(":" in cell and len(cell) < 50 for cell in cells):
        return []
    from dateutil.parser import parse

    # A local time may have its day or its month first, or pass midnight. So it is trusted only to show that the
    # newest row comes first, and only if no reading leaves the rows as they are.
    falling: list[float] = []
    for day_first in (True, False):
        with suppress(ValueError, ArithmeticError, OSError):
            keys = [parse(cell, dayfirst=day_first, ignoretz=True).timestamp() for cell in cells]
            if keys == sorted(keys):
                return []
            if keys == sorted(keys, reverse=True) and len(set(keys)) > 2:
                falling = keys
    return falling
