"""Takes scripts and transcripts in any of the forms that a caller may give them."""

import hashlib
import json
import os
from collections.abc import Iterable

from eliza import Script, load
from eliza.corpus import Transcript, read_transcripts
from eliza.files import Warn

Name = str | os.PathLike[str]
Transcripts = Name | Iterable[Name | Transcript]


def script_of(given: Script | Name, warn: Warn | None) -> Script:
    return given if isinstance(given, Script) else load(given, warn=warn)


def transcripts_of(given: Transcripts, warn: Warn | None) -> list[Transcript]:
    items = [given] if isinstance(given, str | os.PathLike) else list(given)
    paths = [os.fspath(each) for each in items if not isinstance(each, Transcript)]
    ready = [Transcript(each.name, each.exchanges) for each in items if isinstance(each, Transcript) and each.exchanges]
    return ready + (read_transcripts(paths, warn=warn) if paths else [])


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def digest_of(transcripts: Iterable[Transcript]) -> str:
    """A hash of what was said, whatever files it came from."""
    return digest(json.dumps([[(e.user, e.reply, e.taught) for e in each.exchanges] for each in transcripts]))
