"""All that is mined from the training part, once, for the operators to draw on."""

from functools import cached_property, lru_cache

import numpy as np

from eliza import Script
from evolve.genome.cues import Cues
from evolve.genome.sections import Sections, items, weigh
from evolve.genome.stock import Stock
from evolve.kinship import Kinship
from evolve.replay import replay
from evolve.scoring.fitness import SHORT, Fitness
from evolve.scoring.targets import Embed
from evolve.turns import Indices
from evolve.usage import Usage
from evolve.words import words


class Material:
    """`values[turn, n]` is what the nth reply of the stock would earn at a turn.

    The score is linear, so a sum of rows ranks every reply for a set of turns, and nothing has to be replayed.
    """

    def __init__(
        self,
        start: Script,
        fitness: Fitness,
        usage: Usage,
        public: frozenset[str],
        stock: Stock,
        kinship: Kinship,
        embed: Embed | None,
        *,
        noisy: bool,
    ) -> None:
        self.start, self.written = start, Sections(start)
        self.written_size = sum(weigh(items(section)) for section in self.written.values())
        self.fitness, self.turns, self.usage, self.public = fitness, fitness.turns, usage, public
        self.stock, self.kinship, self.embed = stock, kinship, embed
        self.literal = embed is None
        self.doubted = 2 if noisy and len(self.turns.transcripts) >= 20 else 1  # best conversations, left out of a gain
        self.place = {reply: at for at, reply in enumerate(stock.replies)}
        self.values = fitness.values(stock.replies) if stock.replies else np.zeros((len(self.turns), 0), np.float32)
        self.values[self.turns.taught] = 0  # lessons are no business of the operators
        self.ceiling = self.values.max(axis=1, initial=0)
        self.short = np.array([len(words(reply)) < SHORT for reply in stock.replies], bool)
        self.generic = np.isin(stock.replies, stock.fallbacks)
        self.cues = Cues(self.turns, start.settings, usage, public, self.values)
        self.lengths = np.array([sum(map(len, clauses)) for clauses in self.cues.clauses])
        self.since = lru_cache(maxsize=256)(self._since)

    @property
    def support(self) -> int:
        """How many conversations a new rule must serve."""
        return 2 * self.doubted

    @cached_property
    def subjects(self) -> dict[str, float]:
        """The words that some reply is about, each with what such a reply earns soon after it is said."""
        about: dict[str, list[int]] = {}
        for at, reply in enumerate(self.stock.replies):
            claim = self.stock.claims.get(tuple(words(reply)))
            for word in claim.subjects if claim and claim.risk < 1 else ():
                about.setdefault(word, []).append(at)
        found = {}
        for word in sorted(self.public.intersection(about)):
            turns = np.flatnonzero(self.since((word,)) <= 8)
            if self.turns.spread(turns) >= self.support:
                found[word] = round(float(self.values[np.ix_(turns, about[word])].sum(axis=0).max()), 3)
        return {word: earned for word, earned in found.items() if earned > 0}

    @cached_property
    def is_sparse(self) -> bool:
        """Whether the starting script leaves most turns to its fallback. Only then may new words come before it."""
        sample = self.turns.inputs[:: max(1, len(self.turns) // 200)]
        kinds = [answer.kind for answer in replay(self.start, [sample])]
        return kinds.count("keyword") < len(kinds) / 4

    def _since(self, members: tuple[str, ...]) -> Indices:
        """For each turn, how many turns ago the user last said one of these words."""
        return self.turns.since(self.cues.mentions((word,) for word in members)[0].tolist())
