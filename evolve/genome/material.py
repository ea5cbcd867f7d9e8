"""All that is mined from the training part, once, for the operators to draw on."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache

import numpy as np

from eliza import Script
from evolve.genome.sections import Sections, items, weigh
from evolve.genome.stock import Stock, written_replies
from evolve.kinship import Kinship
from evolve.replay import replay
from evolve.scoring.fitness import SHORT, Fitness
from evolve.scoring.targets import Embed
from evolve.turns import Indices
from evolve.usage import Usage
from evolve.words import stem, words

Phrase = tuple[str, ...]  # one word, or two in a row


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
    ) -> None:
        self.start, self.written = start, Sections(start)
        self.written_size = sum(weigh(items(section)) for section in self.written.values())
        self.fitness, self.turns, self.usage, self.public = fitness, fitness.turns, usage, public
        self.stock, self.kinship, self.embed = stock, kinship, embed
        self.place = {reply: at for at, reply in enumerate(stock.replies)}
        self.values = fitness.values(stock.replies) if stock.replies else np.zeros((len(self.turns), 0), np.float32)
        self.ceiling = self.values.max(axis=1, initial=0)
        self.short = np.array([len(words(reply)) < SHORT for reply in stock.replies], bool)
        self.clauses = [self._cut(text) for text in self.turns.inputs]
        self.lengths = np.array([sum(map(len, clauses)) for clauses in self.clauses])
        self.last_marks = np.array([text[-1:] * (not text[-1:].isalnum()) for text in self.turns.inputs])
        self.since = lru_cache(maxsize=256)(self._since)
        self._postings: defaultdict[Phrase, dict[int, int]] = defaultdict(dict)
        for turn, clauses in enumerate(self.clauses):
            for number, clause in enumerate(clauses):
                for phrase in self.phrases(clause):
                    self._postings[phrase].setdefault(turn, number)

    @property
    def literal(self) -> bool:
        return self.embed is None

    @property
    def support(self) -> int:
        """How many conversations a new rule must serve."""
        return 2 if self.literal else self.usage.support

    @cached_property
    def subjects(self) -> frozenset[str]:
        """The words that could name a topic."""
        found = (word for word, *more in self._postings if not more and stem(word) in self.usage.topical)
        return frozenset(word for word in found if self.spread(self.mentions([(word,)])[0]) >= self.support)

    @cached_property
    def is_sparse(self) -> bool:
        """Whether the starting script leaves most turns to its fallback. Only then may new words come before it."""
        sample = self.turns.inputs[:: max(1, len(self.turns) // 200)]
        kinds = [answer.kind for answer in replay(self.start, [sample])]
        return kinds.count("keyword") < len(kinds) / 4

    def commonness(self, word: str) -> float:
        """The share of the starting script's replies that have a word: with little data, a sign of a small word."""
        return self._written_words[word] / max(1, self._written_words[""])

    @cached_property
    def _written_words(self) -> Counter[str]:
        return Counter(word for reply in written_replies(self.start) for word in {"", *words(reply)})

    def _since(self, members: tuple[str, ...]) -> Indices:
        """For each turn, how many turns ago the user last said one of these words."""
        return self.turns.since(self.mentions((word,) for word in members)[0].tolist())

    def phrases(self, said: list[str]) -> list[Phrase]:
        """The words and word pairs of a clause that may be written into a pattern."""
        singles = [(word,) for word in said if word in self.public]
        doubles = [pair for pair in zip(said, said[1:], strict=False) if self.usage.pair_spread[pair] >= 2]
        return list(dict.fromkeys([*singles, *(pair for pair in doubles if self.public.issuperset(pair))]))

    def mentions(self, phrases: Iterable[Phrase]) -> tuple[Indices, Indices]:
        """The turns whose input has one of these, and the number of the first clause that does."""
        found: dict[int, int] = {}
        for phrase in phrases:
            for turn, clause in self._postings.get(phrase, {}).items():
                found[turn] = min(clause, found.get(turn, clause))
        turns = sorted(found)
        return np.array(turns, np.intp), np.array([found[turn] for turn in turns], np.intp)

    def spread(self, turns: Indices) -> int:
        """In how many conversations these turns lie."""
        return len(np.unique(self.turns.conversation[turns]))

    def _cut(self, text: str) -> list[list[str]]:
        """The words of each clause. A hyphen stays inside its word, as it does for the engine."""
        delimiters = {each.lower() for each in self.start.settings.delimiters}
        if self.start.settings.text == "1966":
            text = self.start.settings.key(text)
        clauses: list[list[str]] = [[]]
        for token in re.findall(r"\w+(?:['-]\w+)*|\S", text.lower().replace("’", "'")):
            if token in delimiters:
                clauses.append([])
            elif token[0].isalnum():
                clauses[-1].append(token)
        return clauses
