"""The words and word pairs of the inputs on which a rule could be keyed, and how much each promises."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from eliza.model import Settings
from evolve.scoring.fitness import Floats
from evolve.scoring.scorers import Vectors
from evolve.turns import Indices, Turns
from evolve.usage import Usage

Phrase = tuple[str, ...]  # one word, or two in a row

COMMONEST = 0.2  # a word in more of the inputs than this tells too little by itself


class Cues:
    def __init__(self, turns: Turns, settings: Settings, usage: Usage, public: frozenset[str], values: Vectors) -> None:
        self._turns, self._usage, self._public = turns, usage, public
        self.clauses = [_clauses(text, settings) for text in turns.inputs]
        self._postings: defaultdict[Phrase, dict[int, int]] = defaultdict(dict)
        for turn, clauses in enumerate(self.clauses):
            for number, clause in enumerate(clauses):
                for phrase in self.phrases(clause):
                    self._postings[phrase].setdefault(turn, number)
        most = max(20, COMMONEST * len(turns))
        mentions = {phrase: np.array(list(own)) for phrase, own in self._postings.items() if 2 <= len(own) <= most}
        self.all = [phrase for phrase, own in mentions.items() if turns.spread(own) >= 2 and values.size]
        columns = [mentions[phrase] for phrase in self.all]
        self._turn = np.concatenate([np.zeros(0, np.intp), *columns])
        self._phrase = np.repeat(np.arange(len(columns)), [len(each) for each in columns])
        best = np.array([values[own].sum(axis=0).round(4).argmax() for own in columns], np.intp)
        self._best = values[self._turn, best[self._phrase]]
        groups, self._group = np.unique(self._phrase * len(turns) + turns.conversation[self._turn], return_inverse=True)
        self._starts = np.searchsorted(groups // len(turns), np.arange(len(columns)))

    def phrases(self, said: list[str]) -> list[Phrase]:
        """The words and word pairs of a clause that may be written into a pattern."""
        singles = [(word,) for word in said if word in self._public]
        doubles = [pair for pair in pairwise(said) if self._usage.pair_spread[pair] >= 2]
        return list(dict.fromkeys([*singles, *(pair for pair in doubles if self._public.issuperset(pair))]))

    def mentions(self, phrases: Iterable[Phrase]) -> tuple[Indices, Indices]:
        """The turns whose input has one of these, and the number of the first clause that does."""
        found: dict[int, int] = {}
        for phrase in phrases:
            for turn, clause in self._postings.get(phrase, {}).items():
                found[turn] = min(clause, found.get(turn, clause))
        turns = sorted(found)
        return np.array(turns, np.intp), np.array([found[turn] for turn in turns], np.intp)

    def promise(self, worth: Floats) -> Floats:
        """For each of `all`, what its best reply would gain over `worth`, not counting its best conversation.

        A loss counts for half, since a rule can be placed so that better ones come first.
        """
        if not self.all:
            return np.zeros(0)
        gains = self._best - worth[self._turn]
        by_conversation = np.bincount(self._group, np.maximum(gains, gains / 2))
        best = np.maximum.reduceat(by_conversation, self._starts).clip(min=0)
        return np.asarray(np.add.reduceat(by_conversation, self._starts) - best, np.float64)


def _clauses(text: str, settings: Settings) -> list[list[str]]:
    """The words of each clause. A hyphen stays inside its word, as it does for the engine."""
    delimiters = {each.lower() for each in settings.delimiters}
    clauses: list[list[str]] = [[]]
    spelled = settings.key(text) if settings.text == "1966" else text
    for token in re.findall(r"\w+(?:['-]\w+)*|\S", spelled.lower().replace("’", "'")):
        if token in delimiters:
            clauses.append([])
        elif token[0].isalnum():
            clauses[-1].append(token)
    return clauses
