"""Ways through a script that several kinds of warning share."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from eliza.script.model import Script
from eliza.script.rules import NONE, Entry, Link, Pre, Remember, Rule, Template


def every_entry(script: Script) -> Iterator[Entry]:
    """The entries, then NONE, each locked entry and MEMORY in the shape of one. Only NONE among those has a word."""
    yield from script.entries
    yield none_entry(script)
    yield from (Entry("", (locked.rule,), note=locked.note) for locked in script.locked)
    if script.memory:
        yield Entry("", script.memory.rules, note=script.memory.note)


def none_entry(script: Script) -> Entry:
    note = script.none.note  # which is that of the whole form, and holds the last rule's own
    return Entry(NONE, (*script.before_none, replace(script.none, note=(*note.members, note)[0])), note=note)


def every_rule(script: Script) -> Iterator[Rule]:
    return (rule for entry in every_entry(script) for rule in entry.rules)


def spoken(rule: Rule) -> Iterator[Template]:
    """The rule's replies and memories."""
    for action in rule.actions:
        if isinstance(action, Template | Remember):
            yield action if isinstance(action, Template) else action.template


def links_in(rules: Iterable[Rule]) -> Iterator[Link]:
    for action in (action for rule in rules for action in rule.actions):
        if isinstance(action, Link | Pre):
            yield action if isinstance(action, Link) else action.link


def links_of(entry: Entry) -> Iterator[Link]:
    yield from links_in(entry.rules)
    if entry.link:
        yield entry.link


def handed_to(script: Script) -> set[str]:
    """The keys of the keywords that the script itself takes up: by a link, `@expect` or `first`."""
    words = [link.target for entry in every_entry(script) for link in links_of(entry)]
    words += [script.settings.first, *(rule.expect for rule in every_rule(script))]
    return {script.settings.key(word) for word in words if word}
