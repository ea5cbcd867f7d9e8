"""Checks of what replies: entries with their cues and rules, locked entries, MEMORY and NONE."""

from eliza.script.checks.common import CONTROL, MAX_NUMBER, Checks, is_number, is_within, word_fault
from eliza.script.faults import Fault, shown
from eliza.script.model import Script
from eliza.script.note import Note
from eliza.script.rules import (
    BREAK,
    JOIN,
    NONE,
    OFFERS,
    START,
    Action,
    Choice,
    Cue,
    Entry,
    Fact,
    Group,
    Item,
    Link,
    Locked,
    Memory,
    Part,
    Pre,
    Recall,
    Remember,
    Rule,
    Template,
    every_item,
    may_be_edge,
)

_NEWKEY_AS_WORD = Template(("NEWKEY",))


class EntryChecks(Checks):
    def greeting(self, opening: Template) -> None:
        """Numbers in a greeting are words: there is nothing yet for them to copy."""
        if any(item is not JOIN and not isinstance(item, str) for item in opening.items):
            self.fault(opening.note, "a greeting holds only words")
        else:
            self.items(opening.note, tuple("N" if is_number(item) else item for item in opening.items), 0)

    def entry(self, entry: Entry) -> None:
        self.words(entry.note, entry.word, *(tag for tag in entry.tags if not is_number(tag)))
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
            if CONTROL.search(entry.question):
                self.fault(entry.note, "a question is one line, with no control character")
        for cue in entry.cues:
            self.cue(cue.note if cue.note.line else entry.note, cue)

    def cue(self, note: Note, cue: Cue) -> None:
        if not is_within(cue.weight, -MAX_NUMBER):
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
                if message := word_fault(text, self.settings.text, self.settings.extended):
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


def _fits_pre(item: Item) -> bool:
    return BREAK not in item if isinstance(item, str) else not item.tables if isinstance(item, Part) else item is JOIN
