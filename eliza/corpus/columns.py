"""Finds a table's header, and which of its columns hold what: by flags, else by common names, else not at all."""

import re
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache

from eliza.corpus import names
from eliza.corpus.model import NoDialogueError, ReadOptions, Row, TranscriptError
from eliza.corpus.names import Role, exact_role, plain, role_of, roles_of_initials
from eliza.corpus.reading import listed

HEADER_WITHIN = 50  # rows
MAX_COLUMNS = 1_000
_SAMPLE = 200  # rows whose values help to tell columns apart
_SPEECH_WORDS = names.TEXT_COLUMNS | names.USER_COLUMNS | names.REPLY_COLUMNS | {"question", "answer", "says"}
_OTHER_NAMES = names.SPEAKER_COLUMNS | names.LESSER_SPEAKER_COLUMNS | names.LESSER_TEXT_COLUMNS | {"author id"}
_NOT_SPEECH = names.CONVERSATION_COLUMNS - names.LESSER_TEXT_COLUMNS | names.ORDER_COLUMNS | names.TIME_COLUMNS
_FLAGS = (
    "For one utterance a row, give --speaker-column and --text-column; for one exchange a row, --user-column and "
    "--reply-column. Each takes a name, or a number from 1; add --no-header if the first row is already dialogue."
)


