"""One reading: its options, its limits, and the account of what each file was taken for and what was left out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from eliza.corpus.model import MAX_BYTES, MAX_EXCHANGES, ReadOptions, Turn, check_limit
from eliza.corpus.names import plain

_FILES_NAMED = 12  # more than these are told of by their kind

Places = defaultdict[str, list[str]]  # where each kind of thing happened


class Reading:
    def __init__(self, options: ReadOptions | None, *, faq: bool = False) -> None:
        self.options, self.faq = options or ReadOptions(), faq
        self.flagged = {plain(name) for name in (*self.options.user, *self.options.bot)}
        self.size = self.exchanges = 0
        self.kind = ""  # what the file in hand is taken for
        self.replying: dict[str, None] = {}  # who, or which column, replies in it
        self.files: list[tuple[str, str, list[str]]] = []  # the name, the kind and who replies
        self.speakers = {"user": Counter[str](), "bot": Counter[str]()}
        self.threads: dict[str, list[Turn]] = {}  # Slack's, which go on from one day's file to the next
        self.skipped: Places = defaultdict(list)
        self.routine: Places = defaultdict(list)  # no part of any exchange, such as a comment: only a summary tells
        self.assumed: Places = defaultdict(list)
        self.notices: list[str] = []

    def count(self, name: str, *, size: int = 0, exchanges: int = 0) -> None:
        check_limit(self.size + size, MAX_BYTES, "bytes", name)
        self.expect(name, exchanges)
        self.size, self.exchanges = self.size + size, self.exchanges + exchanges

    def expect(self, name: str, exchanges: int) -> None:
        """Refuse a file at once, and not after a long reading, if it has too many replies."""
        check_limit(self.exchanges + exchanges, MAX_EXCHANGES, "exchanges", name)

    def skip(self, what: str, place: str) -> None:
        self.skipped[what].append(place)

    def assume(self, what: str, place: str) -> None:
        self.assumed[what].append(place)

    def called(self, *names: object) -> str:
        """Of a speaker's several names, the one that a flag gives, else the first."""
        given = [str(name) for name in names if name]
        return next((name for name in given if plain(name) in self.flagged), "".join(given[:1]))

    def taken_for(self) -> Iterator[str]:
        groups = defaultdict(list)
        for name, kind, replying in self.files:
            groups["" if len(self.files) > _FILES_NAMED else name, kind].append((name, replying))
        for (_, kind), files in groups.items():
            more = f" and {len(files) - 1:,} more" * (len(files) > 1)
            who = listed(dict.fromkeys(name for _, replying in files for name in replying), 5)
            yield f"{files[0][0]}{more}: read as {kind}" + f", with the replies of {who}" * bool(who)

    def notes(self) -> list[str]:
        """All that a person should hear of without asking."""
        skipped = ["skipped " + "; ".join(tallies(self.skipped))] * bool(self.skipped)
        return [*self.taken_for(), *self.notices, *skipped, *tallies(self.assumed)]


def tallies(places: Places) -> list[str]:
    return [f"{what}: {len(where):,} (first at {where[0]})" for what, where in places.items()]


def listed(names: Iterable[str], most: int = 20) -> str:
    """Names from a file, quoted and kept short enough for a message."""
    shown = [f'"{name}"' if len(name) <= 40 else f'"{name[:39]}…"' for name in islice(names, most + 1)]
    return ", ".join(shown if len(shown) <= most else [*shown[:most], "…"])
