import re
import subprocess
import sys
from functools import cache

import pytest
from click.testing import CliRunner

from eliza.cli import cli
from eliza.quest.informant import informant_for
from eliza.quest.language import STORIES
from eliza.quest.story import load_story


@pytest.fixture
def quest(tmp_path, monkeypatch):
    """quest("solve", "arsen") runs the command in tmp_path, without the cost of a new process."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, input=""):
        return CliRunner().invoke(cli, ["quest", *map(str, arguments)], input=input, catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def informant():
    return cache(lambda name: informant_for(load_story(name)))


@pytest.fixture
def edited(tmp_path):
    """edited("arsen", old, new) writes that story with a change, and returns its path."""

    def write(name, old="", new=""):
        text = (STORIES / f"{name}.toml").read_text(encoding="utf-8")
        assert old in text
        path = tmp_path / "mine.toml"
        path.write_text(text.replace(old, new, 1), encoding="utf-8")
        return path

    return write


@pytest.fixture
def serve(tmp_path):
    """serve("arsen") starts the real server on a free port. The process has `url` and `port`."""
    processes = []

    def start(*arguments, port=0):
        command = [sys.executable, "-m", "eliza", "quest", "serve", "--port", str(port), *map(str, arguments)]
        process = subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        processes.append(process)
        found = re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline())
        assert found, process.stderr.read()
        process.url, process.port = found[0], int(found[1])
        return process

    yield start
    for process in processes:
        process.terminate()
        assert "Traceback" not in process.communicate(timeout=30)[1]
