"""Files the rewrites, and finds those that may start at a word: the longest and most exact first."""

from collections import defaultdict
from collections.abc import Iterable

from eliza.engine.words import ANYTHING, Word, marks_for, spells
from eliza.script.language import Include, Options, Rewrite, Rewrites, WordList, word_or_affix
from eliza.script.rules import Affix, Element, Group, Pattern
from eliza.script.settings import Settings

_BETWEEN = "\udfff"  # half a character, which no text holds
_WHOLE_WORD = 1000  # how exact a whole word is, where a stem or an ending is 100 and its length


def _exactness(element: Element) -> int:
    if isinstance(element, Group):
        return min(map(_exactness, element.words), default=0) - 1 if element.mark == "*" else 50
    if isinstance(element, Affix):
        return 100 + len(element.text)
    return _WHOLE_WORD if isinstance(element, str) else 0 if isinstance(element, int) else 50


def as_cut(pattern: Pattern, settings: Settings) -> Pattern:
    """The pattern with each word cut as input is, so that `"Mr."` or `"a lot"` finds what it says."""
    return tuple(
        piece
        for element in pattern
        for piece in (map(str.lstrip, settings.spelling.cut(element)) if isinstance(element, str) else [element])
    )


class Phrase:
    """A rewrite, ready to be tried at a word that has one of the marks in `first`."""

    __slots__ = (
        "context", "elements", "far_tests", "first", "is_alone", "is_whole_word", "length", "needs_plain", "options",
        "order", "priority", "rule", "spelled", "tests",
    )  # fmt: skip

    def __init__(self, rule: Rewrite, outer: Options, order: int, settings: Settings) -> None:
        self.rule, self.options = rule, rule.options.within(outer)
        after, before = as_cut(self.options.after, settings), as_cut(self.options.before, settings)
        self.elements = as_cut(rule.phrase, settings) or (Group("", ()),)
        self.length, self.needs_plain = len(self.elements), self.options.plain
        everything = after + self.elements + before
        tests = {offset: marks_for(element, settings) for offset, element in enumerate(everything, -len(after))}
        self.first = tests.pop(0)
        self.tests = tuple(tests.items())  # of the other words, each by its distance from the first
        self.context = (tests.pop(-1, ANYTHING), tests.pop(1, ANYTHING))
        self.far_tests = tuple(tests.items())
        self.priority = (-len(everything) - self.options.plain, -sum(map(_exactness, everything)), -self.length)
        self.is_alone = len(everything) == 1 and not self.options.plain  # the first word settles whether it applies
        self.order = order
        self.spelled = self.elements[0] if isinstance(self.elements[0], str) else ""  # orders the rows of one list
        self.is_whole_word = _exactness(self.elements[0]) >= _WHOLE_WORD - 1


class Column:
    """The rows of an include, looked up by their first cell. A row becomes a rule only when its word is typed."""

    def __init__(self, include: Include, word_list: WordList, settings: Settings) -> None:
        self.include = include
        old, new = include.columns[0] - 1, include.columns[-1] - 1
        rows = [row for row in word_list.rows if len(row) > old and len(row) > new and row[old] and row[new]]
        rows.reverse()  # so that the first of two rows for one word is kept
        cells = _BETWEEN.join([row[old] for row in rows])  # one long text is folded far faster than many short ones
        keys = settings.spelling.normalise(cells).upper().split(_BETWEEN)
        self._old, self._new = old, new
        self.words = dict(zip(keys, rows, strict=False))
        # Phrases, stems and endings are few, and are filed like the rules in the script.
        unusual = [key for key in self.words if " " in key or "-" in (key[:1], key[-1:])]
        self.unusual = [self._rule(self.words.pop(key)) for key in reversed(unusual)]

    def rule_for(self, key: str) -> Rewrite | None:
        return self._rule(row) if (row := self.words.get(key)) else None

    def _rule(self, row: list[str]) -> Rewrite:
        phrase, becomes = (tuple(map(word_or_affix, row[column].split())) for column in (self._old, self._new))
        return Rewrite(phrase, None if len(self.include.columns) == 1 else becomes, note=self.include.note)


class RewriteIndex:
    """The rewrites of one stage, filed by the marks of their first word."""

    def __init__(self, groups: Iterable[Rewrites], lists: dict[str, WordList], settings: Settings) -> None:
        self._settings = settings
        self.phrases: list[Phrase] = []
        self.columns: list[tuple[Column, Options, int]] = []
        rules = ((rule, group.options) for group in groups for rule in group.rules)
        for order, (rule, options) in enumerate(rules):
            if isinstance(rule, Include):
                column = Column(rule, lists[rule.name], settings)
                self.columns.append((column, options, order))
                self.phrases += [Phrase(each, options, order, settings) for each in column.unusual]
            else:
                self.phrases.append(Phrase(rule, options, order, settings))
        self._filed: defaultdict[str, list[Phrase]] = defaultdict(list)
        for phrase in self.phrases:
            for mark in phrase.first:
                self._filed[mark].append(phrase)
        rows = [Phrase(Rewrite((1,)), options, 0, settings) for _, options, _ in self.columns]
        self.contexts = [phrase.context for phrase in self.phrases + rows]

    def __bool__(self) -> bool:
        return bool(self.phrases or self.columns)

    def knows(self, key: str) -> bool:
        """Whether a rule is about this very word on its own."""
        return any(phrase.is_alone for phrase in self._filed.get(key, ())) or any(
            key in column.words for column, _, _ in self.columns
        )

    def candidates(self, word: Word) -> list[Phrase]:
        """The rules that may start at this word, best first, as far as the first that needs no other word."""
        listed = self._listed(word)
        if self._filed.keys().isdisjoint(word.forms) and not listed:
            return []
        found = {phrase for mark in word.forms for phrase in self._filed.get(mark, ())}
        found = {phrase for phrase in found if phrase.length > 1 or not phrase.first.isdisjoint(word.marks)}
        found.update(listed)
        if len(found) < 2:
            return list(found)
        exact = [mark for mark in word.forms if spells(word.key, mark)]
        ranked = sorted(found, key=lambda it: (it.priority, it.first.isdisjoint(exact), it.order, it.spelled))
        alone = next((index for index, phrase in enumerate(ranked) if phrase.is_alone), len(ranked))
        return ranked[: alone + 1]

    def _listed(self, word: Word) -> list[Phrase]:
        phrases = []
        for column, options, order in self.columns:
            for mark in word.marks:
                if mark in column.words and (rule := column.rule_for(mark)):
                    phrases.append(Phrase(rule, options, order, self._settings))
        return phrases
