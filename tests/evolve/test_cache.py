"""Embeddings are made once, and kept."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from evolve.scoring.cache import FILE_NAME, DiskCache, Embeddings
from evolve.scoring.encoder import load_onnx, load_torch
from evolve.scoring.scorers import ENGLISH_MODEL, CharacterNgrams, unit

TEXTS = [f"reply number {number}" for number in range(300)]


class Counting:
    def __init__(self):
        self.seen = []

    def __call__(self, texts):
        self.seen += texts
        return CharacterNgrams().embed(texts)


def test_a_second_run_embeds_nothing_unless_its_model_differs(tmp_path):
    first, second, other = Counting(), Counting(), Counting()
    vectors = Embeddings(first, DiskCache(tmp_path, "model"))(TEXTS + TEXTS)
    assert np.array_equal(Embeddings(second, DiskCache(tmp_path, "model"))(TEXTS + TEXTS), vectors)
    Embeddings(other, DiskCache(tmp_path, "another"))(TEXTS)
    assert (len(first.seen), len(second.seen), len(other.seen)) == (300, 0, 300)
    assert b"reply number" not in (tmp_path / FILE_NAME).read_bytes()


def test_the_cache_drops_the_oldest_past_its_limit(tmp_path):
    disk = DiskCache(tmp_path, "model", limit=100)
    for text in np.array_split(TEXTS, 6):
        Embeddings(Counting(), disk)(text.tolist())
    assert set(disk.get(TEXTS)) == set(TEXTS[-100:])


def test_runs_at_the_same_time_share_it(tmp_path):
    def run(shift):
        embed = Embeddings(Counting(), DiskCache(tmp_path, "model"))
        return np.vstack([embed(TEXTS[at : at + 10]) for at in np.roll(range(0, 300, 10), shift)])

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(run, range(4)))
    assert all(np.array_equal(np.roll(results[0], 10 * shift, axis=0), each) for shift, each in enumerate(results))
    assert len(DiskCache(tmp_path, "model").get(TEXTS)) == 300


def test_a_damaged_cache_costs_only_time(tmp_path):
    (tmp_path / FILE_NAME).write_bytes(b"not a database" * 100)
    assert np.array_equal(Embeddings(Counting(), DiskCache(tmp_path, "model"))(TEXTS), Embeddings(Counting())(TEXTS))


def test_the_onnx_export_gives_the_plain_models_vectors():
    texts = ["Hm.", "How do you feel about that?", "Zażółć gęślą jaźń " * 200]
    fast, plain = (unit(load(ENGLISH_MODEL, False)(texts)) for load in (load_onnx, load_torch))
    assert (fast * plain).sum(axis=1).min() > 0.999
