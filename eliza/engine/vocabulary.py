"""An index of all the words, stems and endings that a script names, apart from those of its cues."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from eliza.engine.alike import Alike
from eliza.engine.forms import Affixes, Spellings, members
from eliza.engine.word_lists import Column
from eliza.engine.words import Marks, Memo, marks_for
from eliza.script.language import Include, Options, Rewrite
from eliza.script.model import Script
from eliza.script.rules import Affix, Pattern
from eliza.script.tokens import Tokeniser


class Vocabulary:
    def __init__(self, script: Script) -> None:
        self._script, self._settings, self.alike = script, script.settings, Alike(script.settings.alike)
        key, lists = self._settings.key, {each.name: each for each in script.lists}
        forms = chain(*(each.rules for each in script.rewrites), *(each.members for each in script.classes))
        includes = dict.fromkeys(each for each in forms if isinstance(each, Include))
        self.columns = {include: Column(include, lists[include.name], self._settings) for include in includes}
        self.tokeniser = Tokeniser(self._settings, self._known_whole() if self._settings.elisions else ())
        self.class_phrases: list[tuple[Pattern, Options]] = []
        self._classes: defaultdict[str, list[int]] = defaultdict(list)  # by mark, the numbers of a word's classes
        named = dict.fromkeys(self._file_classes())
        self._own_rule = {key(word) for word in self._rewritten_alone()}
        for phrase in self._phrases():
            named |= dict.fromkeys(self._cut(phrase, self.tokeniser))
        for locked in script.locked:
            named |= dict.fromkeys(self._cut(tuple(chain(*locked.phrases)), Tokeniser(self._settings)))
        words = [word for word in named if isinstance(word, str)]
        self.names = {key(word) for word in words if word[:1].isupper() and not word[1:].isupper()}
        self._words = dict.fromkeys(map(key, words))
        self._entry_words = dict.fromkeys(map(key, self._in_entries())) if self.alike else {}
        listed = [column.words for column in self.columns.values()]
        self._listed = frozenset().union(*listed)
        self._class_marks, self._classes_by_marks = frozenset(self._classes), Memo(self._classes_of)
        self.spellings = Spellings(self.alike, chain(self._entry_words, self._words, *listed))
        self.stems, self.endings = (Affixes(self._settings, named, ending=ending) for ending in (False, True))

    def lists(self, key: str) -> list[str]:
        """The mark of each list in which this word heads a row."""
        return [column.mark for column in self.columns.values() if key in column.words] if key in self._listed else []

    def classes(self, marks: Marks) -> list[Options]:
        """The options of every class that a word with these marks is in, in the script's order."""
        return self._classes_by_marks[self._class_marks & marks]

    def _classes_of(self, marks: Marks) -> list[Options]:
        numbers = {number for mark in marks for number in self._classes[mark]}
        return [self._script.classes[number].options for number in sorted(numbers)]

    def knows(self, key: str) -> bool:
        """Whether something is about this very spelling, so that it stands for no other."""
        return key in self._entry_words or key in self._classes or key in self._own_rule or key in self._listed

    def is_common(self, key: str) -> bool:
        """Whether the script spells this word, and not as a name."""
        return key not in self.names and (key in self._words or key in self._listed)

    def _cut(self, phrase: Pattern, tokeniser: Tokeniser) -> Iterator[str | Affix]:
        return chain.from_iterable(map(tokeniser.member, members(phrase)))

    def _file_classes(self) -> Iterator[str | Affix]:
        for number, word_class in enumerate(self._script.classes):
            for member in word_class.members:
                if isinstance(member, Include):
                    self._classes[self.columns[member].mark].append(number)
                    cuts = [tuple(self._cut(rule.phrase, self.tokeniser)) for rule in self.columns[member].unusual]
                else:
                    cuts = [self.tokeniser.member(member)]
                for cut in cuts:
                    if len(cut) == 1:
                        self._classes[min(marks_for(cut[0], self._settings))].append(number)
                    elif cut:
                        self.class_phrases.append((cut, word_class.options))
                    yield from cut

    def _rewrites(self) -> Iterator[tuple[Rewrite, Options]]:
        for group in self._script.rewrites:
            for rule in group.rules:
                for each in self.columns[rule].unusual if isinstance(rule, Include) else [rule]:
                    yield each, each.options.within(group.options)

    def _phrases(self) -> Iterator[Pattern]:
        return (options.after + rule.phrase + options.before for rule, options in self._rewrites())

    def _rewritten_alone(self) -> Iterator[str]:
        for rule, options in self._rewrites():
            if len(rule.phrase) == 1 and not (options.after or options.before or options.plain):
                yield from (word for word in members(rule.phrase) if isinstance(word, str))

    def _in_entries(self) -> Iterator[str]:
        """The words that entries, patterns and the delimiters name."""
        entries = self._script.entries
        rules = chain(*(entry.rules for entry in entries), self._script.before_none)
        phrase = (*(entry.word for entry in entries if not entry.cues), *self._settings.delimiters)
        named = self._cut(tuple(chain(phrase, *(rule.pattern for rule in rules))), self.tokeniser)
        return (word for word in named if isinstance(word, str))

    def _known_whole(self) -> set[str]:
        """The keys of the words that have an entry, a class, a rewrite or a row to themselves."""
        words = chain(
            (entry.word for entry in self._script.entries if not entry.cues),
            (word for each in self._script.classes for word in each.members if isinstance(word, str)),
            (word for rule, _ in self._rewrites() if len(rule.phrase) == 1 for word in members(rule.phrase)),
            self._settings.delimiters,
            *(column.words for column in self.columns.values()),
        )
        keys = {self._settings.key(word) for word in words if isinstance(word, str)}
        return keys | set(map(self.alike.plain, keys))
