"""One game on a terminal or through a pipe, with a script as the informant."""

import asyncio
import math
import shutil
import sys
import textwrap
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING

from eliza.quest import narration
from eliza.quest.game import MAX_EXPLANATION, Game, MoveError
from eliza.quest.informant import Informant
from eliza.quest.judge import judge, model_path
from eliza.quest.story import Story
from eliza.terminal import printable

if TYPE_CHECKING:
    from prompt_toolkit import PromptSession


class Console:
    """Wraps what it shows to the width of the screen. On a terminal it shows the clock, and stops waiting at zero."""

    def __init__(self) -> None:
        self.width = min(max(shutil.get_terminal_size().columns, 30), 110) - 1
        self._interactive = sys.stdin.isatty() and sys.stdout.isatty()

    def show(self, text: str = "", indent: str = "") -> None:
        for line in printable(text).split("\n"):
            lead = " " * len(indent)
            print(textwrap.fill(line, self.width, initial_indent=indent, subsequent_indent=lead), flush=True)

    def read(self, seconds: float | None = None, clock: Callable[[], str] | None = None) -> str | None:
        """A line, or None if the player has gone or the time has run out."""
        try:
            if self._interactive:
                prompt = self._session.prompt_async("> ", bottom_toolbar=clock or "", refresh_interval=0.5)
                line = asyncio.run(asyncio.wait_for(prompt, seconds))
            elif raw := sys.stdin.buffer.readline():
                line = raw.decode("utf-8-sig", "replace")
                self.show(line.strip()[:MAX_EXPLANATION], "> ")
            else:
                return None
        except (EOFError, KeyboardInterrupt, TimeoutError):
            return None
        return " ".join(printable(line).split())

    @cached_property
    def _session(self) -> "PromptSession[str]":
        from prompt_toolkit import PromptSession

        return PromptSession()


def play(story: Story, informant: Informant, game: Game, console: Console) -> Game:
    """Play the game to its end, and show how it went."""
    say = story.language.say

    def clock() -> str:
        return f"{say('time_left')}: {_minutes(game.remaining(time.time()))}"

    _show_case(story, game, console)
    while not game.ending:
        line = console.read(game.remaining(time.time()), clock)
        now = time.time()
        if line is None or line.lower() == "/quit" or game.remaining(now) <= 0:
            game = game.stop(now)
        elif line.lower() == "/story":
            _show_case(story, game, console)
        elif line.startswith("/"):
            console.show(say("help", time=_minutes(game.remaining(now))))
        elif line:
            try:
                game = _move(story, informant, game, line, now, console)
            except MoveError as error:
                console.show(say(error.key, count=len(story.answers)))
    _show_result(story, game, console)
    return game


def explain(story: Story, game: Game, console: Console) -> Game:
    console.show()
    console.show(story.language.say("explain"))
    while True:
        try:
            return game.explain("detective", console.read() or "")
        except MoveError as error:
            console.show(story.language.say(error.key))


def _move(story: Story, informant: Informant, game: Game, line: str, now: float, console: Console) -> Game:
    if (number := line.removesuffix(".")).isdecimal():
        answers = {str(count): name for count, name in enumerate(story.answers, start=1)}
        if number not in answers:
            raise MoveError("which_answer")
        return game.accuse(story, answers[number], now)
    game = game.ask(line, now).reply(story, informant.read(line), now)
    turn = game.turns[-1]
    if turn.formula:
        console.show(narration.understanding(story, turn), "  ")
    console.show(narration.reply(story, turn))
    if turn.reply == "solution":
        console.show(story.language.say("which_answer", count=len(story.answers)))
    return game


def _show_case(story: Story, game: Game, console: Console) -> None:
    say = story.language.say
    console.show(f"{story.title}\n\n{story.text}\n\n{say('premises')}:")
    for rule in story.rules:
        console.show(rule, "  - ")
    console.show(f"\n{story.question}")
    for number, answer in enumerate(story.answers.values(), start=1):
        console.show(answer.text, f"  {number}. ")
    console.show(f"\n{say('help', time=_minutes(game.remaining(time.time())))}\n")


def _show_result(story: Story, game: Game, console: Console) -> None:
    say, judgement = story.language.say, judge(story, game)
    console.show()
    console.show(" ".join(narration.outcome(story, game, judgement)))
    if not judgement.right:
        console.show(say("solution", answer=story.answers[story.solution].text))
    console.show(narration.award(story, game))
    console.show(narration.score(story, game.points.items()) + "\n")
    own = [f"{narration.step(story, step.told)}\n{narration.remark(story, step)}" for step in judgement.steps]
    best = [narration.step(story, told) for told in model_path(story)]
    columns = [say("your_path"), *(own or [say("no_questions")])], [say("optimal_path"), *best]
    for line in _side_by_side(*columns, width=console.width):
        print(line)


def _side_by_side(left: list[str], right: list[str], width: int) -> Iterator[str]:
    half = (width - 3) // 2

    def wrapped(cell: str) -> list[str]:
        first, *rest = printable(cell).split("\n")
        lines = textwrap.wrap(first, half, subsequent_indent="  ")
        return lines + [f"  {line}" for part in rest for line in textwrap.wrap(part, half - 2)]

    for number, cells in enumerate(zip_longest(left, right, fillvalue="")):
        for one, other in zip_longest(*map(wrapped, cells), fillvalue=""):
            yield f"{one:{half}} │ {other}".rstrip()
        if number == 0:
            yield f"{'─' * half}─┼─{'─' * half}"


def _minutes(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(max(math.ceil(seconds), 0), 60))
