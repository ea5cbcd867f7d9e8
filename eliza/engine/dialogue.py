"""What a rule may do beyond 1966: test its guards, stretch, have effects, remember, and word its reply."""

from collections.abc import Sequence

from eliza.engine.budget import Budgeted
from eliza.engine.cues import Evidence
from eliza.engine.decomposition import Parts
from eliza.engine.effects import Effects
from eliza.engine.interpreter import Match
from eliza.engine.keywords import Keyword, Transformation
from eliza.engine.machine import Machine
from eliza.engine.shortlist import Outline
from eliza.engine.state import State
from eliza.engine.words import Text
from eliza.script.rules import Action, Remember, Template


class Dialogue(Budgeted):
    def __init__(self, machine: Machine, state: State) -> None:
        super().__init__(machine.lexicon, machine.keywords, state)
        self.machine = machine
        self.evidence: Evidence | None = None  # for the cued entries, if the script has some
        self.choices: Sequence[Text] = ()  # the clauses that the next keyword's rules may each choose from
        self._outlines: dict[int, Outline] = {}  # by the identity of texts, which many keywords see in turn

    def first_match(self, keyword: Keyword) -> Match | None:
        outlines: Sequence[Outline]
        if self.choices:
            outlines, self.choices = list(map(self._outline, self.choices)), ()
            marks = set[str]().union(*[own for _, own, _ in outlines])
        else:
            outlines = (self._outlines.get(id(self.text)) or self._outline(self.text),)
            marks = outlines[0][1]
        for rule, is_guarded, has_phrases in self.machine.shortlist(keyword).of(marks):
            if is_guarded and not self._allows(rule):
                continue
            for text, _, is_uneven in outlines:
                stretches = is_uneven or has_phrases
                pattern = self.machine.stretching[rule] if stretches else rule.decomposition or rule.compile()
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
        outline = self._outlines[id(text)] = self.machine.places.outline(text)
        return outline

    def _allows(self, rule: Transformation) -> bool:
        guards = self.machine.guards(rule)
        return guards.hold(self.state) and (not guards.needs_offers or bool(self._offers()))

    def rotate(self, rule: Transformation, parts: Parts) -> Action:
        if effects := self.machine.effects(rule):
            self._have(effects, parts)
        return super().rotate(rule, parts)

    def reassemble(self, template: Template, parts: Parts) -> str:
        return self.machine.wording.say(template, parts, self.state, self._offer)

    def _have(self, effects: Effects, parts: Parts) -> None:
        state = self.state
        state.change_flags(effects.clears, effects.sets)
        for name, part in effects.stores:
            state.store(name, self.machine.wording.kept(part, parts))
        state.expect = effects.expect or state.expect
        if effects.events:
            state.events += tuple(name for name in effects.events if name not in state.events)

    def _offers(self) -> dict[str, str]:
        return self.machine.cues.offers(self.evidence) if self.machine.cues and self.evidence else {}

    def _offer(self) -> list[str]:
        offers = self._offers()
        self.state.offered = tuple(offers)
        return list(offers.values())
