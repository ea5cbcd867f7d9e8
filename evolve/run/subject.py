"""What a run is handed: a species, and the means to store its genomes and to judge them on held-out turns."""

from collections.abc import Mapping
from typing import Any, Protocol

from evolve.run.folder import Json
from evolve.search import Species, Spread
from evolve.search.model import Genome, Outcome


class ExhaustedError(Exception):
    """A species raises it when it can afford no more evaluations. The run ends with its last whole generation."""


class Subject(Protocol[Genome, Outcome]):
    @property
    def species(self) -> Species[Genome, Outcome]:
        """It must pickle, if the run is to use other processes."""

    @property
    def is_heavy(self) -> bool:
        """Whether breeding is worth other processes."""

    @property
    def carried(self) -> Json:
        """What a checkpoint must hold besides the genomes, such as what the run started from."""

    @property
    def finishing(self) -> float:
        """The seconds to keep for `conclude`."""

    def founder(self, spread: Spread) -> Genome: ...

    def validate(self, genome: Genome) -> float | None:
        """Its fitness on the validation part, if there is one."""

    def dump(self, genome: Genome) -> Any:
        """The genome as JSON values."""

    def load(self, saved: Any) -> Genome: ...

    def conclude(self, first: Genome, winner: Genome, spread: Spread) -> tuple[Json, Mapping[str, str]]:
        """The figures for result.json, and the files to write, by name."""

    def report(self, result: Json) -> str:
        """report.html, from all that result.json holds."""
