"""Warns a person who is about to confide in a script that will not notice."""

from contextlib import suppress
from pathlib import Path

from eliza.library import open_script
from eliza.script.faults import ScriptError
from eliza.script.model import Script

NO_SAFEGUARDS = (
    "this is a historical script, and has no safeguards: it does not notice distress, and points to no help. "
    "If you need help, talk to someone you trust or call your emergency number."
)


def is_historical(script: Script, path: Path, encoding: str | None) -> bool:
    """Whether it has 1966's text or Hayden's format, and no locked entry."""
    if script.locked or script.settings.text == "1966":
        return not script.locked
    from eliza.notation.reader import is_hayden

    with suppress(ScriptError):
        return path.is_file() and is_hayden(open_script(path, encoding=encoding).text)
    return False
