"""Weizenbaum's algorithm (CACM 9(1), 1966), following the 1965 MAD-SLIP source where the paper is silent.

This class alone runs any 1966 script. Each step is a method, so that later stages can add to it.
"""

from collections.abc import Iterable
from typing import cast

from eliza.engine.decomposition import Parts, marks_of
from eliza.engine.keystack import keystack
from eliza.engine.keywords import NONE_KEY, Keyword, Keywords, Transformation
from eliza.engine.memory import chosen_pair, is_time_to_recall
from eliza.engine.reassembly import new_text, reassemble
from eliza.engine.scan import Clause, Dictionary, clauses
from eliza.engine.state import State
from eliza.engine.trace import Source
from eliza.engine.words import Raised, Text
from eliza.script.rules import Action, Link, Pre, Template

Match = tuple[Action, Parts]
_NO_SOURCE = Source("none")


class Interpreter:
    """Takes a turn at each `reply`, and changes `state` as it goes."""

    def __init__(self, dictionary: Dictionary, keywords: Keywords, state: State) -> None:
        self.dictionary, self.keywords, self.state, self.settings = dictionary, keywords, state, dictionary.settings
        self.text: Text = ()  # the clause in hand
        self.source = _NO_SOURCE  # of the last action taken, and so in the end of the reply

    def reply(self, typed: str) -> str:
        self.state.limit = self.state.limit % 4 + 1
        return self.answer(typed)

    def answer(self, text: str) -> str:
        return self.respond(clauses(self.dictionary.read(text), to_keyword=True))

    def respond(self, scanned: Iterable[Clause]) -> str:
        """Keep the first clause that has a keyword, or else the last."""
        raised: list[Raised] = []
        for self.text, raised in scanned:
            if raised:
                break
        stack = self.stack(raised)
        if not stack:
            return self.recall() if is_time_to_recall(self.state) else self.fall_back()
        reply = self.work_down(stack)
        return self.fall_back() if reply is None else reply

    def stack(self, raised: list[Raised]) -> list[str]:
        return [raised[0][1]] if len(raised) == 1 else keystack(raised)

    def work_down(self, stack: list[str]) -> str | None:
        """Take keywords from the top until one replies, or none is left."""
        while stack:
            keyword = self.take(stack.pop())
            action, parts = self.first_match(keyword) or (keyword.link, [])
            if isinstance(action, Template):
                return self.reassemble(action, parts)
            if isinstance(action, Pre):
                self.text, action = self.prepare(action.template, parts), action.link
            if isinstance(action, Link):
                stack.append(action.target)
            elif action is None and (message := self.no_match(keyword)) is not None:
                return message
            # NEWKEY just goes on.
        return None

    def take(self, key: str) -> Keyword:
        """As in Hay's recreation, MEMORY's word leaves a memory whenever it is taken, even by a link."""
        keyword = self.keywords[key]
        if keyword.is_memory and self.text:
            pair = self.keywords.memory[chosen_pair(self.text)]
            if (parts := self.decompose(pair)) is not None:
                self.remember(cast(Template, pair.actions[0]), parts)
        return keyword

    def first_match(self, keyword: Keyword) -> Match | None:
        marks = marks_of(self.text) if len(keyword.rules) > 2 else None  # with which most fail at a glance
        for rule in keyword.rules:
            pattern = rule.decomposition or rule.compile()
            if not (marks and pattern.needs.isdisjoint(marks)) and (parts := pattern.match(self.text)) is not None:
                return self.rotate(rule, parts), parts
        return None

    def decompose(self, rule: Transformation) -> Parts | None:
        return (rule.decomposition or rule.compile()).match(self.text)

    def rotate(self, rule: Transformation, parts: Parts) -> Action:
        """A rule takes its actions in turn."""
        actions, cursor = rule.actions, 0
        if len(actions) > 1:
            cursors = self.state.cursors
            cursor = cursors.get(rule.name, 0) % len(actions)
            cursors[rule.name] = cursor + 1
        self.source = rule.sources[cursor] or rule.locate(cursor)
        return actions[cursor]

    def reassemble(self, template: Template, parts: Parts) -> str:
        return reassemble(template, parts)

    def prepare(self, template: Template, parts: Parts) -> Text:
        return new_text(template, parts, self.dictionary)

    def no_match(self, keyword: Keyword) -> str | None:
        """Not in the paper: the 1965 source has four messages for a keyword with no rule that matches."""
        self.source = Source("message", keyword.word)
        return self.settings.messages[self.state.limit - 1]

    def remember(self, template: Template, parts: Parts) -> None:
        self.state.memories.append(self.reassemble(template, parts))

    def recall(self) -> str:
        self.source = Source("memory")
        return self.state.memories.popleft()

    def fall_back(self) -> str:
        """NONE always replies in the end."""
        while (reply := self.work_down([NONE_KEY])) is None:
            pass
        return reply
