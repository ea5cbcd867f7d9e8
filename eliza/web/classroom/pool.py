"""Runs visitors' scripts in processes of their own, at low priority, and ends any that takes too long."""

import asyncio
import multiprocessing
import os
import signal
import sys
from collections import Counter
from contextlib import suppress
from multiprocessing.connection import Connection

from eliza.serving import Refusal
from eliza.web.classroom.work import Job, perform
from eliza.web.fields import Fields

WORKERS = 4
WORKERS_PER_CLIENT = 3  # a whole class may share an address, but no address takes every worker
MAX_WAITING = 100  # jobs from one client
SECONDS = 10  # for one job
MAX_MEMORY = 1_000_000_000  # bytes for a worker, on Linux


class Pool:
    def __init__(self) -> None:
        self._idle: asyncio.LifoQueue[_Worker] = asyncio.LifoQueue()  # the one used last has its scripts parsed
        for _ in range(WORKERS):
            self._idle.put_nowait(_Worker())
        self._jobs: Counter[str] = Counter()
        self._shares: dict[str, asyncio.Semaphore] = {}

    async def run(self, client: str, job: Job) -> Fields:
        if self._jobs[client] >= MAX_WAITING:
            raise Refusal("busy", "the classroom is busy. Try again in a moment")
        self._jobs[client] += 1
        try:
            async with self._shares.setdefault(client, asyncio.Semaphore(WORKERS_PER_CLIENT)):
                worker = await self._idle.get()
                try:
                    return await asyncio.to_thread(worker.run, job)
                finally:
                    self._idle.put_nowait(worker)
        finally:
            self._jobs[client] -= 1
            if not self._jobs[client]:
                del self._jobs[client], self._shares[client]


class _Worker:
    """Its process starts when it is first needed, and ends with the server."""

    def __init__(self) -> None:
        self._running: tuple[multiprocessing.process.BaseProcess, Connection] | None = None

    def run(self, job: Job) -> Fields:
        if not (self._running and self._running[0].is_alive()):
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            self._running = context.Process(target=_work, args=(theirs,), daemon=True), ours
            self._running[0].start()
            theirs.close()
        process, pipe = self._running
        with suppress(EOFError, OSError):  # it ran out of memory
            pipe.send(job)
            if pipe.poll(SECONDS):
                result: Fields = pipe.recv()
                return result
        process.kill()
        process.join()
        pipe.close()
        raise Refusal("too_slow", f"the script was stopped: it took over {SECONDS} seconds, or too much memory")


def _work(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server
    if sys.platform != "win32":
        os.nice(10)
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # the limit is lower already
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    with suppress(EOFError, OSError, MemoryError):
        while True:
            pipe.send(perform(pipe.recv()))
