"""All that is mined from the training part, once, for the operators to draw on."""

from functools import cached_property, lru_cache, partial

import numpy as np

from eliza import Script
from evolve.genome.cues import Cues
from evolve.genome.privacy import Privacy
from evolve.genome.sections import Sections, items, weigh
from evolve.genome.stock import Stock
from evolve.kinship import Kinship
from evolve.replay import replay
from evolve.scoring.fitness import SHORT, Fitness
from evolve.scoring.targets import Embed, Smoother
from evolve.turns import Indices
from evolve.usage import Usage
from evolve.words import words

_NOISY = 0.45  # references that are trusted less than this make accidents likely
_THE_SAME = 0.8
_WEAKEST = {"noisy": 0.05, "plain": 0.11, "literal": 0.5}  # the least strength of a cue


class Material:
    """`values[turn, n]` is what the nth reply of the stock would earn at a turn.

    The score is linear, so a sum of rows ranks every reply for a set of turns, and nothing has to be replayed.
    """

    def __init__(
        self,
        start: Script,
        fitness: Fitness,
        usage: Usage,
        privacy: Privacy,
        stock: Stock,
        kinship: Kinship,
        embed: Embed | None,
        smoother: Smoother,
    ) -> None:
        self.start, self.written = start, Sections(start)
        self.written_size = sum(weigh(items(section)) for section in self.written.values())
        self.fitness, self.turns, self.usage, self.public = fitness, fitness.turns, usage, privacy.public
        self.names = privacy.names
        self.stock, self.kinship, self.embed = stock, kinship, embed
        self.literal = embed is None
        self.doubted = (
            2 if smoother.trust < _NOISY and len(self.turns.transcripts) >= 20 else 1
        )  # best conversations, left out of a gain
        self.place = {reply: at for at, reply in enumerate(stock.replies)}
        self.values = fitness.values(stock.replies) if stock.replies else np.zeros((len(self.turns), 0), np.float32)
        self.values[self.turns.taught] = 0  # lessons are no business of the operators
        self.ceiling = self.values.max(axis=1, initial=0)
        self.short = np.array([len(words(reply)) < SHORT for reply in stock.replies], bool)
        self.generic = np.isin(stock.replies, stock.fallbacks)
        self._vectors = embed(stock.replies) if embed and stock.replies else None
        hunch = None if self._vectors is None else partial(smoother.hunch, replies=self._vectors)
        weakest = _WEAKEST["literal" if self.literal else "noisy" if smoother.trust < _NOISY else "plain"]
        self.cues = Cues(self.turns, start.settings, usage, self.public, self.values, hunch, weakest)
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
                found[word] = round(float(self.values[turns][:, about[word]].sum(axis=0).max()), 3)
        return {word: earned for word, earned in found.items() if earned > 0}

    @cached_property
    def is_sparse(self) -> bool:
        """Whether the starting script leaves most turns to its fallback. Only then may new words come before it."""
        sample = self.turns.inputs[:: max(1, len(self.turns) // 200)]
        kinds = [answer.kind for answer in replay(self.start, [sample])]
        return kinds.count("keyword") < len(kinds) / 4

    def says_the_same(self, one: int, other: int) -> bool:
        """Whether two replies of the stock are paraphrases."""
        vectors = self._vectors
        return one == other or (vectors is not None and round(float(vectors[one] @ vectors[other]), 3) >= _THE_SAME)

    def _since(self, members: tuple[str, ...]) -> Indices:
        """For each turn, how many turns ago the user last said one of these words."""
        return self.turns.since(self.cues.mentions((word,) for word in members)[0].tolist())
