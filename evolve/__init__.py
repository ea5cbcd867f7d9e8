"""Evolves ELIZA scripts, and prompts for language models, from transcripts. It needs the `light` or the `evolve` extra.

>>> import evolve
>>> result = evolve.evolve("helpdesk", "out", start="blank", options=evolve.Options(minutes=1))  # doctest: +SKIP
>>> evolve.score(result.script, "helpdesk").fitness  # doctest: +SKIP
"""

from evolve.errors import EvolveError
from evolve.prompts.api import PromptResult, evolve_prompt
from evolve.prompts.fitness import PromptWeights
from evolve.prompts.options import PromptOptions
from evolve.prompts.prompt import Prompt
from evolve.run.evolution import Status
from evolve.run.options import Options
from evolve.scoring.fitness import Weights
from evolve.scripts.api import Result, Score, evolve, score
from evolve.search import Strategy

__all__ = [
    "EvolveError",
    "Options",
    "Prompt",
    "PromptOptions",
    "PromptResult",
    "PromptWeights",
    "Result",
    "Score",
    "Status",
    "Strategy",
    "Weights",
    "evolve",
    "evolve_prompt",
    "score",
]
