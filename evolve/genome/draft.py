"""A script opened for editing. Closing it mends whatever the edits left dangling."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from eliza import Script
from eliza.model import (
    Action,
    Element,
    Entry,
    Group,
    Link,
    NewKey,
    Note,
    Options,
    Pattern,
    Pre,
    Rule,
    Template,
    WordClass,
)
from evolve.replay import NONE

# The names that evolution gives to its own steps and flags. With a hyphen, nobody types one by chance.
WHOLE_INPUT = "whole-input"
BY_TOPIC = "by-topic"
READ_BACK = "read-back"
LASTING, PASSING = "lasting-topic", "passing-topic"  # set while there is one of that kind
RAISED = "just-raised"  # set by the input that names a topic
TOPIC = "topic-"

BREAKS_OFF = ("-–—", ",")
SAYS_SOMETHING = 3  # words; to answer such a clause with an old topic would be to change the subject
MOVES_ON = 7  # words and marks; an input so long that names no topic has left them all behind
PASS = Rule((0,), (NewKey(),))
_LAPSES = Note(comments=("; A topic lapses once the user speaks of something else.",))


class Draft:
    """A topic is a class of words that sets a flag, and an entry of the same name that `by-topic` then links to."""

    def __init__(self, script: Script) -> None:
        self.base, self.settings = script, script.settings
        self.none, self.memory = script.none, script.memory
        self.entries = {self.settings.key(entry.word): entry for entry in script.entries}
        self.any_topic = (self.spell(LASTING), self.spell(PASSING))
        self.topics = {each.options.sets[-1]: each for each in script.classes if self._is_topic(each)}
        self.first = script.settings.first or self.spell(WHOLE_INPUT)

    @property
    def is_edited(self) -> bool:
        base, topics = self.base, tuple(filter(self._is_topic, self.base.classes))
        now = (self.none, self.memory, tuple(self.entries.values()), tuple(self.topics.values()))
        return now != (base.none, base.memory, base.entries, topics)

    def spell(self, word: str) -> str:
        """A word as this script's dialect writes it."""
        return self.settings.key(word) if self.settings.text == "1966" else word

    def entry(self, word: str) -> Entry | None:
        return self.entries.get(self.settings.key(word))

    def put(self, entry: Entry) -> None:
        self.entries[self.settings.key(entry.word)] = entry

    def remove(self, word: str) -> None:
        self.entries.pop(self.settings.key(word), None)

    def rules(self, word: str) -> tuple[Rule, ...]:
        entry = self.entry(word)
        return (self.none,) if word == NONE else entry.rules if entry else ()

    def set_rules(self, word: str, rules: Iterable[Rule]) -> None:
        if word == NONE:
            (self.none,) = rules
        else:
            self.put(replace(self.entry(word) or Entry(word), rules=tuple(rules)))

    def swap(self, word: str, old: Rule, *new: Rule) -> bool:
        """Put some rules, or none, where one stands. False if an earlier edit has already changed it."""
        rules = self.rules(word)
        if old not in rules:
            return False
        at = rules.index(old)
        self.set_rules(word, (*rules[:at], *new, *rules[at + 1 :]))
        return True

    def add_rule(self, word: str, rule: Rule, place: int = 0) -> None:
        """In a new entry that could fail to match, a last rule hands the turn on."""
        rules = self.rules(word)
        entry = self.entry(word)
        if not (entry and entry.is_keyword) and rule.pattern != (0,) and self.settings.no_match == "message":
            rules = (PASS,)
        self.set_rules(word, (*rules[:place], rule, *rules[place:]))

    def topic_words(self, name: str) -> tuple[str, ...]:
        return tuple(member.lower() for member in self.topics[name].members if isinstance(member, str))

    def is_passing(self, name: str) -> bool:
        """Whether a topic is dropped once it has been asked about."""
        return any(rule.clears for rule in self.rules(name))

    def set_topic(self, name: str, members: Iterable[str]) -> None:
        self.topics[name] = replace(self.topics.get(name, WordClass(())), members=tuple(map(self.spell, members)))

    def drop_topic(self, name: str) -> None:
        self.topics.pop(name, None)
        self.remove(name)

    def close(self) -> Script:
        self._wire_topics()
        self._wire_whole_input()
        while self._drop_dangling():
            pass
        first = self.entry(self.first)
        settings = replace(self.settings, first=self.first if first and first.is_keyword else "")
        if first and first.note == Note():
            self.put(
                replace(first, note=Note(comments=("", "; Evolved: tried on the whole input, before any keyword.")))
            )
        classes = (*(each for each in self.base.classes if not self._is_topic(each)), *self.topics.values())
        entries = tuple(self.entries.values())
        return replace(
            self.base, entries=entries, none=self.none, memory=self.memory, classes=classes, settings=settings
        )

    def _is_topic(self, word_class: WordClass) -> bool:
        return len(word_class.options.sets) >= 2 and word_class.options.sets[0] in self.any_topic

    def _wire_whole_input(self) -> None:
        """An input that raises an alarm gets no nod, a topic lapses, and `read-back` takes what no rule here does."""
        entry, raised = self.entry(self.first) or Entry(self.first), self.spell(RAISED)
        guard = replace(PASS, when=_alarms(self.base))
        rules = [rule for rule in entry.rules if rule != guard or not guard.when]
        rules = [rule for rule in rules if raised not in rule.when and self.any_topic[0] not in rule.clears]
        if guard.when:
            for at in [at for at, rule in enumerate(rules) if is_break(rule.pattern)][:1]:
                rules.insert(at, guard)
        reads_back = self.first == WHOLE_INPUT and self.entry(READ_BACK)
        if reads_back or self.topics:
            rules = [rule for rule in rules if rule != PASS]
        if self.topics and (reads_back or not entry.link):
            rules.append(replace(PASS, when=(raised,), clears=(raised,)))
            rules.append(Rule((MOVES_ON, 0), PASS.actions, clears=(*self.any_topic, *self.topics), note=_LAPSES))
        wired = replace(entry, rules=tuple(rules), link=Link(READ_BACK) if reads_back else entry.link)
        if wired != entry:
            self.put(wired)

    def _wire_topics(self) -> None:
        """The latest topic wins: each clears the flags that `by-topic` would try before its own.

        Passing topics come first, so that a lasting one returns after them.
        """
        for name in [name for name in self.topics if not self.rules(name)]:
            self.drop_topic(name)
        names, hub = sorted(self.topics, key=lambda name: not self.is_passing(name)), self.spell(BY_TOPIC)
        self.topics = {name: self.topics[name] for name in names}
        for at, name in enumerate(names):
            kind = PASSING if self.is_passing(name) else LASTING
            options = Options(sets=(self.spell(kind), self.spell(RAISED), name), clears=tuple(names[:at]))
            if self.topics[name].options != options:
                self.topics[name] = replace(self.topics[name], options=options)
        own = [rule for rule in self.rules(hub) if not any(flag.lower().startswith(TOPIC) for flag in rule.when)]
        own = [rule for rule in own if rule.pattern != (SAYS_SOMETHING, 0)]
        if names and not own:  # NONE's replies move here, for as long as no topic has come up
            own, self.none = [Rule((0,), self.none.actions)], replace(self.none, actions=(Link(hub),))
        if names:
            note = Note(comments=("", "; Evolved: answers a word or two with a question on the latest topic."))
            self.put(self.entry(hub) or Entry(hub, note=note))
            links = [Rule((1, 0), (Link(name),), when=(name,)) for name in names]  # after a full stop, NONE has no text
            plain = tuple(replace(action, note=Note()) for action in own[-1].actions)
            self.set_rules(hub, [Rule((SAYS_SOMETHING, 0), plain), *links, *own])
        elif own:
            if self.none.actions == (Link(hub),):
                self.none = replace(self.none, actions=own[-1].actions)
            self.remove(hub)

    def _drop_dangling(self) -> bool:
        """Drop links to what is no keyword, and then the rules and entries that have nothing left."""
        changed = False
        for entry in list(self.entries.values()):
            rules = tuple(self._sound_rules(entry))
            link = entry.link if entry.link and self._leads_somewhere(entry.link) else None
            if rules == (PASS,) and entry.rules[0].note.line == 0:
                rules = ()
            if rules != entry.rules or link != entry.link:
                self.put(entry := replace(entry, rules=rules, link=link))
                changed = True
            if not (entry.is_keyword or entry.substitute is not None or entry.tags or entry.note.line):
                self.remove(entry.word)
        return changed

    def _sound_rules(self, entry: Entry) -> Iterator[Rule]:
        for rule in entry.rules:
            actions = tuple(filter(self._leads_somewhere, rule.actions))
            if actions:
                yield rule if len(actions) == len(rule.actions) else replace(rule, actions=actions)

    def _leads_somewhere(self, action: Action) -> bool:
        link = action.link if isinstance(action, Pre) else action
        return not isinstance(link, Link) or bool((entry := self.entry(link.target)) and entry.is_keyword)


