"""A genetic algorithm that knows nothing of what it breeds."""

from evolve.search.loop import Spread, first_generation, next_generation
from evolve.search.model import Generation, Individual, Species, Strategy
from evolve.search.selection import diversity

__all__ = [
    "Generation",
    "Individual",
    "Species",
    "Spread",
    "Strategy",
    "diversity",
    "first_generation",
    "next_generation",
]
