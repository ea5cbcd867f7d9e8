"""Picks out the few rules of a long entry whose words a text has, so that the others cost nothing.

Without it the bundled scripts, whose entries run to hundreds of rules, take several times as long on fresh lines.
"""

from collections.abc import Sequence

from eliza.engine.decomposition import marks_of
from eliza.engine.keywords import Transformation
from eliza.engine.stretching import phrases_in
from eliza.engine.words import BEGINS_RUN, LOOSE, Marks, Memo, Text, marks_for
from eliza.script.rules import Element
from eliza.script.tokens import Tokeniser

Candidate = tuple[Transformation, bool, bool]  # a rule, whether it is guarded, and whether its pattern has phrases
# A text, all its marks, and whether it has a loose word or a tagged phrase.
Outline = tuple[Text, set[str], bool]
_LISTS_KEPT = 256  # for each entry
_ANYWHERE, _FIRST, _LAST = "", "first:", "last:"


class Places:
    """Marks that also say where a word stands, as a text has them and as a pattern's elements ask for them."""

    def __init__(self, tokeniser: Tokeniser) -> None:
        self._tokeniser = tokeniser
        self._first = Memo[Marks, Marks](lambda marks: _at(_FIRST, marks)).__getitem__
        self._last = Memo[Marks, Marks](lambda marks: _at(_LAST, marks)).__getitem__
        self.asked = Memo(self._asked).__getitem__

    def outline(self, text: Text) -> Outline:
        marks = marks_of(text)
        if LOOSE not in marks and BEGINS_RUN not in marks:
            if text:
                marks.update(self._first(text[0].marks), self._last(text[-1].marks))
            return text, marks, False
        for words, placed in ((text, self._first), (reversed(text), self._last)):
            for word in words:
                marks |= placed(word.marks)
                if LOOSE not in word.marks:
                    break
        for tags in [tags for word in text for tags, _ in word.runs] if BEGINS_RUN in marks else ():
            marks.update(tags, self._first(tags), self._last(tags))
        return text, marks, True

    def _asked(self, placed: tuple[Element, bool, bool]) -> tuple[Marks, bool]:
        """For an element that may be first or last: the marks of which a text needs one, and whether it has phrases."""
        (element, is_first, is_last), settings = placed, self._tokeniser.settings
        begins = [settings.key(words[0]) for _, words in phrases_in((element,), self._tokeniser)]
        place = _FIRST if is_first else _LAST if is_last and not begins else _ANYWHERE
        return _at(place, marks_for(element, settings).union(begins)), bool(begins)


def _at(place: str, marks: Marks) -> Marks:
    return frozenset([place + mark for mark in marks]) if place else marks


class Shortlist:
    """Each element that tests a word has a bit, and above each rule's bits is one more, its *flag*.

    A text sets the bits of the elements that it could satisfy. Adding 1 to a rule's bits then carries into its flag
    just when all are set, so one addition tries every rule.
    """

    def __init__(self, rules: Sequence[Transformation], places: Places) -> None:
        self._bits: dict[str, int] = {}
        self._rules: dict[int, Candidate] = {}  # by the length of their flags
        self._ones = self._flags = 0
        bit = 1
        for rule in reversed(rules):  # so that the first has the highest flag
            pattern, has_phrases = rule.rule.pattern, False
            self._ones |= bit
            for index, element in enumerate(pattern):
                if not isinstance(element, int):
                    marks, is_phrased = places.asked((element, index == 0, index == len(pattern) - 1))
                    for mark in marks:
                        self._bits[mark] = self._bits.get(mark, 0) | bit
                    bit, has_phrases = bit << 1, has_phrases or is_phrased
            self._rules[bit.bit_length()] = (rule, rule.rule.is_guarded, has_phrases)
            self._flags |= bit
            bit <<= 1
        self._tested = frozenset(self._bits)
        self._listed = Memo(self._flagged, _LISTS_KEPT).__getitem__

    def of(self, marks: set[str]) -> list[Candidate]:
        """The rules, in order, that may match a text with these marks."""
        bits, bits_of = 0, self._bits
        for mark in self._tested & marks:
            bits |= bits_of[mark]
        return self._listed(bits + self._ones & self._flags)

    def _flagged(self, flags: int) -> list[Candidate]:
        rules = []
        while length := flags.bit_length():
            rules.append(self._rules[length])
            flags ^= 1 << length - 1
        return rules
