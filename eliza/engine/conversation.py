"""One exchange after another."""

from eliza.engine.budget import Budgeted
from eliza.engine.machine import machine_of
from eliza.engine.state import State
from eliza.engine.trace import MAX_TALLIES, Source, Trace
from eliza.engine.tracing import TracedTurn
from eliza.engine.turn import Turn
from eliza.script.model import Script
from eliza.script.spelling import is_word
from eliza.script.tokens import tokenise


class Conversation:
    """A talk with a script. `memo=False` sends every word of every turn to the keyword directory."""

    def __init__(self, script: Script, *, memo: bool = True) -> None:
        self._script, self._settings, self._memo = script, script.settings, memo
        self._machine = machine_of(script, memo=memo)
        self._resume(State())
        self._source: Source | None = None

    @property
    def script(self) -> Script:
        return self._script

    @property
    def source(self) -> Source | None:
        """What gave the last reply."""
        return self._source

    @property
    def memories(self) -> tuple[str, ...]:
        """The replies waiting to be recalled, oldest first."""
        return tuple(self._state.memories)

    @property
    def flags(self) -> frozenset[str]:
        """The flags that are set, in capitals."""
        return self._state.flags

    @property
    def slots(self) -> dict[str, str]:
        """The words in each slot that is filled, under its name as the script spells it."""
        return {self._machine.slot_names.get(name, name): words for name, words in self._state.slots.items()}

    @property
    def events(self) -> tuple[str, ...]:
        """The names of the last turn's events."""
        return self._state.events

    @property
    def offers(self) -> tuple[str, ...]:
        """The questions that the last reply offered, in the order of their numbers."""
        return tuple(entry.question for entry in map(self._script.entry, self._state.offered) if entry)

    def copy(self, script: Script | None = None) -> "Conversation":
        """A conversation that goes on from here, perhaps under another script, and leaves this one as it is."""
        other = Conversation(script or self._script, memo=self._memo)
        other._resume(self._state.copy())
        return other

    def to_json(self) -> str:
        """All that the talk remembers. The script is not included."""
        return self._state.to_json()

    @classmethod
    def from_json(cls, script: Script, text: str) -> "Conversation":
        """Go on from what `to_json` gave. The script may have been edited since."""
        conversation = cls(script)
        conversation._resume(State.from_json(text))
        return conversation

    def is_quit(self, text: str) -> bool:
        """Whether the text, punctuation aside, is one of the script's quit words. Acting on it is the chat's affair."""

        def words(phrase: str) -> list[str]:
            keys = map(self._settings.spelling.fold, tokenise(phrase, self._settings))
            return [self._machine.lexicon.alike.plain(key) for key in keys if is_word(key)]

        return bool(self._settings.quit and (typed := words(text))) and typed in map(words, self._settings.quit)

    def reply(self, text: str) -> str:
        """Take a turn."""
        return self._take(self._interpreter or Turn(self._machine, self._state), text)

    def trace(self, text: str) -> Trace:
        """Take a turn, as `reply` does, and tell how it went."""
        state, turn = self._state, TracedTurn(self._machine, self._state)
        turn.trace = trace = Trace(text, last=state.last)
        trace.reply = self._take(turn, text)
        trace.source, trace.limit, trace.flags, trace.expecting = turn.source, state.limit, state.flags, state.expect
        trace.slots, trace.events, trace.offers = self.slots, self.events, self.offers
        if self._machine.cues and turn.evidence:
            tallies, trace.needed = self._machine.cues.tallies(turn.evidence), turn.evidence.needed
            trace.tallies, trace.other_tallies = tallies[:MAX_TALLIES], tallies[MAX_TALLIES:]
            trace.slips = self._machine.cues.slips(tokenise(text, self._settings))
        return trace

    def _resume(self, state: State) -> None:
        machine, self._state = self._machine, state
        self._interpreter = Budgeted(machine.bare, machine.keywords, state) if machine.bare else None

    def _take(self, turn: Budgeted, text: str) -> str:
        reply = turn.reply(text)
        self._source = source = turn.source
        self._state.note_reply(self._machine.speaker(source[:2]))
        return reply
