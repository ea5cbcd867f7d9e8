"""The one reader: gives each file to the reader of its format, and gathers the conversations."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from eliza.corpus import delimited
from eliza.corpus.documents import json_values, yaml_value
from eliza.corpus.formats import TEXT_FORMATS
from eliza.corpus.labelled import read_labelled
from eliza.corpus.model import (
    MAX_LINES,
    Dialogue,
    NoDialogueError,
    ReadOptions,
    Table,
    Transcript,
    TranscriptError,
    check_limit,
)
from eliza.corpus.names import plain
from eliza.corpus.reading import Reading, listed
from eliza.corpus.records import read_values
from eliza.corpus.sources import find_sources
from eliza.corpus.table import read_table
from eliza.corpus.workbook import read_workbook
from eliza.files import Warn, decode, normalise
from eliza.terminal import without_escapes

Paths = Iterable[str | Path] | str | Path
ReadTable = Callable[[Table, Reading], Iterable[Dialogue]]

_JSON = re.compile(r'\s*(\[\s*){0,3}(\{\s*"|\[\s*"[^"\n]*"\s*,)')
_FENCE = re.compile(r"(\s*)```\w*(\n(?:(?!```).)*+)(?<=\n)```\s*", re.DOTALL)  # kept by a file copied from a web page
_GARBLED = re.compile("Ã[\x80-\xbf]|â€|Ä[…‡™]|Å[‚„›º¼µ·]")  # UTF-8 that some program once took for a code page
_OTHER_FORMATS = {
    b"%PDF-": "a PDF",
    rb"\{\\rtf": "rich text",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"\x1f\x8b": "compressed",
    rb"(?i)\W{0,9}<(!doctype html|html\b|\?xml )": "a web page or XML",
}


def read_transcripts(paths: Paths, options: ReadOptions | None = None, *, warn: Warn | None = None) -> list[Transcript]:
    """The conversations in files, folders, and bundled or downloaded sets, in order. Each has at least one exchange.

    `warn` is told what each file was taken for, and what was skipped or assumed. What is unclear is a TranscriptError.
    """
    return read_all(paths, Reading(options), warn=warn)


def read_all(
    paths: Paths, reading: Reading, read: ReadTable = read_table, warn: Warn | None = None
) -> list[Transcript]:
    if both := [name for name in reading.options.bot if plain(name) in map(plain, reading.options.user)]:
        raise TranscriptError(f"{listed(both)} is given as both --bot and --user")
    transcripts: list[Transcript] = []
    seen: set[str] = set()
    for given in [paths] if isinstance(paths, str | Path) else paths:
        before, repeated, told = len(transcripts), False, len(reading.notices)
        for source in find_sources(given, reading):
            if source.identity in seen:
                reading.skip("files that were given twice", source.name)
                repeated = True
                continue
            seen.add(source.identity)
            try:
                transcripts += read_file(source.data, source.name, reading, read)
            except TranscriptError as error:
                if source.name == str(given) or not isinstance(error, NoDialogueError):
                    raise
                reading.notices.append(f"skipped {error}")
        if len(transcripts) == before and not repeated:
            reasons = [*reading.notices[told:][:5], *reading.skipped]
            raise TranscriptError("\n".join([f"{given}: holds no transcript", *reasons]))
    _check_flags_used(reading)
    if warn:
        for line in reading.notes():
            warn(line)
    return transcripts


def read_file(data: bytes, name: str, reading: Reading, read: ReadTable = read_table) -> list[Transcript]:
    reading.count(name, size=len(data))
    reading.replying = {}
    dialogues: list[Dialogue] = []
    refusals: list[tuple[str, NoDialogueError]] = []  # of the sheets or JSON values that are no transcript
    for part in _parts(data, name, reading):
        if reading.faq and not isinstance(part, Table):
            raise NoDialogueError(f"{name}: this is {reading.kind}, and an FAQ is a table of questions and answers")
        try:
            for dialogue in read(part, reading) if isinstance(part, Table) else [part]:
                reading.count(name, exchanges=len(dialogue.exchanges))
                dialogues.append(dialogue)
        except NoDialogueError as error:
            refusals.append((part.name if isinstance(part, Table) else name, error))
    if not any(dialogue.exchanges for dialogue in dialogues):
        _check_flags_used(reading, name)
        advice = "If the speakers have other names, give --user NAME and --bot NAME."
        nothing = f"{name}: found no exchange in {reading.kind}: no turn of the user's has a reply. {advice}"
        raise refusals[0][1] if refusals else NoDialogueError(nothing)
    for place, _ in refusals:
        reading.skip("sheets and JSON values that hold no conversation", place)
    reading.files.append((name, reading.kind, list(reading.replying)))
    if any(_GARBLED.search(each.user + each.reply) for dialogue in dialogues for each in dialogue.exchanges):
        reading.assume("files with garbled letters, such as Ã© for é, read as they stand", name)
    labels = [dialogue.label or str(number) for number, dialogue in enumerate(dialogues, 1)]
    if len(set(labels)) < len(labels):
        labels = [str(number + 1) for number in range(len(labels))]
    return [
        Transcript(f"{name}#{label}" if len(dialogues) > 1 else name, tuple(dialogue.exchanges))
        for label, dialogue in zip(labels, dialogues, strict=True)
        if dialogue.exchanges
    ]


def _parts(data: bytes, name: str, reading: Reading) -> Iterator[Dialogue | Table]:
    """The conversations of a file, or the tables that hold them. Its content outweighs its suffix."""
    if data.startswith(b"PK\x03\x04"):
        reading.kind = "a workbook"
        return read_workbook(data, name, reading)
    for mark, kind in _OTHER_FORMATS.items():
        if re.match(mark, data):
            raise NoDialogueError(f"{name}: this file is {kind}. Save it as plain text, CSV, xlsx or JSON.")
    suffix = Path(name).suffix.lower()
    named_as_table = suffix in (".csv", ".tsv", ".tab")
    usual = "cp1252" if named_as_table else None  # what Excel saves as plain "CSV"
    text = decode(data, name, encoding=reading.options.encoding, fallback=usual, warn=reading.notices.append)
    if not text.strip():
        raise NoDialogueError(f"{name}: is empty")
    if fenced := _FENCE.fullmatch(text):
        text = fenced[1] + fenced[2]
    check_limit(text.count("\n") * (not _JSON.match(text)), MAX_LINES, "lines", name)
    if _JSON.match(text) or (suffix in (".json", ".jsonl", ".ndjson") and re.search(r"(?m)^[ \t]*[\[{]", text[:4096])):
        reading.kind = "JSON"
        reading.expect(
            name, max(text.count(f'"{mark}"') for mark in ("reply", "response", "answer", "assistant", "gpt"))
        )
        return read_values(list(json_values(text, name)), name, reading)
    if re.search(r"(?m)^\w+: *$|^- " if suffix in (".yml", ".yaml") else r"(?m)^conversations: *\n *- +-", text):
        reading.kind = "YAML"
        return read_values([(name, yaml_value(text, name))], name, reading)
    text = normalise(without_escapes(text))
    lines = [(f"{name}:{number}", line) for number, line in enumerate(text.split("\n"), 1)]
    for kind, recognise, read in TEXT_FORMATS:
        if recognise(text):
            reading.kind = kind
            return read(lines, reading)
    if delimited.is_table(text, reading.options) or (named_as_table and not delimited.is_labelled(text)):
        reading.kind = "a table"
        return iter([Table(name, "", delimited.rows_of(text, name, reading.options))])
    reading.kind = "labelled text"
    return read_labelled(delimited.unquoted(lines) if named_as_table else lines, name, reading)


def _check_flags_used(reading: Reading, name: str = "") -> None:
    """A misspelt name must not pass as if it had been obeyed."""
    speakers = reading.speakers["user"] + reading.speakers["bot"]
    heard = set(map(plain, speakers))
    for flag, names in (("--bot", reading.options.bot), ("--user", reading.options.user)):
        unheard = [name for name in names if heard and plain(name) not in heard]
        if unheard and len(unheard) == len(names):
            message = f"{flag} {listed(names)}: nobody has that name. The speakers are {listed(speakers)}."
            raise NoDialogueError(f"{name}: {message}") if name else TranscriptError(message)
        if unheard and not name:
            reading.assume("names that no speaker has", f"{flag} {listed(unheard)}")
