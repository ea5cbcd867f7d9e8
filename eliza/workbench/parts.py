"""The files of a script that includes others."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from eliza.errors import ElizaError
from eliza.library import SUFFIX, open_script
from eliza.notation.reader import read


def path_of(script: str | Path, part: str) -> str:
    """Where an included file is, given where the script is. The script's own file is the part ""."""
    if not part:
        return str(script)
    return str(Path(os.path.realpath(script) if Path(script).is_symlink() else script).parent / part)


def without_parts(names: Sequence[str], encoding: str | None) -> list[str]:
    """The scripts among some files. A file that another of them includes is dealt with there, as `*.eliza` needs."""
    included = {os.path.realpath(path) for name in names if names[1:] for path in _parts(name, encoding)}
    return [name for name in names if os.path.realpath(name) not in included] or list(names)


def _parts(name: str, encoding: str | None) -> Iterator[str]:
    with suppress(ElizaError, OSError):
        if Path(name).is_file():  # a pipe can be read only once
            file = open_script(name, encoding=encoding)
            if re.search(rf"@include\s[^()]*\{SUFFIX}", file.text, re.IGNORECASE):
                script = read(file.text, file.read_list).script
                yield from (path_of(name, each.name) for each in (script.files if script else ()))
