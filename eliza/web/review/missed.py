"""The questions that were declined or marked, and that the owner has yet to decide."""

from dataclasses import dataclass, field

import sqlalchemy as sql

from eliza.web.review.likeness import group
from eliza.web.review.tables import DECISIONS, MARKS, TURNS

MAX_QUESTIONS = 2_000  # the commonest, and then the latest; the rest come up as these are decided


@dataclass
class Missed:
    """`unhelpful` holds the replies that were marked, and `chosen` those that visitors picked from an offer."""

    question: str
    count: int = 0
    declined: int = 0
    marked: int = 0
    unhelpful: list[str] = field(default_factory=list)
    chosen: list[str] = field(default_factory=list)


def missed(connection: sql.Connection) -> list[list[Missed]]:
    """Like questions together, and the commonest first."""
    found: dict[str, Missed] = {}
    for question, declined, unhelpful, chosen, count in connection.execute(_query()):
        each = found.setdefault(question, Missed(question))
        each.count += count
        each.declined += count * declined
        if unhelpful is not None:
            each.marked += count
            each.unhelpful += [unhelpful] * (unhelpful not in each.unhelpful)
        elif chosen is not None:
            each.chosen += [chosen] * (chosen not in each.chosen)
    ranked = sorted(found.values(), key=lambda each: -each.count)
    groups = [[ranked[number] for number in numbers] for numbers in group([each.question for each in ranked])]
    return sorted(groups, key=lambda members: -sum(each.count for each in members))


def _query() -> sql.Executable:
    """A number typed after an offer is no question: its reply, and any mark on it, go to the question before."""
    asked, then = TURNS.alias(), TURNS.alias()
    follows = sql.and_(then.c.talk == asked.c.talk, then.c.turn == asked.c.turn + 1, then.c.outcome == "chosen")
    declined = asked.c.outcome.in_(("declined", "offered"))

    def marked(turn: sql.FromClause) -> sql.Exists:
        return sql.exists().where(MARKS.c.talk == turn.c.talk, MARKS.c.turn == turn.c.turn)

    turns = (
        sql.select(
            asked.c.id,
            asked.c.question,
            sql.case((declined, 1), else_=0).label("declined"),
            sql.case((marked(then), then.c.reply), (marked(asked), asked.c.reply)).label("unhelpful"),
            then.c.reply.label("chosen"),
        )
        .select_from(asked.outerjoin(then, follows))
        .where(declined | marked(asked), asked.c.outcome != "chosen", asked.c.question != "")
        .where(asked.c.question.not_in(sql.select(DECISIONS.c.question)))
        .subquery()
    )
    alike = (turns.c.question, turns.c.declined, turns.c.unhelpful, turns.c.chosen)
    count = sql.func.count(turns.c.id.distinct())
    commonest = sql.select(*alike, count).group_by(*alike).order_by(count.desc(), sql.func.max(turns.c.id).desc())
    return commonest.limit(MAX_QUESTIONS)
