"""Scores one script on some transcripts, by the fitness that evolution uses."""

from collections.abc import Mapping
from dataclasses import dataclass

from eliza import Script
from eliza.files import Warn
from evolve.errors import EvolveError
from evolve.genome.sections import Sections, items, weigh
from evolve.run.findings import interval
from evolve.run.inputs import Name, Transcripts, script_of, transcripts_of
from evolve.run.options import Options
from evolve.run.split import Split
from evolve.run.study import open_lab
from evolve.scoring.fitness import Fitness, Size, Weights, default_weights
from evolve.scoring.scorers import choose_scorer
from evolve.scoring.targets import plain_targets
from evolve.turns import Turns
from evolve.usage import Usage

_OF_ADDITIONS = ("presumption", "growth")  # these weigh what evolution added, and here nothing was


@dataclass(frozen=True)
class Score:
    """`score` is lift, or the share of right replies, as `measure` says. `fitness` is that less the penalties."""

    model: str
    measure: str
    conversations: int
    exchanges: int
    score: float
    interval: tuple[float, float] | None  # 95%, over conversations
    penalties: Mapping[str, float]
    fitness: float


def score(
    script: Script | Name,
    transcripts: Transcripts,
    *,
    model: str | None = None,
    weights: Weights | None = None,
    warn: Warn | None = None,
) -> Score:
    """Replay each conversation with the script, and compare its replies with those that were really given."""
    loaded, turns = script_of(script, warn), Turns(transcripts_of(transcripts, warn))
    if not turns:
        raise EvolveError("there are no exchanges to score")
    scorer = choose_scorer(model, loaded.settings.language, turns.references)
    with open_lab(loaded, scorer, Split(turns.transcripts, [], [], 0), Options(weights=weights)) as lab:
        targets = plain_targets(turns, lab.embed, literal=scorer.literal)
        fitness = Fitness(turns, targets, lab.embed, Usage(turns), weights or default_weights(scorer))
        size = Size(sum(weigh(items(section)) for section in Sections(loaded).values()))
        found = fitness.assess(lab.replay([loaded], turns.transcripts)[0], size)
    return Score(
        model=scorer.name,
        measure="accuracy" if scorer.literal else "lift",
        conversations=len(turns.transcripts),
        exchanges=len(turns),
        score=round(found.score, 6),
        interval=interval(found.semantic, turns.conversation),
        penalties={name: round(cost, 6) for name, cost in found.penalties.items() if name not in _OF_ADDITIONS},
        fitness=found.fitness,
    )
