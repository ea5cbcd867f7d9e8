"""Other people's scripts and dialogues: not ours to ship, so fetched from a pinned commit and checked."""

import time
from dataclasses import dataclass
from pathlib import Path

from eliza.errors import ElizaError
from eliza.files import home, read_bytes, write_bytes

__all__ = ["DOWNLOADS", "Download", "DownloadError", "fetch"]

HOST = "https://raw.githubusercontent.com"
MAX_BYTES = 20_000_000
SECONDS = 120.0


class DownloadError(ElizaError):
    """A download that failed. The message says how to do it by hand."""


@dataclass(frozen=True)
class Download:
    source: str  # the path on HOST
    sha256: str
    place: str  # the path under home()
    credit: str
    example: str

    @property
    def url(self) -> str:
        return f"{HOST}/{self.source}"

    @property
    def path(self) -> Path:
        return home() / self.place

    def matches(self, data: bytes) -> bool:
        import hashlib

        return hashlib.sha256(data).hexdigest() == self.sha256


DOWNLOADS = {
    "doctor-1966": Download(
        source="anthay/ELIZA/0d34ebc234090a417755afe8fe4a31f75e2e55bf/scripts/"
        "ELIZA-script-DOCTOR-original-1966-CACM-appendix.txt",
        sha256="fe6750220c04ef7f0e48a7a85277cce5cfc219afda798e6bda5fb22f3d1cbdab",
        place="scripts/doctor-1966.eliza",
        credit="DOCTOR is by Joseph Weizenbaum (CACM 9(1), 1966), transcribed by Anthony Hay. No licence is stated.",
        example="eliza chat doctor-1966",
    ),
    "annomi": Download(
        source="uccollab/AnnoMI/42936645ec3857a9c84ab296a36a3c34b779ef49/AnnoMI-simple.csv",
        sha256="b178db3b0b9858a0fa4ed670dabeccd63e975ba67e141d7ae16f2e8214f78e61",
        place="transcripts/annomi.csv",
        credit="AnnoMI is by Wu, Balloccu, Kumar, Helaoui, Reiter, Reforgiato Recupero and Riboni, and their "
        "annotators (ICASSP 2022). No licence is stated.",
        example="eliza evolve annomi --out evolved",
    ),
}


def fetch(download: Download, *, mirror: str | None = None, force: bool = False, seconds: float = SECONDS) -> bool:
    """Put the file at `download.path`; False if it was there already. A mirror is a URL of a folder that holds it."""
    if download.path.exists() and not force:
        if download.matches(read_bytes(download.path, limit=MAX_BYTES)):
            return False
        raise DownloadError(
            f"{download.path} differs from the published file, and is left as it is. Give --force to replace it."
        )
    url = f"{mirror.rstrip('/')}/{download.source.rpartition('/')[2]}" if mirror else download.url
    try:
        data = _receive(url, seconds)
        if not download.matches(data):
            raise DownloadError("what came has the wrong sha256")
    except DownloadError as error:
        raise DownloadError(
            f"could not download {url}: {error}\nTo do it by hand, fetch\n  {download.url}\n"
            f"and save it as\n  {download.path}\nIts sha256 is {download.sha256}."
        ) from error
    download.path.parent.mkdir(parents=True, exist_ok=True)
    write_bytes(download.path, data, overwrite=force)
    return True


def _receive(url: str, seconds: float) -> bytes:
    from http.client import HTTPException
    from urllib.request import urlopen

    if not url.lower().startswith(("http://", "https://")):
        raise DownloadError("a mirror must start with http:// or https://")
    deadline, data = time.monotonic() + seconds, bytearray()
    try:
        with urlopen(url, timeout=min(seconds, 30)) as response:
            while chunk := response.read1(65536):
                data += chunk
                if len(data) > MAX_BYTES:
                    raise DownloadError(f"it is larger than the limit of {MAX_BYTES:,} bytes")
                if time.monotonic() > deadline:
                    raise DownloadError(f"it took longer than {seconds:g} seconds")
    except (OSError, HTTPException, ValueError) as error:
        raise DownloadError(str(error)) from error
    return bytes(data)
