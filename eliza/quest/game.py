"""One playing of one story. A game is a value, and each move returns the next one. Times count from its start."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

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


class Foul(StrEnum):
    """What costs an informant the point."""

    LIED = "lied"
    DODGED = "dodged"
    EVADED = "evaded"
    STALLED = "stalled"
    DESERTED = "deserted"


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
    dodged: bool = False  # a person answered about one fact, though the script takes it for another
    disputed: bool = False  # the detective says that it was about something else

    @property
    def in_doubt(self) -> bool:
        """Whether the script or the detective disagrees with what a person took the question for."""
        return self.evaded or self.dodged or self.disputed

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
    paused: float = 0  # seconds since the start for which the clock stood still
    deserted: bool = False  # the informant left a detective who was still playing
    replay: bool = False  # the detective had met the story before

    @property
    def pending(self) -> Turn | None:
        """The question that waits for its reply."""
        return self.turns[-1] if not self.ending and self.turns and self.turns[-1].reply is None else None

    @property
    def fouls(self) -> list[Foul]:
        """Of a game that is over. It is a foul to refuse most fair questions, or sit on them for half of the time."""
        turns = self.turns
        waited = sum(((self.ended or 0) if turn.replied is None else turn.replied) - turn.asked for turn in turns)
        committed = {
            Foul.LIED: any(turn.flagged for turn in turns),
            Foul.DODGED: any(turn.dodged for turn in turns),
            Foul.EVADED: sum(turn.evaded for turn in turns) > sum(turn.formula is not None for turn in turns),
            Foul.STALLED: waited > self.limit / 2,
            Foul.DESERTED: self.deserted,
        }
        return [foul for foul in Foul if committed[foul]]

    def elapsed(self, now: float) -> float:
        return min(max(round(now - self.started - self.paused, 3), 0), self.limit)

    def remaining(self, now: float) -> float:
        return self.limit - self.elapsed(now)

    def resume(self, elapsed: float, now: float) -> "Game":
        """Start the clock again from where it stopped, or from the last move if that is later."""
        if self.ending:
            return self
        elapsed = max([elapsed, *(turn.replied or turn.asked for turn in self.turns)])
        return replace(self, paused=max(round(now - self.started - elapsed, 3), 0))

    def ask(self, text: str, now: float) -> "Game":
        self._require_running(now)
        _require(self.pending is None, "wait_for_reply")
        _require(bool(text.strip()), "empty_question")
        _require(len(text) <= MAX_QUESTION, "too_long")
        _require(len(self.turns) < MAX_TURNS, "too_many_questions")
        return replace(self, turns=(*self.turns, Turn(text, self.elapsed(now))))

    def reply(self, story: Story, reading: str, now: float, by: str = SCRIPT, yes: bool | None = None) -> "Game":
        """Refuse the pending question, or take it for a literal and say yes or no: by default, as the sheet does."""
        self._require_running(now)
        _require(self.pending is not None, "nothing_asked")
        turn = replace(self.turns[-1], reply=reading, replied=self.elapsed(now), by=by)
        if reading not in REFUSALS:
            _require(reading in story.literals, "bad_request")
            asked = Literal.read(reading)
            truth = story.sheet[asked.fact] == asked.value
            said = truth if yes is None else yes
            turn = replace(turn, formula=reading, reply="yes" if said else "no", flagged=said != truth)
        return replace(self, turns=(*self.turns[:-1], turn))

    def review(self, reading: str) -> "Game":
        """Hold a person's last reply against the script's reading of the question, if the script sees a fact in it."""
        if reading in REFUSALS:
            return self
        told = self.turns[-1].told
        dodged = told is not None and told.fact != Literal.read(reading).fact
        return self._amend(len(self.turns) - 1, evaded=told is None, dodged=dodged)

    def dispute(self, turn: int, disputed: bool) -> "Game":
        """It moves no point, or a detective could deny one to any informant."""
        _require(0 <= turn < len(self.turns) and self.turns[turn].formula is not None, "bad_request")
        return self._amend(turn, disputed=disputed)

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
        explanations = {**self.explanations, role: text}
        return replace(self, explanations={each: said for each, said in explanations.items() if said.strip()})

    def _amend(self, turn: int, **marks: Any) -> "Game":
        return replace(self, turns=(*self.turns[:turn], replace(self.turns[turn], **marks), *self.turns[turn + 1 :]))

    def _end(self, ending: Ending, now: float, *, solved: bool) -> "Game":
        over = replace(self, ending=ending, ended=self.elapsed(now))
        if self.mode is Mode.COOPERATIVE:
            points = {"pair": int(solved), "game": int(not solved)}
        else:
            points = {"detective": int(solved), "informant": int(not solved and not over.fouls)}
        return replace(over, points=points)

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