@lru_cache(maxsize=4096)
def column_name(header: str) -> str:
    """`utteranceText`, `Utterance text (EN)` and `UTTERANCE_TEXT` are one."""
    return plain(re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-zD])|(?<=.)[(\[].*", " ", header[:200]))


@lru_cache(maxsize=4096)
def side_of(name: str) -> Role | None:
    """Whose words a column of pairs holds, going by a name such as `prompt`, `Therapist` or `client text`."""
    if name in names.USER_COLUMNS or name in names.REPLY_COLUMNS:
        return Role.USER if name in names.USER_COLUMNS else Role.BOT
    if len(words := name.split()) == 2 and words[1] in _SPEECH_WORDS:
        return side_of(words[0])
    return None if name in ("model", "participant", "operator", "provider") else exact_role(name)


def holds_speech(header: str) -> bool:
    return column_name(header) in names.TEXT_COLUMNS or side_of(column_name(header)) in (Role.USER, Role.BOT)


def is_header(cells: Iterable[str], options: ReadOptions) -> bool:
    """Whether two cells of the row name columns, by flags or by common names."""
    flags = (options.speaker_column, options.text_column, options.user_column, options.reply_column)
    flagged = {column_name(flag) for flag in flags if flag and not flag.isdecimal()}
    found = {
        name for cell in cells if (name := column_name(cell)) in _OTHER_NAMES or name in flagged or holds_speech(cell)
    }
    return len(found - ({"q", "a"} - flagged)) >= 2 or {"q", "a"} <= found  # alone, a letter is more likely speech


def split_at_header(rows: list[Row], options: ReadOptions) -> tuple[list[Row], Row, list[Row]]:
    """The titles, the header and the data. Where there is no header, it has no cells."""
    top = rows[:HEADER_WITHIN]
    start = next((index for index, row in enumerate(top) if is_header(row.cells, options)), None)
    if start is None or options.no_header:
        filled = [sum(map(bool, row.cells)) for row in top]  # a title fills fewer cells than the table below it
        start = next(index for index, count in enumerate(filled) if count >= sorted(filled)[len(filled) // 2])
        columns = ([row.cell(n) for row in rows[start:][:_SAMPLE]] for n in range(min(len(rows[start].cells), 20)))
        if options.no_header or any(
            exact_role(values[0]) or roles_of_initials(values) or (values[0] in values[1:] and are_speakers(values))
            for values in columns
        ):
            return rows[:start], Row(rows[start].place, ()), rows[start:]
    return rows[:start], rows[start], rows[start + 1 :]


def are_speakers(values: list[str]) -> bool:
    """Whether they are short, and either both sides have a common name or one side takes its share of the turns."""
    values = list(filter(None, values))
    if any(len(value) > 40 for value in values):
        return False
    common = sum(exact_role(value) is not None for value in values)
    if {Role.USER, Role.BOT} <= set(map(role_of, values)) and 2 * common > len(values):
        return True
    return bool(roles_of_initials(values)) or (4 * common >= len(values) >= 2 * len(set(values)) > 2)


def are_names(values: list[str], options: ReadOptions) -> bool:
    """Whether they say who speaks, where they might have been speech: by common names, by a flag, or as names recur."""
    if are_speakers(values) or not set(map(plain, values)).isdisjoint(map(plain, (*options.user, *options.bot))):
        return all(len(value) <= 40 for value in values)
    named = all(re.fullmatch(r"[\w@.-]*\w( [A-Z]\w*){0,2}", v) and plain(v) not in names.GREETINGS for v in values)
    return named and len(values) >= 2 * len(set(values)) > 2


class Layout:
    """Columns by position. `first` and `second` are user and reply in a table of `pairs`, else speaker and text."""

    def __init__(self, header: Row, rows: list[Row], options: ReadOptions) -> None:
        self.header, self._sample, self._options = header, rows[:_SAMPLE], options
        width = len(header.cells) or max(len(row.cells) for row in self._sample)
        if width > MAX_COLUMNS:  # a spreadsheet may save thousands of empty columns to the right
            width = max(n + 1 for row in (header, *self._sample) for n, cell in enumerate(row.cells) if cell)
        if width > MAX_COLUMNS:
            raise TranscriptError(f"{header.place}: the table has more than the limit of {MAX_COLUMNS:,} columns")
        self.names = [column_name(header.cell(column)) for column in range(width)]
        self._taken: tuple[int, ...] = ()
        self.pairs, self.first, self.second = self._core()
        self._taken = self.first, self.second
        self.conversation = (
            self._flagged(options.conversation_column)
            or self.named(names.CONVERSATION_COLUMNS)
            or self.named(names.USER_ID_COLUMNS if self.pairs else ())[:1]
            or list(filter(self._repeats, self.named({"id"})))
        )
        known = (names.ORDER_COLUMNS, names.TIME_COLUMNS, {"taught"})
        self.order, self.time, self.taught = (next(iter(self.named(each)), None) for each in known)

    def named(self, known: Container[str]) -> list[int]:
        return [column for column, name in enumerate(self.names) if name in known and column not in self._taken]

    def title(self, column: int) -> str:
        return self.header.cell(column) or str(column + 1)

    def _core(self) -> tuple[bool, int, int]:
        options = self._options
        speakers, texts = self._flagged(options.speaker_column), self._flagged(options.text_column)
        users, replies = self._flagged(options.user_column), self._flagged(options.reply_column)
        if users or replies:
            return self._pairs(users, replies)
        if speakers or texts:
            return self._utterances(speakers, texts)
        texts, replies = self.named(names.TEXT_COLUMNS), self._sided(Role.BOT)
        spoken = any(are_speakers(self._values(n)) for n in self.named(names.SPEAKER_COLUMNS))
        people = [n for n in replies if self.names[n] not in _SPEECH_WORDS]  # `agent` may hold a name, and no reply
        if texts and replies and replies == [n for n in people if spoken or are_names(self._values(n), options)]:
            return self._utterances(self.named(names.SPEAKER_COLUMNS) or replies, texts)
        if bots := self.named(set(map(plain, options.bot))):
            return self._pairs(self.named(set(map(plain, options.user))), bots)
        if replies and texts and self.named(names.SPEAKER_COLUMNS):
            raise TranscriptError(self._unclear("whether a row is one utterance or one exchange"))
        return self._pairs([], []) if replies and (texts or self._sided(Role.USER)) else self._utterances([], [])

    def _pairs(self, users: list[int], replies: list[int]) -> tuple[bool, int, int]:
        reply = self._only(replies or self._sided(Role.BOT, users) or self._prose(users), "reply")
        users = users or self._sided(Role.USER) + self.named(names.TEXT_COLUMNS) or self._prose([reply])
        return True, self._only([column for column in users if column != reply], "user"), reply

    def _utterances(self, speakers: list[int], texts: list[int]) -> tuple[bool, int, int]:
        speakers, texts = speakers or self.named(names.SPEAKER_COLUMNS), texts or self.named(names.TEXT_COLUMNS)
        sure = texts or speakers or self.named(names.LESSER_TEXT_COLUMNS)
        if len(speakers) != 1:
            by_value = [n for n in speakers or range(len(self.names)) if are_speakers(self._values(n))]
            speakers = by_value[:1] or speakers or self.named(names.LESSER_SPEAKER_COLUMNS) or self.named({"author id"})
            sure = sure or by_value
        if not speakers or not (sure or any(map(self._repeats, speakers))):
            hinted = not speakers and (texts or self._sided(Role.USER) or self._sided(Role.BOT))
            raise (TranscriptError if hinted else NoDialogueError)(self._unclear("which columns hold the conversation"))
        speaker = self._only(speakers, "speaker")
        return False, speaker, self._only([n for n in texts or self._prose([speaker]) if n != speaker], "text")

    def _only(self, candidates: list[int], part: str) -> int:
        """The one candidate. Empty columns, and copies of another, do not count."""
        filled = {tuple(values): column for column in reversed(candidates) if (values := self._values(column))}
        if len(candidates := sorted(filled.values()) or candidates) == 1:
            return candidates[0]
        raise TranscriptError(
            f"{self.header.place}: cannot tell which column is the {part}. The candidates are "
            f"{listed(map(self.title, candidates or range(len(self.names))))}. Choose one with --{part}-column."
        )

    def _flagged(self, flag: str | None) -> list[int]:
        if flag is None:
            return []
        exact = [column for column, cell in enumerate(self.header.cells) if plain(cell) == plain(flag)]
        numbered = [n for n in range(len(self.names)) if str(n + 1) == flag]
        if found := exact or self.named({column_name(flag)}) or numbered:
            return found
        shown = listed(map(self.title, range(len(self.names))))
        raise TranscriptError(f'{self.header.place}: there is no column "{flag}". The columns are {shown}.')

    def _sided(self, role: Role, taken: Sequence[int] = ()) -> list[int]:
        """The columns of a side. Failing a common name, one such as `Our answer` will do."""
        exact = [n for n, name in enumerate(self.names) if side_of(name) is role and n not in taken]
        words = names.QUESTIONS if role is Role.USER else names.ANSWERS
        loose = [n for n, name in enumerate(self.names) if len(name.split()) < 4 and words & set(name.split())]
        return exact or ([] if self.named(names.SPEAKER_COLUMNS) else [n for n in loose if n in self._prose(taken)])

    def _values(self, column: int) -> list[str]:
        return [row.cell(column) for row in self._sample if row.cell(column)]

    def _repeats(self, column: int) -> bool:
        return 2 * len(set(values := self._values(column))) <= len(values) > 0

    def _prose(self, taken: Sequence[int]) -> list[int]:
        """The columns that could be speech: they hold words, and are not known to be something else."""
        free = [n for n, name in enumerate(self.names) if name not in _NOT_SPEECH and name.split()[-1:] != ["id"]]
        return [n for n in free if n not in taken and re.search(r"[^\W\d_]{2}", " ".join(self._values(n)))]

    def _unclear(self, what: str) -> str:
        shown = listed(map(self.title, range(len(self.names))))
        return f"{self.header.place}: cannot tell {what}. The columns are {shown}. {_FLAGS}"
