"""Every call to a model goes through one ledger, which keeps the limit and pays for no request twice."""

import hashlib
import json
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol

from eliza.files import Warn
from evolve.prompts.prompt import Message
from evolve.run.subject import ExhaustedError

TOO_LONG, EMPTY, REFUSED = "too long", "empty", "refused"
FAULTS = {
    TOO_LONG: "a prompt and its turn were too long for {}: lower --max-examples or --context, or give it more room",
    EMPTY: "{} gave an empty reply: if it thinks before it answers, raise --max-tokens",
    REFUSED: "{} refused to reply",
}


class Request(NamedTuple):
    opening: tuple[Message, ...]  # what many requests share
    turns: tuple[Message, ...]
    max_tokens: int

    @property
    def messages(self) -> list[dict[str, str]]:
        return [each._asdict() for each in (*self.opening, *self.turns)]


class Completion(NamedTuple):
    text: str
    fault: str = ""  # one of FAULTS
    is_cut: bool = False  # by `max_tokens`
    tokens_in: int = 0
    tokens_out: int = 0
    seconds: float = 0


Keep = Callable[[Request, Completion], None]


class Model(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def place(self) -> str:
        """Where what it is sent goes, for a person to read."""

    def fetch(self) -> float:
        """Make it ready, and return the seconds that went on downloading it."""

    def complete(self, requests: Sequence[Request], keep: Keep) -> None:
        """Hand over each completion as it comes, so that none is lost if a later one fails."""


class Ledger:
    """With a path, each completion is a line of that file from the moment it arrives. Requests are only hashed."""

    def __init__(self, limit: int, path: Path | None, warn: Warn, tick: Callable[[], None] = lambda: None) -> None:
        self.limit, self.kept_back = limit, 0
        self.paid: dict[str, tuple[str, Completion]] = {}  # by key, after its purpose
        self._path, self._warn, self._tick = path, warn, tick
        self._lock, self._told = threading.Lock(), set[str]()
        for line in path.read_bytes().splitlines() if path and path.exists() else ():
            with suppress(ValueError, TypeError):  # a line that a crash cut short
                key, purpose, *fields = json.loads(line)
                self.paid[key] = purpose, Completion(*fields)

    def ask(self, model: Model, requests: Sequence[Request], purpose: str) -> list[Completion]:
        """The completions, in order. If the limit does not allow them all, none is asked for."""

        def keep(request: Request, completion: Completion) -> None:
            with self._lock:
                self.paid[key := _key(model, request)] = purpose, completion
                if self._path:
                    with self._path.open("a", encoding="ascii") as file:
                        file.write("\n" + json.dumps([key, purpose, *completion]))
                self._tick()

        if new := [each for each in dict.fromkeys(requests) if _key(model, each) not in self.paid]:
            if len(self.paid) + len(new) > self.limit - self.kept_back:
                raise ExhaustedError("calls")
            model.complete(new, keep)
        return [self.paid[_key(model, each)][1] for each in requests]

    def tell_faults(self, model: Model, completions: Sequence[Completion]) -> None:
        """Once for each kind."""
        for message in sorted({FAULTS[each.fault].format(model.name) for each in completions if each.fault}):
            if message not in self._told:
                self._told.add(message)
                self._warn(f"{message}. The run goes on, and counts each such call as a failure.")

    def forget(self) -> None:
        self.paid.clear()
        if self._path:
            self._path.unlink(missing_ok=True)

    def spending(self) -> dict[str, dict[str, int]]:
        """Calls, tokens and faults, by purpose."""
        by_purpose: dict[str, list[Completion]] = {}
        for purpose, completion in self.paid.values():
            by_purpose.setdefault(purpose, []).append(completion)
        return {
            purpose: {
                "calls": len(own),
                "tokens_in": sum(each.tokens_in for each in own),
                "tokens_out": sum(each.tokens_out for each in own),
                "faults": sum(bool(each.fault) for each in own),
            }
            for purpose, own in by_purpose.items()
        }


def _key(model: Model, request: Request) -> str:
    return hashlib.sha256(json.dumps([model.name, request]).encode()).hexdigest()[:32]
