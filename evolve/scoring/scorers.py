"""A scorer turns texts into vectors whose dot product is their likeness. One kind has none: see pairs.py."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from evolve.errors import EvolveError
from evolve.text.words import words

Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vectors]

ENGLISH_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MULTILINGUAL_CODES = (  # from that model's card
    "ar bg ca cs da de el es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my nb nl pl pt ro ru "
    "sk sl sq sr sv th tr uk ur vi zh"
)
MAX_EXACT_REPLIES = 2_000


class Scorer(Protocol):
    """Cheap to make: a model is loaded when it is first needed."""

    @property
    def name(self) -> str: ...

    @property
    def literal(self) -> bool:
        """Whether a reply is simply right or wrong. The score is then the share of right replies, and not lift."""

    @property
    def cache_key(self) -> str | None:
        """What names these vectors on disk, if they are dear enough to keep."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A vector of length 1 (or 0) for each text."""

    def fetch(self) -> float:
        """Load the model, and return the seconds that went on downloading it."""

    def vocabulary(self) -> list[str]:
        """The English words whose meaning it knows, the commonest first."""


class _NeedsNoModel:
    cache_key = None

    def fetch(self) -> float:
        return 0.0

    def vocabulary(self) -> list[str]:
        return []


class CharacterNgrams(_NeedsNoModel):
    """Counts runs of three to five letters in each word, hashed to a fixed width. It needs no model."""

    name, literal = "ngram", False
    WIDTH = 1024

    def embed(self, texts: Sequence[str]) -> Vectors:
        vectors = np.zeros((len(texts), self.WIDTH), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for word in dict.fromkeys(words(text)):
                np.add.at(vector, *_hashed_ngrams(word[:100], self.WIDTH))
        return unit(vectors)


class ExactMatch(_NeedsNoModel):
    """One axis for each distinct reference: a reply scores 1 if it is the reference, letter case and spacing aside."""

    name, literal = "exact", True

    def __init__(self, references: Iterable[str]) -> None:
        self._axes = {text: axis for axis, text in enumerate(sorted(set(map(self._plain, references))))}
        if len(self._axes) > MAX_EXACT_REPLIES:
            raise EvolveError(
                f"--faq and --model exact are for replies from a fixed list of at most {MAX_EXACT_REPLIES:,}, and "
                f"there are {len(self._axes):,} different ones here. For transcripts, try --model ngram."
            )

    def embed(self, texts: Sequence[str]) -> Vectors:
        vectors = np.zeros((len(texts), len(self._axes)), np.float32)
        for vector, text in zip(vectors, map(self._plain, texts), strict=True):
            if text in self._axes:
                vector[self._axes[text]] = 1
        return vectors

    @staticmethod
    def _plain(text: str) -> str:
        return " ".join(text.casefold().replace(",", " , ").rstrip(".?! ").split())


def choose_scorer(model: str | None, language: str | None, references: Iterable[str]) -> Scorer:
    """The scorer named `ngram`, `exact`, or by a model's name or folder; else the language's default."""
    model = model or default_model(language)
    if model == CharacterNgrams.name:
        return CharacterNgrams()
    if model == ExactMatch.name:
        return ExactMatch(references)
    from evolve.scoring.encoder import SentenceEncoder
    from evolve.scoring.pairs import PairModel, judges_pairs

    may_be_any = not model.startswith("sentence-transformers/") and ("/" in model or Path(model).is_dir())
    return PairModel(model) if may_be_any and judges_pairs(model) else SentenceEncoder(model)


def default_model(language: str | None) -> str:
    """A script that names no language is taken to be in that of 1966."""
    code = language_code(language)
    if code == "en":
        return ENGLISH_MODEL
    return MULTILINGUAL_MODEL if code in MULTILINGUAL_CODES.split() else CharacterNgrams.name


def language_code(language: str | None) -> str:
    return (language or "en").lower().replace("_", "-").partition("-")[0]


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return scaled


@lru_cache(maxsize=100_000)
def _hashed_ngrams(word: str, width: int) -> tuple[list[int], list[float]]:
    padded = f" {word} "
    codes = [zlib.crc32(padded[at : at + n].encode()) for n in (3, 4, 5) for at in range(len(padded) - n + 1)]
    return [code % width for code in codes], [1.0 if code >> 31 else -1.0 for code in codes]