def _alarms(script: Script) -> tuple[str, ...]:
    """The flags that come with a keyword and that it clears: they mark an input which that keyword is to answer."""
    found = (
        flag
        for options in [each.options for each in script.classes] + [each.options for each in script.rewrites]
        for entry in filter(None, map(script.entry, options.keys))
        for flag in options.sets
        if any(flag in rule.clears for rule in entry.rules)
    )
    return tuple(dict.fromkeys(found))


def only_passes(rule: Rule) -> bool:
    """Whether a rule never replies, and only hands the turn on."""
    return rule.actions == PASS.actions


def is_break(pattern: Pattern) -> bool:
    """Whether a pattern is for an input that breaks off."""
    return bool(pattern) and any(mark in members_of(pattern[-1]) for kind in BREAKS_OFF for mark in kind)


def is_fixed(action: Action) -> bool:
    """Whether an action is a reply that copies nothing and depends on no flag."""
    return isinstance(action, Template) and bool(action.items) and all(isinstance(item, str) for item in action.items)


def members_of(element: Element) -> tuple[str, ...]:
    """The words that a pattern's element names."""
    if isinstance(element, Group) and element.mark == "*":
        return tuple(word for word in element.words if isinstance(word, str))
    return (element,) if isinstance(element, str) else ()
