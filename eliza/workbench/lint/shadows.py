"""Rules that an earlier rule always takes the text from."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from eliza.script.faults import Fault
from eliza.script.model import Script
from eliza.script.rules import Affix, Element, Entry, Group, Remember, Rule, Template
from eliza.script.spelling import is_word
from eliza.script.tokens import tokenise
from eliza.workbench.lint.outline import none_entry
from eliza.workbench.lint.wording import where

# These keep the time linear in the script's size. Past them a warning may be missed, but none is false.
MAX_RIVALS = 100  # earlier rules that a rule is compared with
MAX_WIDTH = 40  # words in a pattern that is compared


class _Place(NamedTuple):
    """What a pattern asks of one word: to be one of `words`, or to have one of `tags`. With neither, nothing."""

    words: frozenset[str] = frozenset()
    tags: frozenset[str] = frozenset()


_ANY = _Place()
_Shape = list[_Place | None]  # None stands for a 0


def holds_on(rule: Rule, *, in_none: bool = False) -> bool:
    """Whether a text that the rule matches never reaches the entry's later rules. In NONE, only a reply is sure to."""
    return all(isinstance(each, Template) if in_none else not isinstance(each, Remember) for each in rule.actions)


def takes_all(rule: Rule) -> bool:
    return set(rule.pattern) == {0}


def is_catch_all(rule: Rule) -> bool:
    return takes_all(rule) and not rule.is_guarded and holds_on(rule)


def folded(script: Script, element: Element) -> object:
    """The element, equal to any other that differs from it only in letter case."""
    if isinstance(element, Group):
        return element.mark, frozenset(folded(script, word) for word in element.words)
    if isinstance(element, Affix):
        return element._replace(text=script.settings.key(element.text))
    return script.settings.key(element) if isinstance(element, str) else element


def shadowed(script: Script) -> Iterator[Fault]:
    yield from _shadowed_rules(script, none_entry(script), in_none=True)
    for entry in script.entries:
        yield from _shadowed_rules(script, entry)
        if entry.link and (catch_all := next(filter(is_catch_all, entry.rules), None)):
            message = f"this link is never followed: the pattern {where(catch_all.note)} matches every text"
            yield Fault.at(entry.link.note, message, "put it among that rule's replies, or remove it")


def _shadowed_rules(script: Script, entry: Entry, *, in_none: bool = False) -> Iterator[Fault]:
    key = script.settings.key
    catch_all: Rule | None = None
    earlier: defaultdict[str, list[tuple[Rule, _Shape]]] = defaultdict(list)  # by a word that each needs, or ""
    for rule in entry.rules:
        shape = _shape(script, rule)
        needed = [key(word) for each in rule.pattern if isinstance(each, str) for word in _words(script, each)]
        rivals = islice(chain.from_iterable(earlier[word] for word in dict.fromkeys([*needed, ""])), MAX_RIVALS)
        winners = (
            rival
            for rival, wider in rivals
            if _allowed_with(script, rival, rule) and shape and _covers(script, wider, shape)
        )
        if winner := catch_all or next(winners, None):
            takes = "every text" if catch_all else "every text that this one does"
            fix = "merge the two" if winner.pattern == rule.pattern else "move this rule above that one"
            fix = "give that one a guard" if in_none and rule is entry.rules[-1] else fix
            yield Fault.at(rule.note, f"this rule never fires: the pattern {where(winner.note)} matches {takes}", fix)
        elif not holds_on(rule, in_none=in_none):
            if rule.has_effects:  # later guards may see other flags than earlier ones did
                earlier.clear()
        elif is_catch_all(rule):
            catch_all = rule
        elif shape:
            earlier[min(needed, key=lambda word: len(earlier[word]), default="")].append((rule, shape))


def _allowed_with(script: Script, rival: Rule, rule: Rule) -> bool:
    """Whether the rival's guards hold whenever the rule's do."""
    if not rival.is_guarded:
        return True

    def keys(names: tuple[str, ...]) -> set[str]:
        return set(map(script.settings.key, names))

    surely_set = keys(rule.when_all + rule.when * (len(rule.when) == 1))
    return (
        (not rival.when or bool(surely_set & keys(rival.when)) or set() < keys(rule.when) <= keys(rival.when))
        and keys(rival.when_all) <= surely_set
        and keys(rival.unless) <= keys(rule.unless)
        and (not rival.after or set() < keys(rule.after) <= keys(rival.after))
        and rival.offers <= rule.offers
    )


def _shape(script: Script, rule: Rule) -> _Shape:
    """The pattern word by word. Empty if it is too long to compare, or has a group that is faulty or holds a phrase."""
    shape: _Shape = []
    for element in rule.pattern:
        if isinstance(element, int):
            shape += [_ANY] * min(element, MAX_WIDTH + 1) or [None]
        elif isinstance(element, str) and len(words := _words(script, element)) > 1:
            shape += [_place(script, word) for word in words]
        elif (place := _place(script, element)) != _ANY:
            shape.append(place)
        else:
            return []
        if len(shape) > MAX_WIDTH:
            return []
    return shape


def _words(script: Script, word: str) -> tuple[str, ...]:
    return tokenise(word, script.settings) if script.settings.spelling.keeps_case else (word,)


def _place(script: Script, element: Element) -> _Place:
    group = element if isinstance(element, Group) else Group("*", (str(element),))
    if group.mark == "*" and any(len(_words(script, str(word))) > 1 for word in group.words):
        return _ANY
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
        if narrower is None or wider != _ANY:
            return False
        # In modern text a tag may be a phrase's, and a count passes over emoji.
        return not script.settings.spelling.keeps_case or (not narrower.tags and all(map(is_word, narrower.words)))
    if wider.tags and narrower.words:
        entries = map(script.entry, narrower.words)
        return all(entry and not wider.tags.isdisjoint(map(script.settings.key, entry.tags)) for entry in entries)
    return narrower.words <= wider.words and narrower.tags <= wider.tags
