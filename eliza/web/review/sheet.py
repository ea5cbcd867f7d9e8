"""The owner's decisions, and the sheet that they make for `eliza evolve --faq`."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import replace

import sqlalchemy as sql

from eliza import Script
from eliza.model import JOIN, Template
from eliza.terminal import printable
from eliza.web.review.tables import DECISIONS

Decision = tuple[str, str | None]  # a question and its answer: empty to decline it, and None to leave it out


def decisions(connection: sql.Connection) -> list[Decision]:
    rows = connection.execute(sql.select(DECISIONS.c.question, DECISIONS.c.answer).order_by(DECISIONS.c.id))
    return [(question, answer) for question, answer in rows]


def undo(connection: sql.Connection, questions: Sequence[str]) -> None:
    connection.execute(DECISIONS.delete().where(DECISIONS.c.question.in_(questions)))


def decide(connection: sql.Connection, questions: Sequence[str], answer: str | None) -> None:
    undo(connection, questions)
    connection.execute(DECISIONS.insert(), [{"question": each, "answer": answer} for each in questions])


def as_csv(decided: Iterable[Decision]) -> bytes:
    """With the byte-order mark that Excel needs, and an apostrophe before what a spreadsheet would run."""
    sheet = io.StringIO()
    rows = [(question, answer) for question, answer in decided if answer is not None]
    csv.writer(sheet, quoting=csv.QUOTE_ALL).writerows(
        ["'" * cell.startswith(tuple("=+-@")) + cell for cell in row] for row in [("question", "answer"), *rows]
    )
    return sheet.getvalue().encode("utf-8-sig")


def answers_in(script: Script) -> list[str]:
    """The replies to pick from: those that echo nothing, of the cued entries if the script has any."""
    entries = [entry for entry in script.entries if entry.cues] or script.entries
    actions = (action for entry in entries for rule in entry.rules for action in rule.actions)
    fixed = (each for each in actions if isinstance(each, Template) and all(map(_is_fixed, each.items)))
    spoken = (replace(script, opening=template).greeting for template in fixed)  # a greeting is a template, said as is
    return sorted(set(map(printable, spoken)) - {""})


def _is_fixed(item: object) -> bool:
    return isinstance(item, str) or item is JOIN
