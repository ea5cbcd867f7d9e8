import json
import random
import re
import subprocess
import sys
from contextlib import ExitStack, closing
from functools import cache

import pytest
from click.testing import CliRunner
from starlette.testclient import TestClient

from eliza.cli import cli
from eliza.quest.game import Mode
from eliza.quest.informant import informant_for
from eliza.quest.language import STORIES
from eliza.quest.server.app import Site
from eliza.quest.server.lobby import Lobby, Rules
from eliza.quest.server.store import Store
from eliza.quest.story import load_story

IMPATIENT = """
import runpy, eliza.quest.server.lobby as lobby
lobby.AWAY_SECONDS = 2
runpy.run_module("eliza", run_name="__main__")"""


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
    """serve("arsen") starts the real server on a free port. The process has `url` and `port`.

    With impatient=True it takes a player for gone after 2 seconds.
    """
    processes = []

    def start(*arguments, port=0, impatient=False):
        program = ["-c", IMPATIENT] if impatient else ["-m", "eliza"]
        command = [sys.executable, *program, "quest", "serve", "--port", str(port), *map(str, arguments)]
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


class Player:
    def __init__(self, room):
        self.room = room
        self.headers = {"Authorization": "Bearer " + room.client.post("/api/join", json={}).json()["token"]}

    @property
    def state(self):
        return self.room.client.get("/api/state", headers=self.headers).json()

    def move(self, name, **body):
        content = json.dumps({"game": self.state.get("game"), **body})
        headers = {**self.headers, "Content-Type": "application/json"}
        return self.room.client.post(f"/api/{name}", content=content, headers=headers)


class Room:
    """The server in this process, on a clock that the tests move."""

    def __init__(self, path, stack, informant):
        self.path, self.stack, self.informant, self.now = path, stack, informant, 1000.0

    def open(self, stories=None, mode=Mode.COMPETITIVE):
        self.stack.close()
        stories = stories or [load_story("arsen"), load_story("cake")]
        rules = Rules(stories, {story.name: self.informant(story.name) for story in stories}, mode)
        self.lobby = Lobby(rules, self.stack.enter_context(closing(Store(self.path))), random.Random(0), self.now)
        self.client = TestClient(Site(self.lobby, lambda: self.now).app)
        return self

    def wait(self, seconds, *present):
        self.now += seconds
        for player in present:
            assert "stage" in player.state
        self.lobby.tick(self.now)

    def join(self):
        return Player(self)

    def pair(self):
        return sorted([self.join(), self.join()], key=lambda player: player.state["role"])


@pytest.fixture
def room(tmp_path, informant):
    with ExitStack() as stack:
        yield Room(tmp_path / "quest.db", stack, informant).open()
