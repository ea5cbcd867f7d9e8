"""Finds a table's header, and which of its columns hold what."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from eliza.corpus import names
from eliza.corpus.account import listed
from eliza.corpus.model import NoDialogueError, ReadOptions, TranscriptError
from eliza.corpus.names import Role, exact_role, plain, role_of, roles_of_initials

HEADER_WITHIN = 50  # rows
MAX_COLUMNS = 1_000
_SAMPLE = 200  # rows whose values help to tell columns apart
_SPEECH_WORDS = names.TEXT_COLUMNS | names.USER_COLUMNS | names.REPLY_COLUMNS | {"question", "answer", "says"}
_OTHER_NAMES = names.SPEAKER_COLUMNS | names.LESSER_SPEAKER_COLUMNS | names.LESSER_TEXT_COLUMNS
_FLAGS = (
    "For one utterance a row, give --speaker-column and --text-column; for one exchange a row, --user-column and "
    "--reply-column. Each takes a name, or a number from 1; add --no-header if the first row is already dialogue."
)


class Row(NamedTuple):
    place: str
    cells: Sequence[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Layout:
    """Columns by position. `first` and `second` are user and reply in a table of pairs, else speaker and text."""

    pairs: bool
    first: int
    second: int
    conversation: tuple[int, ...] = ()
    order: int | None = None
    time: int | None = None
    taught: int | None = None
    width: int = 0


@lru_cache(maxsize=4096)
def column_name(header: str) -> str:
    """`utteranceText`, `Utterance text (EN)` and `UTTERANCE_TEXT` are one."""
    return plain(re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-zD])|(?<=.)[(\[].*", " ", header[:200]))


@lru_cache(maxsize=4096)
def side_of(name: str) -> Role | None:
    """Whose words a column of pairs holds, going by a name such as `prompt`, `Therapist` or `client text`."""
    if name in names.USER_COLUMNS or name in names.REPLY_COLUMNS:
        return Role.USER if name in names.USER_COLUMNS else Role.BOT
    words = name.split()
    if len(words) == 2 and words[1] in _SPEECH_WORDS:
        return side_of(words[0])
    return None if name in ("model", "participant", "operator", "provider") else exact_role(name)


def holds_speech(header: str) -> bool:
    name = column_name(header)
    return name in names.TEXT_COLUMNS or side_of(name) in (Role.USER, Role.BOT)


def _flagged_names(options: ReadOptions) -> set[str]:
    flags = (options.speaker_column, options.text_column, options.user_column, options.reply_column)
    return {column_name(flag) for flag in flags if flag and not flag.isdecimal()}


def is_header(cells: Sequence[str], options: ReadOptions) -> bool:
    """Whether two cells of the row name columns, by flags or by common names."""
    flagged = _flagged_names(options)
    found = {
        name for cell in cells if (name := column_name(cell)) in _OTHER_NAMES or name in flagged or holds_speech(cell)
    }
    return len(found - ({"q", "a"} - flagged)) >= 2 or {"q", "a"} <= found  # alone, a letter is more likely speech


def find_layout(rows: list[Row], options: ReadOptions, *, keyed: bool = False) -> tuple[int, Row | None, Layout]:
    """How many rows stand above the data, the header, and the layout. A `keyed` table surely starts with a header."""
    top = rows[:HEADER_WITHIN]
    start = next((index + 1 for index, row in enumerate(top) if keyed or is_header(row.cells, options)), None)
    if start is None or (options.no_header and not keyed):
        start = _first_full_row(top)
        if options.no_header or _starts_with_speaker(rows[start : start + _SAMPLE]):
            return start, None, _Columns(Row(rows[start].place, ()), rows[start : start + _SAMPLE], options).layout()
        start += 1
    return start, rows[start - 1], _Columns(rows[start - 1], rows[start : start + _SAMPLE], options).layout()


def _first_full_row(rows: list[Row]) -> int:
    """A title fills fewer cells than the table below it."""
    filled = [sum(map(bool, row.cells)) for row in rows]
    return next(index for index, count in enumerate(filled) if count >= sorted(filled)[len(filled) // 2])


def _starts_with_speaker(rows: list[Row]) -> bool:
    """Whether the first row is already dialogue: a column holds the speakers, and its first value is one of them."""
    columns = ([row.cell(column) for row in rows] for column in range(min(len(rows[0].cells), 20)))
    return any(
        exact_role(values[0]) or roles_of_initials(values) or (values[0] in values[1:] and _are_speakers(values))
        for values in columns
    )


def _are_speakers(values: list[str]) -> bool:
    """Whether they are short, and either both sides have a common name or one side takes its share of the turns."""
    values = list(filter(None, values))
    if any(len(value) > 40 for value in values):
        return False
    common = sum(exact_role(value) is not None for value in values)
    if {Role.USER, Role.BOT} <= set(map(role_of, values)) and 2 * common > len(values):
        return True
    return bool(roles_of_initials(values)) or (4 * common >= len(values) >= 2 * len(set(values)) > 2)


def _filled_width(row: Row) -> int:
    """A spreadsheet may save thousands of empty columns to the right."""
    return max((column + 1 for column, cell in enumerate(row.cells) if cell), default=0)


class _Columns:
    def __init__(self, header: Row, sample: list[Row], options: ReadOptions) -> None:
        self.header, self.sample, self.options = header, sample, options
        width = len(header.cells) or max(len(row.cells) for row in sample)
        if width > MAX_COLUMNS:
            width = max(map(_filled_width, [header, *sample]))
        if width > MAX_COLUMNS:
            raise TranscriptError(f"{header.place}: the table has more than the limit of {MAX_COLUMNS:,} columns")
        self.names = [column_name(header.cell(column)) for column in range(width)]

    def layout(self) -> Layout:
        core = self._core()
        free = [column for column in range(len(self.names)) if column not in (core.first, core.second)]

        def among(known: frozenset[str] | set[str]) -> list[int]:
            return [column for column in free if self.names[column] in known]

        conversation = self._flagged(self.options.conversation_column) or among(names.CONVERSATION_COLUMNS)
        conversation = conversation or among(names.USER_ID_COLUMNS if core.pairs else set())[:1]
        return replace(
            core,
            width=len(self.names),
            conversation=tuple(conversation or filter(self._repeats, among({"id"}))),
            order=next(iter(among(names.ORDER_COLUMNS)), None),
            time=next(iter(among(names.TIME_COLUMNS)), None),
            taught=next(iter(among({"taught"})), None),
        )

    def _core(self) -> Layout:
        options = self.options
        speakers, texts = self._flagged(options.speaker_column), self._flagged(options.text_column)
        users, replies = self._flagged(options.user_column), self._flagged(options.reply_column)
        if users or replies:
            return self._pairs(users, replies)
        if speakers or texts:
            return self._utterances(speakers, texts)
        if (options.user or options.bot) and (bots := self._named({plain(name) for name in options.bot})):
            return self._pairs(self._named({plain(name) for name in options.user}), bots)
        as_pairs = self._sided(Role.BOT) and (self._sided(Role.USER) or self._named(names.TEXT_COLUMNS))
        as_utterances = self._named(names.SPEAKER_COLUMNS) and self._named(names.TEXT_COLUMNS)
        if as_pairs and as_utterances:
            raise self._unclear("whether a row is one utterance or one exchange", TranscriptError)
        return self._pairs([], []) if as_pairs else self._utterances([], [])

    def _pairs(self, users: list[int], replies: list[int]) -> Layout:
        replies = replies or [column for column in self._sided(Role.BOT) if column not in users]
        reply = self._only(replies or self._prose(users), "reply")
        users = users or self._sided(Role.USER) + self._named(names.TEXT_COLUMNS) or self._prose(replies)
        return Layout(True, self._only([column for column in users if column != reply], "user"), reply)

    def _utterances(self, speakers: list[int], texts: list[int]) -> Layout:
        speakers = speakers or self._named(names.SPEAKER_COLUMNS)
        if len(speakers) != 1:
            by_value = list(filter(self._holds_roles, speakers or range(len(self.names))))
            speakers = by_value[:1] or speakers or self._named(names.LESSER_SPEAKER_COLUMNS)
        texts = texts or self._named(names.TEXT_COLUMNS)
        if not speakers:
            hinted = texts or self._sided(Role.USER) or self._sided(Role.BOT)
            raise self._unclear("which columns hold the conversation", TranscriptError if hinted else NoDialogueError)
        speaker = self._only(speakers, "speaker")
        if (
            not texts
            and not self._named(names.SPEAKER_COLUMNS | names.LESSER_TEXT_COLUMNS)
            and not self._repeats(speaker)
            and not self._holds_roles(speaker)
        ):
            raise self._unclear("which columns hold the conversation", NoDialogueError)
        return Layout(False, speaker, self._only([c for c in texts or self._prose([speaker]) if c != speaker], "text"))

    def _only(self, candidates: list[int], part: str) -> int:
        if len(candidates) > 1:
            candidates = [column for column in candidates if self._values(column)] or candidates
        if len(candidates) == 1:
            return candidates[0]
        shown = self._shown(candidates or range(len(self.names)))
        raise TranscriptError(
            f"{self.header.place}: cannot tell which column is the {part}. The candidates are {shown}. "
            f"Choose one with --{part}-column."
        )

    def _flagged(self, flag: str | None) -> list[int]:
        if flag is None:
            return []
        exact = [column for column, cell in enumerate(self.header.cells) if plain(cell) == plain(flag)]
        if found := exact or self._named({column_name(flag)}):
            return found
        if re.fullmatch("[0-9]{1,5}", flag) and 1 <= int(flag) <= len(self.names):
            return [int(flag) - 1]
        shown = self._shown(range(len(self.names)))
        raise TranscriptError(f'{self.header.place}: there is no column "{flag}". The columns are {shown}.')

    def _where(self, test: Callable[[str], bool]) -> list[int]:
        return [column for column, name in enumerate(self.names) if test(name)]

    def _named(self, known: frozenset[str] | set[str]) -> list[int]:
        return self._where(known.__contains__)

    def _sided(self, role: Role) -> list[int]:
        return self._where(lambda name: side_of(name) is role)

    def _values(self, column: int) -> list[str]:
        return [row.cell(column) for row in self.sample if row.cell(column)]

    def _repeats(self, column: int) -> bool:
        values = self._values(column)
        return 2 * len(set(values)) <= len(values) > 0

    def _holds_roles(self, column: int) -> bool:
        return _are_speakers(self._values(column))

    def _prose(self, taken: list[int]) -> list[int]:
        """The columns that could be speech: they hold words, and are not known to be something else."""
        other = names.CONVERSATION_COLUMNS - names.LESSER_TEXT_COLUMNS | names.ORDER_COLUMNS | names.TIME_COLUMNS
        return [
            column
            for column in self._where(lambda name: name not in other and name.split()[-1:] != ["id"])
            if column not in taken and any(re.search(r"[^\W\d_]{2}", value) for value in self._values(column))
        ]

    def _shown(self, columns: Sequence[int]) -> str:
        return listed(self.header.cell(column) or str(column + 1) for column in columns)

    def _unclear(self, what: str, kind: type[TranscriptError]) -> TranscriptError:
        shown = self._shown(range(len(self.names)))
        return kind(f"{self.header.place}: cannot tell {what}. The columns are {shown}. {_FLAGS}")
