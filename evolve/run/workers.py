"""The seam at which work leaves the search: breeding goes through `Workers.map`."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing, contextmanager
from functools import partial
from typing import Any, Protocol, TypeVar

from evolve.errors import EvolveError

MAX_PROCESSES = 6  # each holds the training turns, and a generation has only a dozen jobs

Item = TypeVar("Item")
Answer = TypeVar("Answer")


class Workers(Protocol):
    """Runs pure jobs somewhere. No result may depend on where."""

    def install(self, bench: Any) -> None:
        """Give every worker, present or future, one copy of the picklable `bench` to keep."""

    def map(self, job: Callable[[Any, Item], Answer], items: Sequence[Item]) -> list[Answer]:
        """`[job(bench, item) for item in items]`. The job is a module-level function, and is safe to run twice."""


class InProcess:
    """Does the work here and now."""

    def install(self, bench: Any) -> None:
        self._bench = bench

    def map(self, job: Callable[[Any, Item], Answer], items: Sequence[Item]) -> list[Answer]:
        return [job(self._bench, item) for item in items]


class LocalProcesses:
    """One process for each core. Much of the work is pure Python, so threads would not do."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._pool: Any = None

    def install(self, bench: Any) -> None:
        from loky import ProcessPoolExecutor

        self.close()
        one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        self._pool = ProcessPoolExecutor(self._count, initializer=_settle, initargs=(bench,), env=one_thread)
        with children_deaf():
            self._pool.submit(int)  # which starts the processes

    def map(self, job: Callable[[Any, Item], Answer], items: Sequence[Item]) -> list[Answer]:
        if self._pool is None:
            raise RuntimeError("install comes before map")
        try:
            return list(self._pool.map(partial(_run, job), items))
        except BrokenExecutor as error:
            raise EvolveError("a worker process died, perhaps for want of memory; --resume goes on") from error

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=True)


@contextmanager
def workers_for(count: int | None, scheduler: str | None, *, parallel: bool) -> Iterator[Workers]:
    """Dask, if either is given; else this machine's cores, if the job is worth starting processes for."""
    from loky import cpu_count

    if count is not None or scheduler is not None:
        from evolve.run.cluster import connect

        with connect(count, scheduler) as workers:
            yield workers
    elif parallel and cpu_count() > 1:
        with closing(LocalProcesses(min(cpu_count(), MAX_PROCESSES))) as processes:
            yield processes
    else:
        yield InProcess()


@contextmanager
def children_deaf() -> Iterator[None]:
    """Processes started here ignore Ctrl-C from their first instruction, and so leave it to their parent."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


_here = InProcess()  # in a worker process, this holds the bench


def _settle(bench: Any) -> None:
    """Leave Ctrl-C to the parent, and end when the parent does, even if it is killed."""

    def watch(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, args=(os.getppid(),), daemon=True).start()
    _here.install(bench)


def _run(job: Callable[[Any, Item], Answer], item: Item) -> Answer:
    return _here.map(job, [item])[0]
