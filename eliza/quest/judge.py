"""Judges each question of a game, then its path and its verdict, by what the detective had been told."""

from dataclasses import dataclass
from enum import StrEnum

from eliza.quest.game import Ending, Game
from eliza.quest.puzzle import Literal, Position, count_open
from eliza.quest.solver import Ask
from eliza.quest.story import Story


class Worth(StrEnum):
    OPTIMAL = "optimal"  # keeps the worst case as short as it can be
    USEFUL = "useful"  # some reply would rule out an answer or shorten the search
    IRRELEVANT = "irrelevant"
    REDUNDANT = "redundant"  # the reply, or the solution, was already entailed


class Route(StrEnum):
    MODEL = "optimal, model order"
    OTHER_ORDER = "optimal, other order"
    NOT_OPTIMAL = "complete, not optimal"
    INCOMPLETE = "incomplete"
    CONTRADICTORY = "contradictory"  # only an informant's false reply leads here


class Verdict(StrEnum):
    DEDUCED = "deduced"
    SLIP = "slip"
    GUESS = "guess"
    TIMEOUT = "timeout"
    ABANDONED = "abandoned"


@dataclass(frozen=True)
class Step:
    turn: int  # an index into the game's turns
    told: Literal
    worth: Worth
    implied: bool
    like_model: bool
    leaves: tuple[str, ...]


@dataclass(frozen=True)
class Judgement:
    steps: tuple[Step, ...]
    route: Route
    verdict: Verdict
    right: bool

    @property
    def optimal(self) -> bool:
        return self.route in (Route.MODEL, Route.OTHER_ORDER)


def judge(story: Story, game: Game) -> Judgement:
    """Refused questions tell the detective nothing, and are not held against the path."""
    puzzle, steps = story.puzzle, []
    position = puzzle.start
    heard: dict[str, bool] = {}
    for number, turn in enumerate(game.turns):
        if (told := turn.told) is None:
            continue
        repeated = told.fact in heard
        worth = Worth.REDUNDANT if repeated else _worth(story, position, told.fact)
        implied = puzzle.implied(position, told.fact)
        like_model = worth is Worth.OPTIMAL and _like_model(story, position, told.fact)
        consistent = heard.setdefault(told.fact, told.value) == told.value
        position = puzzle.branches(position, told.fact)[told.value] if consistent else puzzle.nowhere
        steps.append(Step(number, told, worth, implied, like_model, puzzle.open_answers(position)))
    leaves = puzzle.open_answers(position)
    return Judgement(tuple(steps), _route(steps, leaves), _verdict(game, leaves), game.answer == story.solution)


def model_path(story: Story) -> list[Literal]:
    """What the model scenario hears from an informant who keeps to the sheet."""
    path, node = [], story.solver.model(story.puzzle.start)
    while isinstance(node, Ask):
        path.append(Literal(node.fact, story.sheet[node.fact]))
        node = node.yes if story.sheet[node.fact] else node.no
    return path


def _worth(story: Story, position: Position, fact: str) -> Worth:
    branches = story.puzzle.branches(position, fact)
    if count_open(position) <= 1 or not all(map(any, branches)):
        return Worth.REDUNDANT
    if story.solver.is_optimal(position, fact):
        return Worth.OPTIMAL
    depth = story.solver.depth
    helps = any(count_open(branch) < count_open(position) or depth(branch) < depth(position) for branch in branches)
    return Worth.USEFUL if helps else Worth.IRRELEVANT


def _like_model(story: Story, position: Position, fact: str) -> bool:
    """Whether it is the model's question, or one whose reply settles that and is settled by it, as ?u is with ?t."""
    model = story.solver.model(position)
    assert isinstance(model, Ask)
    branches = story.puzzle.branches
    outcomes = [both for one in branches(position, fact) for both in branches(one, model.fact)]
    return fact == model.fact or sum(map(any, outcomes)) == 2


def _route(steps: list[Step], leaves: tuple[str, ...]) -> Route:
    if len(leaves) != 1:
        return Route.INCOMPLETE if leaves else Route.CONTRADICTORY
    if any(step.worth is not Worth.OPTIMAL for step in steps):
        return Route.NOT_OPTIMAL
    return Route.MODEL if all(step.like_model for step in steps) else Route.OTHER_ORDER


def _verdict(game: Game, leaves: tuple[str, ...]) -> Verdict:
    if game.answer is None:
        return Verdict.ABANDONED if game.ending is Ending.ABANDONED else Verdict.TIMEOUT
    if len(leaves) != 1:
        return Verdict.GUESS
    return Verdict.DEDUCED if leaves == (game.answer,) else Verdict.SLIP
