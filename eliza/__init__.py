"""Weizenbaum's ELIZA.

>>> import eliza
>>> talk = eliza.Conversation(eliza.load("english"))
>>> reply = talk.reply("I am tired of my job.")

The parts of a script are in `eliza.model`, and the reader of transcripts is `eliza.corpus`.
"""

from importlib import import_module

TYPE_CHECKING = False  # even `typing` takes a while to import
if TYPE_CHECKING:
    from eliza.engine.conversation import Conversation
    from eliza.engine.directory import Directory
    from eliza.engine.trace import Source, Tally, Trace
    from eliza.errors import ElizaError
    from eliza.library import load
    from eliza.notation.printer import format_script
    from eliza.notation.reader import parse
    from eliza.script.faults import ScriptError
    from eliza.script.model import Script
    from eliza.script.tokens import tokenise
    from eliza.script.validation import validate
else:
    # A chat with a bundled script starts sooner without the notation, and `__main__` is running before any of these.
    _LAZY = {
        "Conversation": "engine.conversation",
        "Directory": "engine.directory",
        "ElizaError": "errors",
        "Script": "script.model",
        "ScriptError": "script.faults",
        "Source": "engine.trace",
        "Tally": "engine.trace",
        "Trace": "engine.trace",
        "format_script": "notation.printer",
        "load": "library",
        "parse": "notation.reader",
        "tokenise": "script.tokens",
        "validate": "script.validation",
    }

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'eliza' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"eliza.{_LAZY[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *_LAZY})


__all__ = [
    "Conversation",
    "Directory",
    "ElizaError",
    "Script",
    "ScriptError",
    "Source",
    "Tally",
    "Trace",
    "format_script",
    "load",
    "parse",
    "tokenise",
    "validate",
]
