"""Section crossover: a child takes whole sections from a mate, where they earned more than the parent's own."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from eliza import Script
from evolve.genome.draft import Draft
from evolve.genome.material import Material
from evolve.genome.order import in_order
from evolve.genome.outcome import OUT_OF_REACH, Outcome
from evolve.genome.sections import FALLBACK, MEMORY, Key, Section, growth, install

_OVERLAP = 0.3


class _Offer(NamedTuple):
    gain: float
    mate: Outcome
    key: Key
    section: Section | None
    place: int
    turns: set[int]


def cross(parent: Outcome, mates: Sequence[Outcome], material: Material) -> Script:
    """The best offers go in first, and none whose turns another mate's have mostly changed already."""
    offers = [offer for mate in mates if mate is not parent for offer in _offers(parent, mate, material)]
    draft = Draft(parent.script)
    done: set[Key] = set()
    changed: dict[int, Outcome] = {}
    for offer in sorted(offers, key=lambda offer: -offer.gain):
        contested = sum(changed.get(turn, offer.mate) is not offer.mate for turn in offer.turns)
        if offer.gain > 0 and offer.key not in done and contested <= _OVERLAP * len(offer.turns):
            install(draft, offer.key, offer.section, offer.place)
            done.add(offer.key)
            changed |= dict.fromkeys(offer.turns, offer.mate)
    return in_order(draft, material)


def _offers(parent: Outcome, mate: Outcome, material: Material) -> Iterator[_Offer]:
    """For each section that differs: what the mate gained at the turns in which it had a hand, for either."""
    difference = mate.assessment.worth - parent.assessment.worth
    differs = set(np.flatnonzero(mate.replies != parent.replies).tolist())
    decided = set(np.flatnonzero(np.maximum(mate.ranks, parent.ranks) == OUT_OF_REACH).tolist())  # before any keyword
    order = [key for key in mate.sections if key.kind == "first"]
    shared = [key for key in parent.sections if key.kind == "first"]
    for key in {**parent.sections, **mate.sections}:
        ours, theirs, written = parent.sections.get(key), mate.sections.get(key), material.written.get(key)
        if ours is theirs or ours == theirs or (theirs is None and (written or key in (FALLBACK, MEMORY))):
            continue
        turns = (parent.by_section.get(key, set()) | mate.by_section.get(key, set())) & differs
        turns -= decided if key.kind != "first" else set()
        cost = material.fitness.weights.growth * (growth(theirs, written) - growth(ours, written))
        following = [each for each in order[order.index(key) + 1 :] if each in shared] if key in order else []
        place = min(map(shared.index, following), default=len(shared))
        yield _Offer(round(float(difference[sorted(turns)].sum()) - cost, 4), mate, key, theirs, place, turns)
