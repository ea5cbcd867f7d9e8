"""The output folder: its checkpoint, its results, and the rule that nothing in it is overwritten unasked."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from eliza import ElizaError
from eliza.files import read_text, write_text
from evolve.errors import EvolveError

Json = dict[str, Any]

REPORT, RESULT, CHECKPOINT = "report.html", "result.json", "checkpoint.json"
FORMATS = {CHECKPOINT: "eliza-evolve-checkpoint", RESULT: "eliza-evolve-result"}
VERSION = 2
_LIMIT = 500_000_000  # bytes


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def check_free(self, products: Sequence[str], *, resume: bool, overwrite: bool) -> None:
        found = [name for name in (RESULT, CHECKPOINT, *products, REPORT) if os.path.lexists(self.path / name)]
        if not found or overwrite or (resume and found[0] in (RESULT, CHECKPOINT)):
            return
        if CHECKPOINT in found:
            raise EvolveError(
                f"{self.path} holds an unfinished run: --resume goes on with it, --overwrite starts again"
            )
        raise EvolveError(f"{self.path / found[0]} already exists: choose another --out, or add --overwrite")

    def read(self, name: str, identity: Json) -> Json | None:
        """The checkpoint or the result, if there is one. It must be from a run of this identity.

        One of version 1 need only agree on the seed and the model: defaults, scripts and readers have changed since.
        """
        path = self.path / name
        if not path.exists():
            return None
        with self.reading(name):
            saved: Json = json.loads(read_text(path, limit=_LIMIT))
            if saved["format"] != FORMATS[name] or saved["version"] not in (1, VERSION):
                raise EvolveError(f"{path} is from a later release; --overwrite without --resume starts again")
            keys = [key for key in identity if saved["version"] > 1 or key in ("seed", "model", "species")]
            if other := [key for key in keys if saved["identity"].get(key) != identity[key]]:
                raise EvolveError(
                    f"{path} is from a run with other {' and '.join(other)}: give the same command, or another --out"
                )
            if not saved["history"][-1]["seconds"] >= 0:
                raise ValueError
            if name == RESULT and not saved.keys() >= {"data", "gain", "measure", "seconds"}:
                raise ValueError
        return saved

    @contextmanager
    def reading(self, name: str) -> Iterator[None]:
        """Whatever goes wrong in making sense of a stored file means that it is damaged."""
        try:
            yield
        except EvolveError:
            raise
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError, ElizaError) as error:
            raise EvolveError(f"{self.path / name} is damaged; --overwrite without --resume starts again") from error

    def save(self, state: Json) -> None:
        write_text(self.path / CHECKPOINT, json.dumps(header(CHECKPOINT) | state), overwrite=True)

    def finish(self, files: Mapping[str, str], result: Json) -> None:
        """The checkpoint goes last: until then, a resumed run would write all again."""
        for name, text in files.items():
            write_text(self.path / name, text, overwrite=True)
        write_text(self.path / RESULT, json.dumps(result, indent=1, ensure_ascii=False) + "\n", overwrite=True)
        (self.path / CHECKPOINT).unlink(missing_ok=True)


def header(name: str) -> Json:
    return {"format": FORMATS[name], "version": VERSION}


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
