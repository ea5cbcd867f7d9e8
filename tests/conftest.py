import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """shared("conformance/SPEC.md") is that path beside the checkout; the test is skipped where it is absent."""

    def find(name):
        if not (SHARED / name).exists():
            pytest.skip(f"../shared/{name} is other people's data and is not beside this checkout")
        return SHARED / name

    return find


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """No test reads or writes the downloads and caches of whoever runs it."""
    monkeypatch.setenv("ELIZA_HOME", str(tmp_path_factory.mktemp("eliza-home")))


@pytest.fixture
def cli(tmp_path):
    """cli("chat", "blank", input="hello") runs the real command in tmp_path and returns the finished process."""

    def run(*arguments, input="", env=None, timeout=300):
        done = subprocess.run(
            [sys.executable, "-m", "eliza", *map(str, arguments)],
            input=input.encode() if isinstance(input, str) else input,
            capture_output=True,
            cwd=tmp_path,
            env={**os.environ, **(env or {})},
            timeout=timeout,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run
