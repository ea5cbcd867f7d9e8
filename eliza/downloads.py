"""Other people's scripts and dialogues: not ours to ship, so fetched from a pinned commit and checked."""

from dataclasses import dataclass
from pathlib import Path

from eliza.errors import ElizaError
from eliza.files import home

__all__ = ["DOWNLOADS", "Download", "DownloadError", "fetch"]

HOST = "https://raw.githubusercontent.com"
MAX_BYTES = 20_000_000
SECONDS = 30.0  # that a server may stay silent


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


class _Meter:
    """Stands in for pooch's progress bar, to stop a download that does not end."""

    received = 0

    def update(self, size: int = 0) -> None:
        self.received += size
        if self.received > MAX_BYTES:
            raise ValueError(f"it is larger than the limit of {MAX_BYTES:,} bytes")

    reset = close = update


def fetch(download: Download, *, mirror: str | None = None, force: bool = False) -> bool:
    """Put the file at `download.path`; False if it was there already. A mirror is a URL of a folder that holds it."""
    import pooch

    if download.path.exists():
        if pooch.file_hash(str(download.path)) == download.sha256:
            return False
        if not force:
            raise DownloadError(
                f"{download.path} differs from the published file, and is left as it is. Give --force to replace it."
            )
    url = f"{mirror.rstrip('/')}/{download.source.rpartition('/')[2]}" if mirror else download.url
    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(timeout=SECONDS, progressbar=_Meter())
    try:
        pooch.retrieve(url, download.sha256, download.path.name, download.path.parent, downloader=downloader)
    except (OSError, ValueError) as error:
        cause = "what came has the wrong sha256" if download.sha256 in str(error) else error
        raise DownloadError(
            f"could not download {url}: {cause}\nTo do it by hand, fetch\n  {download.url}\n"
            f"and save it as\n  {download.path}\nIts sha256 is {download.sha256}."
        ) from error
    return True
