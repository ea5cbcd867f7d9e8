"""The search on Dask, with a real scheduler and real workers on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from distributed import Client

RUN = ("evolve", "helpdesk", "--from", "blank", "--model", "ngram")
RUN += ("--generations", "3", "--seed", "3", "--max-cues", "10")
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def until(condition):
    deadline = time.monotonic() + 180
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


@pytest.fixture
def cluster(tmp_path):
    """A client of a scheduler, and its two workers' processes by name."""
    with ExitStack() as stack:

        def start(program, *arguments):
            common = ("--host", "127.0.0.1", "--scheduler-file", "scheduler.json", "--no-dashboard")
            command = [sys.executable, "-m", "dask", program, *common, "--dashboard-address", "127.0.0.1:0", *arguments]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, **QUIET))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = {name: start("worker", "--name", name, "--nthreads", "1", "--no-nanny") for name in ("a", "b")}
        client = stack.enter_context(Client(scheduler_file=str(tmp_path / "scheduler.json"), timeout=120))
        client.wait_for_workers(2, timeout=120)
        yield client, workers


def test_every_mode_gives_one_script_though_a_worker_is_killed(cli, cluster, tmp_path):
    client, workers = cluster
    assert cli(*RUN, "--out", "here").returncode == 0
    assert cli(*RUN, "--out", "local", "--workers", "2").returncode == 0

    names = {address: worker["name"] for address, worker in client.scheduler_info()["workers"].items()}
    command = [sys.executable, "-m", "eliza", *RUN, "--out", "remote", "--scheduler", client.scheduler.address]
    with subprocess.Popen(command, cwd=tmp_path, **QUIET) as run:
        until(lambda: (tmp_path / "remote/checkpoint.json").exists() or run.poll() is not None)
        busy, *_ = until(lambda: [address for address, jobs in client.processing().items() if jobs])
        workers[names[busy]].kill()
    assert run.returncode == 0
    assert len(client.nthreads()) == 1

    for name in ("local", "remote"):
        assert (tmp_path / name / "best.eliza").read_bytes() == (tmp_path / "here/best.eliza").read_bytes()
    assert json.loads((tmp_path / "remote/result.json").read_text())["changes"]


def test_scheduler_that_is_not_there_is_a_clear_error(cli):
    with socket.socket() as held:  # bound, and never listening
        held.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{held.getsockname()[1]}", "127.0.0.1:port"):
            done = cli(*RUN, "--out", "run", "--scheduler", address)
            assert done.returncode == 1
            assert f"no Dask scheduler answers at {address}" in done.stderr


@pytest.mark.parametrize("is_remote", [False, True], ids=["workers", "scheduler"])
def test_ctrl_c_under_dask_ends_without_a_traceback(request, tmp_path, is_remote):
    def as_in_a_terminal():
        os.setsid()
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    where = (
        ("--scheduler", request.getfixturevalue("cluster")[0].scheduler.address) if is_remote else ("--workers", "2")
    )
    command = [sys.executable, "-m", "eliza", *RUN, "--generations", "500", "--out", "run", *where]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, preexec_fn=as_in_a_terminal) as run:
        until(lambda: (tmp_path / "run/checkpoint.json").exists() or run.poll() is not None)
        os.killpg(run.pid, signal.SIGINT)
        said = run.communicate()[1]
    assert "Traceback" not in said
    assert (run.returncode, "--resume" in said) == (130, True)
