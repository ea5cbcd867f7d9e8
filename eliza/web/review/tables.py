"""The log's tables, and the database that holds them. SQLite and PostgreSQL go through the same code."""

import os
import sqlite3
from pathlib import Path

import sqlalchemy as sql
from sqlalchemy.schema import CreateIndex, CreateTable

from eliza.errors import ElizaError

VERSION = 1
_SECONDS = 5  # before a database that does not answer counts as down

_METADATA = sql.MetaData()
_VERSIONS = sql.Table("eliza_version", _METADATA, sql.Column("version", sql.Integer, nullable=False))
TURNS = sql.Table(
    "eliza_turns",
    _METADATA,
    sql.Column("id", sql.BigInteger().with_variant(sql.Integer, "sqlite"), primary_key=True),
    sql.Column("at", sql.BigInteger, nullable=False),  # seconds since 1970
    sql.Column("talk", sql.String(24), nullable=False),
    sql.Column("turn", sql.Integer, nullable=False),
    sql.Column("question", sql.Text, nullable=False),
    sql.Column("reply", sql.Text, nullable=False),
    sql.Column("outcome", sql.String(10), nullable=False),
    sql.Index("eliza_turns_by_talk", "talk", "turn"),
)
# A mark is a row of its own, since one copy of the server may get it before another has written its turn.
MARKS = sql.Table(
    "eliza_marks",
    _METADATA,
    sql.Column("at", sql.BigInteger, nullable=False),
    sql.Column("talk", sql.String(24), nullable=False),
    sql.Column("turn", sql.Integer, nullable=False),
    sql.Index("eliza_marks_by_talk", "talk", "turn"),
)
DECISIONS = sql.Table(
    "eliza_decisions",
    _METADATA,
    sql.Column("id", sql.Integer, primary_key=True),
    sql.Column("question", sql.Text, nullable=False),
    sql.Column("answer", sql.Text),  # empty: decline the question; null: leave it out of the sheet
)


def database(place: str) -> sql.Engine:
    """The database in a file or at a URL, not yet connected to."""
    try:
        url = sql.make_url(place) if "://" in place else sql.URL.create("sqlite", database=place)
        if url.drivername in ("postgres", "postgresql"):
            url = url.set(drivername="postgresql+psycopg")
        postgres = {"connect_timeout": _SECONDS, "tcp_user_timeout": _SECONDS * 1000, "client_encoding": "utf8"}
        arguments = postgres if url.drivername == "postgresql+psycopg" else {}
        engine = sql.create_engine(url, connect_args=arguments, pool_pre_ping=True, hide_parameters=True)
    except ImportError as error:
        advice = 'For PostgreSQL, in the project\'s folder: pip install ".[web,postgres]"'
        raise ElizaError(f"--log: this database needs {error.name or 'its driver'}. {advice}") from error
    except (sql.exc.ArgumentError, ValueError) as error:
        raise ElizaError("--log: this is not a database URL, such as postgresql://USER@HOST/NAME") from error
    if engine.name == "sqlite":
        if (file := url.database or ":memory:") == ":memory:":
            raise ElizaError("--log: SQLite needs the name of a file")
        if not os.path.lexists(file):
            Path(file).touch(0o600)  # what visitors typed is for the owner alone
        sql.event.listen(engine, "connect", _erase_deleted_text)
    return engine


def prepare(connection: sql.Connection) -> None:
    connection.execute(CreateTable(_VERSIONS, if_not_exists=True))
    version = connection.scalar(sql.select(sql.func.max(_VERSIONS.c.version)))
    if version is None:
        connection.execute(_VERSIONS.insert().values(version=VERSION))
    elif version > VERSION:
        raise ElizaError(f"this release reads logs of version {VERSION} only; upgrade eliza-evolve")
    for table in (TURNS, MARKS, DECISIONS):
        connection.execute(CreateTable(table, if_not_exists=True))
        for index in table.indexes:
            connection.execute(CreateIndex(index, if_not_exists=True))


def delete_turns(connection: sql.Connection, until: float) -> int:
    """Delete the turns up to a time, and all that remains of them but the rows of the owner's sheet."""
    deleted = connection.execute(TURNS.delete().where(TURNS.c.at <= int(until))).rowcount
    connection.execute(MARKS.delete().where(MARKS.c.at <= int(until)))
    left_out = sql.select(DECISIONS.c.question).where(DECISIONS.c.answer.is_(None))
    gone = left_out.except_(sql.select(TURNS.c.question))
    connection.execute(DECISIONS.delete().where(DECISIONS.c.question.in_(gone)))
    return deleted


def _erase_deleted_text(connection: sqlite3.Connection, record: object) -> None:
    connection.execute("PRAGMA secure_delete = ON")
