"""Lays a script's file out afresh, and proves that nothing was lost before anything is written."""

from collections import Counter
from pathlib import Path

from eliza.errors import ElizaError
from eliza.files import write_text
from eliza.library import MAX_SCRIPT_BYTES, ScriptFile
from eliza.notation.printer import format_script
from eliza.notation.reader import as_written, is_hayden, parse, read
from eliza.notation.syntax import Syntax


def formatted(file: ScriptFile) -> str:
    """The text in the standard layout, with its own comments, spellings and includes."""
    if is_hayden(file.text):
        raise ElizaError(
            f"{file.path}: is in Hayden's format, and is left as it is. "
            f"`eliza convert {file.path} NEW.eliza` writes it in the bracketed notation."
        )
    script = parse(file.text, str(file.path), read_list=file.read_list)
    text = format_script(script if script.settings.spelling.keeps_case else as_written(file.text), embed_lists=False)
    if text != file.text and (
        read(text, file.read_list)[:2] != (script, []) or _comments(text) != _comments(file.text)
    ):
        raise ElizaError(f"{file.path}: is left as it is, since formatting would change more than its layout")
    return text


def rewrite(path: Path, text: str) -> None:
    """Replace a file's text, in UTF-8. A file with Windows line ends keeps them."""
    with path.open("rb") as file:
        windows = b"\r\n" in file.read(MAX_SCRIPT_BYTES).replace(b"\0", b"")
    write_text(path, text.replace("\n", "\r\n") if windows else text, overwrite=True)


def _comments(text: str) -> Counter[str]:
    return Counter(filter(None, Syntax(text).closing().comments))
