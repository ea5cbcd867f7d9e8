"""Finds the files that a path or a name stands for. A zip is a folder that is read in memory."""

import io
import os
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from eliza.corpus.model import MAX_BYTES, TranscriptError, check_limit
from eliza.corpus.reading import Reading
from eliza.downloads import DOWNLOADS
from eliza.files import home, read_bytes

_SUFFIXES = re.compile(r"(\.(te?xt|md|log|vtt|srt|cha|[ct]sv|tab|xls[xm]|json|jsonl|ndjson|ya?ml|zip))?", re.IGNORECASE)
_NOTES = re.compile(r"(readme|licen[cs]e|copying|notice)(\.\w+)?", re.IGNORECASE)
_LITTER = re.compile(r"\..*|~\$.*|.*~|__MACOSX|thumbs\.db|desktop\.ini", re.IGNORECASE)
_DOCUMENTS = {"[Content_Types].xml", "content.xml", "mimetype"}  # a zip that has one of these is an office file
# The files by which the exports of Slack, ChatGPT, Claude and WhatsApp are known. Beside them, only the chats are read.
_EXPORTS = ("channels.json users.json", "conversations.json user.json", "conversations.json users.json", "_chat.txt")


class Source(NamedTuple):
    name: str  # as the user would write it
    identity: str
    data: bytes


def find_sources(given: str | Path, reading: Reading) -> Iterator[Source]:
    path = Path(given) if os.path.lexists(given) else _by_name(str(given))
    return _walk(path, str(given), set(), reading)


def _by_name(name: str) -> Path:
    from eliza.library import BUNDLED

    folders = (home() / "transcripts", BUNDLED / "transcripts")
    known = {path.stem: path for folder in folders for path in folder.glob("[!.]*") if not _NOTES.fullmatch(path.name)}
    if name in known:
        return known[name]
    if name in DOWNLOADS and DOWNLOADS[name].path.parent in folders:
        raise TranscriptError(f"{name}: not downloaded yet. Run: eliza get {name}")
    raise TranscriptError(f"{name}: no such file or folder. Transcripts known by name: {', '.join(sorted(known))}.")


def _walk(path: Path, name: str, seen: set[Path], reading: Reading) -> Iterator[Source]:
    if not path.is_dir():
        source = Source(name, os.path.realpath(path), read_bytes(path, limit=MAX_BYTES))
        yield from _unzipped(source, reading) if source.data.startswith(b"PK\x03\x04") else [source]
    elif path.resolve() not in seen:
        seen.add(path.resolve())
        inside = {each.name + "/" * each.is_dir() for each in path.iterdir() if each.is_dir() or each.is_file()}
        for each in _wanted(inside, name, reading):
            yield from _walk(path / each, Path(name, each).as_posix(), seen, reading)


def _unzipped(source: Source, reading: Reading) -> Iterator[Source]:
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            members = {each.filename.replace("\\", "/"): each for each in archive.infolist() if not each.is_dir()}
            if _DOCUMENTS & members.keys():
                yield source
                return
            names = list(_wanted(set(members), source.name, reading))
            size = reading.size + sum(members[each].file_size for each in names)
            check_limit(size, MAX_BYTES, "bytes, once unpacked", source.name)
            for each in names:
                if members[each].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise NotImplementedError("its compression is not the usual one")  # and could not be bounded
                with archive.open(members[each]) as file:
                    data = file.read(members[each].file_size + 1)
                yield Source(f"{source.name}/{each}", f"{source.identity}/{each}", data)
    except TranscriptError:
        raise
    except Exception as error:  # zipfile has a different one for each kind of damage, and for a password
        cause = "it has a password" if "password" in str(error) else error
        raise TranscriptError(
            f"{source.name}: damaged, or a zip that cannot be read ({cause}). Save it again."
        ) from error


def _wanted(names: set[str], folder: str, reading: Reading) -> Iterator[str]:
    """The files to read, in natural order: `talk2` comes before `talk10`. A folder's name ends in a slash."""
    for name in sorted(names, key=lambda name: (re.sub("[0-9]+", lambda n: n[0].zfill(20), name.casefold()), name)):
        path, place = PurePosixPath(name), f"{folder.rstrip('/')}/{name}"
        in_export = any(all(str(path.parent / mark) in names for mark in marks.split()) for marks in _EXPORTS)
        if any(_LITTER.fullmatch(part) or _NOTES.fullmatch(part) for part in path.parts):
            reading.routine["README, licence and hidden files"].append(place)
        elif name.endswith("/"):
            yield name
        elif in_export and path.name not in ("conversations.json", "_chat.txt"):
            reading.skip("files of an export that hold no messages", place)
        elif not _SUFFIXES.fullmatch(path.suffix):
            reading.skip(f"{path.suffix.lower()} files", place)
        elif path.suffix == ".zip" and names & {path.stem + "/", path.stem + ".txt"}:
            reading.skip("zips that stand beside their unpacked files", place)
        else:
            yield name
