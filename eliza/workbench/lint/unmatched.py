"""Words, tags and flags that a rule waits for in vain."""

import re
from collections.abc import Iterable, Iterator

from eliza.script.faults import Fault, nearest, shown
from eliza.script.model import Script
from eliza.script.note import Note
from eliza.script.rules import Choice, Entry, Group, Remember, Rule, Template
from eliza.script.validation import MAX_SUGGESTIONS
from eliza.workbench.lint.shadows import where
from eliza.workbench.lint.supply import Supply, links_of

_REACH = 300  # characters after the start of a rule in which one of its words is sought


def unmatched(script: Script, source: str) -> Iterator[Fault]:
    finder = _Finder(script, source)
    for owner in filter(None, (*script.entries, script.memory)):
        for rule in owner.rules:
            yield from finder.pattern(rule, is_cut=finder.key(owner.word) not in finder.supply.uncut)
            yield from finder.flags(rule.note, rule.when)
    actions = [action for rule in (*finder.supply.rules, script.none) for action in rule.actions]
    for action in (*actions, *(reply for locked in script.locked for reply in locked.replies)):
        template = action.template if isinstance(action, Remember) else action
        for item in template.items if isinstance(template, Template) else ():
            if isinstance(item, Choice):
                yield from finder.flags(action.note, (flag for flag, _ in item.cases))
    yield from finder.entries()


class _Finder:
    def __init__(self, script: Script, source: str) -> None:
        self.script, self.key, self.supply = script, script.settings.key, Supply(script)
        self._lines = source.split("\n")
        self._suggestions = 0

    def fault(self, note: Note, word: str, message: str, fix: str) -> Fault:
        """A warning that points at the word, if it is on the line where its rule starts."""
        if 0 < note.line <= len(self._lines) and len(word) < _REACH:
            rest = self._lines[note.line - 1][note.column - 1 : note.column + _REACH]
            if found := re.search(rf"(?<![\w']){re.escape(word)}(?![\w'])", rest, re.IGNORECASE):
                note = note._replace(column=note.column + found.start())
        return Fault.at(note, message, fix)

    def suggestion(self, word: str, known: Iterable[str]) -> str:
        self._suggestions += 1
        return nearest(word, known) if self._suggestions <= MAX_SUGGESTIONS else ""

    def pattern(self, rule: Rule, *, is_cut: bool) -> Iterator[Fault]:
        for index, element in enumerate(rule.pattern):
            neighbours = rule.pattern[max(0, index - 1) : index] + rule.pattern[index + 1 : index + 2]
            if isinstance(element, str) and not self.supply.awaits_copy(neighbours):
                yield from self.words(rule.note, [element], is_cut)
            elif isinstance(element, Group):
                words = list(map(str, element.words))
                if not element.mark or not words:
                    message = f"a group with no {'words' if element.mark else '* or /'} never matches"
                    fix = "write (* WORD ...) for one of some words, or (/ TAG) for a tagged word"
                    yield self.fault(rule.note, words[0] if words else "(", message, fix)
                elif element.mark == "/":
                    yield from self.tags(rule.note, words)
                elif not self.supply.awaits_copy(neighbours):
                    yield from self.words(rule.note, words, is_cut)

    def words(self, note: Note, choices: list[str], is_cut: bool) -> Iterator[Fault]:
        """A word that is replaced by another of the same group does no harm."""
        keys = set(map(self.key, choices))
        for word in choices:
            if self.supply.is_written(word):
                continue
            never, always = f"{shown(word)} never matches", "it is always"
            if copier := self.supply.copier:
                never, always = (
                    f"{shown(word)} matches only where a rewrite copies it, as {where(copier)}",
                    "else it is",
                )
            if (removal := self.supply.removal(word)) and self.key(removal.becomes) not in keys:
                fate = f"replaced by {shown(removal.becomes)}" if removal.becomes else "deleted"
                fix = f"patterns see the text after substitution: write {shown(removal.becomes) or 'it without'}"
                yield self.fault(note, word, f"{never}: {always} {fate} {where(removal.note)}", fix)
            elif reason := self.untypable(word, is_cut):
                yield self.fault(note, word, f"{never}: {reason[0]}", reason[1])

    def untypable(self, word: str, is_cut: bool = True) -> tuple[str, str] | None:
        """Why no typed word is ever this one, and the fix."""
        if is_cut and self.key(word) in self.supply.delimiters:
            return "it is a delimiter, and clauses are cut there", "do without it"
        if not self.supply.is_one_word(word):
            return "typed, it is not read as one word", "write each word apart, with no punctuation"
        return None

    def tags(self, note: Note, tags: list[str]) -> Iterator[Fault]:
        for tag in tags:
            if self.key(tag) not in self.supply.tags:
                fix = self.suggestion(tag, self.supply.tags) or f"give it to one: (WORD DLIST(/ {shown(tag)}))"
                yield self.fault(note, tag, f"no word has the tag {shown(tag)}", fix)
            elif not self.supply.tags[self.key(tag)]:
                message = f"the tag {shown(tag)} never matches: every word that has it is replaced first"
                yield self.fault(note, tag, message, "tag the substitutes")

    def flags(self, note: Note, flags: Iterable[str]) -> Iterator[Fault]:
        for flag in flags:
            if self.key(flag) not in self.supply.flags:
                fix = self.suggestion(flag, self.supply.flags.values()) or f"add (@set {shown(flag)}) to a rule"
                yield self.fault(note, flag, f"nothing sets the flag {shown(flag)}", fix)

    def entries(self) -> Iterator[Fault]:
        linking = (*self.script.entries, Entry("NONE", (self.script.none,)))
        raised = self.supply.uncut | {self.key(link.target) for entry in linking for link in links_of(entry)}
        raised.update(self.key(word) for options in self.supply.options for word in options.keys)
        for entry in self.script.entries:
            is_used = self.key(entry.word) in raised or entry.tags
            if not is_used and (reason := self.untypable(entry.word)):
                fix = "raise it from a phrase, as in (@rewrite (two words (@key KEYWORD)))"
                is_phrase = self.script.settings.extended and entry.is_keyword and " " in entry.word
                message = f"the entry for {shown(entry.word)} is never used: {reason[0]}"
                yield Fault.at(entry.note, message, fix if is_phrase else reason[1])
        memory = self.script.memory
        if memory and (remembered := self.script.entry(memory.word)) and not remembered.is_keyword:
            message = f"nothing is ever remembered: {shown(memory.word)} is not a keyword"
            yield Fault.at(memory.note, message, "give its entry a rule")
