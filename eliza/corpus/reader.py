"""The one reader: finds the files, tells their formats apart, and keeps to the limits."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from eliza.corpus.account import Account, listed
from eliza.corpus.delimited import delimited_rows, is_labelled, is_table, unquoted
from eliza.corpus.labelled import numbered_lines, read_labelled
from eliza.corpus.model import (
    MAX_BYTES,
    MAX_LINES,
    NoDialogueError,
    ReadOptions,
    Transcript,
    TranscriptError,
    check_limit,
)
from eliza.corpus.names import plain
from eliza.corpus.records import read_json
from eliza.corpus.sources import find_sources
from eliza.corpus.table import read_table
from eliza.corpus.turns import Dialogue
from eliza.corpus.workbook import read_workbook
from eliza.files import decode, normalise, read_bytes

_STARTS_AS_JSON = re.compile(r'\s*(\[\s*){0,3}(\{\s*"|\[\s*"[^"\n]*"\s*,)')
_GARBLED = re.compile("Ã[\x80-\xbf]|â€|Ä[…‡™]|Å[‚„›º¼µ·]")  # UTF-8 that some program once took for a code page
_OTHER_FORMATS = {
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"\x1f\x8b": "compressed",
}


def read_transcripts(
    paths: Iterable[str | Path] | str | Path,
    options: ReadOptions | None = None,
    *,
    warn: Callable[[str], None] | None = None,
) -> list[Transcript]:
    """The conversations in files, folders, and bundled or downloaded sets, in order. Each has at least one exchange.

    `warn` is given a line for each kind of thing that was skipped or assumed. What is unclear is a TranscriptError.
    """
    account = Account()
    transcripts = read_all([paths] if isinstance(paths, str | Path) else paths, options or ReadOptions(), account)
    if warn:
        for line in account.warnings():
            warn(line)
    return transcripts


def read_all(paths: Iterable[str | Path], options: ReadOptions, account: Account) -> list[Transcript]:
    if both := [name for name in options.bot if plain(name) in map(plain, options.user)]:
        raise TranscriptError(f"{listed(both)} is given as both --bot and --user")
    transcripts: list[Transcript] = []
    seen: set[Path] = set()
    size = 0
    for given in paths:
        before = len(transcripts), len(account.passed_over), len(seen)
        repeated = False
        for source in find_sources(given, account):
            if source.path.resolve() in seen:
                account.skip("files that were given twice", source.name)
                repeated = True
                continue
            seen.add(source.path.resolve())
            data = read_bytes(source.path, limit=MAX_BYTES)
            check_limit(size := size + len(data), MAX_BYTES, "bytes", source.name)
            try:
                found = read_data(data, source.name, options, account)
            except NoDialogueError as error:
                if not source.in_folder:
                    raise
                account.passed_over.append(str(error))
                continue
            account.exchanges += sum(len(transcript.exchanges) for transcript in found)
            account.files += 1
            transcripts += found
        if len(transcripts) == before[0] and not repeated:
            reasons = account.warnings()[before[1] :][:5]
            raise TranscriptError("\n".join([f"{given}: this folder holds no transcript", *reasons]))
    _check_flags_used(options, account)
    return transcripts


def read_data(data: bytes, name: str, options: ReadOptions, account: Account) -> list[Transcript]:
    """The conversations in the bytes of one file."""
    dialogues, exchanges = [], 0
    for dialogue in _dialogues(data, name, options, account):
        account.check_room(exchanges := exchanges + len(dialogue.exchanges), name)
        dialogues.append(dialogue)
    transcripts = [
        Transcript(f"{name}#{label}" if len(dialogues) > 1 else name, tuple(dialogue.exchanges))
        for label, dialogue in zip(_distinct_labels(dialogues), dialogues, strict=True)
        if dialogue.exchanges
    ]
    if not transcripts:
        raise NoDialogueError(
            f"{name}: found no exchange, which is a turn of the user's and then one of the bot's. "
            "If the speakers have other names, give --user NAME and --bot NAME."
        )
    _note_garbling(transcripts, account)
    return transcripts


def _dialogues(data: bytes, name: str, options: ReadOptions, account: Account) -> Iterator[Dialogue]:
    if data.startswith(b"PK\x03\x04"):
        return read_workbook(data, name, options, account)
    for magic, kind in _OTHER_FORMATS.items():
        if data.startswith(magic):
            raise NoDialogueError(f"{name}: this file is {kind}. Save it as plain text, CSV or xlsx.")
    text, suffix = decode(data, name, encoding=options.encoding), Path(name).suffix.lower()
    if not text.strip():
        raise NoDialogueError(f"{name}: is empty")
    text = _unfenced(text)
    named_as_json = suffix in (".json", ".jsonl", ".ndjson")
    if _STARTS_AS_JSON.match(text) or (named_as_json and re.search(r"(?m)^[ \t]*[\[{]", text[:4096])):
        return read_json(text, name, options, account)
    check_limit(text.count("\n"), MAX_LINES, "lines", name)
    text = normalise(text)
    named_as_table = suffix in (".csv", ".tsv", ".tab")
    if is_table(text, options) or (named_as_table and not is_labelled(text)):
        return read_table(delimited_rows(text, name, options), name, options, account)
    return read_labelled(numbered_lines(unquoted(text) if named_as_table else text, name), name, options, account)


def _unfenced(text: str) -> str:
    """A file copied from a chat or a web page may keep its Markdown fence. The lines keep their numbers."""
    fence = re.match(r"\s*```\w*(?=\n)", text)
    if fence and text.count("```") == 2 and text.rstrip().endswith("\n```"):
        return "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    return text


def _distinct_labels(dialogues: list[Dialogue]) -> list[str]:
    """The labels that the file gives, if they tell its conversations apart, else numbers."""
    labels = [dialogue.label or str(number) for number, dialogue in enumerate(dialogues, 1)]
    return labels if max(Counter(labels).values(), default=1) == 1 else [str(n + 1) for n in range(len(labels))]


def _note_garbling(transcripts: list[Transcript], account: Account) -> None:
    for transcript in transcripts:
        texts = (text for exchange in transcript.exchanges for text in (exchange.user, exchange.reply))
        if any(not text.isascii() and _GARBLED.search(text) for text in texts):
            account.assume("conversations with garbled letters, such as Ã© for é, read as they stand", transcript.name)


def _check_flags_used(options: ReadOptions, account: Account) -> None:
    """A misspelt name must not pass as if it had been obeyed."""
    speakers = account.users + account.bots
    heard = set(map(plain, speakers))
    for flag, names in (("--bot", options.bot), ("--user", options.user)):
        if heard and names and not heard & set(map(plain, names)):
            raise TranscriptError(f"{flag} {listed(names)}: nobody has that name. The speakers are {listed(speakers)}.")
        for name in names:
            if heard and plain(name) not in heard:
                account.assume("names that no speaker has", f"{flag} {name}")
