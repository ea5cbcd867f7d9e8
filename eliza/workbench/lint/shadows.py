"""Rules that an earlier rule always takes the text from."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from eliza.script.faults import Fault
from eliza.script.model import Script
from eliza.script.note import Note
from eliza.script.rules import Element, Entry, Group, Remember, Rule

# These keep the time linear in the script's size. Past them a warning may be missed, but none is false.
MAX_RIVALS = 100  # earlier rules that a rule is compared with
MAX_WIDTH = 40  # words in a pattern that is compared


class _Place(NamedTuple):
    """What a pattern asks of one word: to be one of `words`, or to have one of `tags`. With neither, nothing."""

    words: frozenset[str] = frozenset()
    tags: frozenset[str] = frozenset()


_ANY = _Place()
_Shape = list[_Place | None]  # None stands for a 0


def holds_on(rule: Rule) -> bool:
    """Whether a text that the rule matches never reaches the entry's later rules."""
    return not any(isinstance(action, Remember) for action in rule.actions)


def is_catch_all(rule: Rule) -> bool:
    return set(rule.pattern) == {0} and not rule.when and holds_on(rule)


def where(note: Note) -> str:
    return f"on line {note.line}" if note.line else "above"


def shadowed(script: Script) -> Iterator[Fault]:
    for entry in script.entries:
        yield from _shadowed_rules(script, entry)
        if entry.link and (catch_all := next(filter(is_catch_all, entry.rules), None)):
            message = f"this link is never followed: the pattern {where(catch_all.note)} matches every text"
            yield Fault.at(entry.link.note, message, "put it among that rule's replies, or remove it")


def _shadowed_rules(script: Script, entry: Entry) -> Iterator[Fault]:
    key = script.settings.key
    catch_all: Rule | None = None
    earlier: defaultdict[str, list[tuple[Rule, _Shape]]] = defaultdict(list)  # by a word that each needs, or ""
    for rule in entry.rules:
        shape, needed = _shape(script, rule), [key(word) for word in rule.pattern if isinstance(word, str)]
        rivals = islice(chain.from_iterable(earlier[word] for word in dict.fromkeys([*needed, ""])), MAX_RIVALS)
        winners = (
            rival
            for rival, wider in rivals
            if (not rival.when or (rule.when and set(map(key, rule.when)) <= set(map(key, rival.when))))
            and shape
            and _covers(script, wider, shape)
        )
        if winner := catch_all or next(winners, None):
            takes = "every text" if catch_all else "every text that this one does"
            fix = "merge the two" if winner.pattern == rule.pattern else "move this rule above that one"
            yield Fault.at(rule.note, f"this rule never fires: the pattern {where(winner.note)} matches {takes}", fix)
        elif is_catch_all(rule):
            catch_all = rule
        elif shape and holds_on(rule):
            earlier[min(needed, key=lambda word: len(earlier[word]), default="")].append((rule, shape))


def _shape(script: Script, rule: Rule) -> _Shape:
    """The pattern word by word. Empty if it is too long to compare, or has an element that nothing matches."""
    shape: _Shape = []
    for element in rule.pattern:
        if isinstance(element, int):
            shape += [_ANY] * min(element, MAX_WIDTH + 1) or [None]
        elif (place := _place(script, element)) != _ANY:
            shape.append(place)
        else:
            return []
        if len(shape) > MAX_WIDTH:
            return []
    return shape


def _place(script: Script, element: Element) -> _Place:
    group = element if isinstance(element, Group) else Group("*", (str(element),))
    keys = frozenset(script.settings.key(str(word)) for word in group.words)
    return _Place(words=keys) if group.mark == "*" else _Place(tags=keys) if group.mark == "/" else _ANY


def _covers(script: Script, wider: _Shape, narrower: _Shape) -> bool:
    """Whether the first pattern matches the second, read as a text in which only a 0 can take a 0."""
    reached = {0}
    for place in wider:
        if place is None:
            reached = set(range(min(reached), len(narrower) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(narrower) and _admits(script, place, narrower[at])}
        if not reached:
            return False
    return len(narrower) in reached


def _admits(script: Script, wider: _Place, narrower: _Place | None) -> bool:
    if narrower is None or _ANY in (wider, narrower):
        return narrower is not None and wider == _ANY
    if wider.tags and narrower.words:
        entries = map(script.entry, narrower.words)
        return all(entry and not wider.tags.isdisjoint(map(script.settings.key, entry.tags)) for entry in entries)
    return narrower.words <= wider.words and narrower.tags <= wider.tags
