"""Deals whole conversations into the parts that are mined, that choose the winner, and that are scored once."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from numpy.random import default_rng

from eliza.corpus import Transcript
from evolve.errors import EvolveError
from evolve.text.words import words

PARTS = ("train", "validation", "test")
HELD_OUT = {"test": 0.13, "validation": 0.1}  # shares of the conversations
FEWEST_TO_SPLIT = 5
SAME = 0.7  # a conversation is a duplicate if another holds this share of its words, in the same exchanges
_MOST_HOLDERS = 50  # an exchange in more conversations than this is a commonplace, and no sign of a copy


class Split(NamedTuple):
    train: list[Transcript]
    validation: list[Transcript]
    test: list[Transcript]
    duplicates: int  # conversations left out

    @property
    def everything(self) -> list[Transcript]:
        return self.train + self.validation + self.test


def split(
    transcripts: Sequence[Transcript],
    seed: int,
    validation: Sequence[Transcript] = (),
    test: Sequence[Transcript] = (),
) -> Split:
    """The three parts. A part that the user has not named is drawn from `transcripts`, if there are enough.

    A conversation with a taught reply goes to train. Of a set of duplicates only one is kept: a copy in another part
    would flatter the result, and a copy in the same part would pass off private details as shared.
    """
    given = [("test", each) for each in test] + [("validation", each) for each in validation]
    given += [("train", each) for each in transcripts]
    given = [("train" if _is_taught(each) else part, each) for part, each in given if each.exchanges]
    parts: dict[str, list[Transcript]] = {"train": [], "validation": [], "test": []}
    for at in _originals(given):
        parts[given[at][0]].append(given[at][1])
    duplicates = len(given) - sum(map(len, parts.values()))
    free = [at for at, each in enumerate(parts["train"]) if not _is_taught(each)]
    order = default_rng(seed).permutation(free).tolist() if len(free) >= FEWEST_TO_SPLIT else []
    held: set[int] = set()
    for part, share in HELD_OUT.items():
        if order and not (test if part == "test" else validation):
            drawn = sorted(order[len(held) : len(held) + max(1, round(share * len(order)))])
            parts[part] = [parts["train"][at] for at in drawn]
            held.update(drawn)
    train = [each for at, each in enumerate(parts["train"]) if at not in held]
    if not train:
        raise EvolveError("no conversation is left to train on: there are none, or all are also in the held-out parts")
    return Split(train, parts["validation"], parts["test"], duplicates)


def sample(parts: Split, share: float) -> Split:
    """So much of each part, with every conversation that holds a lesson."""

    def some(transcripts: list[Transcript]) -> list[Transcript]:
        chosen = set(default_rng(0).permutation(len(transcripts))[: max(2, round(share * len(transcripts)))].tolist())
        return [each for at, each in enumerate(transcripts) if at in chosen or _is_taught(each)]

    return parts._replace(train=some(parts.train), validation=some(parts.validation), test=some(parts.test))


def _is_taught(transcript: Transcript) -> bool:
    return any(exchange.taught for exchange in transcript.exchanges)


def _originals(given: Sequence[tuple[str, Transcript]]) -> list[int]:
    """The places of the conversations to keep. Of duplicates, that is a taught one, a held-out one or the longest."""

    def claim(at: int) -> tuple[bool, bool, int]:
        part, transcript = given[at]
        return not _is_taught(transcript), part == "train", -len(transcript.exchanges)

    holders: defaultdict[tuple[str, str, bool], list[int]] = defaultdict(list)
    kept = []
    for at in sorted(range(len(given)), key=claim):
        exchanges = {
            (" ".join(words(each.user)), " ".join(words(each.reply)), each.taught): 1 + len(words(each.user))
            for each in given[at][1].exchanges
        }
        shared: Counter[int] = Counter()
        for exchange, size in exchanges.items():
            shared.update(dict.fromkeys(holders[exchange][:_MOST_HOLDERS], size))
        new_lesson = any(taught and not holders[user, reply, taught] for user, reply, taught in exchanges)
        if new_lesson or max(shared.values(), default=0) < SAME * sum(exchanges.values()):
            kept.append(at)
            for exchange in exchanges:
                holders[exchange].append(at)
    return sorted(kept)


def sheet(rows: Sequence[Transcript], validation: Sequence[Transcript] = (), test: Sequence[Transcript] = ()) -> Split:
    """The rows of an FAQ, each as a conversation of its own. Of rows with one question, the last is the correction."""

    def alone(transcripts: Sequence[Transcript]) -> dict[tuple[str, ...], Transcript]:
        found = [Transcript(each.name, (row,)) for each in transcripts for row in each.exchanges]
        return {words(each.exchanges[0].user): each for each in found}

    parts = alone(rows), alone(validation), alone(test)
    train = [
        each for question, each in parts[0].items() if question and all(question not in held for held in parts[1:])
    ]
    if not any(each.exchanges[0].reply for each in train):
        raise EvolveError("the sheet has no question with an answer, or all are also in the held-out parts")
    return Split(train, [*parts[1].values()], [*parts[2].values()], sum(len(r.exchanges) for r in rows) - len(train))
