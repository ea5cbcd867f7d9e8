"""Scores whole scripts, played in the engine, against the references of some turns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eliza import Script
from evolve.scoring.cache import Embeddings
from evolve.scoring.fitness import Assessment, Penalties, Reply, Size, Weights, semantic, targets_of
from evolve.scoring.pairs import PairModel
from evolve.scoring.scorers import Vectors
from evolve.scripts.replay import Heard, replay
from evolve.text.turns import Turns
from evolve.text.usage import Usage


@dataclass(frozen=True)
class Judge:
    """On a sheet, `entries` gives the entry that should answer each reference, whatever words it now has."""

    turns: Turns
    embed: Embeddings
    literal: bool
    usage: Usage
    weights: Weights
    entries: Mapping[str, str] | None = None

    def hear(self, script: Script) -> list[Heard]:
        return replay(script, self.turns.dialogues, traced=self.weights.broken_echo > 0)

    def assess(self, script: Script, heard: Sequence[Heard], learned: Sequence[str] = ()) -> Assessment:
        """`learned` names the entries that evolution added."""
        if isinstance(scorer := self.embed.scorer, PairModel):
            scores = scorer.lift(self.turns.references, [each.text for each in heard])
        elif self.entries is None:
            scores = semantic([each.text for each in heard], self._targets, self.embed)
        else:
            wanted, answers = (
                (self.entries.get(text, text) for text in self.turns.references),
                set(self.entries.values()),
            )
            given = (each.entry if each.entry in answers else "" for each in heard)
            scores = np.array([one == other for one, other in zip(wanted, given, strict=True)], float)
        rules = [*script.none_rules, *(rule for entry in script.entries for rule in entry.rules)]
        size = sum(1 + len(rule.actions) for rule in rules) + sum(len(entry.cues) for entry in script.entries)
        replies = [Reply(each.text, each.echo, each.entry in learned and each.echo is None) for each in heard]
        return Assessment(scores, self._penalties.of(replies, Size(size, len(learned) / max(1, len(self.usage.turns)))))

    @cached_property
    def _targets(self) -> Vectors:
        return targets_of(self.turns, self.embed, literal=self.literal)

    @cached_property
    def _penalties(self) -> Penalties:
        return Penalties(self.turns, self.usage, self.weights)
