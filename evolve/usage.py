"""How a body of transcripts uses its words. Everything is counted in conversations, so one talker cannot sway it."""

from collections import Counter
from functools import cached_property

import numpy as np

from evolve.turns import Turns
from evolve.words import EDGE, pairs, stem, words

MANY_CONVERSATIONS = 50
BURST = 1.45  # a stem is topical if chance would have put it in this many times as many conversations


class Usage:
    """The words and word pairs of both speakers."""

    def __init__(self, turns: Turns) -> None:
        self.texts = [[text for each in t.exchanges for text in (each.user, each.reply)] for t in turns.transcripts]
        self._said = [Counter(word for text in texts for word in words(text)) for texts in self.texts]
        self._pairs = [{pair for text in texts for pair in pairs(text)} for texts in self.texts]
        self.spread = Counter(word for said in self._said for word in said)
        self.pair_spread = Counter(pair for own in self._pairs for pair in own)

    @property
    def support(self) -> int:
        """How many conversations must agree before a word is public, or a rule is believed."""
        return 3 if len(self.texts) >= MANY_CONVERSATIONS else 2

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
    def topical(self) -> frozenset[str]:
        """The stems that come in bursts, as subjects do and small words do not (Church and Gale's residual IDF)."""
        sizes = np.array([said.total() for said in self._said])
        counts: Counter[str] = Counter()
        spread: Counter[str] = Counter()
        for said in self._said:
            spread.update({stem(word) for word in said})
            for word, count in said.items():
                counts[stem(word)] += count
        by_chance = {count: (1 - np.exp(-count * sizes / max(1, sizes.sum()))).sum() for count in set(counts.values())}
        return frozenset(
            each
            for each, count in counts.items()
            if len(each) > 2 and spread[each] < len(sizes) / 2 and by_chance[count] >= BURST * spread[each]
        )
