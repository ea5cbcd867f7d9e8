"""How a body of transcripts uses its words. Everything is counted in conversations, so one talker cannot sway it."""

from collections import Counter
from functools import cached_property

import numpy as np

from evolve.text.turns import Turns
from evolve.text.words import EDGE, pairs, words

RARE = 0.0004  # as a share of all words
FEW = 0.2  # as a share of the conversations
BURST = 1.3  # a word is topical if chance would have put it in this many times as many conversations


class Usage:
    """The words and word pairs of both speakers."""

    def __init__(self, turns: Turns) -> None:
        self.turns = turns
        self.texts = [[text for each in t.exchanges for text in (each.user, each.reply)] for t in turns.transcripts]
        self._said = [Counter(word for text in texts for word in words(text)) for texts in self.texts]
        self._counts = Counter(word for said in self._said for word in said.elements())
        self.spread = Counter(word for said in self._said for word in said)
        self.pair_spread = Counter(pair for texts in self.texts for pair in {p for text in texts for p in pairs(text)})

    @cached_property
    def closers(self) -> dict[str, float]:
        """For each word that is seen often enough to tell, the share of its uses that end a sentence."""
        all_pairs = [pair for texts in self.texts for text in texts for pair in pairs(text)]
        uses = Counter(word for word, _ in all_pairs)
        last = Counter(word for word, following in all_pairs if following == EDGE)
        return {word: last[word] / count for word, count in uses.items() if count >= 25}

    @cached_property
    def novelty(self) -> float:
        """The share of a conversation's word pairs that no other has: how new a good reply can be expected to look."""
        return sum(count == 1 for count in self.pair_spread.values()) / max(1, self.pair_spread.total())

    @cached_property
    def bursty(self) -> frozenset[str]:
        """The words that come in bursts, as subjects do and small words do not (Church and Gale's residual IDF)."""
        sizes = np.array([said.total() for said in self._said])
        shares = sizes / max(1, sizes.sum())
        by_chance = {count: (1 - np.exp(-count * shares)).sum() for count in set(self._counts.values())}
        common = {word for word, spread in self.spread.items() if spread >= 0.7 * len(sizes) or len(word) < 3}
        return frozenset(w for w, count in self._counts.items() if by_chance[count] >= BURST * self.spread[w]) - common

    @cached_property
    def topical(self) -> frozenset[str]:
        """The words that a reply cannot use out of the blue: the bursty and the rare."""
        rare, few = RARE * self._counts.total(), FEW * len(self.texts)
        return self.bursty | {word for word, count in self._counts.items() if count < rare or self.spread[word] < few}
