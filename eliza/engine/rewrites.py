"""Rewrites: one pass over the whole input, left to right. At each word the longest and most exact rule wins."""

from collections.abc import Iterable
from itertools import accumulate, chain
from typing import cast

from eliza.engine.lexicon import Lexicon
from eliza.engine.phrases import Phrases
from eliza.engine.tables import Tables
from eliza.engine.word_lists import Column
from eliza.engine.words import BEGINS_RUN, MEMO_SIZE, Marks, Memo, Reading, Text, Word, marks_for
from eliza.script.language import Include, Options, Rewrite, Rewrites
from eliza.script.rules import Affix, Element, Group, Part, Pattern

_WHOLE_WORD = 1000  # how exact a whole word is, where a stem or an ending is 100 and its length

TAKEN = Reading(())  # what is left of a word that a phrase has taken


def _exactness(element: Element) -> int:
    if isinstance(element, Group):
        return min(map(_exactness, element.words), default=0) - 1 if element.mark == "*" else 50
    if isinstance(element, Affix):
        return 100 + len(element.text)
    return _WHOLE_WORD if isinstance(element, str) else 0 if isinstance(element, int) else 50


def _spells(key: str, mark: str) -> bool:
    """Whether a word has the very letters of one of its marks, and not just ones that match alike."""
    kind, _, letters = mark.partition(":")
    return key.endswith(letters) if kind == "ending" else key.startswith(letters) if kind == "stem" else key == mark


class _Rule:
    """One way to type a rewrite, with the company that it asks for. With a `column`, it stands for each of its rows."""

    def __init__(self, rule: Rewrite, options: Options, spelling: tuple[Pattern, ...], order: int) -> None:
        self.rule, self.options, self.order = rule, options, order
        own = spelling[len(options.after) :][: len(rule.phrase)]
        self.elements = tuple(chain(*spelling))
        self.lead = sum(map(len, spelling[: len(options.after)]))  # words of company before its own
        self.bounds = list(accumulate(map(len, own), initial=0))  # of the words that each element takes
        self.length = self.bounds[-1]
        self.priority = (-len(self.elements) - options.plain, -sum(map(_exactness, self.elements)), -self.length)
        # An entry's substitute is more exact than a rule that asks only for a stem, an ending or a tag.
        self.yields = len(self.elements) == 1 and not options.plain and -self.priority[1] < _WHOLE_WORD - 1
        self.first: Marks = frozenset()
        self.column: Column | None = None

    def rank(self, word: Word) -> tuple[tuple[int, int, int], bool, int]:
        """The lowest wins."""
        if self.column:
            return self.priority, word.key not in self.column.words, self.order
        return self.priority, not any(_spells(word.key, mark) for mark in self.first & word.forms), self.order


