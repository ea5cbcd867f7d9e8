"""FAQ sheets: a table of questions and answers, in which each row stands alone."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from eliza.corpus.model import Dialogue, Exchange, NoDialogueError, ReadOptions, Table
from eliza.corpus.names import QUESTIONS
from eliza.corpus.reader import Paths, read_all
from eliza.corpus.reading import Reading
from eliza.corpus.table import ERRORS, laid_out, repeats_header, speech
from eliza.errors import ElizaError
from eliza.files import Warn

_GUARD = re.compile(r"^'(?=[-=+@])")  # keeps a spreadsheet from running the cell


def read_faq(paths: Paths, options: ReadOptions | None = None, *, warn: Warn | None = None) -> list[Exchange]:
    """The rows of FAQ sheets, in order. A question with no answer has the reply "": it is one to decline."""
    if options and options.no_header and not (options.user_column or options.reply_column):
        options = replace(options, user_column="1", reply_column="2")
    return [row for sheet in read_all(paths, Reading(options, faq=True), _sheet, warn) for row in sheet.exchanges]


def looks_like_faq(paths: Paths, options: ReadOptions | None = None) -> bool:
    """Whether a table names no conversations, and is headed as questions or has two columns whose answers repeat."""
    found = []

    def look(table: Table, reading: Reading) -> Iterator[Dialogue]:
        layout, rows = laid_out(table, reading)
        answers = [answer for row in rows if (answer := row.cell(layout.second))]
        repeat = sum(map(bool, layout.names)) <= 2 and 0 < 4 * len(set(answers)) <= 3 * len(answers)
        asks = not QUESTIONS.isdisjoint(layout.names[layout.first].split())
        found.append(layout.pairs and not layout.conversation and (asks or repeat))
        return _sheet(table, reading)

    with suppress(ElizaError, OSError):
        read_all(paths, Reading(options, faq=True), look)
    return any(found)


def _sheet(table: Table, reading: Reading) -> Iterator[Dialogue]:
    layout, rows = laid_out(table, reading)
    advice = "An FAQ needs a column of questions and one of answers: name them with --user-column and --reply-column."
    if not layout.pairs:
        raise NoDialogueError(f"{layout.header.place}: this table has a speaker on each row. {advice}")
    exchanges = []
    for row in rows:
        question, answer = (_GUARD.sub("", speech(row, column, reading)) for column in (layout.first, layout.second))
        if not question or (repeats_header(row, layout) and not table.keyed):
            reading.skip("rows with no question", row.place)
        elif row.cell(layout.second) not in ERRORS:
            exchanges.append(Exchange(question, answer))
            if not answer:
                reading.assume("questions with no answer, taken as ones to decline", row.place)
    if not exchanges:
        raise NoDialogueError(f"{table.name}: has no questions. {advice}")
    yield Dialogue(table.label, exchanges)
