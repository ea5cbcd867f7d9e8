"""Cues: ranks that add up. Weighs an input, and the talk so far, for every entry that has some."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import chain, product
from typing import NamedTuple

from eliza.engine.alike import Alike
from eliza.engine.forms import Affixes, Spellings, members
from eliza.engine.phrases import Phrases
from eliza.engine.slips import Slips
from eliza.engine.state import State
from eliza.engine.totals import Totals
from eliza.engine.trace import Tally
from eliza.engine.words import ANY_WORD, AT_EDGE, MEMO_SIZE, Marks, Memo, Text, affix_mark, marks_for
from eliza.script.characters import stand_ins
from eliza.script.model import Script
from eliza.script.rules import Affix, Cue, Element, Fact, Group, Pattern
from eliza.script.spelling import is_word
from eliza.script.tokens import Tokeniser

MAX_WORDS_COUNTED = 20  # towards the total that an entry needs
MAX_OFFERS = 3
_PACKED_BYTES = 1 << 24  # the most that the memo of packed cues may hold
_ALWAYS = 0  # the number of the condition that every turn meets


class Evidence(NamedTuple):
    """What a turn holds for the cued entries. Conditions and entries go by their numbers."""

    found: dict[int, int]  # each condition that holds, and for a phrase the place of its first word in the input
    totals: int  # of all entries, packed
    needed: int


class Cues:
    """`marks_of` gives the marks that the rest of the script gives a word, for their tags.

    Cues keep their own index of words, so adding them to a script changes nothing in how its other forms read a text.
    """

    def __init__(self, script: Script, marks_of: Callable[[str], Marks], *, memo: bool) -> None:
        self._settings, self._marks_of = script.settings, marks_of
        self._entries = [entry for entry in script.entries if entry.cues]
        self._keys = [self._settings.key(entry.word) for entry in self._entries]
        self._phrases: Phrases[int] = Phrases(loose=True, memo=memo)
        self._tokeniser = Tokeniser(self._settings)
        self._numbers: dict[Pattern, int] = {(): _ALWAYS}
        self._facts: dict[str, dict[str, int]] = {kind: {} for kind in ("after", "said", "heard", "when")}
        self._heard: dict[int, list[str]] = {}  # the names under which a phrase, once typed, is kept as heard
        self._named: dict[str | Affix, None] = {}
        self._has_tags = False
        self._tests = Memo(self._name).__getitem__
        # By condition: the entries and weights of the cues that ask for it alone, and of those that ask for more.
        self._alone: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        self._joint: defaultdict[int, list[tuple[int, int, frozenset[int]]]] = defaultdict(list)
        for number, entry in enumerate(self._entries):
            for cue in entry.cues:
                self._file(number, cue)
        key, self._alike = self._settings.key, Alike(self._settings.alike)
        self._words = dict.fromkeys(key(word) for word in self._named if isinstance(word, str))
        self._spellings = Spellings(self._alike, self._words)
        self._stems, self._endings = (Affixes(self._settings, self._named, ending=ending) for ending in (False, True))
        self._marks = Memo(self._marks_for_cues, MEMO_SIZE * memo).__getitem__
        self._totals = totals = Totals([[cue.weight for cue in entry.cues] for entry in self._entries])
        room = min(MEMO_SIZE, _PACKED_BYTES // totals.size)
        self._packed = Memo[int, int](lambda condition: totals.pack(self._alone.get(condition, ())), room).__getitem__
        self._heaviest = Memo(self._by_weight)

    def weigh(self, words: Text, state: State) -> Evidence:
        """The evidence in an input, as typed. Notes in `state` what it has heard."""
        text = [self._marks(word.key) for word in words]
        found = {_ALWAYS: 0}
        known = {"after": [state.last], "said": state.said, "heard": state.heard, "when": state.flags}
        for kind, facts in self._facts.items():
            if facts:
                found.update({facts[name]: 0 for name in known[kind] if name in facts})
        for conditions_met, start, end in self._phrases.find(text):
            place = start if start > 0 else 0
            while place < end - 1 and place < len(text) - 1 and ANY_WORD not in text[place]:
                place += 1
            for condition in conditions_met:
                if condition not in found:
                    found[condition] = place
        if self._heard:
            state.heard = state.heard.union(*[self._heard[each] for each in found if each in self._heard])
        totals, met = sum(map(self._packed, found)), found.keys()
        if self._joint:
            joint = chain.from_iterable([self._joint[condition] for condition in met & self._joint.keys()])
            totals += self._totals.pack([(entry, weight) for entry, weight, conditions in joint if met >= conditions])
        length = min(sum([ANY_WORD in marks for marks in text]), MAX_WORDS_COUNTED)
        return Evidence(found, totals, self._settings.threshold + self._settings.per_word * length)

    def earned(self, evidence: Evidence) -> list[int]:
        """The entries that have earned a turn, best first."""
        return list(self._totals.best_first(evidence.totals, evidence.needed))

    def offers(self, evidence: Evidence) -> dict[str, str]:
        """The questions that may be offered, best first, by the keys of their entries."""
        if self._settings.offer is None:
            return {}
        least = evidence.needed - self._settings.threshold + self._settings.offer
        totals = self._totals.best_first(evidence.totals, least)
        near = [entry for entry, total in totals.items() if total < evidence.needed]
        questions = [(self._keys[entry], question) for entry in near if (question := self._entries[entry].question)]
        return dict(questions[:MAX_OFFERS])

    def key(self, entry: int) -> str:
        return self._keys[entry]

    def place(self, entry: int, evidence: Evidence) -> int | None:
        """Where in the input the heaviest of an entry's cues stands, of those that speak for it and have words."""
        for lead, conditions in self._heaviest[entry]:
            if lead in evidence.found and evidence.found.keys() >= conditions:
                return evidence.found[lead]
        return None

    def tallies(self, evidence: Evidence) -> list[Tally]:
        """Of every entry that has a cue in the turn, best first."""
        totals = self._totals.best_first(evidence.totals)
        found: dict[int, list[tuple[int, int, Cue]]] = {entry: [] for entry in totals}
        for condition in evidence.found:
            for entry, place, cue, conditions in self._by_first_condition.get(condition, ()):
                if evidence.found.keys() >= conditions:
                    found[entry].append((-cue.weight, place, cue))
        return [
            Tally(self._entries[entry].word, totals[entry], tuple([cue for *_, cue in sorted(cues)]))
            for entry, cues in found.items()
        ]

    def slips(self, words: Iterable[str]) -> dict[str, str]:
        """Each of these words that is also read as another, with that word or stem as the script spells it."""
        meant = {word: self._meant(self._settings.key(word)) for word in dict.fromkeys(words)}
        return {word: it if isinstance(it, str) else it.text + "-" for word, it in meant.items() if it}

    @cached_property
    def _by_first_condition(self) -> dict[int, list[tuple[int, int, Cue, set[int]]]]:
        """Each cue after its entry and its place there, and with its conditions."""
        filed = defaultdict(list)
        for number, entry in enumerate(self._entries):
            for place, cue in enumerate(entry.cues):
                conditions = set(map(self._number, cue.conditions)) or {_ALWAYS}
                filed[min(conditions)].append((number, place, cue, conditions))
        return filed

    def _by_weight(self, entry: int) -> list[tuple[int, frozenset[int]]]:
        """For each cue that `place` may use, heaviest first: its first phrase, and all its conditions."""
        cues = sorted((cue for cue in self._entries[entry].cues if cue.weight > 0), key=lambda cue: -cue.weight)
        numbered = [list(map(self._number, cue.conditions)) for cue in cues]
        return [(lead, frozenset(own)) for own in numbered if (lead := next((it for it in own if it > 0), 0))]

    def _file(self, entry: int, cue: Cue) -> None:
        if len(cue.conditions) < 2:
            self._alone[self._number(cue.conditions[0]) if cue.conditions else _ALWAYS].append((entry, cue.weight))
        else:
            conditions = frozenset(map(self._number, cue.conditions))
            least_used = min(conditions, key=lambda condition: len(self._joint[condition]))
            self._joint[least_used].append((entry, cue.weight, conditions))

    def _number(self, condition: Pattern | Fact) -> int:
        """Phrases count up from 0, and facts down."""
        if isinstance(condition, Fact):
            return self._fact(condition)
        if (number := self._numbers.get(condition)) is None:
            number = self._numbers[condition] = len(self._numbers)
            for spelling in product(*map(self._tests, condition)):
                if tests := list(chain(*spelling)):
                    self._phrases.add(tests, number)
        return number

    def _name(self, element: Element) -> list[list[Marks]]:
        """Notes an element's words, and gives the tests for each way to type it."""
        ways = self._tokeniser.ways(element)
        self._named.update(dict.fromkeys(members(chain(*ways))))
        self._has_tags |= isinstance(element, Group) and element.mark == "/"
        return [[marks_for(word, self._settings) for word in way] for way in ways]

    def _fact(self, fact: Fact) -> int:
        key = self._settings.key
        name = key(fact.name) if isinstance(fact.name, str) else affix_mark(key(fact.name.text), fact.name.ending)
        if name not in self._facts[fact.kind]:
            self._facts[fact.kind][name] = -sum(map(len, self._facts.values())) - 1
            if fact.kind == "heard":
                self._heard.setdefault(self._number((fact.name,)), []).append(name)
        return self._facts[fact.kind][name]

    def _marks_for_cues(self, key: str) -> Marks:
        """The marks by which cues know a typed word."""
        marks = [ANY_WORD if is_word(key) else AT_EDGE, *self._spellings.others(key), *self._own_marks(key)]
        if self._settings.spelling.keeps_case:
            marks += stand_ins(key)
        if isinstance(meant := self._meant(key), str):
            marks += self._own_marks(self._settings.key(meant))
        elif meant:
            marks += marks_for(meant, self._settings)
        if self._has_tags:
            marks += [mark for mark in self._marks_of(key) if mark.startswith("tag:")]
        return frozenset(marks)

    def _own_marks(self, key: str) -> list[str]:
        plain = self._alike.plain(key)
        return [key, *self._stems.marks(key, plain), *self._endings.marks(key, plain)]

    def _meant(self, key: str) -> str | Affix | None:
        """The word or stem, if any, that a word which no cue names is a slip for."""
        if not 0 < self._settings.slips <= len(key) or key in self._words or self._spellings.others(key):
            return None
        plain = self._alike.plain(key)
        return self._slips.word(plain) or (None if self._stems.marks(key, plain) else self._slips.stem(plain))

    @cached_property
    def _slips(self) -> Slips:
        return Slips(self._named, lambda word: self._alike.plain(self._settings.key(word)), self._settings.slips)
