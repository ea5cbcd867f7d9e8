"""Cuts text into words and sentences by its punctuation alone, in any language that has spaces."""

import re
from collections.abc import Sequence
from itertools import pairwise

WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
EDGE = ""  # stands before a sentence's first word and after its last
STEM = 4  # letters, at least

_SENTENCE_END = re.compile(r"(?<=[.?!…])\s+")


def words(text: str) -> list[str]:
    """The words of a text, in lower case and with plain apostrophes."""
    return WORD.findall(text.lower().replace("’", "'"))


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(" ".join(text.split())) if sentence]


def pairs(text: str) -> list[tuple[str, str]]:
    """The neighbouring words of each sentence, its two edges included."""
    return [pair for sentence in sentences(text) for pair in pairwise([EDGE, *words(sentence), EDGE])]


def same_stem(one: str, other: str) -> bool:
    """Whether two words differ only as two forms of one word might."""
    shared = max(STEM, min(len(one), len(other)) - 2)
    return len(one) >= shared and one[:shared] == other[:shared]


def is_question(text: str) -> bool:
    return text.endswith(("?", "？", "؟"))


def stutters(said: Sequence[str]) -> bool:
    """Whether a word, or a run of two or three, comes twice in a row."""
    return any(said[at : at + n] == said[at + n : at + 2 * n] for n in (1, 2, 3) for at in range(len(said) - n))
