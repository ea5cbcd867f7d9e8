"""Writes a script as a new file that loads wherever it is put."""

import os

from eliza.files import FileError, write_text
from eliza.library import open_script
from eliza.notation.printer import format_script
from eliza.notation.reader import Warn, is_hayden, parse
from eliza.script.model import Script


def standalone(script: Script) -> str:
    """The script with the files that it includes inside, laid out as `eliza fmt` would leave it."""
    return format_script(parse(format_script(script)))


def copy_of(name: str, encoding: str | None, warn: Warn) -> str:
    """The text for a copy of a script: its own, unless it includes files or is in Hayden's format."""
    file = open_script(name, encoding=encoding, warn=warn)
    script = parse(file.text, str(file.path), read_list=file.read_list, warn=warn)
    includes_files = script.files or any(not each.note.line for each in script.lists)
    return standalone(script) if includes_files or is_hayden(file.text) else file.text


def write_new(path: str, text: str, *, force: bool) -> None:
    if not force and os.path.lexists(path):
        raise FileError(f"{path}: already exists, and is left as it is; --force replaces it")
    write_text(path, text, overwrite=force)
