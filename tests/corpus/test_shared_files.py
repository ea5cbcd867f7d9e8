"""The exports in ../shared/files, through the command."""

import csv
import json
import shlex

from click.testing import CliRunner

from eliza.cli import cli


def exchanges(text):
    return [[" ".join(json.loads(line)[side].split()) for side in ("user", "reply")] for line in text.splitlines()]


def test_every_case_gives_its_exchanges_and_says_what_it_was_taken_for(shared):
    folder = shared("files")
    cases = list(csv.reader((folder / "cases.tsv").read_text("utf-8").splitlines(), delimiter="\t", quotechar=None))[1:]
    assert cases
    for name, flags, _ in cases:
        done = CliRunner().invoke(cli, ["transcripts", str(folder / name), *shlex.split(flags)], catch_exceptions=False)
        expected = (folder / name).with_suffix(".expected.jsonl").read_text("utf-8")
        assert exchanges(done.stdout) == exchanges(expected), (name, done.stderr)
        assert "read as" in done.stderr
