"""A table of rows, from CSV, a workbook or JSON, as conversations."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from eliza.corpus.columns import Layout, split_at_header
from eliza.corpus.labelled import read_labelled
from eliza.corpus.markup import text_of_html
from eliza.corpus.model import Dialogue, Exchange, NoDialogueError, Row, Table, TranscriptError, Turn
from eliza.corpus.names import TYPE_COLUMNS, UNSEEN, Role, plain, role_of
from eliza.corpus.order import in_order
from eliza.corpus.reading import Reading, listed
from eliza.corpus.turns import dialogue_of, tidy

# What a spreadsheet leaves of text that it took for a formula, and what databases write in an empty cell.
ERRORS = {"#NAME?", "#VALUE!", "#REF!", "#N/A", "#DIV/0!", "#ERROR!", "#NAZWA?", "#NOM?"}
_MISSING = {"NaN", "NULL", "\\N", "<NA>"}
_TOTALS = {"total", "totals", "grand total", "sum", "razem", "suma", "cyfanswm", "summe", "gesamt"}
_OF_A_MODEL = {"assistant", "gpt", "model", "prompt", "instruction", "completion", "output"}  # columns or speakers
_HTML = re.compile(r"<(p|div|span|html|body|table|[ou]l|h\d)\b[^<>]*>.*>|.*<br ?/?>", re.DOTALL | re.IGNORECASE)


def read_table(table: Table, reading: Reading) -> Iterator[Dialogue]:
    if not table.keyed and len({n for row in table.rows for n, cell in enumerate(row.cells) if cell.strip()}) == 1:
        lines = [(row.place, line) for row in table.rows for line in tidy("".join(row.cells)).split("\n")]
        yield from read_labelled(lines, table.name, reading)  # text that was pasted into one column
        return
    layout, rows = laid_out(table, reading)
    filled = Counter((bool(row.cell(layout.first)), bool(row.cell(layout.second))) for row in rows)
    reading.expect(table.name, filled[True, True] * layout.pairs)
    rows = _without_markup(rows, layout, reading)
    as_a_play = min(filled[True, False], filled[False, True]) > filled[True, True]  # a column for each speaker
    conversations = _conversations(rows, layout, keyed=table.keyed)
    if len(conversations) == 1 and not layout.conversation and layout.header.cells:
        _note_grouping(rows[:5_000], layout, reading)
    for key, group in conversations.items():
        label = table.label if table.keyed and table.label else f"{table.label}/{key}".lstrip("/")
        ordered = in_order(group, layout, reading)
        if not layout.pairs:
            yield dialogue_of(list(_turns(ordered, layout, reading)), reading, label)
        elif as_a_play:
            sides = {layout.title(layout.first): layout.first, layout.title(layout.second): layout.second}
            turns = [
                Turn(who, speech(r, n, reading), r.place) for r in ordered for who, n in sides.items() if r.cell(n)
            ]
            yield dialogue_of(turns, reading, label, dict(zip(map(plain, sides), Role, strict=False)))
        else:
            yield Dialogue(label, list(_pairs(ordered, layout, reading)))


def laid_out(table: Table, reading: Reading) -> tuple[Layout, list[Row]]:
    """What each column holds, and the rows of data: no titles or totals, and nothing that the customer never saw."""
    rows = [row for place, cells in table.rows if any((row := Row(place, list(map(tidy, cells)))).cells)]
    if not table.keyed:  # Markdown has a rule below its header
        rows = [row for row in rows if row.cells[0] or not re.fullmatch("(:?-{3,}+:?)+", "".join(row.cells))]
    if not rows:
        raise NoDialogueError(f"{table.name}: is empty")
    titles, header, rows = ([], rows[0], rows[1:]) if table.keyed else split_at_header(rows, reading.options)
    try:
        layout = Layout(header, rows, reading.options)
    except TranscriptError as error:
        hints = [notice for notice in reading.notices if notice.startswith(f"{table.name}: ")]
        hints += ["To read only some sheets, give --sheet."] * bool(table.label and not table.keyed)
        hints += ["To point at the list of messages, give --messages, as in data.turns."] * table.keyed
        raise type(error)(" ".join([str(error), *hints])) from error
    if layout.pairs:
        reading.replying[layout.title(layout.second)] = None
    for row in titles:
        reading.skip("title rows", row.place)
    if rows and not table.keyed:
        first, *others = filter(None, rows[-1].cells)
        if plain(first) in _TOTALS and not any(map(str.isalpha, "".join(others))):
            reading.skip("rows of totals", rows.pop().place)
    return layout, list(_seen(rows, layout, reading))


def _seen(rows: list[Row], layout: Layout, reading: Reading) -> Iterator[Row]:
    topics = TYPE_COLUMNS if layout.pairs else set()  # the type of an exchange is its subject
    marks, width = layout.named({column for column, _ in UNSEEN} - topics), len(layout.names)
    for row in rows:
        if any(row.cells[width:]):
            if reading.kind != "a workbook":
                raise TranscriptError(
                    f"{row.place}: this row has {len(row.cells)} cells, and the table has {width} columns. "
                    "Put double quotes around any text that holds the separator."
                )
            reading.skip("cells to the right of the table", row.place)
        if marks and any((layout.names[column], plain(row.cell(column))) in UNSEEN for column in marks):
            reading.skip("private notes", row.place)
        else:
            yield row


def _without_markup(rows: list[Row], layout: Layout, reading: Reading) -> list[Row]:
    """Text is HTML where its row says so, or where some row has the look. A model's chat may just be about HTML."""
    columns = (layout.first, layout.second)[not layout.pairs :]
    types = layout.named({"content type", "mime type", "body type", "format"})
    said = [row.cell(n) for row in rows for n in columns]
    closed = sum("</" in text or "<br" in text for text in said)
    tagged = any(map(_HTML.fullmatch, said)) or (closed and "body" in layout.names) or 2 * closed > len(said)
    tagged = tagged and _OF_A_MODEL.isdisjoint([*layout.names, *(plain(row.cell(layout.first)) for row in rows[:9])])
    if not (tagged or types):
        return rows
    result = []
    for place, cells in rows:
        declared = "".join(Row(place, cells).cell(n) for n in types).lower()
        if "html" in declared or (tagged and "plain" not in declared):
            cells = [text_of_html(cell) if n in columns else cell for n, cell in enumerate(cells)]
            reading.skip("the HTML tags and quoted mail of messages", place)
        result.append(Row(place, cells))
    return result


