"""Puts turns, judgements and scenarios into the words of the story's language, for the terminal and the page alike."""

from collections.abc import Iterable, Iterator

from eliza.quest.game import Game, Mode, Turn
from eliza.quest.judge import Judgement, Step
from eliza.quest.puzzle import Literal
from eliza.quest.solver import Ask, Scenario
from eliza.quest.story import Story

MAX_FULL_DEPTH = 8  # a deeper scenario could run to a million lines


def question(story: Story, formula: str) -> str:
    literal = Literal.read(formula)
    fact = story.facts[literal.fact]
    return fact.question if literal.value else story.language.say("negated", statement=fact.no.removesuffix("."))


def understanding(story: Story, turn: Turn) -> str:
    """How the question was understood, if it was."""
    return story.language.say("understood", question=question(story, turn.formula)) if turn.formula else ""


def reply(story: Story, turn: Turn) -> str:
    """A question taken for a negation gets the fact alone, since a yes to "Did he fly?" would say too much."""
    if turn.told:
        statement = story.statement(turn.told)
        return f"{story.language.say(str(turn.reply))} {statement}" if turn.formula in story.facts else statement
    return story.language.say(f"refuse_{turn.reply}") if turn.reply else ""


def step(story: Story, told: Literal) -> str:
    return f"{story.facts[told.fact].question} {story.language.say('yes' if told.value else 'no')}"


def remark(story: Story, step: Step) -> str:
    say = story.language.say
    return say("remark", worth=say(f"worth_{step.worth}"), answers=answers(story, step.leaves))


def answers(story: Story, names: Iterable[str]) -> str:
    return " / ".join(story.answers[name].text for name in names) or story.language.say("no_answer_fits")


def outcome(story: Story, game: Game, judgement: Judgement) -> list[str]:
    """Right or wrong, the verdict and the path. None of it gives the solution away."""
    say = story.language.say
    lines = [say(f"verdict_{judgement.verdict}"), say(f"route_{judgement.route.name.lower()}")]
    if game.answer:
        lines.insert(0, say("right" if judgement.right else "wrong", answer=story.answers[game.answer].text))
    return lines


def award(story: Story, game: Game) -> str:
    """Who got the point of a game that is over, and why."""
    say = story.language.say
    solved = game.answer == story.solution
    cause = say("cause_right" if solved else "cause_wrong" if game.answer else f"cause_{game.ending}")
    if game.mode is Mode.COOPERATIVE:
        return say("point_pair" if solved else "point_game", cause=cause)
    if solved or game.points.get("informant"):
        return say("point_detective" if solved else "point_informant", cause=cause)
    fouls = say("fouls_joined_by").join(say(f"foul_{foul}") for foul in game.fouls)
    return say("point_nobody", cause=cause, fouls=fouls)


def score(story: Story, points: Iterable[tuple[str, int]]) -> str:
    say = story.language.say
    return say("score", points=", ".join(f"{say(side)} {count}" for side, count in points))


def outline(story: Story, node: Scenario, lead: str = "") -> dict[str, object]:
    """The scenario as nested lists for a page."""
    if isinstance(node, str):
        return {"text": lead + story.answers[node].text, "branches": []}
    replies = ("branch_yes", node.yes), ("branch_no", node.no)
    branches = [outline(story, branch, f"{story.language.say(key)}: ") for key, branch in replies]
    return {"text": lead + story.facts[node.fact].question, "branches": branches}


def tree(story: Story, scenario: Scenario) -> Iterator[str]:
    """The lines of the scenario as a tree, with the formulas. In a deep one, a branch that recurs is printed once."""
    say = story.language.say
    numbers: dict[int, int] = {}
    repeats = _repeats(scenario) if story.depth > MAX_FULL_DEPTH else set()

    def lines(node: Scenario, first: str, rest: str) -> Iterator[str]:
        if id(node) in numbers:
            yield first + say("as_above", number=numbers[id(node)])
            return
        if id(node) in repeats:
            numbers[id(node)] = len(numbers) + 1
            first += f"({len(numbers)}) "
        if isinstance(node, str):
            yield f"{first}{story.answers[node].text}  [{node}]"
            return
        yield f"{first}{story.facts[node.fact].question}  [{_formally(node)}]"
        yield from lines(node.yes, f"{rest}├─ {say('branch_yes')}: ", f"{rest}│  ")
        yield from lines(node.no, f"{rest}└─ {say('branch_no')}: ", f"{rest}   ")

    return lines(scenario, "", "")


def _repeats(scenario: Scenario) -> set[int]:
    """The identities of the questions that more than one branch leads to."""
    seen, repeats, unvisited = set(), set(), [scenario]
    while unvisited:
        if isinstance(node := unvisited.pop(), Ask):
            if id(node) in seen:
                repeats.add(id(node))
            else:
                seen.add(id(node))
                unvisited += node.yes, node.no
    return repeats


def _formally(node: Ask) -> str:
    return f"?{node.fact}" if node.implied else f"?{{{', '.join(node.bridge())}}} => ?{node.fact}"
