"""Plays many games at once on a real `eliza quest serve`, each player waiting for news as the page does.

python -m benchmarks.quest_server [--games 100]
"""

import argparse
import asyncio
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

import httpx

State = dict[str, Any]
QUESTIONS = ("Did he leave in the morning?", "Did he take a train?")
SHEET = {"t": True, "w": False}


class Player:
    def __init__(self, url: str, moves: list[float]) -> None:
        self.client, self.moves = httpx.AsyncClient(base_url=url, timeout=120, verify=False, trust_env=False), moves
        self.state: State = {}

    async def move(self, name: str, **body: object) -> None:
        started = time.perf_counter()
        response = await self.client.post(f"api/{name}", json={"game": self.state.get("game"), **body})
        self.state = response.raise_for_status().json()
        self.moves.append(time.perf_counter() - started)

    async def until(self, condition: Callable[[State], object]) -> None:
        while not condition(self.state):
            response = await self.client.get("api/state", params={"seen": self.state["version"]})
            self.state = response.raise_for_status().json()

    async def play(self, everyone: asyncio.Barrier) -> bool:
        async with self.client:
            await self.move("join")
            self.client.headers["Authorization"] = f"Bearer {self.state['token']}"
            await self.until(lambda state: state["stage"] == "playing")
            await everyone.wait()  # so that all the games are under way together
            self.moves.clear()
            await (self._detect() if self.state["role"] == "detective" else self._inform())
            await self.until(lambda state: state["stage"] == "over")
            return bool(self.state["result"]["right"])

    async def _detect(self) -> None:
        for question in QUESTIONS:
            await self.move("ask", text=question)
            await self.until(lambda state: not state["pending"])
        await self.move("accuse", answer="q")

    async def _inform(self) -> None:
        for turn in range(len(QUESTIONS)):
            await self.until(lambda state: state["pending"])
            reading = self.state["secrets"]["suggestion"]
            await self.move("reply", turn=turn, reading=reading, yes=SHEET[reading])


async def crowd(url: str, games: int) -> tuple[int, list[float]]:
    """How many games were solved, and how long each move took. No player stops to think."""
    players, everyone = [Player(url, []) for _ in range(2 * games)], asyncio.Barrier(2 * games)
    results = await asyncio.gather(*(player.play(everyone) for player in players))
    return sum(results) // 2, [seconds for player in players for seconds in player.moves]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=100)
    games = parser.parse_args().games
    command = [sys.executable, "-m", "eliza", "quest", "serve", "arsen", "--port", "0"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as server,
    ):
        try:
            assert server.stdout
            url = re.findall(r"http://\S+", server.stdout.readline().decode())[0]
            asyncio.run(crowd(url, 1))
            for count in (1, games):
                solved, moves = asyncio.run(crowd(url, count))
                median, worst = statistics.median(moves) * 1000, max(moves) * 1000
                print(f"{count} at once: {solved} solved; a move takes {median:.0f} ms (median), {worst:.0f} at worst")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
