"""How a script did on the training turns, arranged for aiming mutations and guiding crossover."""

from collections import defaultdict
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from eliza import Script
from evolve.genome.draft import READ_BACK, SAYS_SOMETHING
from evolve.genome.sections import Key, Sections
from evolve.replay import NONE, Answer, Site
from evolve.scoring.fitness import Assessment
from evolve.turns import Indices


class Outcome:
    def __init__(self, script: Script, sections: Sections, answers: list[Answer], assessment: Assessment) -> None:
        self.script, self.sections, self.answers, self.assessment = script, sections, answers, assessment
        self.clauses: dict[int, int] = {}  # by turn, which clause was answered, as far as that has been asked

    @cached_property
    def replies(self) -> Indices:
        """A number for each turn's reply, to compare scripts quickly."""
        return np.array([hash(answer.reply) for answer in self.answers], np.intp)

    @cached_property
    def is_bare(self) -> NDArray[np.bool_]:
        """By turn, whether the clause that was answered is too short to say anything."""
        return np.array([0 < len(answer.text.split()) < SAYS_SOMETHING for answer in self.answers], bool)

    @cached_property
    def by_site(self) -> dict[Site, Indices]:
        """The turns that each rule answered or handed on."""
        found: defaultdict[Site, list[int]] = defaultdict(list)
        for turn, answer in enumerate(self.answers):
            for site in dict.fromkeys(answer.chain):
                found[site].append(turn)
        return {site: np.array(turns, np.intp) for site, turns in found.items()}

    @cached_property
    def by_section(self) -> dict[Key, set[int]]:
        found: defaultdict[Key, set[int]] = defaultdict(set)
        for turn, answer in enumerate(self.answers):
            for key in self.sections.behind(answer):
                found[key].add(turn)
        return dict(found)

    @cached_property
    def ranks(self) -> Indices:
        """By turn, the rank of the keyword that answered: -1 for none, and the most for what no keyword can take."""
        entries = {entry.word: entry for entry in self.script.entries}

        def rank(answer: Answer) -> int:
            is_first = answer.chain and answer.chain[0].word == self.script.settings.first != NONE
            if answer.kind == "locked" or (is_first and answer.chain[-1].word != READ_BACK):
                return OUT_OF_REACH
            ranks = [entries[site.word].rank for site in answer.chain if site.word != NONE]
            if not ranks or answer.chain[0].word == NONE:
                return -1
            return next((each for each in reversed(ranks) if each), 0)  # steps that only tidy the text rank high

        return np.array([rank(answer) for answer in self.answers], np.intp)


OUT_OF_REACH = 1 << 30
