"""The search's work on Dask: on processes of this machine, or on a cluster that is already running."""

import logging
import pickle
import threading
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from typing import Any

from threadpoolctl import threadpool_limits

from evolve.errors import EvolveError
from evolve.run.workers import Answer, Item, Workers, children_deaf

try:
    from distributed import Client, Future, KilledWorker, LocalCluster, WorkerPlugin, get_worker
    from distributed.comm.addressing import get_address_host_port
    from distributed.comm.core import CommClosedError
except ImportError as error:
    raise EvolveError("--workers and --scheduler need Dask: pip install 'eliza-evolve[cluster]'") from error

CONNECT_SECONDS = 10
WORKER_SECONDS = 120  # for a cluster to have a worker, at the start or after its last one has gone


@contextmanager
def connect(workers: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    """That many worker processes on loopback, or the workers of the scheduler at an address."""
    with ExitStack() as stack:
        with children_deaf():
            cluster = scheduler or stack.enter_context(
                LocalCluster(
                    n_workers=workers,
                    threads_per_worker=1,
                    host="127.0.0.1",
                    dashboard_address=None,
                    scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # which still serves /health
                    memory_limit=0,
                    silence_logs=logging.CRITICAL,
                )
            )
        try:
            if scheduler:
                get_address_host_port(scheduler)  # a Client that is given a malformed address cannot be closed
            client = stack.enter_context(Client(cluster, timeout=CONNECT_SECONDS, set_as_default=False))
        except (OSError, ValueError) as error:
            raise EvolveError(f"no Dask scheduler answers at {scheduler} (such as tcp://HOST:8786): {error}") from error
        dask = _Dask(client)
        stack.callback(dask.uninstall)
        yield dask


class _Bench(WorkerPlugin):
    """The scheduler hands a plugin to every worker once, also to one that joins later or is restarted."""

    def __init__(self, bench: Any) -> None:
        self._pickled = pickle.dumps(bench)

    def setup(self, worker: object) -> None:
        self.lock = threading.Lock()  # a bench serves one job at a time, however many threads its worker has

    @cached_property
    def bench(self) -> Any:
        """Unpacked by the first job, since `setup` must not hold up the worker's event loop."""
        return pickle.loads(self._pickled)


def _work(item: bytes, job: Callable[[Any, Item], Answer], name: str) -> Answer:
    plugin = get_worker().plugins[name]
    assert isinstance(plugin, _Bench)
    with plugin.lock, threadpool_limits(1, "blas"):  # sums must not depend on the number of threads
        return job(plugin.bench, pickle.loads(item))


class _Dask:
    """Dask runs a lost job again elsewhere, and jobs are pure, so the death of a worker changes no result."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._name = f"eliza-evolve-{uuid.uuid4().hex}"  # two runs may share a cluster

    def install(self, bench: Any) -> None:
        self._await_a_worker()
        try:
            self._client.register_plugin(_Bench(bench), name=self._name)
        except ImportError as error:
            raise EvolveError(f"the scheduler and its workers need this release of eliza-evolve: {error}") from error

    def uninstall(self) -> None:
        with suppress(Exception):  # never installed, or the cluster has gone
            self._client.unregister_worker_plugin(self._name)

    def map(self, job: Callable[[Any, Item], Answer], items: Sequence[Item]) -> list[Answer]:
        pickled = [pickle.dumps(item) for item in items]  # or Dask would search each for tasks, and rebuild it
        futures = self._client.map(_work, pickled, job=job, name=self._name, pure=False)
        try:
            for future in futures:
                while not self._is_done(future):
                    self._await_a_worker()
            answers: list[Answer] = self._client.gather(futures)
        except KilledWorker as error:
            raise EvolveError("every worker that took one job has died; have they enough memory?") from error
        except (CancelledError, CommClosedError) as error:
            raise EvolveError("the scheduler has gone; --resume goes on from the last generation") from error
        return answers

    def _is_done(self, future: "Future[Any]") -> bool:
        with suppress(TimeoutError):
            future.exception(timeout=5)
        return bool(future.done())

    def _await_a_worker(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError as error:
            raise EvolveError(f"the cluster has had no worker for {WORKER_SECONDS} s: start `dask worker`") from error
