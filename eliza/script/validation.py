"""The one validator, for written and evolved scripts alike. A valid script prints, reads back and answers any text."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache

from eliza.script.faults import Fault, ScriptError, nearest, shown
from eliza.script.language import Include, Options, Rewrite, Table, WordClass
from eliza.script.model import Script
from eliza.script.note import Note, file_of, line_name
from eliza.script.rules import (
    BREAK,
    EDGE,
    JOIN,
    NONE,
    OFFERS,
    START,
    Action,
    Affix,
    Choice,
    Cue,
    Element,
    Entry,
    Fact,
    Group,
    Item,
    Link,
    Locked,
    Memory,
    Part,
    Pattern,
    Pre,
    Recall,
    Remember,
    Rule,
    Template,
    every_item,
    may_be_edge,
)
from eliza.script.settings import CHOICES, LISTS, NUMBERS, Settings
from eliza.script.spelling import SPELLINGS
from eliza.script.tokens import Tokeniser

MAX_NUMBER = 999_999_999
MAX_PHRASE = 50  # words in a rewrite, its context or a locked phrase
MAX_PLAIN = 4  # letters that may be typed for one
MAX_SPELLINGS = 10_000  # ways to type a phrase whose groups hold phrases
MAX_SUGGESTIONS = 25  # each costs a pass over all the names

_CONTROL = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
_UNWRITABLE_IN_1966 = re.compile("^[0-9]|[()=]")
_AFFIX = re.compile(r'[^\s"();=@-]([^\s"();=]*[^\s"();=-])?')
_EXTENDED = "put (@settings) at the top of the script"


def validate(script: Script) -> Script:
    """Return the script, or raise a ScriptError that lists all its faults."""
    if found := faults(script):
        raise ScriptError(found)
    return script


def faults(script: Script, reading: Iterable[Fault] = ()) -> list[Fault]:
    """Every fault: first those visible on the spot (with a reader's), then the names that lead nowhere."""
    validator = _Validator(script)
    validator.run()
    return _in_order([*reading, *validator.local]) + _in_order(validator.dangling)


def _in_order(found: list[Fault]) -> list[Fault]:
    return [fault for _, fault in sorted({(file_of(fault.line), fault) for fault in found})]


@lru_cache(maxsize=1 << 16)
def _word_fault(word: str, text: str, extended: bool) -> str:
    if not word:
        return "a word is empty"
    if _CONTROL.search(word):
        return f"{shown(word)!r} holds a control character"
    if text == "1966" and SPELLINGS[text].normalise(word) != word:
        return f"{shown(word)} is not spelled as in 1966, where it would be {shown(SPELLINGS[text].normalise(word))}"
    if not extended and _UNWRITABLE_IN_1966.search(word):
        return f"{shown(word)} cannot be written in the 1966 notation"
    return ""


class _Validator:
    def __init__(self, script: Script) -> None:
        self.script, self.settings = script, script.settings
        self.local: list[Fault] = []
        self.dangling: list[Fault] = []
        self.lists = {each.name for each in script.lists}

    @cached_property
    def tables(self) -> set[str]:
        return {self.settings.key(table.name) for table in self.script.tables}

    @cached_property
    def tokeniser(self) -> Tokeniser:
        return Tokeniser(self.settings)

    def fault(self, note: Note, message: str, fix: str = "") -> None:
        self.local.append(Fault.at(note, message, fix))

    def extended(self, note: Note, what: str) -> None:
        if not self.settings.extended:
            self.fault(note, f"the 1966 notation has no {what}", _EXTENDED)

    def words(self, note: Note, *words: str) -> None:
        text, extended = self.settings.text, self.settings.extended
        for word in words:
            if message := _word_fault(word, text, extended):
                self.fault(note, message)

    def missing(self, note: Note, message: str, name: str, known: Iterable[str], fix: str) -> None:
        suggestion = nearest(name, known) if len(self.dangling) < MAX_SUGGESTIONS else ""
        self.dangling.append(Fault.at(note, message, suggestion or fix))

    def keyword(self, note: Note, word: str) -> None:
        entry = self.script.entry(word)
        if entry is None or not entry.is_keyword:
            keywords = (entry.word for entry in self.script.entries if entry.is_keyword)
            self.missing(note, f"{shown(word)} is not a keyword", word, keywords, "give it an entry with a rule")

    def unique(self, what: str, named: Iterable[tuple[str, Note]]) -> None:
        seen: dict[str, Note] = {}
        for name, note in named:
            if (key := self.settings.spelling.normalise(name).upper()) in seen:
                where = f" on {line_name(seen[key].line)}" if seen[key].line else ""
                self.fault(note, f"{shown(name)} already has {what}{where}", "merge the two")
            seen.setdefault(key, note)

    def run(self) -> None:
        script = self.script
        self.check_settings(self.settings)
        if self.settings.text not in SPELLINGS:
            return
        self.greeting(script.opening)
        self.unique("an entry", ((entry.word, entry.note) for entry in script.entries))
        self.unique("a table", ((table.name, table.note) for table in script.tables))
        for entry in script.entries:
            self.entry(entry)
        if self.settings.first:
            note = self.settings.notes.get("first", self.settings.note)
            self.action(Link(self.settings.key(self.settings.first), note=note), 0)
        self.memory(script.memory)
        self.none(script)
        if script.locked or script.rewrites or script.classes or script.tables or script.lists:
            self.extended(Note(), "locked entries, rewrites, word classes, tables or lists")
        for locked in script.locked:
            self.locked(locked)
        for rewrites in script.rewrites:
            self.options(rewrites.note, rewrites.options, rewrites.echo)
            for rule in rewrites.rules:
                if isinstance(rule, Include):
                    self.include(rule, 2)
                else:
                    self.rewrite(rule, rewrites.echo)
                options = rule.options.within(rewrites.options) if isinstance(rule, Rewrite) else rewrites.options
                self.spellings(rule.note, options.after + getattr(rule, "phrase", ()) + options.before)
        for word_class in script.classes:
            self.word_class(word_class)
        for table in script.tables:
            self.table(table)
        if len(self.lists) < len(script.lists):
            self.fault(script.lists[-1].note, "two lists have the same name")

    def check_settings(self, settings: Settings) -> None:
        def note(name: str) -> Note:
            return settings.notes.get(name, settings.note)

        if not settings.extended and settings != Settings():
            self.extended(settings.note, "settings")
        for name, choices in CHOICES.items():
            if getattr(settings, name) not in choices:
                self.fault(note(name), f"{name.replace('_', '-')} must be {' or '.join(choices)}")
        for name in LISTS:
            if any(not text or _CONTROL.search(text) for text in getattr(settings, name)):
                self.fault(note(name), f"{name} holds an empty text or a control character")
        for name in NUMBERS:
            least = 0 if name in ("cued_rank", "slips") else -MAX_NUMBER
            if (number := getattr(settings, name)) is not None and not _is_within(number, least):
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

    def greeting(self, opening: Template) -> None:
        """Numbers in a greeting are words: there is nothing yet for them to copy."""
        if any(item is not JOIN and not isinstance(item, str) for item in opening.items):
            self.fault(opening.note, "a greeting holds only words")
        else:
            self.items(opening.note, tuple("N" if _is_number(item) else item for item in opening.items), 0)

    def entry(self, entry: Entry) -> None:
        self.words(entry.note, entry.word, *(tag for tag in entry.tags if not _is_number(tag)))
        if entry.word in ("NONE", "MEMORY"):
            self.extended(entry.note, f"entry for the word {entry.word}")
        if entry.substitute is not None:
            self.words(entry.note, entry.substitute)
        if not 0 <= entry.rank <= MAX_NUMBER:
            self.fault(entry.note, f"a rank is a number from 0 to {MAX_NUMBER:,}")
        for rule in entry.rules:
            self.rule(rule)
        if entry.link:
            self.action(entry.link, 0)
        if entry.cues or entry.question:
            self.extended(entry.note, "cues or questions")
            if not entry.is_keyword:
                self.fault(entry.note, f"{shown(entry.word)} has no reply to give", "add a rule: ((0) (a reply))")
            if _CONTROL.search(entry.question):
                self.fault(entry.note, "a question is one line, with no control character")
        for cue in entry.cues:
            self.cue(cue.note if cue.note.line else entry.note, cue)

    def cue(self, note: Note, cue: Cue) -> None:
        if not _is_within(cue.weight, -MAX_NUMBER):
            self.fault(note, f"a weight is a whole number, of at most {MAX_NUMBER:,} either way")
        for condition in cue.conditions:
            if isinstance(condition, Fact):
                self.fact(note, condition)
            elif all(map(may_be_edge, condition)) or any(isinstance(element, int) for element in condition):
                self.fault(note, "a cue's phrase needs a word or a mark, and holds no count")
            else:
                self.phrase(note, condition, edges=True, digits=True)

    def fact(self, note: Note, fact: Fact) -> None:
        """It may name an entry that has been struck out, and then never holds."""
        if fact.kind == "heard":
            self.element(note, fact.name, affixes=True, digits=True)
        elif fact.kind not in ("after", "said", "when") or not isinstance(fact.name, str):
            self.fault(note, "a fact is (@after ENTRY), (@said ENTRY), (@heard WORD) or (@when FLAG)")
        else:
            self.words(note, fact.name)

    def rule(self, rule: Rule) -> None:
        if not rule.pattern:
            self.fault(rule.note, "the pattern is empty", "(0) matches any text")
        for element in rule.pattern:
            self.element(rule.note, element, affixes=False)
        if not rule.actions:
            self.fault(rule.note, "the rule has no reply", "put one in brackets after the pattern")
        for action in rule.actions:
            if action == _NEWKEY_AS_WORD:
                self.extended(action.note, "reply that is the one word NEWKEY")
            self.action(action, len(rule.pattern))
        self.dialogue(rule, len(rule.pattern))

    def dialogue(self, rule: Rule, parts: int) -> None:
        """A rule's guards and effects."""
        if rule.flags or rule.after or rule.has_effects:
            self.extended(rule.note, "flags, slots or events")
            self.words(rule.note, *rule.flags, *rule.events)
            self.words(rule.note, *rule.after)
            for name in rule.after:
                if self.settings.key(name) not in (NONE, START):
                    self.keyword(rule.note, name)
            for _, part in rule.stores:
                self.part(part.note if part.note.line else rule.note, part, parts)
            if rule.expect:
                self.action(Link(rule.expect, note=rule.note), 0)

    def element(
        self, note: Note, element: Element, *, affixes: bool, edges: bool = False, digits: bool = False
    ) -> None:
        if isinstance(element, str):
            self.words(note, element)
        elif isinstance(element, int):
            if not 0 <= element <= MAX_NUMBER:
                self.fault(note, f"a count is a number from 0 to {MAX_NUMBER:,}")
        elif isinstance(element, Group):
            if element.mark not in ("*", "/", "") or (
                not element.mark and str(next(iter(element.words), "-"))[:1] in "*/"
            ):
                self.fault(note, "a group starts with * or /")
            for word in element.words:
                lists = element.mark == "*"
                self.element(note, word, affixes=affixes and lists, edges=edges and lists, digits=digits)
        elif isinstance(element, Affix) and affixes:
            self.affix(note, element, digits=digits)
        elif not (element is EDGE and edges):
            self.fault(note, "stems, endings and @edge cannot stand here", "tag such words with @words")

    def affix(self, note: Note, affix: Affix, *, digits: bool = False) -> None:
        if not _AFFIX.fullmatch(affix.text) or (_is_number(affix.text[0]) and not digits):
            self.fault(note, f"{shown(affix.text)!r} cannot be a stem or an ending")
        self.words(note, affix.text)

    def action(self, action: Action, parts: int) -> None:
        if isinstance(action, Template):
            self.items(action.note, action.items, parts)
        elif isinstance(action, Link):
            self.words(action.note, action.target)
            self.keyword(action.note, action.target)
        elif isinstance(action, Pre):
            self.action(action.template, parts)
            self.action(action.link, parts)
            if not all(map(_fits_pre, action.template.items)):
                self.fault(action.note, "a PRE template holds only words and part numbers")
        elif isinstance(action, Remember):
            self.extended(action.note, "@remember")
            self.action(action.template, parts)
            self.no_offers(action.template, "a memory")

    def no_offers(self, template: Template, what: str) -> None:
        if OFFERS in every_item(template.items):
            self.fault(template.note, f"(@offers) cannot stand in {what}")

    def items(self, note: Note, items: tuple[Item, ...], parts: int, *, nested: bool = False) -> None:
        for index, item in enumerate(items):
            if isinstance(item, str):
                text = item.replace(BREAK, " ") if self.settings.extended else item
                if message := _word_fault(text, self.settings.text, self.settings.extended):
                    self.fault(note, message)
            elif isinstance(item, Recall) or item is OFFERS:
                self.extended(note, "@recall or @offers")
                self.words(note, *[item.name] if isinstance(item, Recall) else [])
            elif isinstance(item, Part):
                self.part(item.note if item.note.line else note, item, parts)
            elif isinstance(item, Choice):
                self.extended(note, "@if")
                if nested or not item.cases:
                    self.fault(note, "an @if needs at least one flag, and cannot stand inside another")
                    continue
                self.words(note, *(flag for flag, _ in item.cases))
                for wording in (*(wording for _, wording in item.cases), item.otherwise):
                    self.items(note, wording, parts, nested=True)
            elif self.settings.text != "modern":
                self.fault(note, "1966 text has a space between all words")
            elif item is not JOIN or index in (0, len(items) - 1) or items[index - 1] is JOIN:
                self.fault(note, "a JOIN stands between two other items")

    def part(self, note: Note, part: Part, parts: int) -> None:
        if not 1 <= part.number <= parts:
            fix = f"its parts are numbered from 1 to {parts}" if parts > 1 else "it has one part" if parts else ""
            if self.settings.extended:
                fix += ("; " if fix else "") + 'put a number that is meant as text in "quotes"'
            self.fault(note, f"the pattern has no part {part.number}", fix)
        for name in part.tables:
            self.words(note, name)
            if self.settings.key(name) not in self.tables:
                names = (table.name for table in self.script.tables)
                self.missing(note, f"there is no table {shown(name)}", name, names, "define it with @table")

    def memory(self, memory: Memory | None) -> None:
        if memory is None:
            if not self.settings.extended:
                fix = "add (MEMORY WORD ...) with four (pattern = template) pairs, or put (@settings) at the top"
                self.dangling.append(Fault.at(self.script.closing, "the script has no MEMORY", fix))
            return
        if len(memory.rules) != 4:
            self.fault(memory.note, f"MEMORY needs four (pattern = template) pairs, and has {len(memory.rules)}")
        for rule in memory.rules:
            if any(isinstance(element, Group) for element in rule.pattern):
                self.fault(rule.note, "a MEMORY pattern cannot hold a group")
            match rule:
                case Rule(actions=(Template(items) as template,), is_guarded=False, has_effects=False) if items:
                    self.rule(Rule(rule.pattern, (Template(),), note=rule.note))
                    self.action(template, len(rule.pattern))
                case _:
                    self.fault(rule.note, "a MEMORY pair needs one template after its =")
        if self.script.entry(memory.word) is None:
            words = (entry.word for entry in self.script.entries)
            self.missing(memory.note, f"MEMORY's word {shown(memory.word)} has no entry", memory.word, words, "add one")
        self.words(memory.note, memory.word)

    def none(self, script: Script) -> None:
        last = script.none
        if not last.pattern and not last.actions:
            fix = "add (NONE ((0) (a reply for any text)))"
            self.dangling.append(Fault.at(script.closing, "the script has no NONE", fix))
            return
        allowed = (Template, Link) if self.settings.extended else Template
        if last.pattern != (0,) or last.is_guarded or not all(isinstance(each, allowed) for each in last.actions):
            if self.settings.extended:
                message = "the last rule of NONE takes only the pattern (0) and replies, with no guard or @offers"
                self.fault(last.note, message, "end it with ((0) (a reply for any text))")
            else:
                self.fault(last.note, "NONE takes only the pattern (0) and replies")
        if script.before_none:
            self.extended(last.note, "NONE of several rules")
        for rule in script.none_rules:
            self.rule(rule)

    def phrase(self, note: Note, phrase: Pattern, *, edges: bool = False, digits: bool = False) -> None:
        if len(phrase) > MAX_PHRASE:
            self.fault(note, f"a phrase has at most {MAX_PHRASE} words")
        self.spellings(note, phrase)
        for element in phrase:
            if isinstance(element, int) and element != 1:
                self.fault(note, "the only count in a phrase is 1, for any one word")
            self.element(note, element, affixes=True, edges=edges, digits=digits)

    def spellings(self, note: Note, phrase: Pattern) -> None:
        groups = [element for element in phrase if isinstance(element, Group)]
        if groups[1:] and math.prod(len(self.tokeniser.ways(group)) for group in groups) > MAX_SPELLINGS:
            message = f"the phrases in these groups combine in more than {MAX_SPELLINGS:,} ways"
            self.fault(note, message, "split it into several")

    def locked(self, locked: Locked) -> None:
        if not locked.phrases or not all(locked.phrases) or not locked.replies:
            self.fault(
                locked.note, "a locked entry needs phrases and a reply", "write (@locked ((a phrase)) (a reply))"
            )
        for phrase in locked.phrases:
            self.phrase(locked.note, phrase, edges=True)
            if phrase and all(map(may_be_edge, phrase)):
                self.fault(locked.note, "a locked phrase needs a word beside its @edge")
            if any(isinstance(element, Group) and element.mark != "*" for element in phrase):
                self.fault(locked.note, "a locked phrase cannot depend on tags", "list the words in (* ...)")
        for reply in locked.replies:
            self.action(reply, 0)
            self.no_offers(reply, "a locked entry")
        self.dialogue(locked.rule, min(map(len, locked.phrases), default=0))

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
        if _CONTROL.search(include.name) or include.name not in self.lists:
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


_NEWKEY_AS_WORD = Template(("NEWKEY",))


def _fits_pre(item: Item) -> bool:
    return BREAK not in item if isinstance(item, str) else not item.tables if isinstance(item, Part) else item is JOIN


def _is_within(number: object, least: int) -> bool:
    return type(number) is int and least <= number <= MAX_NUMBER


def _is_number(item: object) -> bool:
    return isinstance(item, str) and item.isascii() and item.isdigit()
