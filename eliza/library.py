"""Finds a script by name or path, and reads it with the files that it includes."""

import os
import re
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from eliza import precompiled
from eliza.errors import ElizaError
from eliza.files import FileError, Warn, decode, home, normalise, read_bytes, read_text
from eliza.script.faults import Fault, ScriptError, nearest
from eliza.script.model import Script

SUFFIX = ".eliza"
MAX_SCRIPT_BYTES = 16_000_000  # for a script, and again for all the files that it includes

_PACKAGE = Path(__file__).parent
# The folder that holds scripts/ and transcripts/: inside the package in a wheel, beside it in a checkout.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

ReadList = Callable[[str], str]


class ScriptFile(NamedTuple):
    path: Path
    text: str
    read_list: ReadList


def load(name_or_path: str | os.PathLike[str], *, encoding: str | None = None, warn: Warn | None = None) -> Script:
    """The script in a file, or the bundled or downloaded one of that name. Every failure is a ScriptError.

    A file in Hayden's format loads in spite of faulty lines: `warn` is told of each.
    """
    path = locate(name_or_path)

    def read() -> Script:
        from eliza.notation.reader import parse  # a precompiled script does without the reader

        file = open_script(path, encoding=encoding, warn=warn)
        return parse(file.text, str(path), read_list=file.read_list, warn=warn)

    return precompiled.load(path, read) if path.parent == BUNDLED / "scripts" and path.suffix == SUFFIX else read()


def names() -> dict[str, Path]:
    """The scripts that load by name."""
    folders = (home() / "scripts", BUNDLED / "scripts")
    return dict(sorted({path.stem: path for folder in folders for path in folder.glob("*" + SUFFIX)}.items()))


def locate(name_or_path: str | os.PathLike[str]) -> Path:
    """A file of that name comes before a bundled script."""
    path, name = Path(name_or_path), os.fspath(name_or_path)
    if os.path.exists(path) and not path.is_dir():  # noqa: PTH110 - Path.exists raises on a name that is too long
        return path
    if name.isidentifier() and os.path.isfile(bundled := BUNDLED / "scripts" / (name + SUFFIX)):  # noqa: PTH113
        return bundled  # without the import that finding the user's own folder needs
    known = names()
    if name in known:
        return known[name]
    if os.path.isdir(path):  # noqa: PTH112
        inside = sorted(path.glob("*" + SUFFIX))
        raise _refusal(f"{name}: is a folder, not a script" + (f"; did you mean {inside[0]}?" if inside else ""))
    from eliza.downloads import DOWNLOADS  # only a refusal pays for the import

    if name in DOWNLOADS and DOWNLOADS[name].path.suffix == SUFFIX:
        raise _refusal(f"{name}: not downloaded yet; run `eliza get {name}`")
    raise _refusal(f"{name}: no such file or script; {nearest(name, known) or 'the scripts are ' + ', '.join(known)}")


def open_script(
    name_or_path: str | os.PathLike[str], *, encoding: str | None = None, warn: Warn | None = None
) -> ScriptFile:
    """A script's text, not yet parsed, with the means to read what it includes."""
    from eliza.notation.reader import is_hayden

    path = locate(name_or_path)
    try:
        data = read_bytes(path, limit=MAX_SCRIPT_BYTES)
        fallback = "cp1252" if is_hayden(data.decode("latin-1").replace("\r", "\n")) else None
        text = normalise(decode(data, str(path), encoding=encoding, fallback=fallback, warn=warn))
    except ElizaError as error:
        raise _refusal(str(error)) from error
    return ScriptFile(path, _plainly_spaced(text), _list_reader(path, encoding))


def _list_reader(script: Path, encoding: str | None) -> ReadList:
    from eliza.notation.word_lists import tab_separated

    sizes: dict[str, int] = {}

    def read_list(name: str) -> str:
        folder = Path(os.path.realpath(script)).parent
        spellings = [folder / unicodedata.normalize(form, name.replace("\0", "")) for form in ("NFC", "NFD")]
        path = Path(os.path.realpath(next(filter(os.path.lexists, spellings), spellings[0])))
        if Path(name).is_absolute() or not path.is_relative_to(folder):
            raise FileError(f"{name} is not in or below the script's folder")
        if not os.path.isfile(path):  # noqa: PTH113
            raise FileError(f"there is no file {name} in the script's folder")
        text = read_text(path, limit=MAX_SCRIPT_BYTES, encoding=encoding)
        sizes[name] = len(text)
        if sum(sizes.values()) > MAX_SCRIPT_BYTES:
            raise FileError(f"the included files together pass the limit of {MAX_SCRIPT_BYTES:,} characters")
        return _plainly_spaced(text) if name.lower().endswith(SUFFIX) else tab_separated(_plainly_spaced(text))

    return read_list


def _plainly_spaced(text: str) -> str:
    """A wide or thin space looks like a gap between words, so it is one."""
    return text if text.isascii() else re.sub("[\u2000-\u200a\u205f\u3000]", " ", text)


def _refusal(message: str) -> ScriptError:
    return ScriptError([Fault(0, 0, message)], name="")