class Rewriter:
    """The rewrites of one stage: those that act on the input, or those that act on an echo."""

    def __init__(self, groups: Iterable[Rewrites], lexicon: Lexicon, tables: Tables, *, memo: bool) -> None:
        self._lexicon, self._tables, self._settings = lexicon, tables, lexicon.settings
        self._phrases: Phrases[_Rule] = Phrases(memo=memo)
        self._applied = Memo(self._apply, MEMO_SIZE * memo).__getitem__
        for order, (rule, options) in enumerate((rule, group.options) for group in groups for rule in group.rules):
            if isinstance(rule, Rewrite):
                self._file(rule, rule.options.within(options), order)
                continue
            column = lexicon.vocabulary.columns[Include(rule.name, rule.columns)]
            self._file(Rewrite(("word",), note=rule.note), options, order, column)
            for row in column.unusual:
                self._file(Rewrite(row.phrase, row.becomes, note=rule.note), options, order)

    def __bool__(self) -> bool:
        return bool(self._phrases)

    def _file(self, rewrite: Rewrite, options: Options, order: int, column: Column | None = None) -> None:
        for spelling in self._lexicon.tokeniser.spellings(options.after + rewrite.phrase + options.before):
            if (rule := _Rule(rewrite, options, spelling, order)).length:
                tests = [marks_for(element, self._settings) for element in rule.elements]
                if column:
                    tests[rule.lead] = frozenset((column.mark,))
                rule.first, rule.column = tests[rule.lead], column
                self._phrases.add(tests[rule.lead :], rule, after=tests[: rule.lead])

    def rewrite(self, typed: list[Reading]) -> list[Reading]:
        """As many readings again: a phrase's stands for its first word, and TAKEN for each other."""
        readings, free = typed.copy(), 0
        for start, rule in self._winners(typed).items():
            if start >= free:
                taken = typed[start : (free := start + rule.length)]
                readings[start:free] = [self._applied((rule, *taken)), *[TAKEN] * (len(taken) - 1)]
        return readings

    def _winners(self, typed: list[Reading]) -> dict[int, _Rule]:
        """The best rule that fits at each place, from the left."""
        winners: dict[int, _Rule] = {}
        is_plain = None
        for rules, start, _ in self._phrases.find([reading.typed[0].forms for reading in typed]):
            for rule in rules if 0 <= start < len(typed) else ():
                (word,) = typed[start].typed
                if rule.yields and typed[start].line is not None:
                    continue
                if word.forms is not word.marks and rule.length == 1 and rule.first.isdisjoint(word.marks):
                    continue  # a spelling that the script knows stands for no other, except in a phrase
                if rule.options.plain:
                    if is_plain is None:
                        is_plain = self._lexicon.alike.is_plain("".join([each.typed[0].key for each in typed]))
                    if not is_plain:
                        continue
                rival = winners.setdefault(start, rule)
                if rule.priority < rival.priority or (
                    rule is not rival and rule.priority == rival.priority and rule.rank(word) < rival.rank(word)
                ):
                    winners[start] = rule
        return winners

    def _apply(self, rule_and_readings: tuple[object, ...]) -> Reading:
        rule, taken = cast(_Rule, rule_and_readings[0]), cast(tuple[Reading, ...], rule_and_readings[1:])
        reading, rewrite = Reading(tuple([each.typed[0] for each in taken])), rule.rule
        reading.line, first = rewrite.note.line, reading.typed[0]
        if not rule.options.quiet:
            for each in taken:
                reading.keywords += each.keywords
                reading.flags += each.flags
        reading.is_quiet = rule.options.quiet
        self._lexicon.add_options(reading, rule.options)
        if rule.column:
            rows = [mark for mark in first.marks if mark in rule.column.words]
            rewrite = rule.column.rule_for(first.key if first.key in rows else min(rows))
        if rewrite.becomes is not None:
            parts = [reading.typed[start:end] for start, end in zip(rule.bounds, rule.bounds[1:], strict=False)]
            reading.becomes = self._lexicon.placed(self._output(rewrite, parts), first)
        if rule.options.tags:
            reading.becomes = tagged(reading.becomes, self._lexicon.tags(rule.options.tags), each_word=True)
        return reading

    def _output(self, rewrite: Rewrite, parts: list[tuple[Word, ...]]) -> list[Word]:
        """What the right side of a rewrite makes of the words that its left side took."""
        lexicon, spelling = self._lexicon, self._settings.spelling
        affixed = [(part, it) for part, it in zip(parts, rewrite.phrase, strict=False) if isinstance(it, Affix)]
        output: list[Word] = []
        for item in rewrite.becomes or ():
            if isinstance(item, Part):
                for index, word in enumerate(parts[item.number - 1]):
                    written = lexicon.written(self._tables.apply(item.tables, word.token.lstrip()))
                    output += lexicon.placed(written, word) if index else written
            elif isinstance(item, Affix) and affixed:
                part, old = affixed.pop(0)
                changed = lexicon.alike.swap("".join([word.token.lstrip() for word in part]), old, item.text)
                output += lexicon.written(self._settings.lowered(changed) if spelling.keeps_case else changed)
            else:
                text = item if isinstance(item, str) else item.text
                output += lexicon.written(text if spelling.keeps_case else spelling.normalise(text))
        return output


def tagged(words: Text, tags: Marks, *, each_word: bool) -> tuple[Word, ...]:
    """The words as a phrase that has these tags, which `(/ TAG)` takes whole."""
    copies = tuple([word.copy() for word in words])
    if len(copies) > 1:
        copies[0].runs += ((tags, tuple([word.key for word in copies])),)
        copies[0].marks |= {BEGINS_RUN}
    for word in copies if each_word or len(copies) == 1 else ():
        word.marks, word.forms = word.marks | tags, word.forms | tags
    return copies
