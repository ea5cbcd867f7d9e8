"""Which words, tags and flags a rule can ever meet, once substitutions and rewrites have run."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from eliza.engine.alike import Alike
from eliza.engine.tables import Tables
from eliza.script.language import Include, Options, Rewrite, WordList, word_or_affix
from eliza.script.model import Script
from eliza.script.note import Note
from eliza.script.rules import Affix, Element, Group, Part, Pre, Rule
from eliza.script.tokens import tokenise
from eliza.workbench.lint.outline import every_rule, links_of


class Removal(NamedTuple):
    """What always takes a typed word's place, and where the script says so."""

    becomes: str
    note: Note


def listed(lists: Mapping[str, WordList], include: Include) -> Iterator[Rewrite]:
    """The rows of an include, as the rules that they stand for."""
    columns = [column - 1 for column in include.columns]
    for row in lists[include.name].rows if include.name in lists and min(columns) >= 0 else ():
        if max(columns) < len(row) and all(row[column] for column in columns):
            phrase, *becomes = (tuple(map(word_or_affix, row[column].split())) for column in columns)
            yield Rewrite(phrase, becomes[0] if becomes else None, note=include.note)


class Supply:
    """Errs one way only: a word that might reach a pattern is taken to reach it."""

    def __init__(self, script: Script) -> None:
        self._script, self._key, self._spelling = script, script.settings.key, script.settings.spelling
        self._alike, self._lists = Alike(script.settings.alike), {each.name: each for each in script.lists}
        self.rules: list[Rule] = list(every_rule(script))
        self.delimiters = frozenset(map(self._key, script.settings.delimiters))
        self._removals: dict[str, Removal] = {}
        self._words: set[str] = set()  # that something writes into the text, or leaves there
        self._affixes: set[Affix] = set()  # likewise, of any word that has one
        self._copies: dict[str | None, Note] = {}  # rewrites that copy a `1`, by the words that they write beside it
        self._raised_with: defaultdict[str, set[str]] = defaultdict(set)
        self._tables = Tables(script.tables, script.settings)
        self._table_names = {self._key(table.name) for table in script.tables}
        self._gather()
        self._affix_shapes = {(len(affix.text), affix.ending) for affix in self._affixes}

    @cached_property
    def options(self) -> list[Options]:
        groups = self._script.rewrites
        inner = [rule.options for group in groups for rule in group.rules if isinstance(rule, Rewrite)]
        return [*(each.options for each in groups), *(each.options for each in self._script.classes), *inner]

    @cached_property
    def flags(self) -> dict[str, str]:
        """The flags that something sets, and the slots that something fills, by key."""
        sets = [each.sets for each in self.rules] + [each.sets for each in self.options]
        sets += [(name,) for rule in self.rules for name, _ in rule.stores]
        return {self._key(flag): flag for flags in sets for flag in flags}

    @cached_property
    def tags(self) -> dict[str, bool]:
        """Each tag's key, and whether a word that has it can stand in the text."""
        tags = {self._key(tag): True for options in self.options for tag in options.tags}
        for entry in self._script.entries:
            for tag in map(self._key, entry.tags):
                tags[tag] = (
                    tags.get(tag) or bool(self.copier) or self.is_written(entry.word) or not self.removal(entry.word)
                )
        return tags

    @cached_property
    def typed_tags(self) -> set[str]:
        """The keys of the tags that words have before any rewrite, as cues see them."""
        tags = [entry.tags for entry in self._script.entries] + [each.options.tags for each in self._script.classes]
        return {self._key(tag) for each in tags for tag in each}

    @cached_property
    def uncut(self) -> set[str]:
        """The keywords that may see delimiters: the `first`, those that are expected, and those that they link to."""
        reached: set[str] = set()
        waiting = [self._script.settings.first, *(rule.expect for rule in self.rules)]
        while waiting:
            if (entry := self._script.entry(waiting.pop())) and self._key(entry.word) not in reached:
                reached.add(self._key(entry.word))
                waiting += (link.target for link in links_of(entry))
        return reached

    def removal(self, word: str) -> Removal | None:
        return self._removals.get(self._key(word))

    def raised_with(self, word: str) -> set[str]:
        """The keywords that are raised by typing something that becomes this word."""
        return self._raised_with[self._key(word)]

    def words_of(self, element: str) -> tuple[str, ...]:
        """The words that a pattern asks for by this one. A phrase that the script knows as one is not taken apart."""
        if self._spelling.keeps_case and self._key(element) not in self._known:
            return tokenise(element, self._script.settings) or (element,)
        return (element,)

    def is_typable(self, word: str) -> bool:
        """As one word or, in modern text, as a phrase."""
        return bool(self._spelling.cut(word)) if self._spelling.keeps_case else self.is_one_word(word)

    @cached_property
    def _known(self) -> set[str]:
        members = (member for each in self._script.classes for member in each.members if isinstance(member, str))
        return {self._key(word) for word in (*members, *(entry.word for entry in self._script.entries))}

    def is_one_word(self, word: str) -> bool:
        """Whether typing this gives one word, and not several or none."""
        return [token.lstrip(" ").upper() for token in self._spelling.cut(word)] == [self._key(word)]

    def is_written(self, word: str) -> bool:
        """Whether a substitute, a rewrite or a PRE may put this word into the text."""
        plain = self._plain(word)
        affixes = (Affix(plain[-size:] if ending else plain[:size], ending) for size, ending in self._affix_shapes)
        return plain in self._words or not self._affixes.isdisjoint(affixes)

    @property
    def copier(self) -> Note | None:
        """A rewrite that copies any word at all, and so lets it past substitution."""
        return next(iter(self._copies.values()), None)

    def awaits_copy(self, neighbours: Iterable[Element]) -> bool:
        """Whether a pattern's word stands where a rewrite puts the word that it copies, and so may be meant for it."""
        elements = [word for each in neighbours for word in (each.words if isinstance(each, Group) else [each])]
        words = {self._plain(word) for word in elements if isinstance(word, str)}
        return not self._copies.keys().isdisjoint(words) or (None in self._copies and bool(words))

    def _plain(self, word: str) -> str:
        return self._alike.plain(self._key(word))

    def _gather(self) -> None:
        script = self._script
        rules: dict[Rewrite | Include, Options] = {}  # a list that is included many times is read once
        for group in script.rewrites:
            for rule in () if group.echo else group.rules:
                rules.setdefault(rule, group.options)
        for rule, options in rules.items():
            for rewrite in listed(self._lists, rule) if isinstance(rule, Include) else [rule]:
                self._rewrite(rewrite, rewrite.options.within(options))
        for entry in script.entries:
            if entry.substitute is not None and self._key(entry.word) not in self.delimiters:
                self._removals.setdefault(self._key(entry.word), Removal(entry.substitute, entry.note))
                self._write([entry.substitute])
                for word in entry.substitute.split():
                    self.raised_with(word).add(self._key(entry.word))
        for action in (action for rule in self.rules for action in rule.actions if isinstance(action, Pre)):
            self._write(item for item in action.template.items if isinstance(item, str))

    def _rewrite(self, rewrite: Rewrite, options: Options) -> None:
        output = list(self._output(rewrite))
        for index, element in enumerate(output):
            if isinstance(element, int):
                for beside in output[max(0, index - 1) : index] + output[index + 1 : index + 2] or [1]:
                    for word in beside.words if isinstance(beside, Group) and beside.mark == "*" else [beside]:
                        self._copies.setdefault(self._plain(word) if isinstance(word, str) else None, rewrite.note)
        self._write(output)
        raised = [self._key(word) for word in (*options.keys, *rewrite.phrase) if isinstance(word, str)]
        for item in rewrite.becomes or ():
            if isinstance(item, str):
                self.raised_with(item).update(raised)
        match rewrite:
            case Rewrite((str(word),), tuple(becomes)) if not (options.after or options.before or options.plain):
                spelled = " ".join(item for item in becomes if isinstance(item, str))
                self._removals.setdefault(self._key(word), Removal(spelled, rewrite.note))

    def _output(self, rewrite: Rewrite) -> Iterator[Element]:
        """What a rewrite writes, with `1` for a word that could be any."""
        for item in rewrite.phrase if rewrite.becomes is None else rewrite.becomes:
            if not isinstance(item, Part):
                yield item
                continue
            for copied in rewrite.phrase[item.number - 1 : item.number]:
                choices = copied.words if isinstance(copied, Group) and copied.mark == "*" else (copied,)
                words = [word for word in choices if isinstance(word, str) and self.is_one_word(word)]
                if not item.tables:
                    yield copied
                elif len(words) == len(choices) and self._table_names.issuperset(map(self._key, item.tables)):
                    yield Group("*", (*words, *(self._tables.apply(item.tables, word.lower()) for word in words)))
                else:
                    yield 1

    def _write(self, elements: Iterable[Element]) -> None:
        for element in elements:
            if isinstance(element, str):
                pieces = [element, *self._spelling.cut(element), *element.split()]
                self._words.update(self._plain(piece.strip(" ") or piece) for piece in pieces)
            elif isinstance(element, Affix):
                self._affixes.add(element._replace(text=self._plain(element.text)))
            elif isinstance(element, Group) and element.mark == "*":
                self._write(element.words)
            elif isinstance(element, Group):
                for tag in element.words:
                    self._write(self._tagged.pop(self._key(str(tag)), ()))

    @cached_property
    def _tagged(self) -> dict[str, list[Element]]:
        """The typed words, stems and endings that have each tag. `_write` takes out those that it has seen."""
        tagged: defaultdict[str, list[Element]] = defaultdict(list)
        for entry in self._script.entries:
            for tag in entry.tags:
                tagged[self._key(tag)].append(entry.word)
        for word_class in self._script.classes:
            for member in word_class.members if word_class.options.tags else ():
                rows = listed(self._lists, member) if isinstance(member, Include) else [Rewrite((member,))]
                words = [word for row in rows for word in row.phrase]
                for tag in word_class.options.tags:
                    tagged[self._key(tag)] += words
        return tagged
