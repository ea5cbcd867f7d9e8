"""A real PostgreSQL in a temporary folder, for the tests and the benchmark of `eliza serve --log`."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path


def programs() -> Path | None:
    """The folder of the server's programs: on PATH, as from conda-forge, or where Debian keeps them."""
    found = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)
    return Path(found).resolve().parent if found else None


class Postgres:
    def __init__(self, folder: Path) -> None:
        self._programs, self._home = folder, Path(tempfile.mkdtemp(prefix="eliza-postgres-"))
        self._user = "nobody" if os.name == "posix" and os.geteuid() == 0 else None  # it refuses to run as root
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self.url = f"postgresql://eliza@127.0.0.1:{self._port}/postgres"

    def __enter__(self) -> "Postgres":
        if self._user:
            shutil.chown(self._home, self._user)
        self._run("initdb", "--username=eliza", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        if (self._home / "data" / "postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self._home)

    def start(self) -> None:
        self._run("pg_ctl", "start", "--log=log", "-o", f"-h 127.0.0.1 -p {self._port} -k ''")

    def stop(self) -> None:
        self._run("pg_ctl", "stop", "--mode=fast")

    def _run(self, program: str, *arguments: str) -> None:
        command = [str(self._programs / program), "-D", "data", *arguments]
        subprocess.run(command, cwd=self._home, user=self._user, check=True, stdout=subprocess.DEVNULL)
