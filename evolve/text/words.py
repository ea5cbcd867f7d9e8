"""Words and sentences, as the engine's tokeniser cuts them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from eliza import tokenise
from eliza.model import MODERN

EDGE = ""  # stands before a sentence's first word and after its last
STEM = 4  # letters, by which two forms of a word are taken to be one

_SENTENCE_END = re.compile(r"(?<=[.?!…।؟])\s+|(?<=[。？！])")


def tokens(text: str) -> tuple[str, ...]:
    """The words and marks of a text, as typed."""
    return tokenise(text, MODERN)


def is_word(token: str) -> bool:
    """Whether a token has a letter or a digit. The engine passes over any other in a phrase."""
    return any(map(str.isalnum, token))


def lower(token: str) -> str:
    return token.replace("İ", "i").lower()


@lru_cache(maxsize=1 << 16)
def words(text: str) -> tuple[str, ...]:
    """The words and emoji of a text, in lower case."""
    return tuple(lower(each) for each in tokens(text) if is_word(each) or unicodedata.category(each[0]) == "So")


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(" ".join(text.split())) if sentence]


def pairs(text: str) -> list[tuple[str, str]]:
    """The neighbouring words of each sentence, its two edges included."""
    return [pair for sentence in sentences(text) for pair in pairwise([EDGE, *words(sentence), EDGE])]


def is_question(text: str) -> bool:
    return text.endswith(("?", "？", "؟"))


def stutters(said: Sequence[str]) -> bool:
    """Whether a word, or a run of two or three, comes twice in a row."""
    return any(said[at : at + n] == said[at + n : at + 2 * n] for n in (1, 2, 3) for at in range(len(said) - n))
