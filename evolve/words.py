"""Cuts text into words and sentences by its punctuation alone, in any language that has spaces."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from os.path import commonprefix

WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
EDGE = ""  # stands before a sentence's first word and after its last
STEM = 4

_SENTENCE_END = re.compile(r"(?<=[.?!…])\s+")


def words(text: str) -> list[str]:
    """The words of a text, in lower case and with plain apostrophes."""
    return WORD.findall(text.lower().replace("’", "'"))


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(" ".join(text.split())) if sentence]


def pairs(text: str) -> list[tuple[str, str]]:
    """The neighbouring words of each sentence, its two edges included."""
    return [pair for sentence in sentences(text) for pair in pairwise([EDGE, *words(sentence), EDGE])]


def stems(said: Iterable[str]) -> set[str]:
    return {stem(word) for word in said}


def stem(word: str) -> str:
    """The beginning of a word, which most of its inflected forms share."""
    return word[:STEM]


def same_stem(one: str, other: str) -> bool:
    """Whether two words differ only as two forms of one word might."""
    return len(commonprefix([one, other])) >= max(STEM, min(len(one), len(other)) - 2)


def is_question(text: str) -> bool:
    return text.endswith(("?", "？", "؟"))


def stutters(said: Sequence[str]) -> bool:
    """Whether a word, or a run of two or three, comes twice in a row."""
    return any(said[at : at + n] == said[at + n : at + 2 * n] for n in (1, 2, 3) for at in range(len(said) - n))
