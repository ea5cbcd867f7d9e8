"""Picks out the few rules of a long entry whose words a text has, so that the others cost nothing.

Without it the bundled scripts, whose entries run to hundreds of rules, take several times as long on fresh lines.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from eliza.engine.decomposition import marks_of
from eliza.engine.keywords import Transformation
from eliza.engine.stretching import phrases_in
from eliza.engine.words import BEGINS_RUN, LOOSE, Marks, Text, marks_for
from eliza.script.tokens import Tokeniser


class Outline(NamedTuple):
    """A text, with the marks that it has anywhere, and those that it may open and close with."""

    text: Text
    marks: set[str]
    opening: Marks | set[str]
    closing: Marks | set[str]
    is_uneven: bool  # whether it has a loose word or a tagged phrase


def outline(text: Text) -> Outline:
    marks = marks_of(text)
    if LOOSE in marks or BEGINS_RUN in marks or not text:
        marks.update(*[tags for word in text for tags, _ in word.runs])
        return Outline(text, marks, marks, marks, bool(text))
    return Outline(text, marks, text[0].marks, text[-1].marks, False)


class Shortlist:
    """Each element that tests a word has a bit, and above each rule's bits is one more, its *flag*.

    A text sets the bits of the elements that it could satisfy. Adding 1 to a rule's bits then carries into its flag
    just when all are set, so one addition tries every rule.
    """

    def __init__(self, rules: Sequence[Transformation], tokeniser: Tokeniser) -> None:
        settings, bit = tokeniser.settings, 1
        self._anywhere, self._opening, self._closing = (defaultdict[str, int](int) for _ in range(3))
        self._rules: dict[int, tuple[Transformation, bool, bool]] = {}  # by the length of their flags
        self._ones = self._flags = 0
        for rule in reversed(rules):  # so that the first has the highest flag
            pattern, has_phrases = rule.rule.pattern, False
            self._ones |= bit
            for index, element in enumerate(pattern):
                if not isinstance(element, int):
                    begins = [settings.key(words[0]) for _, words in phrases_in((element,), tokeniser)]
                    is_last = index == len(pattern) - 1 and not begins
                    bits = self._opening if index == 0 else self._closing if is_last else self._anywhere
                    for mark in marks_for(element, settings).union(begins):
                        bits[mark] |= bit
                    bit, has_phrases = bit << 1, has_phrases or bool(begins)
            self._rules[bit.bit_length()] = (rule, rule.rule.is_guarded, has_phrases)
            self._flags |= bit
            bit <<= 1
        self._all = list(self._rules.values())[::-1]
        self._tested = [frozenset(bits) for bits in (self._anywhere, self._opening, self._closing)]

    def of(self, outlines: Sequence[Outline]) -> list[tuple[Transformation, bool, bool]]:
        """The rules that may match one of these texts, in order, each with whether it is guarded and has phrases."""
        if not self._anywhere and not self._opening and not self._closing:
            return self._all
        bits, (anywhere, opening, closing) = 0, self._tested
        for text in outlines:
            for mark in anywhere & text.marks:
                bits |= self._anywhere[mark]
            for mark in opening & text.opening:
                bits |= self._opening[mark]
            for mark in closing & text.closing:
                bits |= self._closing[mark]
        flags, rules = bits + self._ones & self._flags, []
        while length := flags.bit_length():
            rules.append(self._rules[length])
            flags ^= 1 << length - 1
        return rules
