"""Rows of cells, from CSV, a workbook or JSON records: one utterance a row, or one exchange a row."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

from eliza.corpus.account import Account, listed
from eliza.corpus.columns import HEADER_WITHIN, Layout, Row, find_layout
from eliza.corpus.labelled import read_labelled
from eliza.corpus.model import Exchange, NoDialogueError, ReadOptions, TranscriptError
from eliza.corpus.names import plain
from eliza.corpus.order import in_order
from eliza.corpus.turns import Dialogue, Turn, exchanges_of, whole
from eliza.files import normalise

# What a spreadsheet leaves of an utterance that began with "-" or "=", having taken it for a formula.
_SPREADSHEET_ERRORS = {"#NAME?", "#VALUE!", "#REF!", "#N/A", "#DIV/0!", "#ERROR!", "#NAZWA?", "#NOM?"}
_MISSING = {"NaN", "NULL", "\\N", "<NA>"}  # what databases and data frames write in an empty cell
_TOTALS = {"total", "totals", "grand total", "sum", "razem", "suma", "cyfanswm", "summe", "gesamt"}
_RUNS_WITHIN = 5_000  # rows


def read_table(
    raw: Sequence[Row], name: str, options: ReadOptions, account: Account, *, keyed: bool = False
) -> Iterator[Dialogue]:
    if len(raw) > account.room:
        account.check_room(_count_pairs(raw, options, keyed=keyed), name)
    rows = list(_tidied(raw, keyed=keyed))
    if not rows:
        raise NoDialogueError(f"{name}: is empty")
    if not keyed and all(sum(map(bool, row.cells)) == 1 and len(row.cells) == len(rows[0].cells) for row in rows):
        lines = ((row.place, line) for row in rows for line in max(row.cells).split("\n"))
        yield from read_labelled(lines, name, options, account)  # text that was pasted into one column
        return
    start, header, layout = find_layout(rows, options, keyed=keyed)
    for row in rows[: start - bool(header)]:
        account.skip("title rows, above the table", row.place)
    if not keyed and rows[start:] and _is_total(rows[-1]):
        account.skip("rows of totals", rows.pop().place)
    by_turns = layout.pairs and _takes_turns(rows[start:], layout)
    conversations = _conversations(rows[start:], None if keyed else header, layout)
    if header and not layout.conversation and len(conversations) == 1:
        _note_grouping(rows[start:], header, layout, account)
    for label, group in conversations.items():
        ordered = in_order(group, layout, account)
        if by_turns:
            yield Dialogue(label, exchanges_of(list(_sides(ordered, layout, account)), ReadOptions(), account))
        elif layout.pairs:
            yield Dialogue(label, list(whole((_pair(row, layout, account) for row in ordered), account)))
        else:
            yield Dialogue(label, exchanges_of(list(_turns(ordered, layout, account)), options, account))


def _tidied(raw: Iterable[Row], *, keyed: bool) -> Iterator[Row]:
    rows = (Row(row.place, [normalise(cell).strip() for cell in row.cells]) for row in raw)
    return (row for row in rows if any(row.cells) and (keyed or not _is_markdown_rule(row)))


def _count_pairs(raw: Sequence[Row], options: ReadOptions, *, keyed: bool) -> int:
    """The rows that hold both sides of an exchange, counted with no more than the top of the table read."""
    top = list(islice(_tidied(raw, keyed=keyed), 5 * HEADER_WITHIN))
    if all(sum(map(bool, row.cells)) == 1 for row in top):
        return 0
    _, header, layout = find_layout(top, options, keyed=keyed)
    if not layout.pairs:
        return 0
    first, second, last = layout.first, layout.second, max(layout.first, layout.second)
    return sum(1 for _, cells in raw if len(cells) > last and cells[first] and cells[second]) - bool(header)


def _is_markdown_rule(row: Row) -> bool:
    return not row.cells[0] and all(re.fullmatch(":?-{3,}:?", cell) for cell in row.cells if cell)


def _is_total(row: Row) -> bool:
    first, *others = filter(None, row.cells)
    return plain(first) in _TOTALS and not any(map(str.isalpha, "".join(others)))


def _takes_turns(rows: list[Row], layout: Layout) -> bool:
    """Whether each speaker has a column, and each turn a row of its own, as in a play."""
    filled = Counter((bool(row.cell(layout.first)), bool(row.cell(layout.second))) for row in rows)
    return min(filled[True, False], filled[False, True]) > filled[True, True]


def _sides(rows: list[Row], layout: Layout, account: Account) -> Iterator[Turn]:
    for row in rows:
        for speaker, column in (("user", layout.first), ("bot", layout.second)):
            if row.cell(column):
                yield Turn(speaker, _speech(row, column, account), row.place)


def _conversations(rows: list[Row], header: Row | None, layout: Layout) -> dict[str, list[Row]]:
    """The rows of each conversation. Where no column names it, a new header or a turn count begun anew starts one."""
    groups: dict[str, list[Row]] = {}
    key = [""] * len(layout.conversation)
    count = 1
    for row in rows:
        if header and all(plain(row.cell(c)) == plain(header.cell(c)) for c in (layout.first, layout.second)):
            count += 1
            continue
        if any(row.cells[layout.width :]):
            raise TranscriptError(
                f"{row.place}: this row has {len(row.cells)} cells, and the table has {layout.width} columns. "
                "Put double quotes around any text that holds the separator."
            )
        if key:
            key = [row.cell(column) or above for column, above in zip(layout.conversation, key, strict=True)]
        elif (group := groups.get(str(count))) and _begins_anew(row, group, layout):
            count += 1
        groups.setdefault("/".join(key) if key else str(count), []).append(row)
    return groups


def _note_grouping(rows: list[Row], header: Row, layout: Layout, account: Account) -> None:
    """A column of some other name may tell conversations apart: each of its values stands in one run of rows."""
    for column in sorted(set(range(layout.width)) - {layout.first, layout.second, layout.taught}):
        runs = [value for value, _ in groupby(filter(None, (row.cell(column) for row in rows[:_RUNS_WITHIN])))]
        if 1 < len(runs) == len(set(runs)) <= len(rows[:_RUNS_WITHIN]) // 2 and column != layout.time:
            named = listed([header.cell(column) or str(column + 1)])
            account.assume(f"tables read as one conversation (else give --conversation-column {named})", header.place)
            return


def _begins_anew(row: Row, group: list[Row], layout: Layout) -> bool:
    turn = row.cell(layout.order)
    return turn in ("0", "1") and turn == group[0].cell(layout.order) != group[-1].cell(layout.order)


def _pair(row: Row, layout: Layout, account: Account) -> tuple[Exchange, str]:
    taught = row.cell(layout.taught).lower() in ("true", "yes", "1")
    return Exchange(_speech(row, layout.first, account), _speech(row, layout.second, account), taught), row.place


def _turns(rows: list[Row], layout: Layout, account: Account) -> Iterator[Turn]:
    speaker, speakers = "", {row.cell(layout.first) for row in rows if row.cell(layout.second)}
    for row in rows:
        named, text = row.cell(layout.first).rstrip(": "), _speech(row, layout.second, account)
        if not text:
            account.skip("rows with no text", row.place)
            if row.cell(layout.first) not in speakers:
                continue  # a footer or a subheading, and no speaker
        elif not named and speaker:
            account.assume("rows with no speaker, read as part of the turn above", row.place)
        elif not named:
            account.skip("rows with no speaker", row.place)
        if speaker := named or speaker:
            yield Turn(speaker, text, row.place)


def _speech(row: Row, column: int, account: Account) -> str:
    if row.cell(column) in _SPREADSHEET_ERRORS:
        account.skip("cells that hold a spreadsheet error, such as #NAME?", row.place)
        return ""
    if row.cell(column) in _MISSING:
        account.skip("cells that stand for no value, such as NULL", row.place)
        return ""
    return row.cell(column)
