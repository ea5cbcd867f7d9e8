"""Keeps each bundled script, once read, in `__pycache__` beside it, as Python does with the package's modules.

Reading a large script takes longer than all the rest of start-up. Only the package's own folder is used, so a pickle
there deserves the same trust as the code. Where that folder cannot be written, the script is read each time.
"""

import io
import pickle
import sys
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from eliza.files import FileError, write_bytes
from eliza.script.model import Script

_PACKAGE = Path(__file__).parent
_SUM = 4  # bytes


def load(path: Path, read: Callable[[], Script]) -> Script:
    """What `read` gives, or gave before if the script, its files and the code that reads them are unchanged."""
    kept = path.parent / "__pycache__" / f"{path.stem}.{sys.implementation.cache_tag}.pickle"
    code = [*_PACKAGE.glob("script/**/*.py"), *_PACKAGE.glob("notation/*.py"), _PACKAGE / "files.py"]
    stamp = _stamp([path, *sorted(code)])
    with suppress(Exception):  # absent, or made by other code
        data = kept.read_bytes()
        if data[:_SUM] == _checksum(data[_SUM:]):  # a changed letter would unpickle well, into another script
            content = io.BytesIO(data[_SUM:])
            kept_stamp, names, included_stamp = pickle.load(content)
            if kept_stamp == stamp and included_stamp == _stamp(path.parent / name for name in names):
                script: Script = pickle.load(content)
                return script
    script = read()
    names = [each.name for each in script.lists if not each.note.line] + [each.name for each in script.files]
    with suppress(OSError, FileError):
        kept.parent.mkdir(exist_ok=True)
        data = pickle.dumps((stamp, names, _stamp(path.parent / name for name in names))) + pickle.dumps(script)
        write_bytes(kept, _checksum(data) + data, overwrite=True)
    return script


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(_SUM)


def _stamp(paths: Iterable[Path]) -> list[tuple[int, int]]:
    return [(status.st_size, status.st_mtime_ns) for status in map(Path.stat, paths)]
