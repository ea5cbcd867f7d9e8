"""Opens a script in the user's editor, at the rule that last fired."""

import os
import shlex
import shutil
import signal
import subprocess
from itertools import count
from pathlib import Path

from eliza.chat.screen import notice
from eliza.chat.session import ChatError
from eliza.engine.trace import Source
from eliza.files import write_text
from eliza.library import SUFFIX
from eliza.script.model import Script
from eliza.workbench.copying import copy_of

# Most editors take `+LINE FILE`. Those with a window of their own must also be told to wait.
_USUAL = ("+{line}", "{file}")
_ARGUMENTS = {
    **dict.fromkeys(("code", "codium", "cursor"), ("--wait", "--goto", "{file}:{line}")),
    **dict.fromkeys(("subl", "zed"), ("--wait", "{file}:{line}")),
    **dict.fromkeys(("gvim", "mvim"), ("--nofork", *_USUAL)),
    **dict.fromkeys(("notepad", "ed", "open"), ("{file}",)),
    "gedit": ("--wait", *_USUAL),
    "kate": ("--block", "--line", "{line}", "{file}"),
    "hx": ("{file}:{line}",),
}


def find_editor() -> list[str]:
    """The words of $EDITOR or $VISUAL, or else a common editor that is installed."""
    chosen = os.environ.get("EDITOR", "").strip() or os.environ.get("VISUAL", "").strip()
    if not chosen and not (chosen := next(filter(shutil.which, ("nano", "vi", "notepad")), "")):
        raise ChatError("No editor was found. Set $EDITOR, or change the file elsewhere and use /reload.")
    try:
        words = [chosen] if shutil.which(chosen) else shlex.split(chosen, posix=os.name != "nt")
    except ValueError as error:
        raise ChatError(f"$EDITOR cannot be read: {str(error).lower()} in {chosen}") from error
    if not (program := shutil.which(words[0].strip('"'))):
        raise ChatError(f"The editor {words[0]} was not found. Set $EDITOR to one that is installed.")
    return [program, *words[1:]]


def run_editor(editor: list[str], file: Path, line: int) -> int:
    """Wait for the editor, and give its exit status. Meanwhile Ctrl-C is the editor's affair."""
    form = _ARGUMENTS.get(Path(editor[0]).stem.lower(), _USUAL)
    arguments = [each.format(file=file.absolute(), line=line) for each in form]
    handler = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        return subprocess.run([*editor, *arguments], check=False).returncode
    except OSError as error:
        raise ChatError(f"The editor {editor[0]} cannot be run: {error.strerror}") from error
    finally:
        signal.signal(signal.SIGINT, handler)


def free_name(stem: str, suffix: str) -> Path:
    """A name in the working folder that no file has."""
    paths = (Path(f"{stem}{f'-{number}' * (number > 1)}{suffix}") for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def private_copy(path: Path, encoding: str | None) -> Path:
    """Copy a script to the working folder. The lists that it includes are written into the copy."""
    copy = free_name(f"my-{path.stem}", SUFFIX)
    write_text(copy, copy_of(str(path), encoding, notice))
    return copy


def line_of(source: Source | None, script: Script) -> int:
    """Where the rule that gave a reply now stands. It is sought by its place in its entry, since lines move."""
    if source is None:
        return 1
    if source.kind == "locked" and source.rule < len(script.locked):
        note = script.locked[source.rule].note
    elif source.kind == "memory" and script.memory:
        note = script.memory.note
    elif source.kind == "none":
        note = script.none_rules[min(source.rule, len(script.before_none))].note
    elif source.keyword and (entry := script.entry(source.keyword)):
        fired = source.kind == "keyword" and source.rule < len(entry.rules)
        note = entry.rules[source.rule].note if fired else entry.note
    else:
        return 1
    return note.line or 1
