"""Reassembly as people write today: with case and punctuation, choices, slots, offers and line breaks."""

from collections.abc import Callable, Sequence

from eliza.engine.decomposition import Parts
from eliza.engine.lexicon import Lexicon, result_of
from eliza.engine.reassembly import copied
from eliza.engine.rewrites import Rewriter
from eliza.engine.state import State
from eliza.engine.tables import Tables
from eliza.engine.words import MEMO_SIZE, Memo, Reading, Text, Word
from eliza.script.characters import counterpart
from eliza.script.rules import BREAK, JOIN, OFFERS, Choice, Item, Part, Recall, Template

Offer = Callable[[], Sequence[str]]  # makes the turn's offer, and gives its questions


class Wording:
    def __init__(self, lexicon: Lexicon, tables: Tables, echoes: Rewriter, *, memo: bool) -> None:
        self._settings, self._spelling = lexicon.settings, lexicon.settings.spelling
        self._tables, self._echoes, self._elisions = tables, echoes, lexicon.tokeniser.elisions
        self._as_reading = Memo[Word, Reading](lambda word: Reading((word,)), MEMO_SIZE * memo).__getitem__

    def say(self, template: Template, parts: Parts, state: State, offer: Offer) -> str:
        return self._fill("", " ", template.items, parts, state, offer).removeprefix(" ").strip(BREAK)

    def kept(self, part: Part, parts: Parts) -> str:
        """What a slot keeps of a part: its echo in the middle of a sentence."""
        return self._echo(parts[part.number - 1], part.tables).lstrip(",;: ")

    def under_echo_rules(self, words: Text) -> list[Reading]:
        return self._echoes.rewrite(list(map(self._as_reading, words)))

    def joined(self, words: Text) -> str:
        """The words as text. An elision touches the word after it."""
        text = words
        if self._elisions:
            text = [word.copy() for word in words]
            for before, word in zip(words, text[1:], strict=False):
                word.token = word.token.lstrip() if before.key in self._elisions else word.token
        return copied(text)

    def _fill(self, reply: str, gap: str, items: Sequence[Item], parts: Parts, state: State, offer: Offer) -> str:
        """Add to a reply. `gap` comes before the first item."""
        runs_to = 0  # the items before this were copied with an earlier part
        for index, item in enumerate(items):
            if reply.endswith(BREAK):
                gap = ""
            if isinstance(item, str):
                reply += item if item.startswith(BREAK) else gap + item
            elif isinstance(item, Part) and index >= runs_to:
                words, runs_to = _run_of_parts(items, index, parts)
                reply += self._placed(self._echo(words, item.tables), gap, reply[-1:])
            elif isinstance(item, Recall):
                reply += self._placed(state.slots.get(self._settings.key(item.name), ""), gap, reply[-1:])
            elif isinstance(item, Choice):
                chosen = (wording for flag, wording in item.cases if self._settings.key(flag) in state.flags)
                reply = self._fill(reply, gap, next(chosen, item.otherwise), parts, state, offer)
            elif item is OFFERS:
                lines = [f"{number}. {question}" for number, question in enumerate(offer(), 1)]
                reply = BREAK.join([reply.removesuffix(BREAK), *lines, ""])
            gap = "" if item is JOIN else " "
        return reply

    def _echo(self, words: Text, tables: tuple[str, ...]) -> str:
        if self._echoes and words:
            words = result_of(self.under_echo_rules(words))
        echo = self.joined(words)
        if tables and echo:
            first = copied(words[:1])
            echo = self._tables.apply(tables, first) + echo[len(first) :]
        return self._spelling.tidy(echo)

    def _placed(self, echo: str, gap: str, before: str) -> str:
        """What an echo adds to a reply whose last character, if any, is `before`."""
        if self._spelling.keeps_case:
            if echo.startswith((",", ";", ":")):  # it touches the reply's last word, or else is dropped
                gap, echo = ("", echo) if before.isalnum() else (gap, echo.lstrip(",;: "))
            if (counterpart(before) or before) in ("", ".", "?", "!", BREAK) and echo.partition(" ")[0].islower():
                echo = self._settings.capitalised(echo)
        return echo and gap + echo


def _run_of_parts(items: Sequence[Item], start: int, parts: Parts) -> tuple[Text, int]:
    """Neighbouring parts are copied as one, so that what touched in the text (`£50`) still does."""
    words: list[Word] = []
    first, end = items[start], start
    while end < len(items) and isinstance(first, Part) and isinstance(part := items[end], Part):
        if end > start and (part.number != first.number + end - start or part.tables or (first.tables and not words)):
            break
        words += parts[part.number - 1]
        end += 1
    return words, end
