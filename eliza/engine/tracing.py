"""Takes a turn as usual, and writes down each step."""

from eliza.engine.decomposition import Parts
from eliza.engine.interpreter import Match
from eliza.engine.keywords import Keyword, Transformation
from eliza.engine.trace import MAX_STEPS_TRACED, Change, Step, Trace
from eliza.engine.turn import Turn
from eliza.engine.words import Raised, Reading, Text
from eliza.script.rules import Action, Template


class TracedTurn(Turn):
    trace: Trace

    def rewrite(self, typed: list[Reading]) -> list[Reading]:
        readings, joined = super().rewrite(typed), self.machine.wording.joined
        changed = [(each.typed, each.becomes, each.line) for each in readings if each.line is not None]
        self.trace.changes += [Change(joined(old), joined(new), line) for old, new, line in changed]
        return readings

    def answer_chosen(self, key: str, question: list[Reading]) -> str | None:
        self.trace.chosen = key
        return super().answer_chosen(key, question)

    def answer_expected(self, key: str, readings: list[Reading]) -> str | None:
        self.trace.expected = key
        return super().answer_expected(key, readings)

    def stack(self, raised: list[Raised]) -> list[str]:
        stack = super().stack(raised)
        self.trace.clause, self.trace.keystack = _spelled(self.text), tuple(reversed(stack))
        return stack

    def first_match(self, keyword: Keyword) -> Match | None:
        match = super().first_match(keyword)
        if match is None and len(self.trace.steps) < MAX_STEPS_TRACED:
            self.trace.steps.append(Step(keyword.word, _spelled(self.text), flags=self.state.flags))
        return match

    def rotate(self, rule: Transformation, parts: Parts) -> Action:
        flags, action = self.state.flags, super().rotate(rule, parts)
        kind, word, number, *_ = self.source
        if kind != "locked" and len(self.trace.steps) < MAX_STEPS_TRACED:
            shown = tuple(map(self.machine.wording.joined, parts))
            self.trace.steps.append(Step(word or "NONE", _spelled(self.text), number, rule.rule, shown, action, flags))
        return action

    def remember(self, template: Template, parts: Parts) -> None:
        waiting = len(self.state.memories)
        super().remember(template, parts)
        if len(self.state.memories) > waiting:
            self.trace.remembered.append(self.state.memories[-1])


def _spelled(words: Text) -> tuple[str, ...]:
    return tuple([word.token.removeprefix(" ") for word in words])
