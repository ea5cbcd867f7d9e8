"""Which words stand for much the same thing, as far as spelling and the scorer can tell."""

from collections.abc import Iterable

import numpy as np

from evolve.scoring.targets import Embed
from evolve.words import same_stem

SAME_WORD = 1.0  # cosines between two words
SYNONYM = 0.72
RELATED = 0.58
_SAME_STEM = 0.4  # enough, if the stems agree


class Kinship:
    """Relates the words of a vocabulary. With no `embed`, only their stems count."""

    def __init__(self, vocabulary: Iterable[str], embed: Embed | None) -> None:
        self._words = sorted(vocabulary)
        self._place = {word: at for at, word in enumerate(self._words)}
        self._vectors = embed(self._words) if embed and self._words else None
        self._found: dict[tuple[str, float], tuple[str, ...]] = {}

    def kin(self, word: str, least: float) -> tuple[str, ...]:
        """The word, then its other forms and the words at least so close to it, the closest first."""
        if (word, least) not in self._found:
            self._found[word, least] = (word, *(other for other in self._near(word, least) if other != word))
        return self._found[word, least]

    def _near(self, word: str, least: float) -> list[str]:
        if self._vectors is None or word not in self._place:
            return [other for other in self._words if other[:1] == word[:1] and same_stem(word, other)]
        cosines = (self._vectors @ self._vectors[self._place[word]]).round(3)
        near = sorted(np.flatnonzero(cosines >= _SAME_STEM), key=lambda at: -cosines[at])
        return [self._words[at] for at in near if cosines[at] >= least or same_stem(word, self._words[at])]
