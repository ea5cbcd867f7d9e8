"""Slots that a reply may recall while they are empty."""

from collections.abc import Iterable, Iterator
from itertools import islice

from eliza.script.faults import Fault, shown
from eliza.script.model import Script
from eliza.script.rules import NONE, START, Choice, Entry, Fact, Item, Recall, Rule, Template, every_item
from eliza.workbench.lint.cues import best_total, least_useful
from eliza.workbench.lint.outline import every_entry, every_rule, handed_to, links_in, spoken
from eliza.workbench.lint.shadows import holds_on, takes_all
from eliza.workbench.lint.supply import Supply
from eliza.workbench.lint.wording import Pointer

MAX_SLOTS = 200  # that are followed: each costs a few passes over the rules


def empty_slots(script: Script, supply: Supply, pointer: Pointer) -> Iterator[Fault]:
    key, rules = script.settings.key, list(every_rule(script))
    stored = {key(name): name for rule in rules for name, _ in rule.stores}
    items = (item for rule in rules for template in spoken(rule) for item in every_item(template.items))
    recalls = [item for item in items if isinstance(item, Recall)]
    for recall in recalls:
        if key(recall.name) not in stored:
            fix = (
                pointer.suggestion(recall.name, stored.values()) or f"add (@store {shown(recall.name)} PART) to a rule"
            )
            yield Fault.at(recall.note, f"nothing stores the slot {shown(recall.name)}", fix)
    recalled = dict.fromkeys(key(recall.name) for recall in recalls)
    for slot in islice(filter(stored.__contains__, recalled), MAX_SLOTS):
        yield from _WhileEmpty(script, supply, slot).faults()


class _WhileEmpty:
    """All that may be so while one slot is empty: the flags set, the entries that replied, the keywords taken.

    Each is kept apart from the others, and any text is taken to be possible. So the sets only grow, and settle soon.
    """

    def __init__(self, script: Script, supply: Supply, slot: str) -> None:
        self._script, self._supply, self._slot, self._key = script, supply, slot, script.settings.key
        self._flags: set[str] = set()
        self._last, self._said = {START}, set[str]()
        handed = handed_to(script)
        raised = [script.settings.first, *(word for options in supply.options for word in options.keys)]
        # A name such as ask-day, to which the script hands the turn, is not one that anybody types.
        words = (entry.word for entry in script.entries if not entry.cues)
        typed = (word for word in words if word.isalnum() or self._key(word) not in handed)
        self._taken = {"", NONE, *self._keys(raised), *self._keys(typed)}
        for options in supply.options:
            self._flags |= self._keys(options.sets)
            if slot in self._keys(options.clears):
                self._emptied(options.clears)
        size = 0
        while size < (size := sum(map(len, (self._flags, self._last, self._said, self._taken)))):
            self._rules = [each for entry in every_entry(script) for each in self._run(entry)]

    def faults(self) -> Iterator[Fault]:
        for rule, unset in self._rules:
            flags = (self._flags - unset) | self._keys(rule.sets)
            flags |= self._keys(name for name, _ in rule.stores)
            for recall in (each for template in spoken(rule) for each in self._recalls(template.items, flags)):
                name = shown(recall.name)
                if self._slot in self._keys(rule.clears):
                    message = f"the slot {name} is always empty here: a rule clears before it replies"
                    yield Fault.at(recall.note, message, "clear it in a later rule")
                else:
                    fix = f"guard the rule with (@when {name}), or write (@if ({name} ...) (@else ...))"
                    yield Fault.at(recall.note, f"the slot {name} may be empty here", fix)

    def _keys(self, names: Iterable[str]) -> set[str]:
        return set(map(self._key, names))

    def _recalls(self, items: Iterable[Item], flags: set[str]) -> Iterator[Recall]:
        for item in items:
            if isinstance(item, Recall) and self._key(item.name) == self._slot:
                yield item
            elif isinstance(item, Choice):
                for wording in (*(words for flag, words in item.cases if self._key(flag) in flags), item.otherwise):
                    yield from self._recalls(wording, flags)

    def _emptied(self, unset: Iterable[str]) -> None:
        """Before the slot was cleared, anything may have happened."""
        self._flags |= self._supply.flags.keys() - self._keys(unset)
        self._said |= self._keys(entry.word for entry in every_entry(self._script))

    def _run(self, entry: Entry) -> Iterator[tuple[Rule, set[str]]]:
        """The rules that may act with the slot empty, each with the flags that are then unset. Notes what follows."""
        name = self._key(entry.word)
        is_open = name in self._taken or self._may_earn(entry)
        certain: set[object] = set()  # the patterns of rules that never let a text by while the slot is empty
        passed: set[str] = set()  # flags with which an earlier rule would have taken any text
        for rule in entry.rules:
            clears = self._slot in self._keys(rule.clears)
            may_run = is_open and rule.pattern not in certain and self._allows(rule)
            if (may_run or clears) and self._slot not in self._keys(name for name, _ in rule.stores):
                unset = passed | self._keys(rule.clears + rule.unless)
                if clears:
                    self._emptied(unset)
                self._note(name, rule)
                yield rule, unset
            if not holds_on(rule, in_none=name == NONE):
                passed -= self._keys(rule.flags) if rule.has_effects else set()
                continue
            if rule.when_all or rule.after or rule.offers:
                continue
            if rule.when and takes_all(rule) and not rule.unless:
                passed |= self._keys(rule.when)
            elif not rule.when and self._flags.isdisjoint(self._keys(rule.unless)):
                is_open = is_open and not takes_all(rule)
                certain.add(rule.pattern)
        if is_open and entry.link:
            self._taken.add(self._key(entry.link.target))

    def _note(self, name: str, rule: Rule) -> None:
        self._flags |= self._keys([*rule.sets, *(slot for slot, _ in rule.stores)])
        self._taken |= self._keys([rule.expect, *(link.target for link in links_in([rule]))])
        if any(isinstance(action, Template) for action in rule.actions):
            self._last.add(name)
            self._said.add(name)

    def _allows(self, rule: Rule) -> bool:
        return (
            (not rule.when or not self._flags.isdisjoint(self._keys(rule.when)))
            and self._flags >= self._keys(rule.when_all)
            and (not rule.after or not self._last.isdisjoint(self._keys(rule.after)))
        )

    def _may_earn(self, entry: Entry) -> bool:
        known = {"when": self._flags, "after": self._last, "said": self._said}

        def may_hold(fact: Fact) -> bool:
            return fact.kind == "heard" or self._key(str(fact.name)) in known[fact.kind]

        if not entry.cues or (total := best_total(entry, self._script.settings, may_hold)) is None:
            return False
        return total >= least_useful(entry, self._script.settings)
