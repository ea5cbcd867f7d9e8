"""The values that the reader takes and gives, and those that pass between its stages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from eliza.errors import ElizaError

MAX_BYTES = 200_000_000  # of all files together, and of a zip or workbook once unpacked
MAX_EXCHANGES = 1_000_000
MAX_LINES = 2_000_000  # in a file of text


class TranscriptError(ElizaError):
    """A transcript that cannot be read, or could be read in more than one way."""


class NoDialogueError(TranscriptError):
    """A file or sheet that is no transcript at all. Among others that are, it is passed over with a warning."""


def check_limit(count: int, limit: int, unit: str, name: str) -> None:
    if count > limit:
        raise TranscriptError(f"{name}: with this file, the transcripts pass the limit of {limit:,} {unit}")


@dataclass(frozen=True, slots=True)
class Exchange:
    """What the user said, and the reply. A taught reply is one that the user gave as a correction."""

    user: str
    reply: str
    taught: bool = False


@dataclass(frozen=True, slots=True)
class Transcript:
    """One conversation. The reader names it after its file, adding `#LABEL` where a file holds several."""

    name: str
    exchanges: tuple[Exchange, ...]


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Settles what a file leaves unclear. Each field is the command-line flag of the same name."""

    bot: tuple[str, ...] = ()
    user: tuple[str, ...] = ()
    encoding: str | None = None
    sheet: tuple[str, ...] = ()
    speaker_column: str | None = None
    text_column: str | None = None
    user_column: str | None = None
    reply_column: str | None = None
    conversation_column: str | None = None
    no_header: bool = False
    blank_lines: str | None = None  # "split" or "ignore"
    messages: str | None = None  # the keys that lead to the messages in JSON or YAML, such as "data.turns"

    def __post_init__(self) -> None:
        for field in ("bot", "user", "sheet"):  # one name is not a name for each of its letters
            names = getattr(self, field)
            object.__setattr__(self, field, (names,) if isinstance(names, str) else tuple(names))
        if self.blank_lines not in (None, "split", "ignore"):
            raise TranscriptError(f'blank_lines must be "split" or "ignore", not {self.blank_lines!r}')


Placed = tuple[str, Any]  # a line of text or a JSON value, after its place in the file


class Turn(NamedTuple):
    """A turn with no text, such as a photo, still parts the turns on either side of it."""

    speaker: str
    text: str
    place: str


class Dialogue(NamedTuple):
    """A conversation as a format gives it, with the label that it has in its file, if any."""

    label: str
    exchanges: list[Exchange]


class Row(NamedTuple):
    place: str
    cells: Sequence[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Table(NamedTuple):
    name: str
    label: str
    rows: list[Row]
    keyed: bool = False  # it is made of JSON records: the first row is their keys, and every other row is data
