"""The account of a reading: who was taken for whom, what was skipped, and what was assumed."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from eliza.corpus.model import MAX_EXCHANGES, check_limit


@dataclass
class Tally:
    """How often something happened, and where it first did."""

    first: str
    count: int = 0


@dataclass
class Account:
    files: int = 0
    exchanges: int = 0
    users: Counter[str] = field(default_factory=Counter)
    bots: Counter[str] = field(default_factory=Counter)
    skipped: dict[str, Tally] = field(default_factory=dict)
    assumed: dict[str, Tally] = field(default_factory=dict)
    routine: dict[str, Tally] = field(default_factory=dict)
    passed_over: list[str] = field(default_factory=list)

    @property
    def room(self) -> int:
        """How many more exchanges the limit allows."""
        return MAX_EXCHANGES - self.exchanges

    def check_room(self, exchanges: int, name: str) -> None:
        """Refuse the file if so many more exchanges would pass the limit."""
        check_limit(self.exchanges + exchanges, MAX_EXCHANGES, "exchanges", name)

    def skip(self, what: str, place: str) -> None:
        """Note something left out that may have been meant as part of a conversation."""
        self.skipped.setdefault(what, Tally(place)).count += 1

    def skip_routinely(self, what: str, place: str) -> None:
        """Note something left out that is no part of any exchange, such as a comment or a greeting."""
        self.routine.setdefault(what, Tally(place)).count += 1

    def assume(self, what: str, place: str) -> None:
        """Note a reading that is likely but not certain."""
        self.assumed.setdefault(what, Tally(place)).count += 1

    def warnings(self) -> list[str]:
        """All that a person should hear of without asking."""
        return [
            *(f"skipped {reason}" for reason in self.passed_over),
            *(f"skipped {line}" for line in lines(self.skipped)),
            *lines(self.assumed),
        ]


def lines(tallies: dict[str, Tally]) -> list[str]:
    return [f"{what}: {tally.count:,} (first at {tally.first})" for what, tally in tallies.items()]


def listed(names: Iterable[str], most: int = 20) -> str:
    """Names from a file, quoted and kept short enough for a message."""
    shown = [f'"{name}"' if len(name) <= 40 else f'"{name[:39]}…"' for name in islice(names, most + 1)]
    return ", ".join(shown if len(shown) <= most else [*shown[:most], "…"])
