"""Runs that release 7113b3d left unfinished, on the first 12 help-desk transcripts, from scripts since edited."""

import gzip
import json
from pathlib import Path

import pytest

import eliza
import evolve
from eliza.corpus import read_transcripts


@pytest.mark.parametrize("start", ["english", "blank"])
def test_a_run_from_a_bundled_script_goes_on_with_its_history(tmp_path, start):
    stored = gzip.decompress((Path(__file__).parent / f"version1/{start}.json.gz").read_bytes())
    (tmp_path / "checkpoint.json").write_bytes(stored)
    old, notices = json.loads(stored), []
    assert old["version"] == 1
    options = evolve.Options(generations=4, model="ngram", resume=True)
    result = evolve.evolve(
        read_transcripts("helpdesk")[:12], tmp_path, start=start, options=options, warn=notices.append
    )

    history = result.figures["history"]
    assert history[: len(old["history"])] == old["history"]
    assert [row["generation"] for row in history] == list(range(5))
    assert any("earlier release" in notice for notice in notices)
    assert result.script.locked != eliza.load(start).locked  # it is the script of that day that goes on
    added = {entry["word"] for entry in old["winner"]["entries"] if "word" in entry}
    assert added
    assert all(map(result.script.entry, added))
