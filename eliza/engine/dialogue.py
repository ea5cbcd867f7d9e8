"""What a rule may do beyond 1966: test its guards, stretch, have effects, remember, and word its reply."""

from collections.abc import Sequence

from eliza.engine.budget import Budgeted
from eliza.engine.cues import Evidence
from eliza.engine.decomposition import Parts
from eliza.engine.interpreter import Match
from eliza.engine.keywords import Keyword, Transformation
from eliza.engine.machine import Machine
from eliza.engine.shortlist import Outline, outline
from eliza.engine.state import State
from eliza.engine.words import Text
from eliza.script.rules import Action, Remember, Rule, Template


class Dialogue(Budgeted):
    evidence: Evidence | None = None  # for the cued entries, if the script has some
    choices: Sequence[Text] = ()  # the clauses that the next keyword's rules may each choose from

    def __init__(self, machine: Machine, state: State) -> None:
        super().__init__(machine.lexicon, machine.keywords, state)
        self.machine = machine
        self._outlines: dict[int, Outline] = {}  # by the identity of texts, which many keywords see in turn

    def first_match(self, keyword: Keyword) -> Match | None:
        if self.choices:
            outlines, self.choices = list(map(self._outline, self.choices)), ()
        else:
            outlines = [self._outlines.get(id(self.text)) or self._outline(self.text)]
        for rule, is_guarded, has_phrases in self.machine.shortlists[keyword].of(outlines):
            if is_guarded and not self.allows(rule.rule):
                continue
            for text, _, _, _, is_uneven in outlines:
                pattern = self.machine.stretching[rule] if is_uneven or has_phrases else rule.decomposition
                if (parts := pattern.match(text)) is not None:
                    self.text = text
                    action = self.rotate(rule, parts)
                    if not isinstance(action, Remember):
                        return action, parts
                    self.remember(action.template, parts)
                    break
        return None

    def decompose(self, rule: Transformation) -> Parts | None:
        return self.machine.stretching[rule].match(self.text)

    def prepare(self, template: Template, parts: Parts) -> Text:
        self._outlines.pop(id(self.text), None)  # or a loop would keep every text that it made
        return super().prepare(template, parts)

    def _outline(self, text: Text) -> Outline:
        if id(text) not in self._outlines:
            self._outlines[id(text)] = outline(text)
        return self._outlines[id(text)]

    def allows(self, rule: Rule) -> bool:
        """Whether its guards hold."""
        key, state = self.settings.key, self.state
        return (
            (not rule.when or not state.flags.isdisjoint(map(key, rule.when)))
            and state.flags.issuperset(map(key, rule.when_all))
            and state.flags.isdisjoint(map(key, rule.unless))
            and (not rule.after or state.last in map(key, rule.after))
            and (not rule.offers or bool(self._offers()))
        )

    def rotate(self, rule: Transformation, parts: Parts) -> Action:
        if rule.rule.has_effects:
            self._have_effects(rule.rule, parts)
        return super().rotate(rule, parts)

    def reassemble(self, template: Template, parts: Parts) -> str:
        return self.machine.wording.say(template, parts, self.state, self._offer)

    def _have_effects(self, rule: Rule, parts: Parts) -> None:
        key, state = self.settings.key, self.state
        state.change_flags(frozenset(map(key, rule.clears)), frozenset(map(key, rule.sets)))
        for name, part in rule.stores:
            state.store(key(name), self.machine.wording.kept(part, parts))
        state.expect = key(rule.expect) or state.expect
        state.events += tuple(name for name in rule.events if name not in state.events)

    def _offers(self) -> dict[str, str]:
        return self.machine.cues.offers(self.evidence) if self.machine.cues and self.evidence else {}

    def _offer(self) -> list[str]:
        offers = self._offers()
        self.state.offered = tuple(offers)
        return list(offers.values())
