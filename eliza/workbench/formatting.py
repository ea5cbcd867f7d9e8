"""Lays a script's file out afresh, and proves that nothing was lost before anything is written."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from eliza.errors import ElizaError
from eliza.files import write_text
from eliza.library import MAX_SCRIPT_BYTES, ScriptFile
from eliza.notation.printer import format_script
from eliza.notation.reader import as_written, is_hayden, parse, read
from eliza.notation.syntax import Syntax


class Layout(NamedTuple):
    """One of a script's files, as it is and in the standard layout. The script's own file is the part ""."""

    part: str
    old: str
    new: str


def formatted(file: ScriptFile) -> list[Layout]:
    """The script's own file and then those that it includes, each with its own comments, spellings and includes."""
    if is_hayden(file.text):
        raise ElizaError(
            f"{file.path}: is in Hayden's format, and is left as it is. "
            f"`eliza convert {file.path} NEW.eliza` writes it in the bracketed notation."
        )
    script = parse(file.text, str(file.path), read_list=file.read_list)
    written = script if script.settings.spelling.keeps_case else as_written(file.text, file.read_list)
    old = {"": file.text} | {each.name: file.read_list(each.name) for each in script.files}
    new = {part: format_script(written, embed_lists=False, part=part) for part in old}
    if new != old and (
        read(new[""], lambda name: new[name] if name in new else file.read_list(name))[:2] != (script, [])
        or any(_comments(new[part], part) != _comments(old[part], part) for part in old)
    ):
        raise ElizaError(f"{file.path}: is left as it is, since formatting would change more than its layout")
    return [Layout(part, old[part], new[part]) for part in old]


def rewrite(path: Path, text: str) -> None:
    """Replace a file's text, in UTF-8. A file with Windows line ends keeps them."""
    with path.open("rb") as file:
        windows = b"\r\n" in file.read(MAX_SCRIPT_BYTES).replace(b"\0", b"")
    write_text(path, text.replace("\n", "\r\n") if windows else text, overwrite=True)


def _comments(text: str, part: str) -> Counter[str]:
    return Counter(filter(None, Syntax(text, part).closing().comments))
