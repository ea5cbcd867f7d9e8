"""Loads a real `eliza serve` on loopback: its speed beside an empty route, many talks at once, and its memory.

python -m benchmarks.serve [speed] [crowd] [memory] [--script english] [--turns 1000000]
"""

import argparse
import asyncio
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil
import sqlalchemy as sql
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

import eliza
from benchmarks import postgres
from benchmarks.timing import SHARED, show
from eliza import serving
from eliza.corpus import read_transcripts
from eliza.library import BUNDLED
from eliza.web.review.tables import TURNS, database

TALK = 10  # turns
CLIENTS, ROUNDS = 20, 5
SERVE = (sys.executable, "-m", "eliza", "serve", "--port", "0", "--rate", "1000000")
EMPTY = (sys.executable, "-c", "import benchmarks.serve as it; it.serve_nothing()")

Talks = Sequence[Sequence[str]]


class Server(NamedTuple):
    port: int
    process: psutil.Process


def serve_nothing() -> None:
    """The same Starlette, uvicorn and socket, with a route that reads nothing and sends nothing."""

    async def empty(request: Request) -> Response:
        return Response()

    with serving.listen("127.0.0.1", 0) as listener:
        print(serving.address("127.0.0.1", listener), flush=True)
        serving.run(Starlette(routes=[Route("/api/chat", empty, methods=["POST"])]), listener)


@contextmanager
def started(*command: str) -> Iterator[Server]:
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, env=os.environ | {"ELIZA_SECRET": "benchmark " * 4}
    ) as child:
        try:
            assert child.stdout
            yield Server(int(re.findall(r":(\d+)/", child.stdout.readline().decode())[0]), psutil.Process(child.pid))
        finally:
            child.terminate()


async def converse(ports: Sequence[int], talks: Talks, clients: int) -> list[list[str]]:
    """The replies in each talk, whose turns go to the servers in rotation. A bare client costs the least."""
    replies: list[list[str]] = [[] for _ in talks]
    everyone = asyncio.Barrier(clients)

    async def client(first: int) -> None:
        links = [await asyncio.open_connection("127.0.0.1", port) for port in ports]
        await everyone.wait()
        for number in range(first, len(talks), clients):
            state = None
            for turn, text in enumerate(talks[number]):
                reader, writer = links[turn % len(links)]
                body = json.dumps({"text": text, "state": state}).encode()
                start = b"POST /api/chat HTTP/1.1\r\nHost: bench\r\nContent-Type: application/json\r\n"
                writer.write(b"%bContent-Length: %d\r\n\r\n%b" % (start, len(body), body))
                head = await reader.readuntil(b"\r\n\r\n")
                body = await reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))
                assert head.startswith(b"HTTP/1.1 200"), head + body
                if body:
                    answer = json.loads(body)
                    state = answer["state"]
                    replies[number].append(answer["reply"])
        for _, writer in links:
            writer.close()

    await asyncio.gather(*map(client, range(clients)))
    return replies


def user_lines() -> list[str]:
    real = SHARED / "evolution" / "train.csv"
    source = real if real.exists() else BUNDLED / "transcripts" / "english"
    lines = [" ".join(each.user.split()) for talk in read_transcripts([source]) for each in talk.exchanges]
    print(f"{len(lines):,} lines of {source.name} in talks of {TALK} turns.")
    return lines


def talks_of(lines: Sequence[str], start: int, turns: int) -> Talks:
    return [[lines[(at + turn) % len(lines)] for turn in range(TALK)] for at in range(start, start + turns, TALK)]


