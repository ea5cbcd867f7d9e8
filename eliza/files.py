"""Reads text as people really save it, and writes files whole or not at all. Every chat imports this: keep it light."""

import codecs
import os
import re
import stat
import unicodedata
from collections.abc import Callable
from pathlib import Path

from eliza.errors import ElizaError

__all__ = ["FileError", "decode", "home", "normalise", "read_bytes", "read_text", "write_bytes", "write_text"]

Warn = Callable[[str], None]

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
    from platformdirs import user_data_path

    on_a_mac = Path("~/Library/Application Support/eliza-evolve").expanduser()  # stays, though $XDG_DATA_HOME is set
    return on_a_mac if on_a_mac.is_dir() else user_data_path("eliza-evolve", appauthor=False)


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

    Unicode is read as such whatever `encoding` says, so that one flag serves a folder of mixed files. Other bytes are
    read in `encoding`, else in the format's usual code page, `fallback`, with a notice.
    """
    from charset_normalizer import from_bytes

    page = check_encoding(encoding or fallback or "utf-8")
    page = "utf-8" if page.startswith("utf") or data.startswith(codecs.BOM_UTF8) else page
    # Any bytes would pass for UTF-16, so it is a candidate only where there are zeros, as at each of its line ends.
    pages = ["utf_8", "utf_16", *(["utf_32", "utf_16_le", "utf_16_be"] if b"\0" in data else [page])]
    matches = from_bytes(data, cp_isolation=pages, threshold=float("inf"), preemptive_behaviour=False)
    match = next((each for each in matches if each.encoding == "utf_8" and b"\0" not in data), matches.best())
    if match is None or "\0" in str(match):
        if b"\0" in data:
            raise FileError(f"{name}: not a text file, or a damaged one: it has the byte 0. Save it as plain text.")
        line = len(re.split("\r\n?|\n", data.decode(page, "replace").partition("\ufffd")[0]))
        raise FileError(f"{name}:{line}: not {page} text. {_HINT}")
    text = re.sub("\r\r?\n|\r", "\n", str(match)).replace("\ufeff", "")  # joined files keep their marks in mid-text
    if not any(each.startswith("utf") for each in match.could_be_from_charset):
        if control := re.search("[\x80-\x9f]", text):  # ISO 8859 has these where Windows has letters
            raise FileError(f"{name}:{text.count(chr(10), 0, control.start()) + 1}: not {page} text. {_HINT}")
        if warn and not encoding:
            warn(f"{name}: not UTF-8, so read as {page}. If letters look wrong, name its code page with --encoding.")
    return text


def normalise(text: str) -> str:
    """The text with its accents composed (NFC) and plain spaces for non-breaking ones."""
    if text.isascii():
        return text
    # Ordering a run of accents takes quadratic time, so an absurd run is composed a piece at a time.
    pieces = re.split(r"((?<=[^\w\s])[^\w\s]{64})", re.sub("[\xa0\u2007\u202f]", " ", text))
    return "".join(unicodedata.normalize("NFC", piece) for piece in pieces)


def check_encoding(encoding: str) -> str:
    """The standard name of an encoding of text."""
    try:
        "a".encode(encoding).decode(encoding, "replace")
    except (LookupError, ValueError) as error:
        raise FileError(f"unknown encoding {encoding!r}. Try cp1252, cp1250, iso8859-2 or iso8859-14.") from error
    return codecs.lookup(encoding).name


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
