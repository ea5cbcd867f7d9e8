"""All that is mined from the training part, once, for the operators to draw on."""

from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from eliza import Script
from evolve.genome.cues import Cues
from evolve.genome.privacy import Privacy
from evolve.genome.sections import Sections, items, weigh
from evolve.genome.stock import QUESTION_RISK, Stock
from evolve.kinship import SAME_WORD, Kinship
from evolve.replay import is_sparse
from evolve.scoring.fitness import SHORT, Fitness
from evolve.scoring.presumption import Claim
from evolve.scoring.targets import Embed, Smoother
from evolve.turns import Indices
from evolve.usage import Usage
from evolve.words import sentences, words

_NOISY = 0.45  # references that are trusted less than this make accidents likely
_THE_SAME = 0.8
_WEAKEST = {"noisy": 0.05, "plain": 0.11, "literal": 0.5}  # the least strength of a cue
_SOON = 3  # turns
_MOST_KIN = 14


class Subject(NamedTuple):
    words: tuple[str, ...]
    earns: float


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
        self.literal, self.is_sparse = embed is None, is_sparse(start, self.turns)
        self.doubted = (
            2 if smoother.trust < _NOISY and len(self.turns.transcripts) >= 20 else 1
        )  # best conversations, left out of a gain
        self.place = {reply: at for at, reply in enumerate(stock.replies)}
        self.values = fitness.values(stock.replies) if stock.replies else np.zeros((len(self.turns), 0), np.float32)
        self.values[self.turns.taught] = 0  # lessons are no business of the operators
        self.ceiling = self.values.max(axis=1, initial=0)
        self.short = np.array([len(words(reply)) < SHORT for reply in stock.replies], bool)
        self.generic = np.isin(stock.replies, stock.fallbacks)
        self._claims = [[stock.claims.get(tuple(words(each))) for each in sentences(reply)] for reply in stock.replies]
        self._vectors = embed(stock.replies) if embed and stock.replies else None
        hunch = None if self._vectors is None else partial(smoother.hunch, replies=self._vectors)
        weakest = _WEAKEST["literal" if self.literal else "noisy" if smoother.trust < _NOISY else "plain"]
        self.cues = Cues(self.turns, start.settings, usage, self.public, self.values, hunch, weakest)
        self.lengths = np.array([sum(map(len, clauses)) for clauses in self.cues.clauses])
        self.sizes = self.lengths + [len(clauses) - 1 for clauses in self.cues.clauses]  # with the delimiters
        self.off_topic = lru_cache(maxsize=256)(self._off_topic)
        self.since = lru_cache(maxsize=256)(self._since)

    @property
    def support(self) -> int:
        """How many conversations a new rule must serve."""
        return 2 * self.doubted

    @cached_property
    def subjects(self) -> dict[str, Subject]:
        """The words that some question of the stock is about, if it earns anything soon after they are said."""
        about: dict[str, list[int]] = {}
        for at, reply in enumerate(self.stock.replies):
            claim = self.stock.claims.get(tuple(words(reply)))
            for word in claim.subjects if claim and claim.risk < 1 else ():
                about.setdefault(word, []).append(at)
        found = {word: self._subject(word, about[word]) for word in sorted(self.public.intersection(about))}
        return {word: subject for word, subject in found.items() if subject.earns > 0}

    def says_the_same(self, one: int, other: int) -> bool:
        """Whether two replies of the stock are paraphrases."""
        vectors = self._vectors
        return one == other or (vectors is not None and round(float(vectors[one] @ vectors[other]), 3) >= _THE_SAME)

    def family(self, word: str) -> tuple[str, ...]:
        """The word, its other forms, and the words to which the author gives the same keyword.

        Mere closeness will not do: it would ask about a daughter when a mother was named.
        """
        found = dict.fromkeys(self.kinship.kin(word, SAME_WORD))
        for each in self.start.classes:
            listed = [it.lower() for it in (*each.options.keys, *each.members) if isinstance(it, str)]
            if each.options.keys and word in listed:
                found |= dict.fromkeys(it for it in listed if it in self.public)
        return tuple(found)

    @cached_property
    def too_particular(self) -> NDArray[np.bool_]:
        """The replies that will not do for any input at all. A desk's may ask about its business; no other's may."""
        return self._strays(None if self.is_sparse else frozenset())

    def _off_topic(self, members: tuple[str, ...]) -> NDArray[np.bool_]:
        """The replies that will not do for the topic with these words."""
        return self._strays(frozenset(self.family(members[0])))

    def _strays(self, subjects: frozenset[str] | None) -> NDArray[np.bool_]:
        """The replies that assert, that only one conversation had, or that name a subject other than those given."""

        def strays(claim: Claim) -> bool:
            return claim.risk >= QUESTION_RISK or not (subjects is None or subjects.issuperset(claim.subjects))

        return np.array([any(map(strays, filter(None, own))) for own in self._claims], bool)

    def _subject(self, word: str, questions: list[int]) -> Subject:
        """A related word belongs to a subject if the questions suit the turns after it nearly as well."""
        values = self.values[:, questions].max(axis=1)
        soon = {each: self.since((each,)) <= _SOON for each in self.family(word)[:_MOST_KIN]}
        means = {each: round(float(values[turns].mean()), 4) for each, turns in soon.items() if turns.any()}
        typical = float(np.mean([means[each] for each in list(means)[:3]])) if means else 0
        members = (word, *(each for each, mean in means.items() if each != word and mean >= 0.5 * typical > 0))
        turns = np.flatnonzero(self.since(members) <= _SOON)
        enough = self.turns.spread(turns) >= self.support
        return Subject(members, round(float(values[turns].sum()), 3) if enough else 0)

    def _since(self, members: tuple[str, ...]) -> Indices:
        """For each turn, how many turns ago the user last said one of these words."""
        return self.turns.since(self.cues.mentions((word,) for word in members)[0].tolist())
