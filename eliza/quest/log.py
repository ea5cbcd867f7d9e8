"""The log of played games: JSON Lines with one game a line, or the server's database, which holds the same records."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, fields
from pathlib import Path

from eliza.files import read_text
from eliza.quest.errors import QuestError
from eliza.quest.game import Ending, Game, Mode, Turn
from eliza.quest.language import STORIES
from eliza.quest.puzzle import Literal
from eliza.quest.story import DEFAULT_SECONDS, REFUSALS, Story, load_story
from eliza.quest.table import Table

FORMAT = 1
MAX_BYTES = 500_000_000

Played = tuple[Story, Game]


def encode(game: Game) -> str:
    return json.dumps({"format": FORMAT, **asdict(game)}, ensure_ascii=False)


def decode(record: str, place: str, find_story: Callable[[str], Story | None]) -> Played:
    """The game in one record, checked against its story. Only `story` is required, so logs can be written by hand."""
    return _played(_table(record, place), place, find_story)


def _table(record: str, place: str) -> Table:
    try:
        table = Table(json.loads(record), place)
    except (ValueError, RecursionError) as error:
        raise QuestError(f"{place}: not a game: each line of a log is one JSON object ({error})") from error
    table.expect_format(FORMAT)
    return table.allow(["format", *(field.name for field in fields(Game))])


def _played(table: Table, place: str, find_story: Callable[[str], Story | None]) -> Played:
    story = find_story(name := table.text("story"))
    if story is None:
        table.refuse("story", f"{name!r} is not a bundled story. Name its file with --story")
    if table.get("fingerprint", str, story.fingerprint) != story.fingerprint:
        table.refuse("story", f"the logic or sheet of {name!r} was different then. Name that version with --story")
    return story, _game(table, story, place)


def read_logs(
    paths: Sequence[Path],
    own_stories: Sequence[Story],
    warn: Callable[[str], None],
    encoding: str | None = None,
    only: str | None = None,
) -> list[Played]:
    """The finished games in the logs, or `only` those of one story. A game that is in two of them counts once."""
    stories = {story.name: story for story in own_stories}
    bundled = {path.stem for path in STORIES.glob("*.toml")}

    def find_story(name: str) -> Story | None:
        if name not in stories and name in bundled:
            stories[name] = load_story(name)
        return stories.get(name)

    tables = ((_table(record, place), place) for path in paths for place, record in _records(path, encoding))
    played = [_played(table, place, find_story) for table, place in tables if only in (None, table.text("story"))]
    finished = [(story, game) for story, game in played if game.ending]
    distinct = list({encode(game): (story, game) for story, game in finished}.values())
    if len(finished) < len(played):
        warn(f"Games still being played, and left out: {len(played) - len(finished)}")
    if len(distinct) < len(finished):
        warn(f"Games logged twice under one id, and counted once: {len(finished) - len(distinct)}")
    if not distinct:
        raise QuestError(
            f"{', '.join(map(str, paths))}: no finished game{f' of {only}' if only else ''} is logged here"
        )
    return distinct


def prepare_log(path: Path) -> None:
    """Make sure, before a game is played, that it can be added to this file and that the file is a log."""
    with path.open("a+b") as file:
        file.seek(0)
        start = file.read(4096).removeprefix(b"\xef\xbb\xbf").lstrip()
    if start and not (start.startswith(b"{") and b'"story"' in start):
        raise QuestError(f"{path}: not a UTF-8 log of games, so it is left as it is")


def append_game(path: Path, game: Game) -> None:
    with path.open("a+b", buffering=0) as file:
        file.seek(max(file.tell() - 1, 0))
        unended = file.read(1) not in (b"", b"\n")
        file.write(b"\n" * unended + encode(game).encode(errors="replace") + b"\n")
        os.fsync(file.fileno())


def _records(path: Path, encoding: str | None) -> Iterator[tuple[str, str]]:
    if _is_database(path):
        try:
            with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
                rows = database.execute("SELECT id, record FROM games ORDER BY rowid").fetchall()
        except sqlite3.Error as error:
            raise QuestError(f"{path}: not a database of games: {error}") from error
        yield from ((f"{path}: game {name}", record) for name, record in rows)
    else:
        lines = enumerate(read_text(path, limit=MAX_BYTES, encoding=encoding).split("\n"), start=1)
        yield from ((f"{path}:{number}", line) for number, line in lines if line.strip())


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def _game(table: Table, story: Story, place: str) -> Game:
    answer = table.choice("answer", story.answers) if "answer" in table else None
    ending = Ending(table.choice("ending", list(Ending), "answer")) if answer or "ending" in table else None
    if (ending is Ending.ANSWER) != bool(answer):
        table.refuse("ending", 'is "answer" when, and only when, the game has an answer')
    if ending is None and "started" not in table:
        table.refuse("answer", 'missing. A game with none has "ending": "timeout" or "abandoned"')
    turns = tuple(_turn(entry, story) for entry in table.tables("turns"))
    limit = table.number("limit", DEFAULT_SECONDS)
    last = limit if ending is Ending.TIMEOUT else max((turn.replied or turn.asked for turn in turns), default=0)
    points, explanations = table.table("points", optional=True), table.table("explanations", optional=True)
    return Game(
        id=table.get("id", str, place),
        story=story.name,
        fingerprint=story.fingerprint,
        pair=table.get("pair", str, place),
        detective=table.get("detective", str, ""),
        informant=table.get("informant", str, ""),
        mode=Mode(table.choice("mode", list(Mode), "competitive")),
        limit=limit,
        started=table.number("started", 0),
        turns=turns,
        ending=ending,
        ended=table.number("ended", last) if ending else None,
        answer=answer,
        points={side: points.get(side, int) for side in points},
        explanations={role: explanations.get(role, str) for role in explanations},
        paused=table.number("paused", 0),
        deserted=table.get("deserted", bool, False),
        replay=table.get("replay", bool, False),
    )


def _turn(entry: Table, story: Story) -> Turn:
    entry.allow([field.name for field in fields(Turn)])
    formula = entry.choice("formula", story.literals) if "formula" in entry else None
    reply = entry.choice("reply", ("yes", "no") if formula else REFUSALS) if formula or "reply" in entry else None
    asked = Literal.read(formula) if formula else None
    return Turn(
        text=entry.get("text", str, ""),
        asked=entry.number("asked", 0),
        formula=formula,
        reply=reply,
        replied=entry.number("replied") if "replied" in entry else None,
        by=entry.get("by", str) if "by" in entry else None,
        flagged=asked is not None and (story.sheet[asked.fact] == asked.value) != (reply == "yes"),
        evaded=entry.get("evaded", bool, False),
        dodged=entry.get("dodged", bool, False),
        disputed=entry.get("disputed", bool, False),
    )
