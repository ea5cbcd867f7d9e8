"""Embeddings are made once, and kept."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from eliza.files import home
from evolve.scoring.cache import Embeddings
from evolve.scoring.encoder import Loaded, SentenceEncoder, load_onnx, load_torch
from evolve.scoring.scorers import ENGLISH_MODEL, CharacterNgrams, unit

TEXTS = [f"reply number {number}" for number in range(300)]


class Counting:
    def __init__(self, cache_key="model"):
        self.seen, self.cache_key = [], cache_key

    def embed(self, texts):
        self.seen += texts
        return CharacterNgrams().embed(texts)


def test_a_second_run_embeds_nothing_unless_its_model_differs():
    first, second, other = Counting(), Counting(), Counting("another")
    assert np.array_equal(Embeddings(first)(TEXTS + TEXTS), Embeddings(second)(TEXTS + TEXTS))
    Embeddings(other)(TEXTS)
    assert (len(first.seen), len(second.seen), len(other.seen)) == (300, 0, 300)
    assert not any(b"reply number" in path.read_bytes() for path in home().rglob("*.db*"))


def test_runs_at_the_same_time_share_it():
    def run(shift):
        embed = Embeddings(Counting())
        return np.vstack([embed(TEXTS[at : at + 50]) for at in np.roll(range(0, 300, 50), shift)])

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(run, range(4)))
    assert all(np.array_equal(np.roll(results[0], 50 * shift, axis=0), each) for shift, each in enumerate(results))


@pytest.mark.parametrize("damage", ["file", "vectors"])
def test_a_damaged_cache_costs_only_time(damage):
    sound = Embeddings(Counting())(TEXTS)
    (path,) = home().rglob("cache.db")
    if damage == "file":
        path.write_bytes(b"not a database" * 100)
    else:
        with sqlite3.connect(path) as database:
            database.execute("UPDATE Cache SET value = x'00ff00'")
    assert np.array_equal(Embeddings(again := Counting())(TEXTS), sound)
    assert len(again.seen) == 300


def test_the_onnx_export_gives_the_plain_models_vectors():
    texts = ["Hm.", "How do you feel about that?", "Zażółć gęślą jaźń " * 200]
    fast, plain = (unit(each.encode(texts)) for each in (load_onnx(False), load_torch(ENGLISH_MODEL, False)))
    assert (fast * plain).sum(axis=1).min() > 0.999


@pytest.mark.parametrize(("name", "read"), [("intfloat/e5-small-v2", "query: Hi"), ("org/base5-model", "Hi")])
def test_an_e5_model_gets_its_prefix(name, read, monkeypatch):
    counting = Counting()
    monkeypatch.setattr("evolve.scoring.encoder.load_torch", lambda name, offline: Loaded(counting.embed, {}))
    SentenceEncoder(name).embed(["Hi"])
    assert counting.seen == [read]
