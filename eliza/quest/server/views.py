"""All that a browser is ever told. The sheet and the solution are read in `_secrets` alone, for the informant."""

from typing import Any

from eliza.quest import narration
from eliza.quest.game import SCRIPT, Game, Turn
from eliza.quest.judge import judge
from eliza.quest.puzzle import Literal
from eliza.quest.server.lobby import Lobby, role_of, total_points
from eliza.quest.server.store import Pair
from eliza.quest.server.visitor import Visitor
from eliza.quest.story import Story

View = dict[str, Any]


def view(lobby: Lobby, visitor: Visitor, now: float) -> View:
    offer = lobby.offer(visitor, now)
    way_on = {"offer": offer is not None, "offer_reason": offer}
    if (seat := lobby.seat(visitor)) is None:
        return {"stage": "waiting", **way_on}
    pair, game = seat
    story, role = lobby.stories[game.story], role_of(visitor, pair)
    shown: View = {
        "stage": "over" if game.ending else "playing",
        "game": game.id,
        "role": role,
        "mode": game.mode,
        "with_script": pair.informant == SCRIPT,
        "partner_left": bool(pair.left),
        "story": _case(story),
        "turns": [_turn(story, turn, flags=role == "informant" or bool(game.ending)) for turn in game.turns],
        "pending": game.pending is not None,
        **way_on,
    }
    if role == "informant":
        shown["secrets"] = _secrets(lobby, story, game)
    if game.ending:
        shown["result"] = _result(story, pair, game) | {
            "explanation": game.explanations.get(role, ""),
            "ready": visitor.id in pair.ready,
            "last": lobby.next_story(pair) is None,
            "can_go_on": lobby.next_story(pair) is not None and pair.detective in pair.players,
        }
        if shown["result"]["last"]:
            shown["summary"] = [_row(lobby.stories[name], each, visitor) for name, each in visitor.games.items()]
    return shown


def _case(story: Story) -> View:
    return {
        "title": story.title,
        "text": story.text,
        "question": story.question,
        "premises": story.rules,
        "answers": [{"name": name, "text": answer.text} for name, answer in story.answers.items()],
    }


def _turn(story: Story, turn: Turn, *, flags: bool) -> View:
    """During the game a flag would tell the detective what the sheet says."""
    return {
        "text": turn.text,
        "understood": narration.understanding(story, turn),
        "reply": narration.reply(story, turn),
        "by_script": turn.by == SCRIPT,
        "flagged": flags and turn.flagged,
        "dodged": turn.dodged,
        "disputed": turn.disputed,
        "disputable": turn.formula is not None and turn.by != SCRIPT and not turn.dodged,
    }


def _secrets(lobby: Lobby, story: Story, game: Game) -> View:
    return {
        "sheet": [story.statement(Literal(*entry)) for entry in story.sheet.items()],
        "facts": [
            {"name": name, "question": fact.question, "yes": fact.yes, "no": fact.no, "holds": story.sheet[name]}
            for name, fact in story.facts.items()
        ],
        "solution": story.language.say("solution", answer=story.answers[story.solution].text),
        "readings": [{"name": literal, "text": narration.question(story, literal)} for literal in story.literals],
        "suggestion": lobby.rules.informants[story.name].read(game.pending.text) if game.pending else None,
    }


def _row(story: Story, game: Game, visitor: Visitor) -> View:
    """One story on the last screen. A game that an informant left may be going on still."""
    return {
        "title": story.title,
        "role": story.language.say("detective" if visitor.id == game.detective else "informant"),
        "right": game.answer == story.solution,
        "outcome": narration.outcome(story, game, judge(story, game))[0]
        if game.ending
        else story.language.say("not_over"),
        "award": narration.award(story, game) if game.ending else "",
    }


def _result(story: Story, pair: Pair, game: Game) -> View:
    """The optimal scenario is shown whole, since the path through it would give the sheet away."""
    judgement = judge(story, game)
    shallow = story.depth <= narration.MAX_FULL_DEPTH
    return {
        "right": judgement.right,
        "outcome": narration.outcome(story, game, judgement),
        "award": narration.award(story, game),
        "score": narration.score(story, total_points(pair, game)),
        "path": [[narration.step(story, step.told), narration.remark(story, step)] for step in judgement.steps],
        "scenario": narration.outline(story, story.solver.model(story.puzzle.start)) if shallow else None,
    }
