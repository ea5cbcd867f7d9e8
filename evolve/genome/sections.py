"""A script's sections: the units in which it is crossed, compared and weighed."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from eliza import Script
from eliza.model import Entry, Group, Memory, Pattern, Rule, WordClass
from evolve.genome.draft import BY_TOPIC, PASS, Draft, only_passes
from evolve.replay import NONE, Answer, Site

WORD_SIZE = 0.2  # of a synonym, where a rule or a reply is 1


class Key(NamedTuple):
    """`kind` is entry, topic, first (one rule that sees the whole input), none or memory."""

    kind: str
    word: str = ""
    pattern: Pattern = ()


class Topic(NamedTuple):
    members: tuple[str, ...]
    entry: Entry


Section = Entry | Topic | Rule | Memory
FALLBACK, MEMORY = Key("none"), Key("memory")


class Sections(dict[Key, Section]):
    def __init__(self, script: Script) -> None:
        draft = Draft(script)
        self._by_site: dict[Site, Key] = {Site(NONE, 0): FALLBACK}
        self[FALLBACK] = script.none
        if script.memory:
            self[MEMORY] = script.memory
        for entry in script.entries:
            if entry.word == draft.spell(BY_TOPIC):  # all but its last rule follows from the topics
                self[FALLBACK] = entry.rules[-1]
                self._by_site = self._by_site | {Site(entry.word, at): FALLBACK for at in (0, len(entry.rules) - 1)}
                del self._by_site[Site(NONE, 0)]
            elif draft.entry(draft.first) is entry:
                for at, rule in enumerate(entry.rules):
                    if not only_passes(rule):
                        key = self._by_site[Site(entry.word, at)] = Key("first", pattern=rule.pattern)
                        self.setdefault(key, rule)
            else:
                is_topic = entry.word in draft.topics
                key = Key("topic" if is_topic else "entry", entry.word)
                self[key] = Topic(draft.topic_words(entry.word), entry) if is_topic else entry
                self._by_site.update((Site(entry.word, at), key) for at in range(-1, len(entry.rules)))

    def behind(self, answer: Answer) -> list[Key]:
        """The sections that had a hand in a reply, in order."""
        if answer.kind == "memory":
            return [MEMORY]
        return [self._by_site[site] for site in answer.chain if site in self._by_site]


def install(draft: Draft, key: Key, section: Section | None, place: int = 0) -> None:
    """Make a section of the draft what is given, or take it out. `place` is for a new rule on the whole input."""
    match section:
        case Topic(members, entry):
            draft.set_topic(key.word, members)
            draft.put(entry)
        case Entry():
            draft.put(section)
        case Memory():
            draft.memory = section
        case Rule() if key == FALLBACK:
            home = draft.spell(BY_TOPIC) if draft.rules(draft.spell(BY_TOPIC)) else NONE
            draft.set_rules(home, (*draft.rules(home)[:-1], section))
        case _ if key.kind == "first":
            old = next((rule for rule in draft.rules(draft.first) if rule.pattern == key.pattern), None)
            if old:
                draft.swap(draft.first, old, *filter(None, [section]))
            elif section:
                draft.add_rule(draft.first, section, min(place, sum(rule != PASS for rule in draft.rules(draft.first))))
        case _:
            draft.drop_topic(key.word)


def items(section: Section | None) -> Counter[object]:
    """The things that a section is made of."""
    return Counter(_items(section))


def weigh(found: Counter[object]) -> float:
    return sum(count * (WORD_SIZE if isinstance(item, str) else 1) for item, count in found.items())


def growth(section: Section | None, written: Section | None) -> float:
    """The size of what a section has that its author did not write."""
    return 0 if section is written else weigh(items(section) - items(written))


def _items(section: Section | WordClass | None) -> Iterator[object]:
    match section:
        case Topic(members, entry):
            yield from members
            yield from _items(entry)
        case Entry() | Memory():
            for rule in section.rules:
                yield from _items(rule)
            if isinstance(section, Entry) and section.link and not section.rules:
                yield section.word
        case Rule() if section != PASS:
            yield section.pattern, section.when
            yield from (word for each in section.pattern if isinstance(each, Group) for word in each.words[1:])
            yield from section.actions
