"""A rule's guards and effects, with their names turned into keys once and for all."""

from eliza.engine.state import State
from eliza.script.rules import Rule
from eliza.script.settings import Settings


class Guards:
    def __init__(self, rule: Rule, settings: Settings) -> None:
        self._when, self._when_all, self._unless, self._after = (
            frozenset(map(settings.key, names)) for names in (rule.when, rule.when_all, rule.unless, rule.after)
        )
        self.needs_offers = rule.offers

    def hold(self, state: State) -> bool:
        return (
            (not self._when or not self._when.isdisjoint(state.flags))
            and (not self._after or state.last in self._after)
            and self._when_all <= state.flags
            and self._unless.isdisjoint(state.flags)
        )


class Effects:
    def __init__(self, rule: Rule, settings: Settings) -> None:
        key = settings.key
        self.clears, self.sets = frozenset(map(key, rule.clears)), frozenset(map(key, rule.sets))
        self.stores = [(key(name), part) for name, part in rule.stores]
        self.expect, self.events = key(rule.expect), rule.events
