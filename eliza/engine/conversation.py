"""One exchange after another. docs/replies.md walks through the steps."""

from collections.abc import Iterator, Sequence

from eliza.engine.cues import Evidence
from eliza.engine.directory import memory_hash
from eliza.engine.keystack import sorted_stack, stack_1966
from eliza.engine.machine import Keyword, Move, Transformation, machine_of
from eliza.engine.reassembly import Known
from eliza.engine.state import MAX_MEMORIES, State
from eliza.engine.trace import MAX_STEPS_TRACED, Change, Source, Step, Trace
from eliza.engine.words import Reading, Word
from eliza.script.model import Script
from eliza.script.rules import Pre, Remember, Rule, Template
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
        self._evidence: Evidence | None = None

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
        script, key = self._script, self._settings.key
        rules = (
            *(rule for entry in script.entries for rule in entry.rules),
            *script.none_rules,
            *(it.rule for it in script.locked),
        )
        names = {key(name): name for rule in reversed(rules) for name, _ in rule.stores} if self._state.slots else {}
        return {names.get(name, name): words for name, words in self._state.slots.items()}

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
        trace.slots, trace.events, trace.offers = self.slots, self.events, self.offers
        trace.expecting = self._state.expect
        return trace

    def reply(self, text: str) -> str:
        """Take a turn."""
        state = self._state
        reply = self._reply(text)
        source = self._source or _RECALLED
        state.last = {"keyword": self._settings.key(source.keyword), "none": "NONE"}.get(source.kind, "")
        if state.last:
            state.said.add(state.last)
        return reply

    def _clauses(self, readings: list[Reading]) -> list[tuple[list[Word], list[tuple[int, str]], int]]:
        clauses = []
        text: list[Word] = []
        raised: list[tuple[int, str]] = []
        for index, reading in enumerate(readings):
            if reading.delimiter:
                clauses.append((text, raised, index))
                text, raised = [], []
            else:
                text += reading.becomes
                raised += reading.keywords
        clauses.append((text, raised, len(readings)))
        for text, _, _ in clauses:
            if text and text[0].lowered:
                text[0] = text[0].lowered
        return [each for each in clauses if each[0] or each[1]] or clauses[-1:]

    def _take(self, key: str, text: list[Word], *, gives_message: bool = False) -> str | None:
        if self._trace:
            self._trace.clause, self._trace.keystack = _spelled(text), (key,)
        reply, text[:] = self._transform(text, [key], gives_message=gives_message)
        return reply

    def _chosen(self, typed: list[Reading], offered: tuple[str, ...]) -> str | None:
        def words(readings: list[Reading]) -> list[str]:
            plain = self._lexicon.vocabulary.alike.plain
            return [plain(each.typed[0].key) for each in readings if is_word(each.typed[0].key)]

        for number, key in enumerate(offered, 1):
            if (entry := self._script.entry(key)) and entry.is_keyword:
                question = self._lexicon.read_all(entry.question)
                if words(typed) and words(typed) in ([str(number)], words(question)):
                    if self._trace:
                        self._trace.chosen = key
                    return self._take(key, self._clauses(self._lexicon.rewrite(question))[-1][0])
        return None

    def _offers(self) -> list[str]:
        cues = self._machine.cues
        return cues.offers(self._evidence) if cues and self._evidence else []

    def _offer(self) -> str:
        self._state.offered = tuple(self._offers())
        return "".join(f"\n{number}. {question}" for number, question in enumerate(self.offers, 1)) + "\n"

    def _known(self) -> Known:
        return Known(self._state.flags, self._state.slots, self._offer)

    def _allows(self, rule: Rule) -> bool:
        key, state = self._settings.key, self._state
        return (
            (not rule.when or not state.flags.isdisjoint(map(key, rule.when)))
            and state.flags.issuperset(map(key, rule.when_all))
            and state.flags.isdisjoint(map(key, rule.unless))
            and (not rule.after or state.last in map(key, rule.after))
            and (not rule.offers or bool(self._offers()))
        )

    def _reply(self, text: str) -> str:
        state, lexicon, cues, line = self._state, self._lexicon, self._machine.cues, self._settings.cued_rank
        state.limit = state.limit % 4 + 1
        self._steps = self._words = 0
        expect, offered, state.expect, state.offered, state.events = state.expect, state.offered, "", (), ()
        self._evidence = None
        if lexicon.reads_ahead or self._trace or cues or expect or offered or line is not None:
            readings = lexicon.read_all(text)
            typed = readings.copy()
            changes, locked = lexicon.rewriter.run(readings)
            for clears, sets in changes if locked is None else ():
                state.change_flags(clears, sets)
            if cues:
                self._evidence = cues.weigh([each.typed[0].key for each in typed], state)
            if locked is not None:
                return self._say(self._rotate(self._machine.locked[locked], [], []), (), [])
            if self._trace:
                self._trace.changes += _changes(readings)
                if cues and self._evidence:
                    self._trace.tallies, self._trace.needed = cues.tallies(self._evidence), self._evidence.needed
            if offered and (reply := self._chosen(typed, offered)) is not None:
                return reply
            if expect and (entry := self._script.entry(expect)) and entry.is_keyword:
                if self._trace:
                    self._trace.expected = expect
                whole = readings.copy()
                while whole and whole[-1].delimiter and not is_word(whole[-1].typed[0].key):
                    whole.pop()
                if (reply := self._take_whole(whole, expect)) is not None:
                    return reply
            if cues or line is not None:
                clauses = self._clauses(readings)
                high = [
                    (-rank, index, key)
                    for index, (_, raised, _) in enumerate(clauses)
                    for rank, key in dict.fromkeys(raised)
                    if line is not None and rank > line
                ]
                for _, index, key in sorted(high, key=lambda each: each[0]):
                    if (reply := self._take(key, clauses[index][0], gives_message=True)) is not None:
                        return reply
                for number in cues.earned(self._evidence) if cues and self._evidence else ():
                    assert cues and self._evidence
                    place = cues.place(number, self._evidence)
                    own = next((each for each in clauses if place is not None and place <= each[2]), clauses[-1])
                    if (reply := self._take(cues.key(number), own[0])) is not None:
                        return reply
            if self._first and (reply := self._take_whole(readings, self._first)) is not None:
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
        for none in self._machine.before_none:
            reply, clause = self._transform(clause, keystack, none, gives_message=False)
            if reply is not None:
                return reply
        while True:
            reply, clause = self._transform(clause, keystack, self._machine.none)
            if reply is not None:
                return reply

    def _take_whole(self, readings: list[Reading], keyword: str) -> str | None:
        """The reply, if any, of the `first` keyword to the whole rewritten input."""
        text = [word for reading in readings for word in reading.becomes]
        if text and text[0].lowered:
            text[0] = text[0].lowered
        key = self._settings.key(keyword)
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
                line = self._settings.cued_rank
                raised += reading.keywords if line is None else [it for it in reading.keywords if it[0] <= line]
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
                if rule.is_guarded and not self._allows(rule.rule):
                    continue
                if (starts := rule.decomposition.match(text)) is None:
                    continue
                move = rule.only or self._rotate(rule, text, starts)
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

    def _rotate(self, rule: Transformation, text: list[Word], starts: list[int]) -> Move:
        """Take the move under the rule's cursor, advance the cursor, and change the rule's flags."""
        state = self._state
        cursor = state.cursors.get(rule.name, 0) % len(rule.moves)
        state.cursors[rule.name] = cursor + 1
        if rule.sets or rule.clears:
            state.change_flags(rule.clears, rule.sets)
        for name, part in rule.stores:
            words = part.fill(text, starts, self._known())[1:].lstrip(" ,;:")
            state.change_flags(frozenset([name]), frozenset([name] if words else []))
            if words:
                state.slots[name] = words
        state.expect = self._settings.key(rule.rule.expect) or state.expect
        state.events += rule.rule.events
        return rule.moves[cursor]

    def _say(self, move: Move, text: Sequence[Word], starts: list[int]) -> str:
        self._source = move.source
        return move.reassembly.fill(text, starts, self._known())

    def _message(self, source: Source) -> str:
        """Not in the paper: the 1965 source has these four for a keyword with no rule that matches."""
        self._source = source
        return self._settings.messages[self._state.limit - 1]

    def _remember(self, move: Move, text: list[Word], starts: list[int]) -> None:
        if len(self._state.memories) < MAX_MEMORIES:
            self._state.memories.append(move.reassembly.fill(text, starts, self._known()))
            if self._trace:
                self._trace.remembered.append(self._state.memories[-1])


def _changes(readings: list[Reading]) -> Iterator[Change]:
    return (Change(_joined(each.typed), _joined(each.becomes), each.line) for each in readings if each.line is not None)


def _spelled(words: Sequence[Word]) -> tuple[str, ...]:
    return tuple([word.token.removeprefix(" ") for word in words])


def _joined(words: Sequence[Word]) -> str:
    return "".join([word.echo for word in words]).lstrip(" ")
