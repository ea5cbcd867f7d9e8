"""Words and tags that a rule waits for in vain."""

from collections.abc import Iterator

from eliza.script.faults import Fault, shown
from eliza.script.model import Script
from eliza.script.note import Note
from eliza.script.rules import Group, Rule
from eliza.workbench.lint.outline import handed_to, none_entry
from eliza.workbench.lint.supply import Supply
from eliza.workbench.lint.wording import Pointer, where


def unmatched(script: Script, supply: Supply, pointer: Pointer) -> Iterator[Fault]:
    finder = _Finder(script, supply, pointer)
    for owner in filter(None, (*script.entries, script.memory, none_entry(script))):
        for rule in owner.rules:
            yield from finder.pattern(rule, is_cut=finder.key(owner.word) not in supply.uncut)
    yield from finder.entries()


class _Finder:
    def __init__(self, script: Script, supply: Supply, pointer: Pointer) -> None:
        self.script, self.key, self.supply = script, script.settings.key, supply
        self.fault, self.suggestion = pointer.fault, pointer.suggestion

    def pattern(self, rule: Rule, *, is_cut: bool) -> Iterator[Fault]:
        for index, element in enumerate(rule.pattern):
            neighbours = rule.pattern[max(0, index - 1) : index] + rule.pattern[index + 1 : index + 2]
            if isinstance(element, str) and not self.supply.awaits_copy(neighbours):
                for word in self.supply.words_of(element):
                    yield from self.words(rule.note, [word], is_cut)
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
        if not self.supply.is_typable(word):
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

    def entries(self) -> Iterator[Fault]:
        raised = handed_to(self.script)
        raised.update(self.key(word) for options in self.supply.options for word in options.keys)
        for entry in self.script.entries:
            is_used = self.key(entry.word) in raised or entry.tags or entry.cues
            if not is_used and (reason := self.untypable(entry.word)):
                message = f"the entry for {shown(entry.word)} is never used: {reason[0]}"
                yield Fault.at(entry.note, message, reason[1])
        memory = self.script.memory
        if memory and (remembered := self.script.entry(memory.word)) and not remembered.is_keyword:
            message = f"nothing is ever remembered: {shown(memory.word)} is not a keyword"
            yield Fault.at(memory.note, message, "give its entry a rule")
