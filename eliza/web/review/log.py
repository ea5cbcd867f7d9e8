"""Keeps the turns. They wait in memory for a thread that writes them, so no visitor ever waits for the database."""

import math
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import sqlalchemy as sql

from eliza.errors import ElizaError
from eliza.serving import Refusal
from eliza.terminal import printable
from eliza.web.notices import tell
from eliza.web.review.tables import MARKS, TURNS, database, delete_turns, prepare
from eliza.workbench.turns import Turn

MAX_WAITING = 20_000  # rows; past it, new ones are lost until the database is back
DAY = 86_400
_WRITE_EVERY, _RETRY_EVERY, _PURGE_EVERY = 0.25, 2, 3_600  # seconds


class Log:
    """`fault` says why the database cannot be used just now, and `lost` counts the rows that found no room."""

    def __init__(self, place: str, keep_days: int | None = None) -> None:
        self._engine, self._keep_days = database(place), keep_days
        url = self._engine.url
        self.name = str(url.database if self._engine.name == "sqlite" else url.set(query={}))  # with no password
        self.fault, self.lost = "", 0
        self._waiting: deque[tuple[sql.Table, dict[str, object]]] = deque()
        self._prepared, self._purge_at = False, 0.0 if keep_days else math.inf
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._writer = threading.Thread(target=self._keep_writing, daemon=True)

    def __enter__(self) -> "Log":
        """A file that cannot be used is a mistake, and is refused. A database server may only be down for now."""
        try:
            self._write()
        except (sql.exc.SQLAlchemyError, ElizaError) as error:
            if self._engine.name == "sqlite" or isinstance(error, ElizaError):
                raise ElizaError(f"{self.name}: cannot hold the log: {_cause(error)}") from error
            self._report(_cause(error))
        self._writer.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._closing.set()
        self._writer.join()
        self._flush()
        if lost := self.lost + len(self._waiting):
            tell(f"{lost:,} turns and marks never reached the log.")
        self._engine.dispose()

    def add(self, talk: str, number: int, text: str, turn: Turn) -> None:
        question = " ".join(printable(text).split())
        self._put(TURNS, talk=talk, turn=number, question=question, reply=printable(turn.reply), outcome=turn.outcome)

    def mark(self, talk: str, number: int) -> None:
        self._put(MARKS, talk=talk, turn=number)

    @contextmanager
    def transaction(self) -> Iterator[sql.Connection]:
        """A connection that sees every turn so far. It blocks, so it is not for the event loop."""
        try:
            self._write()
            with self._engine.begin() as connection:
                yield connection
        except (sql.exc.SQLAlchemyError, ElizaError) as error:
            self._report(_cause(error))
            raise Refusal("log_down", f"the log's database is down, but the chat goes on: {self.fault}") from error
        self._report("")

    def _put(self, table: sql.Table, **row: object) -> None:
        if len(self._waiting) < MAX_WAITING:
            self._waiting.append((table, row | {"at": int(time.time())}))
            return
        if not self.lost:
            tell(f"{MAX_WAITING:,} turns are waiting for the log's database. Further ones are lost until it is back.")
        self.lost += 1

    def _keep_writing(self) -> None:
        while not self._closing.wait(_RETRY_EVERY if self.fault else _WRITE_EVERY):
            if self._waiting or self.fault or time.time() > self._purge_at:
                self._flush()

    def _flush(self) -> None:
        with suppress(Refusal), self.transaction():
            pass

    def _write(self) -> None:
        """A row leaves the queue only once it is committed."""
        with self._lock:
            batch = self._waiting.copy()
            with self._engine.begin() as connection:
                if not self._prepared:
                    prepare(connection)
                for table in (TURNS, MARKS):
                    if rows := [row for its_table, row in batch if its_table is table]:
                        connection.execute(table.insert(), rows)
                if self._keep_days and (now := time.time()) > self._purge_at:
                    delete_turns(connection, now - self._keep_days * DAY)
                    self._purge_at = now + _PURGE_EVERY
            self._prepared = True
            for _ in batch:
                self._waiting.popleft()

    def _report(self, fault: str) -> None:
        """The owner hears once of each outage, and once of its end."""
        if fault and not self.fault:
            tell(f"The log's database is down: {fault}. The chat goes on, and up to {MAX_WAITING:,} turns will wait.")
        elif self.fault and not fault:
            tell("The log's database is back, and the turns that waited are written.")
        if fault:  # it may come back as another file, or empty
            self._prepared = False
            self._engine.dispose()
        self.fault = fault


def _cause(error: Exception) -> str:
    return str(getattr(error, "orig", error)).partition("\n")[0]
