from pathlib import Path

import pytest

from eliza.corpus import ReadOptions, read_transcripts


@pytest.fixture
def notes():
    """What `read` was warned of, apart from what each file was taken for."""
    return []


@pytest.fixture
def read(tmp_path, monkeypatch, notes):
    """read("a.csv", content, bot=("Ann",)) saves the file and gives each conversation as (user, reply) pairs."""
    monkeypatch.chdir(tmp_path)

    def run(name, content=None, **options):
        if content is not None:
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        told = []
        transcripts = read_transcripts([name], ReadOptions(**options), warn=told.append)
        notes.extend(part for note in told if ": read as " not in note for part in note.split("; "))
        return [[(exchange.user, exchange.reply) for exchange in t.exchanges] for t in transcripts]

    return run
