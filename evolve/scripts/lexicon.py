"""What the model knows of English words, by which an answer gets cues that none of its phrasings has."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from evolve.scoring.cache import Embeddings
from evolve.scoring.scorers import Vectors, unit

SIZE = 14_000  # of the model's commonest words
_SMALL_WORDS = (
    30  # the rank at which a word's meaning counts half (after Arora, Liang and Ma's smooth inverse frequency)
)


class Lexicon(NamedTuple):
    """Words, each with a vector as long as the word is telling, and how often it is to be expected."""

    words: list[str]
    vectors: Vectors
    frequencies: Vectors


def lexicon_of(embed: Embeddings, own: Sequence[str], barred: Collection[str]) -> Lexicon | None:
    """The model's words and the transcripts' `own`; None where there is no model."""
    common = embed.scorer.vocabulary()[:SIZE]
    if not common:
        return None
    ranks = {word: rank for rank, word in enumerate(common, start=5)}
    words = [word for word in dict.fromkeys([*common, *own]) if word not in barred]
    vectors, places = embed(words), np.array([ranks.get(word, SIZE) for word in words], np.float32)
    vectors = unit(vectors - vectors[: SIZE // 10].mean(axis=0) / 2)  # lone words all point much the same way
    return Lexicon(words, vectors * (places / (places + _SMALL_WORDS))[:, None], 1 / (places + SIZE / 10))
