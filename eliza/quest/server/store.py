"""The server's SQLite database. A change is on disk before anyone is told of it."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from eliza.quest.errors import QuestError
from eliza.quest.game import SCRIPT, Game
from eliza.quest.log import encode

FORMAT = 2
_APPLICATION = 0x51476E31  # marks the file as ours


@dataclass(frozen=True)
class Pair:
    """Two players, who go through the stories together. A player is known by the hash of a secret token."""

    id: str
    detective: str
    informant: str  # or SCRIPT
    game: str
    played: tuple[str, ...] = ()  # stories, the current one too
    points: tuple[tuple[str, int], ...] = ()  # from the games before the current one
    ready: tuple[str, ...] = ()  # players who want the next story
    left: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()  # stories that the detective knew before the pair met

    @property
    def players(self) -> list[str]:
        """The people who are still in it."""
        return [player for player in (self.detective, self.informant) if player not in (SCRIPT, *self.left)]


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._database = sqlite3.connect(path, check_same_thread=False)
            self._prepare()
            self._lock = self._take_lock()
        except sqlite3.Error as error:
            raise QuestError(f"{path}: cannot be used as a database of games: {error}") from error

    def close(self) -> None:
        """Out of WAL mode the database can be read in a read-only folder, and reading leaves no files beside it."""
        with suppress(sqlite3.Error):  # an analysis is reading it
            self._database.execute("PRAGMA journal_mode = DELETE")
        self._database.close()
        self._lock.close()
        Path(f"{self.path}-lock").unlink(missing_ok=True)

    def pairs(self) -> Iterator[tuple[Pair, str, float]]:
        """Each pair that has not broken up, with the record of its current game and the last reading of its clock."""
        query = """
            SELECT pairs.record, games.record, coalesce(elapsed, 0)
            FROM pairs JOIN games ON games.id = pairs.game LEFT JOIN clocks ON clocks.game = pairs.game"""
        for pair, game, elapsed in self._database.execute(query).fetchall():
            yield Pair(**{key: _frozen(value) for key, value in json.loads(pair).items()}), game, elapsed

    def games_of_seated(self) -> list[str]:
        """The record of each game of those who are in a pair, the oldest first."""
        query = """
            WITH seated AS (
                SELECT value FROM pairs, json_each(record) WHERE key IN ('detective', 'informant') AND value != ?)
            SELECT record FROM games
            WHERE json_valid(record)
                AND (json_extract(record, '$.detective') IN seated OR json_extract(record, '$.informant') IN seated)
            ORDER BY rowid"""
        return [record for (record,) in self._database.execute(query, (SCRIPT,))]

    def save_clocks(self, elapsed: Mapping[str, float]) -> None:
        """How far each running game has got, so that a server which is killed knows when it stopped."""
        with self._database as database:
            database.executemany("REPLACE INTO clocks VALUES (?, ?)", elapsed.items())

    def save(self, pair: Pair, game: Game) -> None:
        """One transaction. A pair that everyone has left is removed; games are kept for ever."""
        with self._database as database:
            database.execute(
                "INSERT INTO games VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET record = excluded.record",
                (game.id, encode(game)),
            )
            if game.ending:
                database.execute("DELETE FROM clocks WHERE game = ?", (game.id,))
            if pair.players:
                database.execute("REPLACE INTO pairs VALUES (?, ?, ?)", (pair.id, pair.game, json.dumps(asdict(pair))))
            else:
                database.execute("DELETE FROM pairs WHERE id = ?", (pair.id,))

    def _prepare(self) -> None:
        database = self._database
        application, version, tables = (
            database.execute(query).fetchone()[0]
            for query in ("PRAGMA application_id", "PRAGMA user_version", "SELECT count(*) FROM sqlite_master")
        )
        if not tables:
            version = 1
            database.executescript(f"""
                BEGIN;
                PRAGMA application_id = {_APPLICATION};
                PRAGMA user_version = {version};
                CREATE TABLE games (id TEXT PRIMARY KEY, record TEXT NOT NULL);
                CREATE TABLE pairs (id TEXT PRIMARY KEY, game TEXT NOT NULL, record TEXT NOT NULL);
                COMMIT;""")
        elif application != _APPLICATION:
            raise QuestError(f"{self.path}: another program's database, so it is left as it is")
        if version == 1:
            database.executescript("""
                BEGIN;
                PRAGMA user_version = 2;
                CREATE TABLE clocks (game TEXT PRIMARY KEY, elapsed REAL NOT NULL);
                COMMIT;""")
        elif version != FORMAT:
            raise QuestError(f"{self.path}: this version of eliza-evolve reads format {FORMAT}, not {version}")
        database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")

    def _take_lock(self) -> sqlite3.Connection:
        """A lock on a file beside the database keeps a second server out, and lets an analysis read."""
        lock = sqlite3.connect(f"{self.path}-lock", timeout=0, check_same_thread=False)
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            raise QuestError(f"{self.path}: another server is using it. Name a different --database") from error
        return lock


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
