"""Fills a template with the parts of the text."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import NamedTuple

from eliza.engine.decomposition import Span
from eliza.engine.lexicon import Lexicon
from eliza.engine.tables import capitalised
from eliza.engine.words import Word
from eliza.script.rules import JOIN, OFFERS, Choice, Item, Part, Recall
from eliza.script.settings import Settings


@dataclass(slots=True)
class _Slot:
    gap: str
    span: Span
    tables: tuple[str, ...]


@dataclass(slots=True)
class _Cases:
    cases: "tuple[tuple[str, list[_Piece]], ...]"
    otherwise: "list[_Piece]"


_echo = attrgetter("echo")
_Piece = str | _Slot | _Cases | tuple[str, str]


def _runs_on(first: _Slot, second: _Slot) -> bool:
    """Whether two parts can be copied as one, so that what touched in the text (`£50`) still does."""
    may_be_empty = first.span[0] != first.span[2]
    return (
        first.span[2:] == second.span[:2]
        and second.gap == " "
        and not second.tables
        and not (first.tables and may_be_empty)
    )


def _pieces(items: Sequence[Item], spans: Sequence[Span], settings: Settings, gap: str = " ") -> list[_Piece]:
    """Runs of words become one string. Every piece is led by its space, unless a JOIN comes before it."""
    pieces: list[_Piece] = []
    for item in items:
        if isinstance(item, Recall) or item is OFFERS:
            pieces.append((gap, settings.key(item.name) if isinstance(item, Recall) else ""))
        elif isinstance(item, str):
            pieces.append(f"{pieces.pop()}{gap}{item}" if pieces and isinstance(pieces[-1], str) else gap + item)
        elif isinstance(item, Part):
            slot = _Slot(gap, spans[item.number - 1], item.tables)
            if pieces and isinstance(last := pieces[-1], _Slot) and _runs_on(last, slot):
                pieces[-1] = replace(last, span=(*last.span[:2], *slot.span[2:]))
            else:
                pieces.append(slot)
        elif isinstance(item, Choice):
            cases = tuple((settings.key(flag), _pieces(wording, spans, settings, gap)) for flag, wording in item.cases)
            pieces.append(_Cases(cases, _pieces(item.otherwise, spans, settings, gap)))
        gap = "" if item is JOIN else " "
    return pieces


def _sources(items: Sequence[Item], spans: Sequence[Span]) -> list[str | Span]:
    """Where a PRE gets its words: from the script, or from a span of the text. Neighbouring spans become one."""
    sources: list[str | Span] = []
    for item in items:
        if isinstance(item, str):
            sources.append(item)
        elif isinstance(item, Part):
            span = spans[item.number - 1]
            if sources and not isinstance(last := sources[-1], str) and last[2:] == span[:2]:
                sources[-1] = (*last[:2], *span[2:])
            else:
                sources.append(span)
    return sources


class Known(NamedTuple):
    flags: Container[str]
    slots: dict[str, str]
    offers: Callable[[], str]


class Reassembly:
    __slots__ = ("_breaks", "_count", "_keeps_case", "_lexicon", "_pieces", "_sources", "_tidy")

    def __init__(self, items: Sequence[Item], spans: Sequence[Span], lexicon: Lexicon, settings: Settings) -> None:
        self._count, self._lexicon = len(items), lexicon
        self._breaks = len(items) > 1 or OFFERS in items
        self._sources = _sources(items, spans)
        self._pieces = _pieces(items, spans, settings)
        self._keeps_case, self._tidy = settings.spelling.keeps_case, settings.spelling.tidy

    def fill(self, text: Sequence[Word], starts: list[int], flags: "Known") -> str:
        reply = self._fill("", self._pieces, text, starts, flags).removeprefix(" ")
        return reply.replace(" \n", "\n").replace("\n ", "\n").strip("\n") if "\n" in reply and self._breaks else reply

    def _fill(self, reply: str, pieces: list[_Piece], text: Sequence[Word], starts: list[int], flags: "Known") -> str:
        for piece in pieces:
            if isinstance(piece, str):
                reply += piece
            elif isinstance(piece, tuple):
                if words_kept := flags.slots.get(piece[1], "") if piece[1] else flags.offers():
                    reply += piece[0] + words_kept
            elif isinstance(piece, _Slot):
                first, start, last, end = piece.span
                if words := text[starts[first] + start : starts[last] + end]:
                    reply += self._part(piece, words, reply[-1:])
            else:
                chosen = piece.otherwise
                for flag, wording in piece.cases:
                    if flag in flags.flags:
                        chosen = wording
                        break
                reply = self._fill(reply, chosen, text, starts, flags)
        return reply

    def _part(self, slot: _Slot, words: Sequence[Word], before: str) -> str:
        """What captured words add to a reply whose last character, if any, is `before`."""
        if self._lexicon.has_echoes:
            words = [word for reading in self._lexicon.echo(words) for word in reading.becomes]
        gap, part = slot.gap, "".join(map(_echo, words)).lstrip(" ")
        if slot.tables and part:
            first_word = words[0].echo.lstrip(" ")
            part = self._lexicon.tables.apply(slot.tables, first_word) + part[len(first_word) :]
        if self._keeps_case:
            part = self._tidy(part)
            if part.startswith((",", ";", ":")):  # it touches the reply's last word, or else is dropped
                gap, part = ("", part) if before.isalnum() else (gap, part.lstrip(",;: "))
            if before in ("", ".", "?", "!") and part.partition(" ")[0].islower():
                part = capitalised(part)
        return part and gap + part

    def size(self, starts: list[int]) -> int:
        """About how many words filling would make, known before any is made."""
        size = self._count
        for item in self._sources:
            if not isinstance(item, str):
                first, start, last, end = item
                size += starts[last] + end - starts[first] - start
        return size

    def words(self, text: Sequence[Word], starts: list[int]) -> list[Word]:
        """The new text that a PRE makes."""
        result: list[Word] = []
        for item in self._sources:
            if isinstance(item, str):
                result += self._lexicon.written(item)
            else:
                first, start, last, end = item
                words = text[starts[first] + start : starts[last] + end]
                if self._keeps_case:  # where no word holds a space
                    result += words
                    continue
                for word in words:
                    if word.echo is word.token:
                        result.append(word)
                    else:
                        result += [self._lexicon.word(" " + piece) for piece in word.echo.split(" ") if piece]
        return result
