"""Excel workbooks: each sheet is a table."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from eliza.corpus.account import Account, listed
from eliza.corpus.columns import Row
from eliza.corpus.model import MAX_BYTES, NoDialogueError, ReadOptions, TranscriptError
from eliza.corpus.names import plain
from eliza.corpus.table import read_table
from eliza.corpus.turns import Dialogue

MAX_CELLS = 20_000_000  # in a sheet, counting the empty ones to the left of a filled one


def read_workbook(data: bytes, name: str, options: ReadOptions, account: Account) -> Iterator[Dialogue]:
    sheets = _load(data, name, options, account)
    refusals: list[NoDialogueError] = []
    for title, rows in sheets.items():
        try:
            for dialogue in read_table(rows, f"{name}[{title}]", options, account):
                yield dialogue._replace(label=f"{title}/{dialogue.label}") if len(sheets) > 1 else dialogue
        except NoDialogueError as error:
            refusals.append(error)
        except TranscriptError as error:
            if len(sheets) == 1:
                raise
            raise TranscriptError(f"{error} To read only some of {listed(sheets)}, give --sheet.") from error
    if refusals and len(refusals) == len(sheets):
        raise refusals[0]
    account.passed_over += map(str, refusals)


def _load(data: bytes, name: str, options: ReadOptions, account: Account) -> dict[str, list[Row]]:
    """The rows of each sheet that is wanted and not empty."""
    try:
        _check_archive(data, name)
        import openpyxl

        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which do not concern us
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = {sheet.title: list(_rows(sheet, name)) for sheet in _wanted(book, name, options, account)}
    except ImportError as error:
        raise TranscriptError(
            f"{name}: reading a workbook needs openpyxl: pip install 'eliza-evolve[xlsx]', or save the sheet as CSV."
        ) from error
    except TranscriptError:
        raise
    except Exception as error:  # on a damaged file, openpyxl lets through whatever its zip and XML readers raise
        raise TranscriptError(f"{name}: the workbook is damaged ({error}). Save it again from Excel.") from error
    return {title: rows for title, rows in sheets.items() if rows}


def _check_archive(data: bytes, name: str) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if not any(part.startswith("xl/") and part.endswith(".xml") for part in archive.namelist()):
            raise NoDialogueError(f"{name}: a document or archive that is no xlsx workbook. Save it as text or CSV.")
        if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
            raise TranscriptError(f"{name}: unpacks to more than the limit of {MAX_BYTES:,} bytes")


def _wanted(book: Any, name: str, options: ReadOptions, account: Account) -> Iterator[Any]:
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    chosen = set(map(plain, options.sheet))
    if missing := [title for title in options.sheet if plain(title) not in map(plain, sheets)]:
        raise TranscriptError(f"{name}: there is no sheet {listed(missing)}. The sheets are {listed(sheets)}.")
    for title, sheet in sheets.items():
        if plain(title) in chosen or (not chosen and sheet.sheet_state == "visible"):
            yield sheet
        elif not chosen:
            account.skip("hidden sheets (--sheet reads one)", f"{name}[{title}]")


def _rows(sheet: Any, name: str) -> Iterator[Row]:
    sheet.reset_dimensions()  # the size that a sheet declares is often wrong, and would cut rows off
    cells = 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells += len(values) + 1
        if cells > MAX_CELLS:
            raise TranscriptError(f"{name}[{sheet.title}]: more than the limit of {MAX_CELLS:,} cells")
        if any(value is not None for value in values):
            yield Row(f"{name}[{sheet.title}]:{number}", [_text(value) for value in values])


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).replace("_x000D_", "").replace("\r\n", "\n")
