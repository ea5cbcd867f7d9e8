"""The costly work, replaying and embedding, as jobs for any `Workers`."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eliza import Script, validate
from eliza.corpus import Transcript
from evolve.genome.patch import patch_of, patched
from evolve.replay import Answer, replay
from evolve.scoring.cache import DiskCache, Embeddings
from evolve.scoring.scorers import Scorer, Vectors
from evolve.turns import Turns
from evolve.workers import Workers

_TEXTS_A_JOB = 48
_REMEMBERED = 32  # replays


@dataclass(frozen=True)
class Bench:
    """What every worker is given, once."""

    start: Script
    scorer: Scorer
    dialogues: Sequence[Sequence[str]]


class Lab:
    """Hands out the work, and never asks for the same twice. It replays only the transcripts that it was made with."""

    def __init__(
        self,
        start: Script,
        scorer: Scorer,
        transcripts: Sequence[Transcript],
        workers: Workers,
        disk: DiskCache | None = None,
    ) -> None:
        self._bench, self._workers = Bench(start, scorer, Turns(transcripts).dialogues), workers
        self._numbers = {id(transcript): number for number, transcript in enumerate(transcripts)}
        self._replayed: dict[tuple[str, tuple[int, ...]], list[Answer]] = {}
        self.embed = Embeddings(self._embed, disk)
        workers.install(self._bench)

    def replay(self, scripts: Sequence[Script], transcripts: Sequence[Transcript]) -> list[list[Answer]]:
        """Each script's answers, with every reply embedded in one batch."""
        jobs = [self._job(script, transcripts) for script in scripts]
        new = [job for job in dict.fromkeys(jobs) if job not in self._replayed]
        self._replayed.update(zip(new, self._workers.map(_replay, new), strict=True))
        self.embed.prepare([answer.reply for job in new for answer in self._replayed[job]])
        results = [self._replayed[job] for job in jobs]
        self._replayed |= {job: self._replayed.pop(job) for job in dict.fromkeys(jobs)}
        self._replayed = dict(list(self._replayed.items())[-_REMEMBERED:])
        return results

    def time_replay(self, transcripts: Sequence[Transcript]) -> float:
        """The seconds that the starting script takes to answer these."""
        began = time.process_time()
        replay(self._bench.start, Turns(transcripts).dialogues)
        return time.process_time() - began

    def _job(self, script: Script, transcripts: Sequence[Transcript]) -> tuple[str, tuple[int, ...]]:
        return json.dumps(patch_of(script, self._bench.start)), tuple(self._numbers[id(each)] for each in transcripts)

    def _embed(self, texts: Sequence[str]) -> Vectors:
        if self._bench.scorer.cache_key is None:  # cheaper to make than to send
            return self._bench.scorer.embed(texts)
        jobs = [texts[start : start + _TEXTS_A_JOB] for start in range(0, len(texts), _TEXTS_A_JOB)]
        return np.vstack(self._workers.map(_embed, jobs))


def _replay(bench: Bench, job: tuple[str, tuple[int, ...]]) -> list[Answer]:
    """Every child passes the validator of written scripts before it says a word."""
    script = validate(patched(bench.start, json.loads(job[0])))
    return replay(script, (bench.dialogues[number] for number in job[1]), bench.start)


def _embed(bench: Bench, texts: Sequence[str]) -> Vectors:
    return bench.scorer.embed(texts)
