"""What a script's rewrites, word classes and locked phrases say about words, apart from its entries."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

from eliza.engine.affixes import Affixes
from eliza.engine.alike import Alike, Spellings
from eliza.engine.contexts import Contexts
from eliza.engine.locks import context_of
from eliza.engine.rewriting import Column, RewriteIndex, as_cut
from eliza.engine.words import Lock, Marks, marks_for
from eliza.script.language import Include, Options, Rewrites, WordClass, WordList
from eliza.script.model import Script
from eliza.script.rules import Affix, Element, Group, Locked, may_be_edge
from eliza.script.settings import Settings


def members(elements: Iterable[Element]) -> Iterator[str | Affix]:
    """The words, stems and endings that a pattern names."""
    for element in elements:
        if isinstance(element, str | Affix):
            yield element
        elif isinstance(element, Group) and element.mark == "*":
            yield from members(element.words)


class Vocabulary:
    def __init__(
        self,
        settings: Settings,
        rewrites: tuple[Rewrites, ...],
        classes: tuple[WordClass, ...],
        locked: tuple[Locked, ...],
        word_lists: tuple[WordList, ...],
    ) -> None:
        self._settings, self.alike = settings, Alike(settings.alike)
        lists = {each.name: each for each in word_lists}
        self.rewrites = RewriteIndex((each for each in rewrites if not each.echo), lists, settings)
        self.echoes = RewriteIndex((each for each in rewrites if each.echo), lists, settings)
        self._classes: defaultdict[str, list[tuple[int, Options]]] = defaultdict(list)
        self._class_columns: list[tuple[Column, int, Options]] = []
        self._locks: defaultdict[str, list[Lock]] = defaultdict(list)
        named = [*self._file_classes(classes, lists)]
        for phrase in self.rewrites.phrases + self.echoes.phrases:
            named += members(phrase.elements + as_cut(phrase.options.after + phrase.options.before, settings))
        named += self._file_locked(locked, Counter(named))
        locks = dict.fromkeys(chain.from_iterable(self._locks.values()))
        self.contexts = Contexts(chain(self.rewrites.contexts, self.echoes.contexts, map(context_of, locks)))

        words = dict.fromkeys(word for word in named if isinstance(word, str))
        affixes = dict.fromkeys(affix for affix in named if isinstance(affix, Affix))
        self._capitalised = {settings.key(word) for word in words if word[:1].isupper() and not word[1:].isupper()}
        self._words = dict.fromkeys(map(settings.key, words))
        self._columns = [each[0] for each in self.rewrites.columns + self.echoes.columns + self._class_columns]
        self.spellings = Spellings(self.alike, chain(self._words, *(column.words for column in self._columns)))
        self._stems = Affixes(self.alike, (settings.key(it.text) for it in affixes if not it.ending), ending=False)
        self._endings = Affixes(self.alike, (settings.key(it.text) for it in affixes if it.ending), ending=True)
        self._has_affixes = bool(affixes)
        options = [each.options for each in self.rewrites.phrases] + [each.options for each in rewrites + classes]
        self.has_flags = any(each.sets or each.clears for each in options)

    def _file_classes(self, classes: tuple[WordClass, ...], lists: dict[str, WordList]) -> Iterator[str | Affix]:
        for order, word_class in enumerate(classes):
            for member in word_class.members:
                found: Iterable[Element] = ()
                if isinstance(member, Include):
                    column = Column(member, lists[member.name], self._settings)
                    self._class_columns.append((column, order, word_class.options))
                    found = [rule.phrase[0] for rule in column.unusual if len(rule.phrase) == 1]
                for each in members(found if isinstance(member, Include) else [member]):
                    (mark,) = marks_for(each, self._settings)
                    self._classes[mark].append((order, word_class.options))
                    yield each

    def _file_locked(self, locked: tuple[Locked, ...], uses: Counter[str | Affix]) -> Iterator[str | Affix]:
        """A phrase is filed under its *anchor*: the word likely to be rarest, being long and little used elsewhere."""

        def commonness(element: Element) -> float:
            words = members([element])
            return (
                math.inf
                if may_be_edge(element) or element == 1
                else sum((1 + 9 * uses[it]) / _letters(it) ** 2 for it in words)
            )

        for number, entry in enumerate(locked):
            for phrase in entry.phrases:
                if elements := as_cut(phrase, self._settings):
                    tests = tuple(marks_for(element, self._settings) for element in elements)
                    place = elements.index(min(elements, key=commonness))
                    for mark in tests[place]:
                        self._locks[mark].append((number, place, tests))
                    yield from members(elements)

    def affixes(self, key: str) -> list[str]:
        """The mark of each stem and ending that a word has."""
        if not self._has_affixes:
            return []
        plain = self.alike.plain(key)
        return self._stems.marks(key, plain) + self._endings.marks(key, plain)

    def classes(self, marks: list[str]) -> list[Options]:
        """The options of every class that a word with these marks is in, in the script's order."""
        found: dict[int, Options] = {}
        for mark in marks:
            if mark in self._classes:
                found.update(self._classes[mark])
        for column, order, options in self._class_columns:
            if not column.words.keys().isdisjoint(marks):
                found[order] = options
        return [found[order] for order in sorted(found)] if found else []

    def locks(self, marks: Marks) -> tuple[Lock, ...]:
        if self._locks.keys().isdisjoint(marks):
            return ()
        return tuple([lock for mark in marks for lock in self._locks.get(mark, ())])

    def knows(self, key: str) -> bool:
        """Whether this very spelling has a class or a rewrite of its own, and so stands for no other."""
        return bool(self.classes([key])) or self.rewrites.knows(key) or self.echoes.knows(key)

    def is_common(self, key: str) -> bool:
        """Whether the script spells this word, and not as a name."""
        return key not in self._capitalised and (key in self._words or any(key in it.words for it in self._columns))

    def is_name(self, key: str) -> bool:
        return key in self._capitalised


def _letters(member: str | Affix) -> int:
    return len(member if isinstance(member, str) else member.text)


_shared = lru_cache(maxsize=4)(lambda lines, *forms: Vocabulary(*forms))


def vocabulary_of(script: Script) -> Vocabulary:
    """Scripts that differ only in their entries, as evolved ones do, share one."""
    lines = tuple(rule.note.line for group in script.rewrites for rule in group.rules)  # which traces quote
    return _shared(lines, script.settings, script.rewrites, script.classes, script.locked, script.lists)
