"""Cues that are never found, and cued entries that never earn a turn."""

from collections import Counter
from collections.abc import Callable, Iterator

from eliza.notation.printer import format_node
from eliza.script.faults import Fault, shown
from eliza.script.model import Script
from eliza.script.rules import Affix, Cue, Entry, Fact, Group, Template
from eliza.script.settings import Settings
from eliza.script.tokens import tokenise
from eliza.workbench.lint.outline import every_rule, handed_to
from eliza.workbench.lint.shadows import folded, is_catch_all
from eliza.workbench.lint.supply import Supply
from eliza.workbench.lint.wording import Pointer, where

WORDS_COUNTED = 20  # by `per-word`, at the most


def best_total(entry: Entry, settings: Settings, may_hold: Callable[[Fact], bool] = lambda _: True) -> int | None:
    """A total that the entry cannot pass, or None if none of its cues can be found."""
    totals: Counter[str] = Counter()  # by the entry that they must come after, since only one gave the last reply
    for cue in entry.cues:
        facts = [each for each in cue.conditions if isinstance(each, Fact)]
        if all(map(may_hold, facts)):
            after = next((settings.key(str(fact.name)) for fact in facts if fact.kind == "after"), "")
            totals[after] += max(cue.weight, 0) if cue.conditions else cue.weight
    return totals.pop("", 0) + max(totals.values(), default=0) if totals else None


def least_useful(entry: Entry, settings: Settings) -> int:
    """The lowest total at which the entry can reply or be offered."""
    bar = (
        min(settings.threshold, settings.offer) if settings.offer is not None and entry.question else settings.threshold
    )
    if settings.per_word < 0:
        return bar + settings.per_word * WORDS_COUNTED
    return bar + settings.per_word * all(map(_needs_a_word, entry.cues))


def idle_cues(script: Script, supply: Supply, pointer: Pointer) -> Iterator[Fault]:
    settings, key = script.settings, script.settings.key
    raised = {key(word) for options in supply.options for word in options.keys}
    reached = raised | handed_to(script)
    winners: dict[object, Entry] = {}  # by their cues: entries that always reply when they have earned the turn
    for entry in script.entries:
        name = shown(entry.word)
        if not entry.cues:
            if entry.question:
                yield Fault.at(
                    entry.note, f"the question of {name} is never offered: it has no cues", "add (@cues ...)"
                )
            continue
        conditions = [frozenset(_folded(script, cue)) for cue in entry.cues]
        yield from _repeated(entry, conditions, settings)
        for cue in entry.cues:
            if reason := _never_found(cue, settings, supply):
                yield Fault.at(cue.note, f"this cue is never found: {reason[0]}", reason[1])
        if entry.rank and key(entry.word) not in raised:
            message = f"the rank of {name} has no effect: cued entries are tried by their totals"
            yield pointer.fault(entry.note, str(entry.rank), message, "raise the weights of its cues instead")
        weighed = frozenset(Counter(zip(conditions, (cue.weight for cue in entry.cues), strict=True)).items())
        if key(entry.word) not in reached:
            if (total := best_total(entry, settings) or 0) < (needed := least_useful(entry, settings)):
                message = f"{name} never replies: its cues add up to {total:,} at most, and it needs {needed:,}"
                yield Fault.at(entry.note, message, "raise their weights, or lower the threshold")
            elif (rival := winners.get(weighed)) and (settings.offer is None or not entry.question):
                message = f"{name} never replies: {shown(rival.word)} {where(rival.note)} has the same cues"
                yield Fault.at(entry.note, message, "add a cue that tells the two apart")
        replies = (isinstance(action, Template) for rule in entry.rules for action in rule.actions)
        if any(map(is_catch_all, entry.rules)) and all(replies):
            winners.setdefault(weighed, entry)
    if any(entry.cues for entry in script.entries) and (reason := _no_offers(script)):
        for rule in every_rule(script):
            if rule.offers:
                yield Fault.at(rule.note, f"this rule never has anything to offer: {reason[0]}", reason[1])


def _needs_a_word(cue: Cue) -> bool:
    elements = (element for each in cue.conditions if not isinstance(each, Fact) for element in each)
    texts = (each.text if isinstance(each, Affix) else each for each in elements)
    return any(isinstance(text, str) and text.isalnum() for text in texts)


def _folded(script: Script, cue: Cue) -> Iterator[object]:
    for each in cue.conditions:
        if isinstance(each, Fact):
            yield each.kind, folded(script, each.name)
        else:
            yield (None, *(folded(script, element) for element in each))


def _repeated(entry: Entry, conditions: list[frozenset[object]], settings: Settings) -> Iterator[Fault]:
    first: dict[object, Cue] = {}
    for cue, sought in zip(entry.cues, conditions, strict=True):
        if sought in first:
            message = f"{shown(format_node(cue, settings))} counts twice: it is also a cue {where(first[sought].note)}"
            yield Fault.at(cue.note, message, f"write it once, with the weight {first[sought].weight + cue.weight}")
        first.setdefault(sought, cue)


def _never_found(cue: Cue, settings: Settings, supply: Supply) -> tuple[str, str] | None:
    """Why, and the fix."""
    facts = [each for each in cue.conditions if isinstance(each, Fact)]
    if len({settings.key(str(fact.name)) for fact in facts if fact.kind == "after"}) > 1:
        return "only one entry gave the last reply", "write a cue for each, or use (@said ENTRY)"
    for element in (element for each in cue.conditions if not isinstance(each, Fact) for element in each):
        if isinstance(element, str) and not element.isalnum() and not tokenise(element, settings):
            return "it has no word or mark", "remove it"
        if isinstance(element, Group) and not (element.mark and element.words):
            return "a group needs * or /, and a word", "write (* WORD ...) for one of some words"
        tags = list(map(str, element.words)) if isinstance(element, Group) and element.mark == "/" else []
        if tags and supply.typed_tags.isdisjoint(map(settings.key, tags)):
            return f"no word has the tag {shown(tags[0])} as it is typed", "give it to some with @words"
    return None


def _no_offers(script: Script) -> tuple[str, str] | None:
    settings = script.settings
    if settings.offer is None:
        return "the settings have no offer", "add (offer N), with N below the threshold"
    if settings.offer >= settings.threshold:
        return f"offer is not below the threshold of {settings.threshold:,}", "lower it"
    if not any(entry.question and entry.cues for entry in script.entries):
        return "no cued entry has a question", 'add (@question "...") to each'
    return None
