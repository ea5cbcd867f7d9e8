"""Embeds each text once: vectors are kept in memory for the run, and on disk for the next."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from evolve.scoring.scorers import Vectors

Stored = NDArray[np.float16]  # half the size, and coarser than the noise that batching adds

FILE_NAME = "embeddings-1.sqlite"  # the number is the format's version
MAX_ON_DISK = 300_000
MAX_IN_MEMORY = 200_000
_SLICE = 1024  # texts embedded between two writes to disk


class DiskCache:
    """Vectors by a hash of model and text, the oldest dropped first. No text is stored.

    SQLite makes it safe under several runs at once. A cache that cannot be read or written only costs time.
    """

    def __init__(self, folder: Path, model: str, limit: int = MAX_ON_DISK) -> None:
        self._path, self._limit = folder / FILE_NAME, limit
        self._model = hashlib.blake2b(model.encode(errors="replace")).digest()

    def get(self, texts: Sequence[str]) -> dict[str, Stored]:
        found = {}
        with suppress(sqlite3.Error, OSError), self._open() as database:
            for text in texts:
                if row := database.execute("SELECT vector FROM vectors WHERE key = ?", [self._key(text)]).fetchone():
                    found[text] = np.frombuffer(row[0], np.float16)
        return found

    def put(self, vectors: Mapping[str, Stored]) -> None:
        rows = [(self._key(text), vector.tobytes()) for text, vector in vectors.items()]
        with suppress(sqlite3.Error, OSError), self._open() as database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
            database.execute("DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?", [self._limit])

    def _key(self, text: str) -> bytes:
        return hashlib.blake2b(text.encode(errors="replace"), key=self._model, digest_size=16).digest()

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.touch(0o600)  # an embedding tells something of its text
        with closing(sqlite3.connect(self._path, timeout=10)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB)")
            database.execute("BEGIN")
            yield database


class Embeddings:
    """Call it with texts for their vectors; only those never seen reach `embed`."""

    def __init__(self, embed: Callable[[Sequence[str]], Vectors], disk: DiskCache | None = None) -> None:
        self._embed, self._disk = embed, disk
        self._known: dict[str, Stored] = {}

    def __call__(self, texts: Sequence[str]) -> Vectors:
        self.prepare(texts)
        return np.array([self._known[text] for text in texts]).astype(np.float32)

    def prepare(self, texts: Sequence[str]) -> None:
        """Embed in full batches what will soon be asked for in parts."""
        if len(self._known) > MAX_IN_MEMORY:
            self._known = {text: self._known[text] for text in texts if text in self._known}
        unseen = list(set(texts).difference(self._known))
        if unseen and self._disk:
            self._known.update(self._disk.get(unseen))
        unseen = sorted((text for text in unseen if text not in self._known), key=lambda text: (len(text), text))
        for start in range(0, len(unseen), _SLICE):
            batch = unseen[start : start + _SLICE]
            fresh = dict(zip(batch, self._embed(batch).astype(np.float16), strict=True))
            self._known.update(fresh)
            if self._disk:
                self._disk.put(fresh)
