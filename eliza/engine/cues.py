"""Cues: ranks that add up. Weighs an input, and the talk so far, for every entry that has some."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from eliza.engine.affixes import Affixes
from eliza.engine.alike import Alike, Spellings
from eliza.engine.phrases import Node, Phrases, members, spellings
from eliza.engine.slips import LONGEST, Slips, is_spelled
from eliza.engine.state import State
from eliza.engine.trace import MAX_TALLIES, Tally
from eliza.engine.words import ANY_WORD, AT_EDGE, MEMO_SIZE, Marks, Memo, affix_mark
from eliza.script.model import Script
from eliza.script.rules import Affix, Cue, Fact, Group, Pattern
from eliza.script.spelling import is_word

MAX_WORDS_COUNTED = 20  # towards the total that an entry needs
MAX_OFFERS = 3
_NOWHERE = -1  # the place of a fact
_ALWAYS = 0  # the number of the condition that every turn meets
_EDGE: Marks = frozenset((AT_EDGE,))


class Evidence(NamedTuple):
    """What a turn holds for the cued entries. Conditions and entries go by their numbers."""

    found: dict[int, int]  # each condition that holds, and the place of its first word in the input
    totals: dict[int, int]  # of each entry that has a cue among them
    needed: int


class Cues:
    """`marks_of` gives the marks that the rest of the script gives a word, for their tags.

    Cues keep their own index of words, so adding them to a script changes nothing in how its other forms read a text.
    """

    def __init__(self, script: Script, marks_of: Callable[[str], Marks], *, memo: bool) -> None:
        self._settings, self._marks_of = script.settings, marks_of
        self._entries = [entry for entry in script.entries if entry.cues]
        self._keys = [self._settings.key(entry.word) for entry in self._entries]
        self._phrases: Phrases[int] = Phrases(self._settings, loose=True)
        self._numbers: dict[Pattern, int] = {(): _ALWAYS}
        self._facts: dict[str, dict[str, int]] = {kind: {} for kind in ("after", "said", "heard", "when")}
        self._heard: dict[int, list[str]] = {}  # the names under which a phrase, once typed, is kept as heard
        self._named: dict[str | Affix, None] = {}
        self._has_tags = False
        # By condition: the entries and weights of the cues that ask for it alone, and of those that ask for more.
        self._alone: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        self._joint: defaultdict[int, list[tuple[int, int, frozenset[int]]]] = defaultdict(list)
        for number, entry in enumerate(self._entries):
            for cue in entry.cues:
                self._file(number, cue)
        key, self._alike = self._settings.key, Alike(self._settings.alike)
        self._words = dict.fromkeys(key(word) for word in self._named if isinstance(word, str))
        self._spellings = Spellings(self._alike, self._words)
        self._stem_keys = [key(each.text) for each in self._named if isinstance(each, Affix) and not each.ending]
        endings = (key(each.text) for each in self._named if isinstance(each, Affix) and each.ending)
        self._stems = Affixes(self._alike, self._stem_keys, ending=False)
        self._endings = Affixes(self._alike, endings, ending=True)
        self._read = Memo(self._reading, MEMO_SIZE * memo).__getitem__
        self._edge = (_EDGE, self._phrases.root.after(_EDGE))

    def weigh(self, keys: Sequence[str], state: State) -> Evidence:
        """The evidence in an input, given as the keys of its words and marks. Notes in `state` what it has heard."""
        text, starts = zip(self._edge, *map(self._read, keys), self._edge, strict=True)
        found = {_ALWAYS: _NOWHERE}
        known = {"after": [state.last], "said": state.said, "heard": state.heard, "when": state.flags}
        for kind, facts in self._facts.items():
            if facts:
                found.update({facts[name]: _NOWHERE for name in known[kind] if name in facts})
        for node, places in self._phrases.find(text, starts):
            for condition in node.values:
                if condition not in found:
                    found[condition] = next((at for at in places if ANY_WORD in text[at]), max(places[0], 1)) - 1
        if self._heard:
            state.heard = state.heard.union(*[self._heard[each] for each in found if each in self._heard])
        totals: dict[int, int] = {}
        total, alone, joint = totals.get, self._alone.get, self._joint.get
        for condition in found:
            for entry, weight in alone(condition, ()):
                totals[entry] = total(entry, 0) + weight
            for entry, weight, conditions in joint(condition, ()):
                if found.keys() >= conditions:
                    totals[entry] = total(entry, 0) + weight
        words = min(sum([ANY_WORD in marks for marks in text]), MAX_WORDS_COUNTED)
        return Evidence(found, totals, self._settings.threshold + self._settings.per_word * words)

    def earned(self, evidence: Evidence) -> list[int]:
        """The entries that have earned a turn, best first."""
        needed = evidence.needed
        return _best_first([each for each in evidence.totals.items() if each[1] >= needed])

    def offers(self, evidence: Evidence) -> list[str]:
        """The keys of the entries whose questions may be offered, best first."""
        if self._settings.offer is None:
            return []
        least = evidence.needed - self._settings.threshold + self._settings.offer
        near = _best_first([each for each in evidence.totals.items() if least <= each[1] < evidence.needed])
        return [self._keys[entry] for entry in near if self._entries[entry].question][:MAX_OFFERS]

    def key(self, entry: int) -> str:
        return self._keys[entry]

    def place(self, entry: int, evidence: Evidence) -> int | None:
        """Where in the input the heaviest of an entry's cues stands, of those that speak for it and have words."""
        for _, conditions in self._heaviest[entry]:
            if evidence.found.keys() >= conditions and (place := max(map(evidence.found.__getitem__, conditions))) >= 0:
                return place
        return None

    def tallies(self, evidence: Evidence) -> list[Tally]:
        tallies = []
        for number in _best_first(evidence.totals.items())[:MAX_TALLIES]:
            entry = self._entries[number]
            cues = [cue for cue in entry.cues if all(self._number(each) in evidence.found for each in cue.conditions)]
            tallies.append(Tally(entry.word, evidence.totals[number], tuple(sorted(cues, key=lambda it: -it.weight))))
        return tallies

    @cached_property
    def _heaviest(self) -> Memo[int, list[tuple[int, frozenset[int]]]]:
        def of(entry: int) -> list[tuple[int, frozenset[int]]]:
            cues = sorted(self._entries[entry].cues, key=lambda cue: -cue.weight)
            return [
                (it.weight, frozenset(map(self._number, it.conditions)))
                for it in cues
                if it.conditions and it.weight > 0
            ]

        return Memo(of)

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
            for spelling in spellings(condition, self._settings):
                if elements := tuple(chain.from_iterable(spelling)):
                    self._phrases.add(elements, number)
                    self._named.update(dict.fromkeys(members(elements)))
            self._has_tags |= any(isinstance(each, Group) and each.mark == "/" for each in condition)
        return number

    def _fact(self, fact: Fact) -> int:
        key = self._settings.key
        name = key(fact.name) if isinstance(fact.name, str) else affix_mark(key(fact.name.text), fact.name.ending)
        if name not in self._facts[fact.kind]:
            self._facts[fact.kind][name] = -sum(map(len, self._facts.values())) - 1
            if fact.kind == "heard":
                self._heard.setdefault(self._number((fact.name,)), []).append(name)
        return self._facts[fact.kind][name]

    def _reading(self, key: str) -> tuple[Marks, list[Node[int]]]:
        """The marks of a typed word, and the phrases that it may begin."""
        plain, others = self._alike.plain(key), self._spellings.others(key)
        stems = self._stems.marks(key, plain)
        marks = [key, ANY_WORD if is_word(key) else AT_EDGE, *others, *stems, *self._endings.marks(key, plain)]
        least = self._settings.slips
        if least and least <= len(key) <= LONGEST and key not in self._words and not others and is_spelled(key):
            slips, written = self._slips
            if meant := slips.word(plain):
                word = written[meant]
                marks += [word, *self._stems.marks(word, meant), *self._endings.marks(word, meant)]
            elif not stems and (meant := slips.stem(plain)):
                marks.append(affix_mark(written[meant + "-"], ending=False))
        if self._has_tags:
            marks += [mark for mark in self._marks_of(key) if mark.startswith("tag:")]
        own = frozenset(marks)
        return own, self._phrases.root.after(own)

    @cached_property
    def _slips(self) -> tuple[Slips, dict[str, str]]:
        """Slips are counted between plain spellings. The table leads back to the first that the script wrote."""
        plain = self._alike.plain
        written = {plain(key): key for key in reversed(self._words)}
        written |= {plain(key) + "-": key for key in reversed(self._stem_keys)}
        return Slips(map(plain, self._words), map(plain, self._stem_keys), self._settings.slips), written


def _best_first(totals: Iterable[tuple[int, int]]) -> list[int]:
    return [entry for _, entry in sorted([(-total, entry) for entry, total in totals])]
