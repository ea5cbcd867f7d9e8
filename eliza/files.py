"""Reads text as people really save it, and writes files whole or not at all. Every chat imports this: keep it light."""

import codecs
import os
import re
import stat
import sys
import unicodedata
from collections.abc import Callable
from pathlib import Path

from eliza.errors import ElizaError

__all__ = ["FileError", "decode", "home", "normalise", "read_bytes", "read_text", "write_bytes", "write_text"]

Warn = Callable[[str], None]

_MARKS = (  # UTF-32's little-endian mark starts with UTF-16's, so it is tried first
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_HINT = (
    "Save it as UTF-8, or name its code page with --encoding: cp1252 (western), cp1250 or iso8859-2 "
    "(central European), iso8859-14 (Welsh)."
)


class FileError(ElizaError):
    """A file that cannot be read, decoded or written."""


def home() -> Path:
    """The folder for downloads and caches: $ELIZA_HOME, else the platform's place for user data. It may not exist."""
    if chosen := os.environ.get("ELIZA_HOME"):
        return Path(chosen).expanduser()
    if sys.platform == "win32":
        data = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    elif sys.platform == "darwin":
        data = "~/Library/Application Support"
    else:
        data = os.environ.get("XDG_DATA_HOME") or "~/.local/share"
    return Path(data).expanduser() / "eliza-evolve"


def read_text(
    path: str | Path, *, limit: int, encoding: str | None = None, fallback: str | None = None, warn: Warn | None = None
) -> str:
    """The text of a file of at most `limit` bytes: see `decode` and `normalise`."""
    return normalise(decode(read_bytes(path, limit=limit), str(path), encoding=encoding, fallback=fallback, warn=warn))


def read_bytes(path: str | Path, *, limit: int) -> bytes:
    """The bytes of a file, pipe or device, which is refused as soon as it runs past `limit`."""
    try:
        with Path(path).open("rb") as file:
            data = None if os.fstat(file.fileno()).st_size > limit else file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise FileError(f"{path}: cannot be read: {_cause(error)}") from error
    if data is None or len(data) > limit:
        raise FileError(f"{path}: larger than the limit of {limit:,} bytes")
    return data


def decode(
    data: bytes, name: str, *, encoding: str | None = None, fallback: str | None = None, warn: Warn | None = None
) -> str:
    """The text of the file `name`, with no byte-order mark and with line feeds for line ends.

    Bytes that show themselves to be Unicode are read as such whatever `encoding` says, so that one flag serves a
    folder of mixed files. A code page is never guessed: `fallback` is used with a warning, else the file is refused.
    """
    if encoding is not None:
        check_encoding(encoding)
        if len("aa".encode(encoding)) > 3 and data.isascii() and b"\0" not in data and b"\n" in data:
            encoding = None  # UTF-16 and UTF-32 end their lines with a zero byte, so this is plain ASCII
    if evident := _evident_encoding(data):
        return _decode_as(data, name, evident, "The file is damaged, or mixes two encodings.")
    if encoding is None and fallback and not data.isascii():
        text = _decode_as(data, name, fallback, _HINT)
        if warn:
            warn(
                f"{name}: not UTF-8, so read as {fallback}. If letters look wrong, name its code page with --encoding."
            )
        return text
    return _decode_as(data, name, encoding or "UTF-8", _HINT)


def normalise(text: str) -> str:
    """The text with its accents composed (NFC) and plain spaces for non-breaking ones."""
    if text.isascii():
        return text
    # Ordering a run of accents takes quadratic time, so an absurd run is composed a piece at a time.
    pieces = re.split(r"((?<=[^\w\s])[^\w\s]{64})", re.sub("[\xa0\u2007\u202f]", " ", text))
    return "".join(unicodedata.normalize("NFC", piece) for piece in pieces)


def check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding).decode(encoding, "replace")
    except (LookupError, ValueError) as error:
        raise FileError(
            f"unknown encoding {encoding!r}. Try utf-8, cp1252, cp1250, iso8859-2 or iso8859-14."
        ) from error


def _evident_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # In any alphabet, UTF-16 writes spaces, punctuation and line ends with a zero byte, always on the same side.
    even, odd = data[:4096:2].count(0), data[1:4096:2].count(0)
    if len(data) % 2 == 0 and max(even, odd) > max(4 * min(even, odd), min(len(data), 4096) // 64, len(data) > 4):
        return "utf-16-be" if even > odd else "utf-16-le"
    try:
        return None if data.decode().isascii() else "utf-8"
    except UnicodeDecodeError:
        return None


def _decode_as(data: bytes, name: str, encoding: str, hint: str) -> str:
    try:
        text = _line_feeds(data.decode(encoding))
    except UnicodeDecodeError as error:
        if b"\0\0" in data[:4096] and not encoding.startswith("utf-32"):
            raise FileError(f"{name}: not a text file. Save it as plain text.") from error
        line = _line_feeds(data[: error.start].decode(encoding, "replace")).count("\n") + 1
        raise FileError(f"{name}:{line}: byte 0x{data[error.start]:02X} is not {encoding} text. {hint}") from error
    except UnicodeError as error:
        raise FileError(f"{name}: not {encoding} text. {hint}") from error
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise FileError(f"{name}:{line}: holds a zero byte, so it is not a text file. Save it as plain text.")
    # ISO 8859 has control characters where Windows has letters: one of them means that the wrong page was named.
    if not encoding.lower().startswith("utf") and (control := re.search("[\x80-\x9f\ud800-\udfff]", text)):
        line = text.count("\n", 0, control.start()) + 1
        raise FileError(f"{name}:{line}: byte 0x{ord(control[0]):02X} is not {encoding} text. {hint}")
    return text.replace("\ufeff", "")  # files that were joined keep their marks in mid-text


def _line_feeds(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def write_text(path: str | Path, text: str, *, overwrite: bool = False) -> None:
    """Write the text as UTF-8: see `write_bytes`."""
    write_bytes(path, text.encode(errors="replace"), overwrite=overwrite)


def write_bytes(path: str | Path, data: bytes, *, overwrite: bool = False) -> None:
    """Write a file atomically, in a folder that exists. Overwriting keeps the mode, and follows a symbolic link."""
    try:
        if overwrite and Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(data)  # a pipe or a device is written to, never replaced
        elif overwrite:
            _write_whole(Path(os.path.realpath(path)), data, _replace)
        elif os.path.lexists(path):
            raise FileExistsError
        else:
            _write_whole(Path(path), data, _create)
    except FileExistsError as error:
        raise FileError(f"{path}: already exists, and is left as it is") from error
    except (OSError, ValueError) as error:
        raise FileError(f"{path}: cannot be written: {_cause(error)}") from error


def _write_whole(target: Path, data: bytes, put_in_place: Callable[[Path, Path], None]) -> None:
    draft = target.with_name(f".eliza-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        put_in_place(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def _replace(draft: Path, target: Path) -> None:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError("the file is read-only")
    draft.replace(target)


def _create(draft: Path, target: Path) -> None:
    try:
        target.hardlink_to(draft)  # unlike a rename, this fails if the name has been taken meanwhile
    except OSError:
        target.touch(exist_ok=False)  # some file systems, such as FAT, have no hard links
        draft.replace(target)


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
