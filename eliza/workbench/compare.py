"""Puts the same inputs to two scripts: which replies change, and which get better or worse."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from eliza import Conversation, Script
from eliza.corpus import Exchange, Transcript
from eliza.files import normalise
from eliza.workbench.turns import Turn, take_turn

WRONG, DECLINED, RIGHT = range(3)  # to say "I don't know" is better than to give the wrong answer

Grader = Callable[[Exchange, Turn], int]


class Side(NamedTuple):
    turn: Turn
    grade: int


class Pair(NamedTuple):
    """What each script made of one input."""

    place: str
    exchange: Exchange
    old: Side
    new: Side

    @property
    def verdict(self) -> Literal["same", "changed", "better", "worse"]:
        old, new = self.old, self.new
        if old.grade != new.grade:
            return "better" if new.grade > old.grade else "worse"
        return "same" if (old.turn.reply, old.turn.events) == (new.turn.reply, new.turn.events) else "changed"


def compare_talks(old: Script, new: Script, transcripts: Iterable[Transcript]) -> Iterator[Pair]:
    """Each transcript is a fresh conversation, and its own replies are the right ones."""

    def grade(exchange: Exchange, turn: Turn) -> int:
        return RIGHT if _plain(turn.reply) == _plain(exchange.reply) else WRONG

    for transcript in transcripts:
        talks = Conversation(old), Conversation(new)
        for number, exchange in enumerate(transcript.exchanges, 1):
            yield Pair(f"{transcript.name}, turn {number}", exchange, *_sides(talks, exchange, grade))


def compare_rows(old: Script, new: Script, rows: Sequence[tuple[str, Exchange]]) -> Iterator[Pair]:
    """Each row of an FAQ, with its place, stands alone. A question with an empty answer is one to decline."""
    answers = sorted({_plain(row.reply) for _, row in rows} - {""}, key=lambda answer: (-len(answer), answer))

    def grade(row: Exchange, turn: Turn) -> int:
        if turn.outcome in ("declined", "offered"):
            return RIGHT if _plain(row.reply) in ("", _plain(turn.reply)) else DECLINED
        reply = f" {_plain(turn.reply)} "
        given = next((answer for answer in answers if f" {answer} " in reply), None)  # one may be part of a longer one
        return RIGHT if given == _plain(row.reply) else WRONG

    for place, row in rows:
        yield Pair(place, row, *_sides((Conversation(old), Conversation(new)), row, grade))


def _sides(talks: tuple[Conversation, Conversation], exchange: Exchange, grade: Grader) -> tuple[Side, Side]:
    old, new = (take_turn(talk, exchange.user) for talk in talks)
    return Side(old, grade(exchange, old)), Side(new, grade(exchange, new))


def _plain(reply: str) -> str:
    """Letter case and spacing do not make a reply wrong."""
    return " ".join(normalise(reply).casefold().split())
