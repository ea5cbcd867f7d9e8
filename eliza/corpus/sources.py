"""Finds the files that a path or a name stands for."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from eliza.corpus.account import Account
from eliza.corpus.model import TranscriptError
from eliza.downloads import DOWNLOADS
from eliza.files import home

SUFFIXES = {
    ".txt", ".text", ".md", ".log", ".vtt", ".srt", ".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".json", ".jsonl",
    ".ndjson", "",
}  # fmt: skip
_NOTES = re.compile(r"(readme|licen[cs]e|copying|notice)(\.\w+)?", re.IGNORECASE)
_LITTER = re.compile(r"\..*|~\$.*|.*~|__MACOSX|thumbs\.db|desktop\.ini", re.IGNORECASE)


class Source(NamedTuple):
    path: Path
    name: str  # as the user would write it
    in_folder: bool


def find_sources(given: str | Path, account: Account) -> Iterator[Source]:
    path = Path(given) if os.path.lexists(given) else _by_name(str(given))
    if path.is_dir():
        yield from _walk(path, Path(given), set(), account)
    else:
        yield Source(path, str(given), in_folder=False)


def _by_name(name: str) -> Path:
    from eliza.library import BUNDLED

    folders = (BUNDLED / "transcripts", home() / "transcripts")
    known = {
        path.stem: path for folder in folders[::-1] for path in folder.glob("[!.]*") if not _NOTES.fullmatch(path.name)
    }
    if name in known:
        return known[name]
    if name in DOWNLOADS and DOWNLOADS[name].path.parent in folders:
        raise TranscriptError(f"{name}: not downloaded yet. Run: eliza get {name}")
    raise TranscriptError(f"{name}: no such file or folder. Transcripts known by name: {', '.join(sorted(known))}.")


def _walk(folder: Path, shown: Path, seen: set[Path], account: Account) -> Iterator[Source]:
    seen.add(folder.resolve())
    for path in sorted(folder.iterdir(), key=_natural_order):
        name = shown / path.name
        if _LITTER.fullmatch(path.name) or _NOTES.fullmatch(path.name):
            account.skip_routinely("README, licence and hidden files", str(name))
        elif path.is_dir():
            if path.resolve() not in seen:
                yield from _walk(path, name, seen, account)
        elif path.suffix.lower() in SUFFIXES and path.is_file():
            yield Source(path, name.as_posix(), in_folder=True)
        else:
            account.skip(f"{path.suffix.lower() or 'special'} files, which are not read from a folder", str(name))


def _natural_order(path: Path) -> tuple[str, str]:
    """`talk2` comes before `talk10`, on every platform."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(20), path.name.casefold()), path.name
