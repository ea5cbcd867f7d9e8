"""Writes a script's present replies into transcripts, in place of those that they expected.

Only the replies' own characters change. Whatever the format, the new text is read back before it replaces the file.
"""

import codecs
import json
import os
import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from eliza.corpus import Exchange, ReadOptions, Transcript, TranscriptError, read_transcripts
from eliza.corpus.model import MAX_BYTES
from eliza.errors import ElizaError
from eliza.files import FileError, decode, normalise, read_bytes, write_text
from eliza.workbench.replay import Difference

_JSON_STRING = re.compile(r'"(?:[^"\\\n]|\\.)*+"')


class AcceptError(ElizaError):
    """A file that is left as it is."""


class _Format(NamedTuple):
    """How to find what somebody said, from an offset on, and how to write something else there."""

    find: Callable[[str, int, str], re.Match[str] | None]
    spell: Callable[[str], str]


def file_holding(transcript: Transcript) -> str:
    """A conversation's name is its file's, and then perhaps `#LABEL`."""
    name = transcript.name
    ends = [len(name), *(mark.start() for mark in re.finditer("#", name))]
    return next(filter(os.path.isfile, (name[:end] for end in ends)), name)


def accepted(file: str, transcripts: Sequence[Transcript], differences: Sequence[Difference], how: ReadOptions) -> str:
    """The file's new text. `transcripts` are all those of the file, in its order."""
    path = Path(file)
    if not os.path.isfile(file):  # noqa: PTH113 - Path.is_file raises on a name that is too long
        raise AcceptError(f"{file}: is not a file of yours, so its replies are left as they are")
    replies = {(each.conversation, each.turn): each.reply for each in differences}
    turns = [
        (exchange, replies.get((transcript.name, turn)))
        for transcript in transcripts
        for turn, exchange in enumerate(transcript.exchanges, 1)
    ]
    wanted = [old if reply is None else replace(old, reply=reply) for old, reply in turns]
    data = read_bytes(path, limit=MAX_BYTES)
    with suppress(FileError, TranscriptError):
        old = decode(data, file, encoding=how.encoding)
        for follows_user in (True, False):  # a table may have its column of replies first
            text = _replaced(old, turns, path.suffix.lower(), follows_user=follows_user)
            if text is not None and _reads_as(text, path.name, how) == list(map(_compared, wanted)):
                return "\ufeff" * data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16)) + text
    raise AcceptError(
        f"{file}: is left as it is, since its replies cannot be changed without changing more. "
        "Edit it by hand, or keep such talks as `User:` and `Bot:` lines in UTF-8."
    )


def _replaced(text: str, turns: list[tuple[Exchange, str | None]], suffix: str, *, follows_user: bool) -> str | None:
    header = re.match(r'\{"format".*', text)  # of a saved chat, whose memories are no replies
    form = _JSON if header else _FORMATS.get(suffix, _TEXT)
    pieces, copied, at = [], 0, header.end() if header else 0
    last = max(index for index, (_, reply) in enumerate(turns) if reply is not None)
    for exchange, reply in turns[: last + 1]:
        user = form.find(text, at, exchange.user) if follows_user else None
        if not (old := form.find(text, user.end() if user else at, exchange.reply)):
            return None
        at = old.end() if form is _JSON else (text.find("\n", old.end()) + 1 or len(text))
        if reply is not None:
            pieces += [text[copied : old.start()], form.spell(reply)]
            copied = old.end()
    return "".join(pieces) + text[copied:]


def _reads_as(text: str, name: str, how: ReadOptions) -> list[tuple[list[str], list[str]]]:
    with TemporaryDirectory() as folder:
        write_text(draft := Path(folder, name), text)
        return [_compared(each) for transcript in read_transcripts(draft, how) for each in transcript.exchanges]


def _compared(exchange: Exchange) -> tuple[list[str], list[str]]:
    return normalise(exchange.user).split(), normalise(exchange.reply).split()


def _loosely(said: str) -> str:
    """A pattern for these words, however they are spaced and their accents are written."""
    forms = [r"\s+".join(map(re.escape, unicodedata.normalize(form, said).split())) for form in ("NFC", "NFD")]
    return f"(?:{'|'.join(dict.fromkeys(forms))})"


def _find_in_text(text: str, at: int, said: str) -> re.Match[str] | None:
    return re.compile(rf"(?<![^\s:>*]){_loosely(said)}(?=[^\S\n]*$)", re.MULTILINE).search(text, at)


def _find_cell(text: str, at: int, said: str) -> re.Match[str] | None:
    quoted = _loosely(said.replace('"', '""'))
    return re.compile(rf'(?<![^\n,;|\t])(?:"\s*{quoted}\s*"| *{_loosely(said)} *)(?![^\n,;|\t])').search(text, at)


def _find_string(text: str, at: int, said: str) -> re.Match[str] | None:
    words = normalise(said).split()
    for string in _JSON_STRING.finditer(text, at):
        with suppress(ValueError):
            if normalise(json.loads(string[0])).split() == words and text[string.end() : string.end() + 1] != ":":
                return string
    return None


def _cell(reply: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return '"' + "'" * reply.startswith(("=", "+", "-", "@")) + reply.replace('"', '""') + '"'


_TEXT = _Format(_find_in_text, lambda reply: " ".join(reply.split()))
_CELLS = _Format(_find_cell, _cell)
_JSON = _Format(_find_string, lambda reply: json.dumps(reply, ensure_ascii=False))
_FORMATS = {**dict.fromkeys((".csv", ".tsv", ".tab"), _CELLS), **dict.fromkeys((".json", ".jsonl", ".ndjson"), _JSON)}
