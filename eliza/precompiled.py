"""Keeps each bundled script, once read, in `__pycache__` beside it, as Python does with the package's modules.

Reading a large script takes longer than all the rest of start-up. Only the package's own folder is used, so a pickle
there deserves the same trust as the code. Where that folder cannot be written, the script is read each time.
"""

import pickle
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from eliza.files import FileError, write_bytes
from eliza.script.model import Script

_PACKAGE = Path(__file__).parent


def load(path: Path, read: Callable[[], Script]) -> Script:
    """What `read` gives, or gave before if the script, its lists and the code that reads them are unchanged."""
    kept = path.parent / "__pycache__" / f"{path.stem}.{sys.implementation.cache_tag}.pickle"
    code = [*_PACKAGE.glob("script/*.py"), *_PACKAGE.glob("notation/*.py"), _PACKAGE / "files.py"]
    stamp = _stamp([path, *sorted(code)])
    with suppress(Exception), kept.open("rb") as file:  # absent, or damaged in any way
        kept_stamp, names, lists_stamp = pickle.load(file)
        if kept_stamp == stamp and lists_stamp == _stamp(path.parent / name for name in names):
            script: Script = pickle.load(file)
            return script
    script = read()
    names = [each.name for each in script.lists if not each.note.line]  # those that are files
    with suppress(OSError, FileError):
        kept.parent.mkdir(exist_ok=True)
        header = (stamp, names, _stamp(path.parent / name for name in names))
        write_bytes(kept, pickle.dumps(header) + pickle.dumps(script), overwrite=True)
    return script


def _stamp(paths: Iterable[Path]) -> list[tuple[int, int]]:
    return [(status.st_size, status.st_mtime_ns) for status in map(Path.stat, paths)]
