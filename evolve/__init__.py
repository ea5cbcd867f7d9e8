"""Evolves ELIZA scripts from transcripts. It needs the `light` or the `evolve` extra.

>>> import evolve
>>> result = evolve.evolve("helpdesk", "out", start="blank", options=evolve.Options(minutes=1))  # doctest: +SKIP
>>> evolve.score(result.script, "helpdesk").fitness  # doctest: +SKIP
"""

from evolve.errors import EvolveError
from evolve.run.evolution import Status
from evolve.run.options import Options
from evolve.scoring.fitness import Weights
from evolve.scripts.api import Result, Score, evolve, score
from evolve.search import Strategy

__all__ = ["EvolveError", "Options", "Result", "Score", "Status", "Strategy", "Weights", "evolve", "score"]
