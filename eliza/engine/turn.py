"""The order of a turn under a script with settings. docs/replies.md walks through it.

text -> words -> locked phrases -> rewrites -> an offer taken -> @expect -> keywords above the line -> cued entries
     -> `first` -> the scan of 1966 -> memory -> NONE
"""

from collections.abc import Iterator, Sequence
from operator import itemgetter

from eliza.engine.dialogue import Dialogue
from eliza.engine.keywords import Keyword
from eliza.engine.lexicon import result_of, uncapitalised
from eliza.engine.locks import Lock
from eliza.engine.scan import Clause, clauses
from eliza.engine.words import LOOSE, Raised, Reading, Text
from eliza.script.rules import Template
from eliza.script.spelling import is_word


class Turn(Dialogue):
    _unread: Iterator[Clause] = iter(())  # the clauses after the one in hand
    _may_give_message = True

    def answer(self, text: str) -> str:
        machine, state = self.machine, self.state
        expected, offered, state.expect, state.offered, state.events = state.expect, state.offered, "", (), ()
        typed = list(self.dictionary.read(text))
        words, owners = machine.as_typed(typed)
        if lock := machine.locks.first(words):
            if machine.cues:
                machine.cues.weigh(words, state)  # for what it has heard
            return self._answer_lock(lock)
        readings = self.rewrite(typed)
        self.evidence = machine.cues.weigh(words, state) if machine.cues else None
        scanned = [(uncapitalised(words), raised) for words, raised in clauses(readings)]
        reply = self._answer_offer(offered, words) if offered else None
        if reply is None and expected:
            reply = self.answer_expected(expected, readings)
        if reply is None and self.settings.cued_rank is not None:
            reply = self._answer_above(self.settings.cued_rank, scanned)
        if reply is None and self.evidence:
            reply = self._answer_cued(scanned, readings, owners)
        if reply is None and self.settings.first:
            reply = self._try(self.settings.key(self.settings.first), uncapitalised(result_of(readings)))
        if reply is not None:
            return reply
        self._unread = iter(_not_empty(scanned) if self.settings.clauses == "each" else scanned)
        return self.respond(self._unread)

    def rewrite(self, typed: list[Reading]) -> list[Reading]:
        readings = self.machine.rewrite(typed)
        for reading in readings:
            for clears, sets in reading.flags:
                self.state.change_flags(clears, sets)
        return readings

    def stack(self, raised: list[Raised]) -> list[str]:
        if len(raised) == 1:
            return [raised[0][1]]
        if self.settings.keystack == "1966":
            return super().stack(raised)
        ranks = {key: rank for rank, key in raised}  # each once, the highest on top, and of equals the earliest
        return sorted(ranks, key=ranks.__getitem__, reverse=True)[::-1]

    def no_match(self, keyword: Keyword) -> str | None:
        return super().no_match(keyword) if self._may_give_message and self.settings.no_match == "message" else None

    def fall_back(self) -> str:
        for self.text, raised in self._unread if self.settings.clauses == "each" else ():  # noqa: B020
            if raised and (reply := self.work_down(self.stack(raised))) is not None:
                return reply
        if self.state.memories and self.settings.recall == "always":
            return self.recall()
        for key in self.machine.before_none:
            if (reply := self._without_message([key])) is not None:
                return reply
        return super().fall_back()

    def _try(self, key: str, text: Text) -> str | None:
        """A keyword's reply to a text, if it has one."""
        self.text = text
        return self._without_message(self.stack([(0, key)]))

    def _without_message(self, stack: list[str]) -> str | None:
        self._may_give_message = False
        reply = self.work_down(stack)
        self._may_give_message = True
        return reply

    def _is_keyword(self, key: str) -> bool:
        """A saved conversation may name one that an edit has since removed."""
        entry = self.dictionary.directory.find(key)
        return entry is not None and entry.is_keyword

    def _answer_lock(self, lock: Lock) -> str:
        rule, read = self.machine.locked[lock.entry], self.machine.lexicon.reading
        stored = lock.parts if rule.rule.stores else []
        parts: list[Text] = [result_of(self.machine.rewrite([read(word.token) for word in part])) for part in stored]
        action = self.rotate(rule, parts)
        return self.reassemble(action if isinstance(action, Template) else Template(), parts)

    def _answer_offer(self, offered: Sequence[str], words: Text) -> str | None:
        """An input that is just the number of an offer, or its question, is answered as if that entry had won."""
        plain, said = self.machine.lexicon.alike.plain, [word.key for word in words if is_word(word.key)]
        for number, key in enumerate(offered, 1):
            if said and (entry := self.dictionary.directory.find(key)) and entry.is_keyword:
                question = list(self.dictionary.read(entry.question))
                asked = [plain(word.key) for word in self.machine.as_typed(question)[0] if is_word(word.key)]
                if _spells_number(said, number) or list(map(plain, said)) == asked:
                    return self.answer_chosen(key, question)
        return None

    def answer_chosen(self, key: str, question: list[Reading]) -> str | None:
        self.choices = [uncapitalised(text) for text, _ in _not_empty(clauses(self.machine.rewrite(question)))]
        return self._try(key, self.choices[0])

    def answer_expected(self, key: str, readings: list[Reading]) -> str | None:
        """Its patterns see the whole input, and pass over the closing punctuation unless they name it."""
        text = list(uncapitalised(result_of(readings)))
        for index in reversed(range(len(text))):
            if is_word(text[index].key):
                break
            if self.machine.lexicon.reading(text[index].token).delimiter:
                text[index] = text[index].copy()
                text[index].marks |= {LOOSE}
        return self._try(key, text) if self._is_keyword(key) else None

    def _answer_above(self, line: int, scanned: list[Clause]) -> str | None:
        """The keywords ranked above the line, highest first, each on its own clause. They leave `scanned` for good."""
        above = [(rank, at, key) for at, (_, raised) in enumerate(scanned) for rank, key in raised if rank > line]
        for _, at, key in sorted(dict.fromkeys(above), key=itemgetter(0), reverse=True):
            self.text, raised = scanned[at]
            if (reply := self.work_down(self.stack([(0, key)]))) is not None:
                return reply
            scanned[at] = (self.text, [each for each in raised if each[1] != key])  # a PRE's text is kept
        return None

    def _answer_cued(self, scanned: list[Clause], readings: list[Reading], owners: Sequence[int]) -> str | None:
        """Each rule of an entry may take any clause, and prefers the one with the entry's heaviest cue."""
        cues, evidence = self.machine.cues, self.evidence
        if not cues or not evidence:
            return None
        texts = [text for text, _ in _not_empty(scanned)]
        for entry in cues.earned(evidence):
            best = texts[-1]
            if texts[1:] and (place := cues.place(entry, evidence)) is not None:
                best = scanned[sum([each.delimiter for each in readings[: owners[place]]])][0] or best
            self.choices = [best, *(text for text in texts if text is not best)]
            if (reply := self._try(cues.key(entry), best)) is not None:
                return reply
        return None


def _not_empty(scanned: list[Clause]) -> list[Clause]:
    return [clause for clause in scanned if clause[0] or clause[1]] or scanned[-1:]


def _spells_number(keys: list[str], number: int) -> bool:
    """In the digits of any script, or on a keycap."""
    digit = keys[0].removesuffix("\u20e3")
    return len(keys) == 1 and len(digit) == 1 and digit.isdecimal() and int(digit) == number