def repeats_header(row: Row, layout: Layout) -> bool:
    return all(plain(row.cell(n)) == plain(layout.header.cell(n)) != "" for n in (layout.first, layout.second))


def _conversations(rows: list[Row], layout: Layout, *, keyed: bool) -> dict[str, list[Row]]:
    """The rows of each conversation. Where no column names it, a new header or a turn count begun anew starts one."""
    groups: dict[str, list[Row]] = {}
    key, count = [""] * len(layout.conversation), 1
    for row in rows:
        if not keyed and repeats_header(row, layout):
            count += 1
            continue
        key = [row.cell(column) or above for column, above in zip(layout.conversation, key, strict=True)]
        if (turn := row.cell(layout.order)) in ("0", "1") and (group := groups.get(str(count))):
            count += not key and turn == group[0].cell(layout.order) != group[-1].cell(layout.order)
        groups.setdefault("/".join(key) if key else str(count), []).append(row)
    return groups


def _note_grouping(rows: list[Row], layout: Layout, reading: Reading) -> None:
    """A column of some other name may tell conversations apart: each of its values stands in one run of rows."""
    for column in sorted(set(layout.named(set(layout.names) - TYPE_COLUMNS)) - {layout.taught, layout.time}):
        runs = [value for value, _ in groupby(filter(None, (row.cell(column) for row in rows)))]
        if 1 < len(runs) == len(set(runs)) <= len(rows) // 2 and rows[0].cell(column):
            flag = f"--conversation-column {listed([layout.title(column)])}"
            return reading.assume(f"tables read as one conversation (else give {flag})", layout.header.place)


def _pairs(rows: list[Row], layout: Layout, reading: Reading) -> Iterator[Exchange]:
    for row in rows:
        user, reply = speech(row, layout.first, reading), speech(row, layout.second, reading)
        if user and reply:
            yield Exchange(user, reply, row.cell(layout.taught).lower() in ("true", "yes", "1"))
        else:
            reading.skip("exchanges with an empty side", row.place)


def _turns(rows: list[Row], layout: Layout, reading: Reading) -> Iterator[Turn]:
    speaker, speakers = "", {row.cell(layout.first) for row in rows if row.cell(layout.second)}
    weights, types = layout.named({"weight"}), layout.named(TYPE_COLUMNS)
    types = [n for n in types if any(plain(row.cell(n)) in ("message", "utter", "utterance") for row in rows)]
    for row in rows:
        named, text = row.cell(layout.first).rstrip(": "), speech(row, layout.second, reading)
        if not text:
            reading.skip("rows with no text", row.place)
            if row.cell(layout.first) not in speakers:
                continue  # a footer or a subheading, and no speaker
        elif any(row.cell(n) in ("0", "0.0") for n in weights) and role_of(named) is Role.BOT:
            reading.skip("replies of weight 0, which are not to be learned", row.place)
            text = ""
        elif not named and speaker:
            reading.assume("rows with no speaker, read as part of the turn above", row.place)
        elif not named:
            reading.skip("rows with no speaker", row.place)
        for n in types:
            if text and plain(row.cell(n)) not in ("message", "utter", "utterance"):
                reading.assume(f"rows of the type {listed([row.cell(n)])}, read as speech", row.place)
        if speaker := named or speaker:
            yield Turn(speaker, text, row.place)


def speech(row: Row, column: int, reading: Reading) -> str:
    if (text := row.cell(column)) in ERRORS or text in _MISSING:
        reading.skip(f"cells that hold no text but {text}", row.place)
        return ""
    return text
