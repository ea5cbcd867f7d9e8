"""A talk at the terminal: its script, its turns, and what can be done to them. It prints nothing."""

import hashlib
import json
import os
from dataclasses import dataclass, fields, is_dataclass, replace
from pathlib import Path
from typing import Any

from eliza.corpus import Exchange, save_transcript
from eliza.engine.conversation import Conversation
from eliza.engine.trace import Trace
from eliza.errors import ElizaError
from eliza.library import names
from eliza.script.model import Script


class ChatError(ElizaError):
    """A command that cannot be carried out. The talk goes on as it was."""


@dataclass(frozen=True)
class Turn:
    """An exchange, how it came about, and the conversation as it stood before. A resumed turn has only the first."""

    exchange: Exchange
    trace: Trace | None = None
    before: Conversation | None = None


class Session:
    """`path` is the script's file, and `file` is where this talk was last saved or resumed from."""

    def __init__(self, script: Script, path: Path) -> None:
        self.conversation, self.path = Conversation(script), path
        self.turns: list[Turn] = []
        self.file: Path | None = None
        self._saved: frozenset[Exchange] = frozenset()

    @property
    def script(self) -> Script:
        return self.conversation.script

    @property
    def bundled_name(self) -> str | None:
        """The name of the script, if it is bundled or downloaded, and so not the user's to change."""
        real = os.path.realpath(self.path)
        return next((name for name, path in names().items() if os.path.realpath(path) == real), None)

    @property
    def unsaved_corrections(self) -> int:
        return sum(turn.exchange.taught and turn.exchange not in self._saved for turn in self.turns)

    @property
    def expecting(self) -> str:
        """The keyword that will see the next input first."""
        return str(json.loads(self.conversation.to_json()).get("expect", ""))

    def take_turn(self, text: str) -> Trace:
        """The turn is taken on a copy, so that Ctrl-C in mid-turn leaves no half of it behind."""
        after = self.conversation.copy()
        trace = after.trace(text)
        self.turns.append(Turn(Exchange(text, trace.reply), trace, self.conversation))
        self.conversation = after
        return trace

    def last_traced(self) -> tuple[Trace, Conversation] | None:
        """The last turn's trace, and the conversation before it, whose script is the one that answered."""
        last = self.turns[-1] if self.turns else None
        return (last.trace, last.before) if last and last.trace and last.before else None

    def undo(self) -> Exchange:
        if not self.turns:
            raise ChatError("There is no turn to take back.")
        before = self.turns[-1].before or self._replayed(self.turns[:-1])
        self.conversation = before.copy(self.script)
        return self.turns.pop().exchange

    def teach(self, reply: str) -> Exchange:
        """Put a better reply in place of the last one, in the transcript alone."""
        if not self.turns:
            raise ChatError("There is no reply to correct yet. Say something first.")
        last = self.turns[-1]
        self.turns[-1] = replace(last, exchange=Exchange(last.exchange.user, reply, taught=True))
        return self.turns[-1].exchange

    def use(self, script: Script) -> None:
        """Go on under an edited script, with memories, cursors and flags kept."""
        self.conversation = self.conversation.copy(script)

    def save(self, file: Path, *, overwrite: bool) -> None:
        exchanges = [turn.exchange for turn in self.turns]
        script = self.bundled_name or str(self.path.absolute())
        state = {
            "script": script,
            "digest": _digest(self.script),
            "conversation": json.loads(self.conversation.to_json()),
        }
        save_transcript(file, exchanges, state=state, overwrite=overwrite)
        self.file, self._saved = file, frozenset(exchanges)

    def restore(self, file: Path, exchanges: tuple[Exchange, ...], state: Any) -> None:
        """Take up a saved talk. One that was saved without its state is replayed."""
        turns = [Turn(exchange) for exchange in exchanges]
        if state is None:
            self.conversation = self._replayed(turns)
        else:
            self.conversation = Conversation.from_json(self.script, json.dumps(state))
        self.turns, self.file, self._saved = turns, file, frozenset(exchanges)

    def differs_from_saved(self, digest: object) -> bool:
        """Whether the restored talk was held with another script. Where it has no digest of that, its replies tell."""
        if isinstance(digest, str):
            return digest != _digest(self.script)
        talk, exchanges = Conversation(self.script), [turn.exchange for turn in self.turns]
        return any(talk.reply(each.user) != each.reply and not each.taught for each in exchanges)

    def _replayed(self, turns: list[Turn]) -> Conversation:
        conversation = Conversation(self.script)
        for turn in turns:
            conversation.reply(turn.exchange.user)
        return conversation


def _digest(script: Script) -> str:
    return hashlib.sha256(ascii(_meaning(script)).encode()).hexdigest()[:16]


def _meaning(value: object) -> object:
    """A part of a script, less its comments and layout. Defaults are left out too, so a new setting changes nothing."""
    if is_dataclass(value):
        compared = ((each, getattr(value, each.name)) for each in fields(value) if each.compare)
        return type(value).__name__, {each.name: _meaning(own) for each, own in compared if own != each.default}
    return [_meaning(each) for each in value] if isinstance(value, tuple) else value
