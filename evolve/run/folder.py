"""The output folder: its checkpoint, its three results, and the rule that nothing in it is overwritten unasked."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from eliza.files import read_text, write_text
from evolve.errors import EvolveError

SCRIPT, REPORT, RESULT, CHECKPOINT = "best.eliza", "report.html", "result.json", "checkpoint.json"
CHECKPOINT_FORMAT = {"format": "eliza-evolve-checkpoint", "version": 1}
RESULT_FORMAT = {"format": "eliza-evolve-result", "version": 1}
_LIMIT = 500_000_000  # bytes


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def check_free(self, *, resume: bool, overwrite: bool) -> None:
        found = [name for name in (RESULT, CHECKPOINT, SCRIPT, REPORT) if os.path.lexists(self.path / name)]
        if not found or overwrite or (resume and found[0] in (RESULT, CHECKPOINT)):
            return
        if CHECKPOINT in found:
            raise EvolveError(
                f"{self.path} holds an unfinished run: --resume goes on with it, --overwrite starts again"
            )
        raise EvolveError(f"{self.path / found[0]} already exists: choose another --out, or add --overwrite")

    def checkpoint(self, identity: dict[str, Any]) -> dict[str, Any] | None:
        return self._read(CHECKPOINT, CHECKPOINT_FORMAT, identity)

    def result(self, identity: dict[str, Any]) -> dict[str, Any] | None:
        return self._read(RESULT, RESULT_FORMAT, identity)

    def save(self, identity: dict[str, Any], state: dict[str, Any]) -> None:
        text = json.dumps({**CHECKPOINT_FORMAT, "identity": identity, **state})
        write_text(self.path / CHECKPOINT, text, overwrite=True)

    def finish(self, script: str, report: str, result: dict[str, Any]) -> None:
        """The checkpoint goes last: until then, a resumed run would write all three again."""
        write_text(self.path / SCRIPT, script, overwrite=True)
        write_text(self.path / REPORT, report, overwrite=True)
        write_text(self.path / RESULT, json.dumps(result, indent=1, ensure_ascii=False) + "\n", overwrite=True)
        (self.path / CHECKPOINT).unlink(missing_ok=True)

    def _read(self, name: str, header: dict[str, Any], identity: dict[str, Any]) -> dict[str, Any] | None:
        path = self.path / name
        if not path.exists():
            return None
        try:
            saved = json.loads(read_text(path, limit=_LIMIT))
        except (ValueError, RecursionError) as error:
            raise EvolveError(f"{path} is damaged ({error}); --overwrite without --resume starts again") from error
        if (
            not isinstance(saved, dict)
            or not isinstance(saved.get("identity"), dict)
            or not header.items() <= saved.items()
        ):
            raise EvolveError(f"{path} was not written by this release; --overwrite without --resume starts again")
        if other := [key for key, value in identity.items() if saved["identity"].get(key) != value]:
            raise EvolveError(
                f"{path} is from a run with other {' and '.join(other)}: give the same command, or another --out"
            )
        return saved


@contextmanager
def held(path: Path) -> Iterator[Folder]:
    """The folder, made if need be, and kept from a second run."""
    if path.exists() and not path.is_dir():
        raise EvolveError(f"{path} is a file: --out names a folder")
    is_new = not path.exists()
    path.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path / ".lock", timeout=0)
    try:
        lock.acquire()
    except Timeout as error:
        raise EvolveError(f"another run is writing to {path}") from error
    try:
        yield Folder(path)
    finally:
        with suppress(OSError):
            (path / ".lock").unlink()
        lock.release()
        if is_new:
            with suppress(OSError):
                path.rmdir()  # only if the run left nothing
