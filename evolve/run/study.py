"""Everything that a search needs, made from the three parts of the transcripts."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial

from numpy.random import default_rng
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from eliza import Script
from eliza.corpus import Transcript
from eliza.files import home
from evolve.bench import Lab
from evolve.genome.material import Material
from evolve.genome.privacy import privacy_of
from evolve.genome.sections import Sections
from evolve.genome.species import Scripts, size_of
from evolve.genome.stock import fixed_replies, gather, written_replies
from evolve.kinship import Kinship
from evolve.replay import Answer
from evolve.run.options import Options
from evolve.run.split import Split
from evolve.scoring.cache import DiskCache
from evolve.scoring.fitness import Assessment, Fitness, Weights, default_weights
from evolve.scoring.presumption import Presumption
from evolve.scoring.scorers import Scorer, Vectors
from evolve.scoring.targets import Smoother, plain_targets
from evolve.turns import Turns
from evolve.usage import Usage
from evolve.words import words
from evolve.workers import Workers, local

PARTS = ("train", "validation", "test")
_WORTH_PROCESSES = 200  # exchanges
_PIECES = 12  # in which the transcripts are embedded, when time may run out
_LEAST_REPLAYS = 15  # of the whole training part, that a run should have time for


class Study:
    """Only `train` is mined. The other parts can only be assessed."""

    def __init__(self, start: Script, parts: Split, scorer: Scorer, lab: Lab, options: Options) -> None:
        self.start, self.scorer, self._lab = start, scorer, lab
        self.weights: Weights = options.weights or default_weights(scorer)
        self.turns = {part: Turns(getattr(parts, part)) for part in PARTS}
        train, embed = self.turns["train"], None if scorer.literal else lab.embed
        self._usage = usage = Usage(train)
        known = [word for text in written_replies(start) for word in words(text)]
        privacy = privacy_of(usage, known, words(" ".join(options.allow)), embed)
        self._kinship = Kinship(privacy.public, embed)
        self._stock = gather(start, train, usage, privacy, self._kinship, embed)
        smoother = Smoother(train, lab.embed, literal=scorer.literal, fallbacks=list(fixed_replies(start.none)))
        self._plain = cache(partial(self._fitness, partial(plain_targets, embed=lab.embed, literal=scorer.literal)))
        self._smooth = cache(partial(self._fitness, smoother.targets))
        fitness = self._smooth("train")
        self.material = Material(start, fitness, usage, privacy, self._stock, self._kinship, embed, smoother)
        self.species = Scripts(self.material, partial(self.replay, part="train"))

    def replay(self, scripts: Sequence[Script], part: str) -> list[list[Answer]]:
        return self._lab.replay(scripts, self.turns[part].transcripts)

    def assess(self, scripts: Sequence[Script], part: str, *, smooth: bool = False) -> list[Assessment]:
        """Each script against the references of a part: as they stand, or smoothed as they are for the search."""
        fitness = self._smooth(part) if smooth else self._plain(part)
        sizes = [size_of(Sections(script), self.material) for script in scripts]
        if part != "train":  # the charge for growth guards against overfitting, and held-out turns need no guard
            sizes = [size._replace(growth=0) for size in sizes]
        return [fitness.assess(*each) for each in zip(self.replay(scripts, part), sizes, strict=True)]

    def _fitness(self, targets: Callable[[Turns], Vectors], part: str) -> Fitness:
        turns, embed = self.turns[part], self._lab.embed
        presumption = None if self.scorer.literal else Presumption(turns, self._stock.claims, self._kinship, embed)
        return Fitness(turns, targets(turns), embed, self._usage, self.weights, presumption)


@contextmanager
def open_lab(start: Script, scorer: Scorer, parts: Split, options: Options) -> Iterator[Lab]:
    """A lab for these parts, on the workers that the options ask for."""
    disk = DiskCache(home() / "cache", scorer.cache_key) if scorer.cache_key else None
    with _workers(parts, options) as workers, threadpool_limits(1, "blas"):  # its idle threads would spin
        yield Lab(start, scorer, parts.everything, workers, disk)


def affordable(parts: Split, lab: Lab, seconds: float, report: Callable[[float], None]) -> float:
    """Embed the transcripts, a piece at a time, and return the share of them that a run of so many seconds can use."""
    tested = set(map(id, parts.test))
    lab.embed(["."])  # loading the model is no measure of its speed
    began, replaying, done = time.monotonic(), 0.0, set[int]()
    for piece in range(1, _PIECES + 1):
        new = [each for each in sample(parts, piece / _PIECES).everything if id(each) not in done]
        done.update(map(id, new))
        lab.embed.prepare(Turns(new).references + Turns([each for each in new if id(each) not in tested]).gists)
        replaying += lab.time_replay(new) if seconds < math.inf else 0
        report(piece / _PIECES)
        spent = time.monotonic() - began + _LEAST_REPLAYS * replaying
        if piece < _PIECES and spent * (piece + 1) / piece > seconds:
            return piece / _PIECES
    return 1.0


def sample(parts: Split, share: float) -> Split:
    """So much of each part, with every conversation that holds a lesson. A larger share includes a smaller."""

    def some(transcripts: list[Transcript]) -> list[Transcript]:
        chosen = set(default_rng(0).permutation(len(transcripts))[: max(2, round(share * len(transcripts)))].tolist())
        return [each for at, each in enumerate(transcripts) if at in chosen or any(e.taught for e in each.exchanges)]

    return parts._replace(train=some(parts.train), validation=some(parts.validation), test=some(parts.test))


@contextmanager
def _workers(parts: Split, options: Options) -> Iterator[Workers]:
    if options.workers is not None or options.scheduler is not None:
        from evolve.cluster import connect

        with connect(options.workers, options.scheduler) as workers:
            yield workers
    else:
        with local(parallel=len(Turns(parts.everything)) >= _WORTH_PROCESSES) as workers:
            yield workers
