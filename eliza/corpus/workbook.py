"""Excel workbooks: each sheet is a table."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from eliza.corpus.model import MAX_BYTES, NoDialogueError, Row, Table, TranscriptError, check_limit
from eliza.corpus.names import plain
from eliza.corpus.reading import Reading, listed

MAX_CELLS = 20_000_000  # in a sheet, counting the empty ones to the left of a filled one


def read_workbook(data: bytes, name: str, reading: Reading) -> Iterator[Table]:
    """Each sheet that is wanted and not empty."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if not any(re.fullmatch(r"xl/.*\.xml", part) for part in archive.namelist()):
                raise NoDialogueError(f"{name}: a document or archive that is no workbook. Save it as text or CSV.")
            check_limit(sum(part.file_size for part in archive.infolist()), MAX_BYTES, "bytes, once unpacked", name)
        import openpyxl

        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which do not concern us
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            tables = [_table(sheet, f"{name}[{sheet.title}]", reading) for sheet in _wanted(book, name, reading)]
    except ImportError as error:
        advice = "pip install 'eliza-evolve[xlsx]', or save the sheet as CSV"
        raise TranscriptError(f"{name}: reading a workbook needs openpyxl: {advice}.") from error
    except TranscriptError:
        raise
    except Exception as error:  # on a damaged file, openpyxl lets through whatever its zip and XML readers raise
        raise TranscriptError(f"{name}: the workbook is damaged ({error}). Save it again from Excel.") from error
    tables = [table for table in tables if table.rows]
    return (table if len(tables) > 1 else table._replace(label="") for table in tables)


def _wanted(book: Any, name: str, reading: Reading) -> Iterator[Any]:
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    chosen = set(map(plain, reading.options.sheet))
    if missing := [title for title in reading.options.sheet if plain(title) not in map(plain, sheets)]:
        raise TranscriptError(f"{name}: there is no sheet {listed(missing)}. The sheets are {listed(sheets)}.")
    for title, sheet in sheets.items():
        if plain(title) in chosen or (not chosen and sheet.sheet_state == "visible"):
            yield sheet
        elif not chosen:
            reading.skip("hidden sheets (--sheet reads one)", f"{name}[{title}]")


def _table(sheet: Any, name: str, reading: Reading) -> Table:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # the size that a sheet declares is often wrong, and would cut rows off
    rows: dict[int, list[str]] = {}
    cells = 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        check_limit(cells := cells + len(values) + 1, MAX_CELLS, "cells", name)
        whole = (int(value) if isinstance(value, float) and value.is_integer() else value for value in values)
        if any(texts := ["" if value is None else re.sub("\r+\n?", "\n", unescape(str(value))) for value in whole]):
            rows[number] = texts
    if reading.faq:
        _unmerge(sheet, rows, name, reading)
    return Table(name, sheet.title, [Row(f"{name}:{number}", texts) for number, texts in rows.items()])


def _unmerge(sheet: Any, rows: dict[int, list[str]], name: str, reading: Reading) -> None:
    """A cell that is merged down stands in each of its rows. One that is merged across, and alone, is a heading."""
    from openpyxl.utils import range_boundaries

    with sheet._get_source() as xml:  # openpyxl shows the merged cells only of a sheet that it holds whole
        merged = re.findall(rb"""mergeCell ref=["']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})""", xml.read())
    for span in merged:
        left, top, right, bottom = (edge or 0 for edge in range_boundaries(span.decode()))
        text = Row("", rows.get(top, [])).cell(left - 1)
        for number in filter(rows.__contains__, range(top + 1, bottom + 1)):
            rows[number] += [""] * (left - len(rows[number]))
            rows[number][left - 1] = text
        if text and right > left and top == bottom and sum(map(bool, rows[top])) == 1:
            reading.skip("headings", f"{name}:{top}")
            del rows[top]
