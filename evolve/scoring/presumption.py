"""How much a borrowed sentence takes for granted at a turn. Similarity cannot see this, and a reader does at once."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolve.kinship import RELATED, Kinship
from evolve.scoring.targets import Embed
from evolve.turns import Turns
from evolve.words import is_question, sentences, words

APT, INAPT = 0.6, 0.35  # cosines to the reference: between them, a sentence is partly out of place
_INFORMING = 0.5  # a fact that was not asked for does less harm than a remark on the user that does not fit
_ANSWER = 0.1  # by so much an answer is less like its question than like another answer


class Claim(NamedTuple):
    """What a sentence presumes: that some subjects have come up, and (from 0 to 1) that this is the moment for it."""

    subjects: tuple[str, ...]
    risk: float
    closeness: float = RELATED  # how near a word of the user's must be to a subject to raise it
    is_nod: bool = False  # which presumes that nothing was asked
    informs: bool = False  # and so is in place after any input on its subject, and may bring in other subjects


Claims = Mapping[tuple[str, ...], Claim]  # by a sentence's words


class Presumption:
    def __init__(self, turns: Turns, claims: Claims, kinship: Kinship, embed: Embed) -> None:
        self._turns, self._claims, self._kinship, self._embed = turns, claims, kinship, embed
        self._references, self._inputs = embed(turns.references), embed(turns.gists)
        self._heard, self._answered = _postings(turns.inputs), _postings(turns.references)
        self._asked = np.array([is_question(text) for text in turns.inputs], bool)
        self._not_raised = cache(self._find_unraised)

    def of(self, reply: str, turns: slice) -> NDArray[np.float32]:
        """For each of some turns, from 0 for nothing out of place to about 1 for each fault."""
        cost = np.zeros(len(self._references[turns]), np.float32)
        for claim in filter(None, (self._claims.get(tuple(words(each))) for each in sentences(reply))):
            share = _INFORMING if claim.informs else 1.0
            if claim.risk:
                vector = self._embed([reply])[0]
                likeness = self._references[turns] @ vector
                if claim.informs:
                    likeness = np.maximum(likeness, self._inputs[turns] @ vector + _ANSWER)
                cost = np.maximum(cost, share * claim.risk * np.clip((APT - likeness) / (APT - INAPT), 0, 1))
            if claim.is_nod:
                cost += 2 * self._asked[turns]
            if claim.subjects:
                unraised = [self._not_raised(word, claim.closeness)[turns] for word in claim.subjects]
                cost += share * (np.min if claim.informs else np.sum)(unraised, axis=0)
        return np.minimum(cost, 1.5)

    def _find_unraised(self, word: str, closeness: float) -> NDArray[np.bool_]:
        """The turns by which the user has not spoken of this, and at which the reference does not."""
        kin = self._kinship.kin(word, closeness)
        raised = self._turns.since([turn for each in kin for turn in self._heard.get(each, ())]) < len(self._turns)
        raised[[turn for each in kin for turn in self._answered.get(each, ())]] = True
        return ~raised


def _postings(texts: list[str]) -> dict[str, list[int]]:
    found = defaultdict(list)
    for turn, text in enumerate(texts):
        for word in set(words(text)):
            found[word].append(turn)
    return found
