"""Word lists as spreadsheets save them, turned into the plain tab-separated text that a script holds."""

import csv
import re

_QUOTED_CELL = re.compile(r'(?:^|\t)"[^\t\n]+"(?:\t|$)', re.MULTILINE)


def tab_separated(text: str) -> str:
    """The list with tabs between its cells and no quotes round them.

    One with no tab is cut at `;` or `,` only if all its rows then have as many cells, and its first cell has a word.
    """
    if "\t" in text and not ('"' in text and _QUOTED_CELL.search(text)):
        return text
    lines = text.split("\n")
    rows = [index for index, line in enumerate(lines) if line.strip(" ;,") and not line.startswith("#")]
    for separator in "\t" if "\t" in text else ";,\t":
        cells = [_cells(lines[index], separator) for index in rows]
        if separator == "\t" or (len(widths := set(map(len, cells))) == 1 and widths != {1} and cells[0][0].strip()):
            for index, row in zip(rows, cells, strict=True):
                lines[index] = "\t".join(row)
            break
    return "\n".join(lines)


def _cells(line: str, separator: str) -> list[str]:
    """A quotation mark that does not enclose a whole cell is part of a word."""
    try:
        return next(csv.reader([line], delimiter=separator, strict=True)) if '"' in line else line.split(separator)
    except csv.Error:
        return line.split(separator)
