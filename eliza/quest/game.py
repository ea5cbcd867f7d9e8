"""One playing of one story. A game is a value, and each move returns the next one. Times count from its start."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from eliza.quest.errors import QuestError
from eliza.quest.puzzle import Literal
from eliza.quest.story import REFUSALS, Story

MAX_QUESTION = 300
MAX_EXPLANATION = 2_000
MAX_TURNS = 200
SCRIPT = "script"  # stands where a person's name would


class Mode(StrEnum):
    COMPETITIVE = "competitive"
    COOPERATIVE = "cooperative"


class Ending(StrEnum):
    ANSWER = "answer"
    TIMEOUT = "timeout"
    ABANDONED = "abandoned"


class MoveError(QuestError):
    """A move against the rules. `key` names the wording that tells the player so."""

    def __init__(self, key: str) -> None:
        super().__init__(key)
        self.key = key


@dataclass(frozen=True)
class Turn:
    text: str
    asked: float = 0
    formula: str | None = None  # the fact or negated fact that the question was taken for
    reply: str | None = None  # yes, no, one of REFUSALS, or nothing so far
    replied: float | None = None
    by: str | None = None
    flagged: bool = False
    evaded: bool = False  # a person refused it, though the script takes it for a fact

    @property
    def told(self) -> Literal | None:
        """What the detective learnt."""
        if self.formula is None:
            return None
        asked = Literal.read(self.formula)
        return Literal(asked.fact, asked.value == (self.reply == "yes"))


@dataclass(frozen=True)
class Game:
    id: str
    story: str
    fingerprint: str
    pair: str
    detective: str
    informant: str
    mode: Mode
    limit: float
    started: float  # Unix time
    turns: tuple[Turn, ...] = ()
    ending: Ending | None = None
    ended: float | None = None
    answer: str | None = None
    points: Mapping[str, int] = field(default_factory=dict)
    explanations: Mapping[str, str] = field(default_factory=dict)

    @property
    def pending(self) -> Turn | None:
        """The question that waits for its reply."""
        return self.turns[-1] if not self.ending and self.turns and self.turns[-1].reply is None else None

    def remaining(self, now: float) -> float:
        return self.limit - self._clock(now)

    def ask(self, text: str, now: float) -> "Game":
        self._require_running(now)
        _require(self.pending is None, "wait_for_reply")
        _require(bool(text.strip()), "empty_question")
        _require(len(text) <= MAX_QUESTION, "too_long")
        _require(len(self.turns) < MAX_TURNS, "too_many_questions")
        return replace(self, turns=(*self.turns, Turn(text, self._clock(now))))

    def reply(self, story: Story, reading: str, now: float, by: str = SCRIPT, yes: bool | None = None) -> "Game":
        """Refuse the pending question, or take it for a literal and say yes or no: by default, as the sheet does."""
        self._require_running(now)
        _require(self.pending is not None, "nothing_asked")
        turn = replace(self.turns[-1], reply=reading, replied=self._clock(now), by=by)
        if reading not in REFUSALS:
            _require(reading in story.literals, "bad_request")
            asked = Literal.read(reading)
            truth = story.sheet[asked.fact] == asked.value
            said = truth if yes is None else yes
            turn = replace(turn, formula=reading, reply="yes" if said else "no", flagged=said != truth)
        return replace(self, turns=(*self.turns[:-1], turn))

    def evade(self) -> "Game":
        """Hold the last refusal against the informant."""
        return replace(self, turns=(*self.turns[:-1], replace(self.turns[-1], evaded=True)))

    def accuse(self, story: Story, answer: str, now: float) -> "Game":
        self._require_running(now)
        _require(answer in story.answers, "bad_request")
        return replace(self, answer=answer)._end(Ending.ANSWER, now, solved=answer == story.solution)

    def stop(self, now: float) -> "Game":
        """End with no answer: the time is up, or else the detective has gone."""
        return self._end(Ending.ABANDONED if self.remaining(now) > 0 else Ending.TIMEOUT, now, solved=False)

    def explain(self, role: str, text: str) -> "Game":
        _require(self.ending is not None, "not_over")
        _require(len(text) <= MAX_EXPLANATION, "too_long")
        return replace(self, explanations={**self.explanations, role: text}) if text.strip() else self

    def _end(self, ending: Ending, now: float, *, solved: bool) -> "Game":
        ended = self._clock(now)
        if self.mode is Mode.COOPERATIVE:
            points = {"pair": int(solved), "game": int(not solved)}
        else:
            points = {"detective": int(solved), "informant": int(not solved and self._fair_play(ended))}
        return replace(self, ending=ending, ended=ended, points=points)

    def _fair_play(self, ended: float) -> bool:
        """Lying must not pay, nor must refusing most of the fair questions or sitting on them for half of the time."""
        waited = sum((ended if turn.replied is None else turn.replied) - turn.asked for turn in self.turns)
        evaded = sum(turn.evaded for turn in self.turns)
        answered = sum(turn.formula is not None for turn in self.turns)
        stalled = waited > self.limit / 2 or evaded > answered
        return not stalled and not any(turn.flagged for turn in self.turns)

    def _clock(self, now: float) -> float:
        return min(max(round(now - self.started, 3), 0), self.limit)

    def _require_running(self, now: float) -> None:
        _require(self.ending is None and self.remaining(now) > 0, "game_over")


def new_id() -> str:
    return secrets.token_hex(8)


def new_game(
    story: Story, pair: str, detective: str, informant: str, mode: Mode, seconds: float | None, now: float
) -> Game:
    return Game(
        new_id(), story.name, story.fingerprint, pair, detective, informant, mode, seconds or story.seconds, now
    )


def _require(rule: bool, key: str) -> None:
    if not rule:
        raise MoveError(key)
