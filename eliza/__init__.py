"""Weizenbaum's ELIZA.

>>> import eliza
>>> talk = eliza.Conversation(eliza.load("english"))
>>> reply = talk.reply("I am tired of my job.")

The parts of a script are in `eliza.model`, and the reader of transcripts is `eliza.corpus`.
"""

from eliza.engine.conversation import Conversation
from eliza.engine.directory import Directory
from eliza.engine.trace import Source, Trace
from eliza.errors import ElizaError
from eliza.library import load
from eliza.notation.printer import format_script
from eliza.notation.reader import parse
from eliza.script.faults import ScriptError
from eliza.script.model import Script
from eliza.script.validation import validate

__all__ = [
    "Conversation",
    "Directory",
    "ElizaError",
    "Script",
    "ScriptError",
    "Source",
    "Trace",
    "format_script",
    "load",
    "parse",
    "validate",
]
