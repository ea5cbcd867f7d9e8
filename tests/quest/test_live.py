"""The real server: under load, and stopped."""

import asyncio
import json
import runpy
import signal
import time
from pathlib import Path

import httpx
import pytest


def test_a_hundred_games_at_once(serve, quest):
    crowd = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "quest_server.py"))["crowd"]
    server = serve("arsen")
    assert asyncio.run(crowd(server.url, 100))[0] == 100
    server.send_signal(signal.SIGINT)
    assert server.wait(30) == 0
    totals = json.loads(quest("analyse", "quest.db", "--json").stdout)["totals"]
    assert [totals[key] for key in ("pairs", "questions", "deduced", "optimal", "flagged")] == [100, 200, 100, 100, 0]


def test_a_port_in_use_is_refused(serve, quest):
    done = quest("serve", "cake", "--port", serve("cake").port, "--database", "second.db")
    assert done.exit_code == 1 and "Choose another --host or --port" in done.stderr


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="a process cannot be suspended here")
def test_the_clock_stops_while_the_machine_sleeps(serve):
    server = serve("cake", "--wait", 0, "--seconds", 3)
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        client.headers["Authorization"] = "Bearer " + client.post("api/join", json={}).json()["token"]
        assert client.post("api/script", json={}).json()["stage"] == "playing"
        server.send_signal(signal.SIGSTOP)
        time.sleep(3.2)
        server.send_signal(signal.SIGCONT)
        state = client.get("api/state").json()
    assert state["stage"] == "playing" and state["remaining"] > 0
