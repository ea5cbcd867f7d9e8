"""FAQ sheets: a table of questions and answers, in which each row stands alone."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from eliza.corpus.account import Account
from eliza.corpus.columns import Layout, Row, column_name, find_layout
from eliza.corpus.delimited import delimited_rows
from eliza.corpus.documents import json_values
from eliza.corpus.model import MAX_BYTES, Exchange, ReadOptions, TranscriptError
from eliza.corpus.sources import find_sources
from eliza.corpus.table import _tidied
from eliza.corpus.workbook import _load
from eliza.errors import ElizaError
from eliza.files import decode, read_bytes

Paths = Iterable[str | Path] | str | Path


def read_faq(
    paths: Paths, options: ReadOptions | None = None, *, warn: Callable[[str], None] | None = None
) -> list[Exchange]:
    """The rows of FAQ sheets, in order. A question with no answer has the reply "": it is one to decline."""
    account = Account()
    found = [each for _, layout, rows in _sheets(paths, options, account) for each in _pairs(layout, rows)]
    if warn:
        for line in account.warnings():
            warn(line)
    return found


def looks_like_faq(paths: Paths, options: ReadOptions | None = None) -> bool:
    """Whether a table has no conversations, and is headed as questions or has two columns and answers that repeat."""
    try:
        for header, layout, rows in _sheets(paths, options, Account()):
            answers = [each.reply for each in _pairs(layout, rows) if each.reply]
            asks = header and column_name(header.cell(layout.first)) in ("question", "q", "pytanie", "cwestiwn")
            if not layout.conversation and (asks or (layout.width == 2 and 3 * len(set(answers)) <= 2 * len(answers))):
                return True
    except (ElizaError, OSError, LookupError, AttributeError, TypeError):
        pass
    return False


def _pairs(layout: Layout, rows: list[Row]) -> Iterator[Exchange]:
    for row in rows:
        question, answer = (re.sub("^'(?=[-=+@])", "", row.cell(column)) for column in (layout.first, layout.second))
        if question:
            yield Exchange(question, answer)


def _sheets(
    paths: Paths, options: ReadOptions | None, account: Account
) -> Iterator[tuple[Row | None, Layout, list[Row]]]:
    options = options or ReadOptions()
    for given in [paths] if isinstance(paths, str | Path) else paths:
        for path, name, _ in find_sources(given, account):
            data = read_bytes(path, limit=MAX_BYTES)
            if data.startswith(b"PK"):
                tables = list(_load(data, name, options, account).values())
            elif (text := decode(data, name, encoding=options.encoding)).lstrip().startswith(("[", "{")):
                records = [each for _, v in json_values(text, name) for each in (v if isinstance(v, list) else [v])]
                keys = list(records[0])
                tables = [[Row(name, keys), *(Row(name, [str(r.get(k) or "") for k in keys]) for r in records)]]
            else:
                tables = [delimited_rows(text, name, options)]
            for table in tables:
                if not (rows := list(_tidied(table, keyed=False))):
                    raise TranscriptError(f"{name}: is empty")
                start, header, layout = find_layout(rows, options)
                if not layout.pairs:
                    raise TranscriptError(f"{name}: an FAQ sheet needs columns headed question and answer")
                yield header, layout, rows[start:]
