import json

import pytest
from click.testing import CliRunner

from eliza.cli import cli


@pytest.fixture
def run(tmp_path, monkeypatch):
    """run("check", "a.eliza") is the command's result. It runs in tmp_path, and in this process, which is quicker."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def save(tmp_path):
    """save("a.eliza", text) writes a file in tmp_path and returns its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def findings(run, save):
    def check(text):
        return json.loads(run("check", "--json", save("a.eliza", text)).stdout)

    return check
