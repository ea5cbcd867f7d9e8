"""Links can loop and a PRE can keep growing the text, so a turn has a budget. Past it, a built-in message replies."""

from eliza.engine.decomposition import Parts
from eliza.engine.interpreter import Interpreter
from eliza.engine.keywords import Keyword
from eliza.engine.state import MAX_MEMORIES
from eliza.engine.trace import Source
from eliza.engine.words import Text
from eliza.script.rules import Part, Template

MAX_STEPS = 50_000  # keywords taken
MAX_WORDS = 12_000_000  # the text's length, summed over the keywords taken: 10,000 steps on 1,000 words
MAX_TEXT = 1_000_000  # words in a text that a PRE makes


class _SpentError(Exception):
    pass


class Budgeted(Interpreter):
    def reply(self, typed: str) -> str:
        self._steps = self._words = 0
        try:
            return Interpreter.reply(self, typed)  # super() is slow for a step of every turn
        except _SpentError:
            self.source = Source("budget")
            return self.settings.messages[self.state.limit - 1]

    def take(self, key: str) -> Keyword:
        self._steps += 1
        self._words += len(self.text)
        if self._steps > MAX_STEPS or (self._words > MAX_WORDS and self._steps > 1):
            raise _SpentError
        keyword = self.keywords[key]
        return super().take(key) if keyword.is_memory else keyword

    def prepare(self, template: Template, parts: Parts) -> Text:
        may_be_long = len(template.items) * (len(self.text) + 1) > MAX_TEXT
        if (
            may_be_long
            and sum([len(parts[it.number - 1]) if isinstance(it, Part) else 1 for it in template.items]) > MAX_TEXT
        ):
            raise _SpentError
        return super().prepare(template, parts)

    def remember(self, template: Template, parts: Parts) -> None:
        if len(self.state.memories) < MAX_MEMORIES:
            super().remember(template, parts)
