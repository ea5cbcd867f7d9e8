"""Checks of what describes a language: settings, rewrites, word classes and tables."""

import re
from collections import Counter

from eliza.script.checks.common import CONTROL, MAX_NUMBER, Checks, is_within
from eliza.script.faults import shown
from eliza.script.language import Include, Options, Rewrite, Table, WordClass
from eliza.script.note import Note
from eliza.script.rules import Affix, Part
from eliza.script.settings import CHOICES, LISTS, NUMBERS, Settings
from eliza.script.spelling import SPELLINGS

MAX_PLAIN = 4  # letters that may be typed for one


class LanguageChecks(Checks):
    def check_settings(self, settings: Settings) -> None:
        def note(name: str) -> Note:
            return settings.notes.get(name, settings.note)

        if not settings.extended and settings != Settings():
            self.extended(settings.note, "settings")
        for name, choices in CHOICES.items():
            if getattr(settings, name) not in choices:
                self.fault(note(name), f"{name.replace('_', '-')} must be {' or '.join(choices)}")
        for name in LISTS:
            if any(not text or CONTROL.search(text) for text in getattr(settings, name)):
                self.fault(note(name), f"{name} holds an empty text or a control character")
        for name in NUMBERS:
            least = 0 if name in ("cued_rank", "slips") else -MAX_NUMBER
            if (number := getattr(settings, name)) is not None and not is_within(number, least):
                self.fault(note(name), f"{name.replace('_', '-')} is a whole number from {least:,} to {MAX_NUMBER:,}")
        if len(settings.messages) != 4:
            self.fault(note("messages"), "there must be four messages", 'put each in "quotes"')
        if not re.fullmatch("[A-Za-z]{2,8}(-[A-Za-z0-9]{1,8})*", settings.language):
            self.fault(note("language"), "language must be a code such as en, pl or pt-BR")
        for elision in settings.elisions:
            if not re.fullmatch(r"[^\W\d_]+['’-]", elision):
                self.fault(note("elisions"), f"{shown(elision)} is not an elision", "write letters, then ' or -")
        self.alike(note("alike"), settings.alike)

    def alike(self, note: Note, pairs: tuple[tuple[str, str], ...]) -> None:
        """A pair that differs only as capitals do, such as `(ß ss)`, says nothing new and does no harm."""
        fold = SPELLINGS["modern"].fold
        telling = [(letter, plain) for letter, plain in pairs if fold(letter) != fold(plain)]
        accented = Counter(fold(letter) for letter, _ in telling)
        for letter, plain in telling:
            if len(fold(letter)) != 1 or not (letter.isalpha() and plain.isalpha()) or len(plain) > MAX_PLAIN:
                message = (
                    f"({shown(letter)} {shown(plain)}) is not a letter, then up to {MAX_PLAIN} that may be typed for it"
                )
                self.fault(note, message)
            elif not accented.keys().isdisjoint(fold(plain)) or accented[fold(letter)] > 1:
                self.fault(note, f"({letter} {plain}) clashes with another pair", "give a letter one plain form")

    def options(self, note: Note, options: Options, echo: bool = False) -> None:
        self.words(note, *options.keys, *options.tags, *options.sets, *options.clears)
        for word in options.keys:
            self.keyword(note, word)
        self.phrase(note, options.after, edges=True)
        self.phrase(note, options.before, edges=True)
        if echo and options != Options(after=options.after, before=options.before):
            self.fault(note, "@echo acts after matching, so it takes only @after and @before")

    def rewrite(self, rule: Rewrite, echo: bool) -> None:
        if not rule.phrase:
            self.fault(rule.note, "the rewrite has nothing to look for")
        self.phrase(rule.note, rule.phrase)
        self.options(rule.note, rule.options, echo)
        ends = [element.ending for element in rule.phrase if isinstance(element, Affix)]
        for item in rule.becomes or ():
            if isinstance(item, Part):
                self.part(rule.note, item, len(rule.phrase))
            elif isinstance(item, Affix):
                self.affix(rule.note, item)
                if not ends or ends.pop(0) != item.ending:
                    self.fault(rule.note, "each stem or ending after the = replaces one like it before the =, in order")
            else:
                self.words(rule.note, item)

    def include(self, include: Include, most: int) -> None:
        if not 1 <= len(include.columns) <= most or not all(1 <= column <= MAX_NUMBER for column in include.columns):
            self.fault(
                include.note, f"@include takes {'one or two columns' if most > 1 else 'one column'}, counted from 1"
            )
        if CONTROL.search(include.name) or include.name not in self.lists:
            self.fault(include.note, f"there is no list {shown(include.name)}")

    def word_class(self, word_class: WordClass) -> None:
        note, options = word_class.note, word_class.options
        self.options(note, options)
        if options.after or options.before or options.quiet or options.plain:
            self.fault(note, "@after, @before, @quiet and @plain belong to @rewrite")
        for member in word_class.members:
            if isinstance(member, Include):
                self.include(member, 1)
            else:
                self.element(note, member, affixes=True)

    def table(self, table: Table) -> None:
        self.words(table.note, table.name)
        for change in table.changes:
            self.element(change.note, change.old, affixes=True)
            if isinstance(change.old, str):
                self.words(change.note, change.new)
            elif change.new:
                self.affix(change.note, change.old._replace(text=change.new))
