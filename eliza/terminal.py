"""Keeps other people's text from acting on a terminal."""

import re

_ESCAPE_SEQUENCE = re.compile(
    r"""(?: \x1b\[ | \x9b ) [0-?]* [ -/]* [@-~]                                  # CSI: colours, cursor moves
      | (?: \x1b[\]PX^_] | [\x90\x98\x9d-\x9f] ) [^\x07\x1b\x90\x98\x9c-\x9f\n]* (?: \x07 | \x1b\\ | \x9c )  # OSC, DCS
      | \x1b [ -/]* [0-~]""",
    re.VERBOSE,
)
_BREAK = re.compile("[\t\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def without_escapes(text: str) -> str:
    """The text without escape codes, each of which goes whole."""
    return _ESCAPE_SEQUENCE.sub("", text) if "\x1b" in text or "\x9b" in text else text


def printable(text: str) -> str:
    """The text without escape codes, control characters or direction overrides. Line feeds stay."""
    return _CONTROL.sub("", _BREAK.sub(" ", _ESCAPE_SEQUENCE.sub("", text)))
