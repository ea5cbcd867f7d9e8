"""The words and word pairs of the inputs on which a rule could be keyed, and the reply that each calls for."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from eliza.model import Settings
from evolve.scoring.fitness import Floats
from evolve.scoring.scorers import Vectors
from evolve.turns import Indices, Turns
from evolve.usage import Usage

Phrase = tuple[str, ...]  # one word, or two in a row
Hunch = Callable[[Sequence[str]], Vectors]  # for each of some words, what each reply should earn, by meaning alone

COMMONEST = 0.2  # a word in more of the inputs than this tells too little by itself
DOUBT = {1: 2.5, 2: 5.0}  # by a phrase's length: how many turns it takes for evidence to weigh as much as the hunch
_PLAUSIBLE = (0.14, 0.14, 0.09, 0.06, 0.04, 0.04, 0.02, 0.02)  # the least hunch, by the number of turns, up to seven


class Cue(NamedTuple):
    reply: int  # the best, as a place in the stock
    strength: float  # what that reply is expected to earn at a new turn that has the phrase
    hunch: float  # and what it would be expected to earn by meaning alone


class Cues:
    """Two turns that share `in a` may share a reply by chance. So a phrase's turns are weighed against its meaning."""

    def __init__(
        self,
        turns: Turns,
        settings: Settings,
        usage: Usage,
        public: frozenset[str],
        values: Vectors,
        hunch: Hunch | None,
        weakest: float,
    ) -> None:
        self._usage, self._public, self._weakest = usage, public, weakest
        self.clauses = [_clauses(text, settings) for text in turns.inputs]
        self._postings: defaultdict[Phrase, dict[int, int]] = defaultdict(dict)
        for turn, clauses in enumerate(self.clauses):
            for number, clause in enumerate(clauses):
                for phrase in self.phrases(clause):
                    self._postings[phrase].setdefault(turn, number)
        self.known = self._weigh(values, hunch, max(20, COMMONEST * len(turns))) if values.size and public else {}
        self.all = [phrase for phrase in self.known if phrase in self._postings]
        counts = [len(self._postings[phrase]) for phrase in self.all]
        self._turn = np.array([turn for phrase in self.all for turn in self._postings[phrase]], np.intp)
        self._phrase = np.repeat(np.arange(len(counts)), counts)
        self._strength = np.repeat([self.known[phrase].strength for phrase in self.all], counts)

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
        """For each of `all`, what its reply should gain at the turns that now earn less."""
        gains = np.maximum(self._strength - worth[self._turn], 0)
        return np.asarray(np.bincount(self._phrase, gains, len(self.all)), np.float64)

    def _weigh(self, values: Vectors, hunch: Hunch | None, most: float) -> dict[Phrase, Cue]:
        vocabulary = sorted(self._public)
        hunches = dict(zip(vocabulary, hunch(vocabulary), strict=True)) if hunch else {}
        pairs = [phrase for phrase, own in self._postings.items() if len(phrase) == 2 and len(own) >= 2]
        found = {}
        for phrase in [*((word,) for word in vocabulary), *pairs]:
            own = list(self._postings.get(phrase, ()))
            if len(own) > most if hunch else len(own) < 2:
                continue
            prior = np.mean([hunches[word] for word in phrase], axis=0) if hunch else np.zeros(values.shape[1])
            doubt = DOUBT[len(phrase)] * (1 if hunch else 0.4)
            expected = ((values[own].sum(axis=0) + doubt * prior) / (len(own) + doubt)).round(4)
            best = int(expected.argmax())
            plausible = not hunch or len(own) >= len(_PLAUSIBLE) or prior[best] >= _PLAUSIBLE[len(own)]
            if plausible and expected[best] >= self._weakest:
                found[phrase] = Cue(best, float(expected[best]), round(float(prior[best]), 4))
        return found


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
