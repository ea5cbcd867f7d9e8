"""Takes transcripts in any of the forms that a caller may give them."""

import hashlib
import json
import os
from collections.abc import Iterable

from eliza.corpus import Transcript, read_faq, read_transcripts
from eliza.files import Warn

Name = str | os.PathLike[str]
Transcripts = Name | Iterable[Name | Transcript]


def transcripts_of(given: Transcripts, warn: Warn | None, *, faq: bool = False) -> list[Transcript]:
    items = [given] if isinstance(given, str | os.PathLike) else list(given)
    paths = [os.fspath(each) for each in items if not isinstance(each, Transcript)]
    ready = [Transcript(each.name, each.exchanges) for each in items if isinstance(each, Transcript) and each.exchanges]
    if faq and paths:
        return [*ready, Transcript(paths[0], tuple(read_faq(paths, warn=warn)))]
    return ready + (read_transcripts(paths, warn=warn) if paths else [])


def digest_of(transcripts: Iterable[Transcript]) -> str:
    """A hash of what was said, whatever files it came from."""
    said = [[(e.user, e.reply, e.taught) for e in each.exchanges] for each in transcripts]
    return hashlib.sha256(json.dumps(said).encode()).hexdigest()
