"""CSV and its relatives: finds the separator, and gives the rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from eliza.corpus.columns import HEADER_WITHIN, is_header
from eliza.corpus.model import Placed, ReadOptions, Row, TranscriptError
from eliza.corpus.names import exact_role

_SEPARATORS = "\t;,|"
_DECLARATION = re.compile(r'"?sep=([^\n"\w ])"?[,;\t]*\n', re.IGNORECASE)  # Excel's first line
_LABEL = re.compile(r"[^:]{0,60}[^\d\s:] ?:(?!//)")


def is_table(text: str, options: ReadOptions) -> bool:
    """Whether a file whose name does not say so is a table: it has a header, or speakers set off by tabs."""
    if _DECLARATION.match(text):
        return True
    for separator in _SEPARATORS:
        rows = _head(text, separator)
        for index, cells in enumerate(rows[:10]):
            as_wide = [len(row) == len(cells) for row in rows[index:]]
            if ":" not in cells[0] and is_header(cells, options) and 2 * sum(as_wide) > len(as_wide):
                return True
    rows = _head(text, "\t")
    tabbed = [row for row in rows if len(row) > 1 and row[0] and not any(map(_LABEL.match, row[:-1]))]
    return 2 * sum(len(row[0]) <= 40 and not _LABEL.match(row[-1]) for row in tabbed) > len(rows)


def is_labelled(text: str) -> bool:
    """Whether a file named as a table holds plain lines such as `User: Well, no.`"""
    lines = [line for line in text[:65536].split("\n") if line.strip()][:HEADER_WITHIN]
    labels = (re.match(r'"?([^\W\d][\w .]{0,39}): \w', line) for line in lines)
    return 3 * sum(bool(label and exact_role(label[1])) for label in labels) > len(lines)


def unquoted(lines: list[Placed]) -> list[Placed]:
    """A spreadsheet with one column puts quotes round the lines that hold a separator."""
    return [(place, re.sub(r'^"(.*)"$', lambda line: line[1].replace('""', '"'), text)) for place, text in lines]


def rows_of(text: str, name: str, options: ReadOptions) -> list[Row]:
    if declared := _DECLARATION.match(text):
        separator, text = declared[1], "\n" + text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda separator: _fit(_head(text, separator), options))
    try:
        return list(_rows(text, name, separator))
    except TranscriptError:
        unspaced = re.sub(f'(?<=") +(?=[{re.escape(separator)}\n]|\\Z)', "", text)
        with suppress(TranscriptError):  # in a file typed by hand, spaces may follow a closing quote
            return list(_rows(unspaced, name, separator))
        if separator != "\t" or re.search(r'(^|\t)"[^"\t\n]*"(\t|$)', text[:4096], re.MULTILINE):
            raise
        return list(_rows(text, name, separator, quote=None))  # many programs write TSV with no quoting


def _head(text: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text[:65536]), delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):
        return list(islice(filter(any, reader), HEADER_WITHIN))
    return []


def _fit(rows: list[list[str]], options: ReadOptions) -> tuple[bool, int]:
    """The right separator reveals a header, and the most rows of one width."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return any(is_header(row, options) for row in rows), max(widths.values(), default=0)


def _rows(text: str, name: str, separator: str, quote: str | None = '"') -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, quotechar=quote, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield Row(f"{name}:{line}", cells)
            line = reader.line_num + 1
    except csv.Error as error:
        cause = 'a double quote is not closed, or text follows it. Inside a quoted cell, write each " as ""'
        if "field limit" in str(error):
            cause = f"a cell is longer than the limit of {csv.field_size_limit():,} characters, or a quote is open"
        raise TranscriptError(f"{name}:{line}: {cause}.") from error
