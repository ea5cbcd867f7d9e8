"""Takes off what programs add to labelled text: subtitle mark-up, line numbers, addressees and placeholders."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from eliza.corpus.account import Account

Placed = tuple[str, str]  # a line's place, and its text

_DIRECTION = re.compile("[\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069]")
_CUE = re.compile(r"\s*[\d:]{4,9}[.,]\d{3} --> ")
_STYLE = re.compile(r"</?(?:[ibuc]|font|lang)(?:[. ][^<>]{0,80})?>|<[\d:.]{9,12}>|\{\\an\d\}", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,8};")
_LINE_NUMBER = re.compile(r"\s*([0-9]{1,6})(?:\s+|$)")
_ZOOM = re.compile(r"([\d :-]{8,19})\s+From\s+(\S[^:]{0,39}?)(?:\s+[Tt]o\s[^:]{1,80}|\s?):")
_PLACEHOLDER = re.compile(
    r"<(?:Media omitted|This message was edited|attached: [^<>]{1,200})>$"
    r"|(?<=: )(?:(?:image|video|audio|sticker|GIF|document) omitted|This message was deleted|You deleted this message)"
    r"\.?$"
)


def undressed(placed: Iterable[Placed], account: Account) -> Iterator[Placed]:
    """The lines, as their speakers would have typed them."""
    lines = [(place, text if text.isascii() else _DIRECTION.sub("", text)) for place, text in placed]
    if any(_CUE.match(text) for _, text in lines[:50]):
        lines = list(_subtitles(lines, account))
    elif _are_numbered(lines):
        lines = [(place, text[found.end() :] if (found := _LINE_NUMBER.match(text)) else text) for place, text in lines]
    for place, text in lines:
        if zoom := _ZOOM.match(text):
            yield place, f"{zoom[1].strip()} {zoom[2]}:{text[zoom.end() :]}"
        elif text.lstrip("[")[:1].isdecimal() and (placeholder := _PLACEHOLDER.search(text.rstrip())):
            account.skip("placeholders of a chat app, such as <Media omitted>", place)
            yield place, text[: placeholder.start()]
        else:
            yield place, text


def _subtitles(lines: list[Placed], account: Account) -> Iterator[Placed]:
    """SRT and WebVTT, without their styles, and without the blocks that are not cues."""
    is_note, above = False, ""
    for place, text in lines:
        if not above.strip():
            is_note = text.split()[:1] in (["WEBVTT"], ["NOTE"], ["STYLE"], ["REGION"])
        is_note, above = is_note and not _CUE.match(text), text
        if is_note and text.strip():
            account.skip_routinely("comment lines", place)
        else:
            yield place, _ENTITY.sub(lambda entity: html.unescape(entity[0]), _STYLE.sub("", text))


def _are_numbered(lines: list[Placed]) -> bool:
    """Whether nearly every line starts with the next number, as in a transcript made for citing. A page may restart."""
    filled = [text for _, text in lines[:200] if text.strip()]
    numbers = [int(found[1]) for found in map(_LINE_NUMBER.match, filled) if found]
    steps = sum(number == above + 1 for above, number in pairwise(numbers))
    return steps > 2 and 3 * steps >= 2 * len(filled)