def speed(script: str, lines: Sequence[str], logs: dict[str, str]) -> None:
    """Requests for each second of a server's processor time, so that neither the client nor other work counts.

    Each round starts new servers, so no line is one that they have seen. They take the talks in turn, a few at a time.
    """
    commands = {"an empty route": EMPTY, "/api/chat": (*SERVE, script)}
    commands |= {f"/api/chat, logged to {name}": (*SERVE, script, "--log", place) for name, place in logs.items()}
    rates: dict[str, list[float]] = {name: [] for name in commands}
    talks = talks_of(lines, 0, len(lines) // TALK * TALK)
    for _ in range(ROUNDS):
        with ExitStack() as stack:
            servers = {name: stack.enter_context(started(*command)) for name, command in commands.items()}
            for server in servers.values():
                asyncio.run(converse([server.port], [["hello"]], 1))
            before = {name: sum(server.process.cpu_times()[:2]) for name, server in servers.items()}
            for start in range(0, len(talks), CLIENTS):
                for server in servers.values():
                    asyncio.run(converse([server.port], talks[start : start + CLIENTS], CLIENTS))
            time.sleep(0.5)  # for the log's last rows
            for name, server in servers.items():
                rates[name].append(len(talks) * TALK / (sum(server.process.cpu_times()[:2]) - before[name]))
    for name, own in rates.items():
        ratio = statistics.median(rate / empty for rate, empty in zip(own, rates["an empty route"], strict=True))
        show(name, f"{statistics.median(own):,.0f} a second", ratio, least=0.5 if name == "/api/chat" else 0)
    for name, place in logs.items():
        with database(place).connect() as connection:
            kept = connection.scalar(sql.select(sql.func.count()).select_from(TURNS))
        print(f"{name} holds {kept:,} of {ROUNDS * (len(talks) * TALK + 1):,} turns")


def crowd(name: str, lines: Sequence[str], size: int = 1_000) -> bool:
    """Every talk has its connections open before any begins, and two copies of the server take turns in each."""
    talks, script = talks_of(lines, 0, size * TALK), eliza.load(name)
    with started(*SERVE, name) as one, started(*SERVE, name) as other:
        replies = asyncio.run(converse([one.port, other.port], talks, size))
    expected = [list(map(eliza.Conversation(script).reply, talk)) for talk in talks]
    same = sum(got == wanted for pair in zip(replies, expected, strict=True) for got, wanted in zip(*pair, strict=True))
    print(f"{size:,} talks at once on two servers: {same:,} of {size * TALK:,} replies are the terminal's")
    return same == size * TALK


def memory(script: str, lines: Sequence[str], turns: int, log: str) -> None:
    """With the log on, and a word in each turn that the server has never seen, so that any cache must grow."""
    sizes, step = [], turns // 10
    with started(*SERVE, script, "--log", log) as server:
        for start in range(0, turns, step):
            talks = [
                [f"{text} w{start}x{number}x{turn}" for turn, text in enumerate(talk)]
                for number, talk in enumerate(talks_of(lines, start, step))
            ]
            asyncio.run(converse([server.port], talks, CLIENTS))
            sizes.append(server.process.memory_info().rss / 1e6)
            print(f"{sizes[-1]:.0f} MB after {start + step:,} turns", flush=True)
    early, late = max(sizes[:2]), max(sizes[2:])
    show(f"memory over {turns:,} turns, to its first fifth", f"{late:.0f} MB", late / early, most=1.1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["speed", "crowd", "memory"])
    parser.add_argument("--script", default="english")
    parser.add_argument("--turns", type=int, default=1_000_000)
    arguments, lines = parser.parse_args(), user_lines()
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_NOFILE, (4_096, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    with tempfile.TemporaryDirectory() as folder:
        if "speed" in arguments.parts:
            with ExitStack() as stack:
                logs = {"SQLite": str(Path(folder, "speed.db"))}
                if programs := postgres.programs():
                    logs["PostgreSQL"] = stack.enter_context(postgres.Postgres(programs)).url
                else:
                    print("There is no PostgreSQL server here, so it is left out.")
                speed(arguments.script, lines, logs)
        if "crowd" in arguments.parts and not crowd(arguments.script, lines):
            sys.exit(1)
        if "memory" in arguments.parts:
            memory(arguments.script, lines, arguments.turns, str(Path(folder, "memory.db")))


if __name__ == "__main__":
    main()
