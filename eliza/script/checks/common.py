"""The faults found so far, and the checks of words, elements and phrases, which every form has."""

import math
import re
from collections.abc import Iterable
from functools import cached_property, lru_cache

from eliza.script.faults import Fault, nearest, shown
from eliza.script.model import Script
from eliza.script.note import Note, line_name
from eliza.script.rules import EDGE, Affix, Element, Group, Part, Pattern
from eliza.script.spelling import SPELLINGS
from eliza.script.tokens import Tokeniser

MAX_NUMBER = 999_999_999
MAX_PHRASE = 50  # words in a rewrite, its context or a locked phrase
MAX_SPELLINGS = 10_000  # ways to type a phrase whose groups hold phrases
MAX_SUGGESTIONS = 25  # each costs a pass over all the names

CONTROL = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
_UNWRITABLE_IN_1966 = re.compile("^[0-9]|[()=]")
_AFFIX = re.compile(r'[^\s"();=@-]([^\s"();=]*[^\s"();=-])?')
_EXTENDED = "put (@settings) at the top of the script"


@lru_cache(maxsize=1 << 16)
def word_fault(word: str, text: str, extended: bool) -> str:
    if not word:
        return "a word is empty"
    if CONTROL.search(word):
        return f"{shown(word)!r} holds a control character"
    if text == "1966" and SPELLINGS[text].normalise(word) != word:
        return f"{shown(word)} is not spelled as in 1966, where it would be {shown(SPELLINGS[text].normalise(word))}"
    if not extended and _UNWRITABLE_IN_1966.search(word):
        return f"{shown(word)} cannot be written in the 1966 notation"
    return ""


class Checks:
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
            if message := word_fault(word, text, extended):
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
        if not _AFFIX.fullmatch(affix.text) or (is_number(affix.text[0]) and not digits):
            self.fault(note, f"{shown(affix.text)!r} cannot be a stem or an ending")
        self.words(note, affix.text)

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


def is_within(number: object, least: int) -> bool:
    return type(number) is int and least <= number <= MAX_NUMBER


def is_number(item: object) -> bool:
    return isinstance(item, str) and item.isascii() and item.isdigit()
