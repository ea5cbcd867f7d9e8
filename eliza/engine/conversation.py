"""One exchange after another. docs/replies.md walks through the steps."""

from collections.abc import Iterator, Sequence

from eliza.engine.directory import memory_hash
from eliza.engine.keystack import sorted_stack, stack_1966
from eliza.engine.machine import Keyword, Move, Transformation, machine_of
from eliza.engine.state import MAX_MEMORIES, State
from eliza.engine.trace import MAX_STEPS_TRACED, Change, Source, Step, Trace
from eliza.engine.words import Reading, Word
from eliza.script.model import Script
from eliza.script.rules import Pre, Remember, Template
from eliza.script.spelling import is_word

# The budget of one turn. Past any of these the reply is the built-in message.
MAX_STEPS = 50_000  # keywords taken
MAX_WORDS = 12_000_000  # the text's length, summed over the keywords taken: 10,000 steps on 1,000 words
MAX_TEXT = 1_000_000  # words in a text that a PRE makes

_RECALLED, _OUT_OF_BUDGET = Source("memory"), Source("budget")


class Conversation:
    """A talk with a script. `memo=False` sends every word of every turn to the keyword directory."""

    def __init__(self, script: Script, *, memo: bool = True) -> None:
        self._script, self._settings, self._memo = script, script.settings, memo
        self._machine = machine_of(script, memo=memo)
        self._lexicon = self._machine.lexicon
        self._first, self._tries_each_clause = script.settings.first, script.settings.clauses == "each"
        self._stops_at_no_match = script.settings.no_match == "message"
        self._stack = sorted_stack if script.settings.keystack == "sorted" else stack_1966
        self._state = State()
        self._source: Source | None = None
        self._trace: Trace | None = None
        self._steps = self._words = 0  # spent in this turn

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

    def copy(self, script: Script | None = None) -> "Conversation":
        """A conversation that goes on from here, perhaps under another script, and leaves this one as it is."""
        other = Conversation(script or self._script, memo=self._memo)
        other._state = self._state.copy()
        return other

    def to_json(self) -> str:
        """The counter, memories, cursors and flags. The script is not included."""
        return self._state.to_json()

    @classmethod
    def from_json(cls, script: Script, text: str) -> "Conversation":
        """Go on from what `to_json` gave. The script may have been edited since."""
        conversation = cls(script)
        conversation._state = State.from_json(text)
        return conversation

    def is_quit(self, text: str) -> bool:
        """Whether the text, punctuation aside, is one of the script's quit words. Acting on it is the chat's affair."""

        def words(phrase: str) -> list[str]:
            cut = self._settings.spelling.cut(self._lexicon.vocabulary.alike.plain(phrase.upper()))
            return [token.strip() for token in cut if is_word(token)]

        return bool(self._settings.quit and (typed := words(text))) and typed in map(words, self._settings.quit)

    def trace(self, text: str) -> Trace:
        """Take a turn, as `reply` does, and tell how it went."""
        self._trace = trace = Trace(text)
        try:
            trace.reply = self.reply(text)
        finally:
            self._trace = None
        trace.source, trace.limit, trace.flags = self._source or trace.source, self._state.limit, self._state.flags
        return trace

    def reply(self, text: str) -> str:
        """Take a turn."""
        state, lexicon = self._state, self._lexicon
        state.limit = state.limit % 4 + 1
        self._steps = self._words = 0
        if lexicon.reads_ahead or self._trace:
            readings = lexicon.read_all(text)
            changes, locked = lexicon.rewriter.run(readings)
            if locked is not None:
                return self._say(self._rotate(self._machine.locked[locked]), (), [])
            for clears, sets in changes:
                state.flags = state.flags - clears | sets
            if self._trace:
                self._trace.changes += _changes(readings)
            if self._first and (reply := self._take_whole(readings)) is not None:
                return reply
            unread: Iterator[Reading] = iter(readings)
        else:
            unread = lexicon.read(text)
        clause, keystack = self._scan(unread)
        had_keyword = bool(keystack)
        while keystack:
            reply, clause = self._transform(clause, keystack)
            if reply is not None:
                return reply
            if self._tries_each_clause:
                later, keystack = self._scan(unread, is_first_clause=False)
                clause = later or clause
        # The paper speaks only of "a certain counting mechanism". The 1965 source recalls when LIMIT is 4.
        if state.memories and ((state.limit == 4 and not had_keyword) or self._settings.recall == "always"):
            self._source = _RECALLED
            return state.memories.popleft()
        while True:
            reply, clause = self._transform(clause, keystack, self._machine.none)
            if reply is not None:
                return reply

    def _take_whole(self, readings: list[Reading]) -> str | None:
        """The reply, if any, of the `first` keyword to the whole rewritten input."""
        text = [word for reading in readings for word in reading.becomes]
        if text and text[0].lowered:
            text[0] = text[0].lowered
        key = self._settings.key(self._first)
        if self._trace:
            self._trace.clause, self._trace.keystack = _spelled(text), (key,)
        return self._transform(text, [key], gives_message=False)[0]

    def _scan(self, readings: Iterator[Reading], *, is_first_clause: bool = True) -> tuple[list[Word], list[str]]:
        """The first clause that has a keyword (or else the last), substituted, and its keystack, top last."""
        text: list[Word] = []
        dropped = text
        raised: list[tuple[int, str]] = []
        for reading in readings:
            if reading.delimiter:
                if raised:
                    break
                text, dropped = [], text or dropped
                continue
            text += reading.becomes
            if reading.keywords:
                raised += reading.keywords
        if not text and not raised and self._tries_each_clause:
            text = dropped  # in 1966, a closing full stop leaves NONE an empty text
        keystack = self._stack(raised) if raised else []
        if text and text[0].lowered:
            text[0] = text[0].lowered
        if self._trace and (keystack or is_first_clause):
            self._trace.clause, self._trace.keystack = _spelled(text), tuple(reversed(keystack))
        return text, keystack

    def _transform(
        self, text: list[Word], keystack: list[str], keyword: Keyword | None = None, *, gives_message: bool = True
    ) -> tuple[str | None, list[Word]]:
        """Take keywords, starting with the one given, until one replies or none is left. A PRE changes the text."""
        bits, size = self._lexicon.sieve.has(text), len(text)
        steps, words, trace = self._steps, self._words, self._trace
        while keyword or keystack:
            if keyword is None:
                keyword = self._machine[keystack.pop()]
            steps += 1
            words += size
            if steps > MAX_STEPS or (words > MAX_WORDS and steps > 1):
                return self._message(_OUT_OF_BUDGET), text
            if keyword.is_memory and text:
                rule = self._machine.memory[memory_hash(text[-1].key)]
                if (starts := rule.decomposition.match(text)) is not None:
                    self._remember(rule.moves[0], text, starts)
            for rule in keyword.rules[bits & keyword.needs]:
                if rule.when and rule.when.isdisjoint(self._state.flags):
                    continue
                if (starts := rule.decomposition.match(text)) is None:
                    continue
                move = rule.only or self._rotate(rule)
                if trace:
                    self._note(keyword, text, rule, starts, move)
                kind, target = type(move.action), move.target
                if kind is Template:
                    return self._say(move, text, starts), text
                if kind is Remember:
                    self._remember(move, text, starts)
                    continue
                if kind is Pre:
                    if move.reassembly.size(starts) > MAX_TEXT:
                        return self._message(_OUT_OF_BUDGET), text
                    text = move.reassembly.words(text, starts)
                    bits, size = self._lexicon.sieve.has(text), len(text)
                break
            else:
                if trace:
                    self._note(keyword, text)
                if (target := keyword.link) is None and self._stops_at_no_match and gives_message:
                    return self._message(Source("message", keyword.word)), text
            keyword = None if target is None else self._machine[target]  # as if put on top of the keystack, and taken
        self._steps, self._words = steps, words
        return None, text

    def _note(
        self,
        keyword: Keyword,
        text: list[Word],
        rule: Transformation | None = None,
        starts: list[int] | None = None,
        move: Move | None = None,
    ) -> None:
        """Add a step to the trace: a rule that matched, or else that none did."""
        if self._trace and len(self._trace.steps) < MAX_STEPS_TRACED:
            step = Step(keyword.word, _spelled(text))
            if rule and starts and move:
                parts = tuple(map(_joined, rule.decomposition.parts(text, starts)))
                step = step._replace(number=rule.index, rule=rule.rule, parts=parts, action=move.action)
            self._trace.steps.append(step)

    def _rotate(self, rule: Transformation) -> Move:
        """Take the move under the rule's cursor, advance the cursor, and change the rule's flags."""
        state = self._state
        cursor = state.cursors.get(rule.name, 0) % len(rule.moves)
        state.cursors[rule.name] = cursor + 1
        if rule.sets or rule.clears:
            state.flags = state.flags - rule.clears | rule.sets
        return rule.moves[cursor]

    def _say(self, move: Move, text: Sequence[Word], starts: list[int]) -> str:
        self._source = move.source
        return move.reassembly.fill(text, starts, self._state.flags)

    def _message(self, source: Source) -> str:
        """Not in the paper: the 1965 source has these four for a keyword with no rule that matches."""
        self._source = source
        return self._settings.messages[self._state.limit - 1]

    def _remember(self, move: Move, text: list[Word], starts: list[int]) -> None:
        if len(self._state.memories) < MAX_MEMORIES:
            self._state.memories.append(move.reassembly.fill(text, starts, self._state.flags))
            if self._trace:
                self._trace.remembered.append(self._state.memories[-1])


def _changes(readings: list[Reading]) -> Iterator[Change]:
    return (Change(_joined(each.typed), _joined(each.becomes), each.line) for each in readings if each.line is not None)


def _spelled(words: Sequence[Word]) -> tuple[str, ...]:
    return tuple([word.token.removeprefix(" ") for word in words])


def _joined(words: Sequence[Word]) -> str:
    return "".join([word.echo for word in words]).lstrip(" ")
