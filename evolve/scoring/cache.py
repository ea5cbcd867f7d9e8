"""Embeds each text once: vectors are kept in memory for the run, and on disk for the next."""

import hashlib
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import diskcache
import numpy as np
from numpy.typing import NDArray

from eliza.files import home
from evolve.scoring.scorers import Scorer, Vectors

Stored = NDArray[np.float16]  # half the size, and coarser than the noise that batching adds

MAX_BYTES = 300_000_000
_SLICE = 512  # texts embedded between two writes to disk


class DiskCache:
    """Vectors by a hash of model and text. No text is stored. A cache that is damaged or unwritable only costs time."""

    def __init__(self, folder: Path, model: str) -> None:
        self._folder = folder
        self._model = hashlib.blake2b(model.encode(errors="replace")).digest()

    def get(self, texts: Sequence[str]) -> dict[str, Stored]:
        found = {}
        with suppress(sqlite3.Error, OSError, diskcache.Timeout), self._open() as cache:
            for text in texts:
                data, checksum = cache.get(self._key(text), tag=True)
                if isinstance(data, bytes) and zlib.crc32(data) == checksum:
                    found[text] = np.frombuffer(data, np.float16)
        return found

    def put(self, vectors: Mapping[str, Stored]) -> None:
        with suppress(sqlite3.Error, OSError, diskcache.Timeout), self._open() as cache, cache.transact():
            for text, vector in vectors.items():
                cache.set(self._key(text), vector.tobytes(), tag=zlib.crc32(vector.tobytes()))

    def _key(self, text: str) -> bytes:
        return hashlib.blake2b(text.encode(errors="replace"), key=self._model, digest_size=16).digest()

    @contextmanager
    def _open(self) -> Iterator[diskcache.Cache]:
        self._folder.mkdir(0o700, parents=True, exist_ok=True)  # an embedding tells something of its text
        with diskcache.Cache(self._folder, size_limit=MAX_BYTES) as cache:
            yield cache


class Embeddings:
    """Call it with texts for their vectors; only those never seen reach the scorer. `report` is told the share done."""

    def __init__(self, scorer: Scorer, report: Callable[[float], None] = lambda _: None) -> None:
        self.scorer, self.report = scorer, report
        self._disk = DiskCache(home() / "cache" / "embeddings-2", scorer.cache_key) if scorer.cache_key else None
        self._known: dict[str, Stored] = {}

    def __call__(self, texts: Sequence[str]) -> Vectors:
        if not self._disk or not texts:
            return self.scorer.embed(texts)
        if unseen := list(set(texts).difference(self._known)):
            self._known.update(self._disk.get(unseen))
        unseen = sorted((text for text in unseen if text not in self._known), key=lambda text: (len(text), text))
        for start in range(0, len(unseen), _SLICE):
            self.report(start / len(unseen))
            batch = unseen[start : start + _SLICE]
            fresh = dict(zip(batch, self.scorer.embed(batch).astype(np.float16), strict=True))
            self._known.update(fresh)
            self._disk.put(fresh)
        return np.array([self._known[text] for text in texts]).astype(np.float32)
