"""What a finished search has to show, as the JSON values of result.json."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
from scipy.special import stdtrit  # type: ignore[import-untyped]

from eliza import Script
from eliza.model import Entry, Memory, Rule, Settings, format_node
from evolve.genome.sections import Key, Section, Sections, Topic
from evolve.run.study import PARTS, Study
from evolve.scoring.fitness import Assessment, Floats
from evolve.turns import Indices

FEWEST_TO_JUDGE = 4  # conversations
EXAMPLES = 40


def figures(assessment: Assessment) -> dict[str, Any]:
    penalties = {name: round(cost, 6) for name, cost in assessment.penalties.items()}
    return {"fitness": assessment.fitness, "score": round(assessment.score, 6), "penalties": penalties}


def scores(study: Study, scripts: dict[str, Script]) -> dict[str, dict[str, Any]]:
    """For each named script and each part, its figures; None for a part that is empty."""
    found: dict[str, dict[str, Any]] = {name: dict.fromkeys(PARTS) for name in scripts}
    for part in (part for part in PARTS if study.turns[part]):
        for name, assessment in zip(scripts, study.assess(list(scripts.values()), part), strict=True):
            found[name][part] = figures(assessment)
    return found


def interval(values: Floats, conversation: Indices) -> tuple[float, float] | None:
    """95% limits for the mean. Turns of one conversation are not independent, so whole conversations count."""
    residuals = np.bincount(conversation, values - values.mean())
    count = len(residuals)
    if count < 2:
        return None
    margin = stdtrit(count - 1, 0.975) * np.sqrt((residuals**2).sum() * count / (count - 1)) / len(values)
    return round(float(values.mean() - margin), 6), round(float(values.mean() + margin), 6)


def gain(study: Study, final: Script) -> dict[str, Any]:
    """The final script's score on the test part, less the starting script's."""
    turns = study.turns["test"]
    found: dict[str, Any] = {"value": None, "interval": None, "conversations": len(turns.transcripts)}
    if turns:
        before, after = study.assess([study.start, final], "test")
        found["value"] = round(after.score - before.score, 6)
        found["interval"] = (limits := interval(after.semantic - before.semantic, turns.conversation)) and list(limits)
    if len(turns.transcripts) < FEWEST_TO_JUDGE:
        return found | {"verdict": "too little data"}
    low, high = found["interval"]
    return found | {"verdict": "significant" if low > 0 else "worse" if high < 0 else "not significant"}


def changes(study: Study, final: Script) -> list[dict[str, Any]]:
    """Each section that differs, the best earner first. A turn counts for one section, so the earnings add up."""
    old, new, settings = study.material.written, Sections(final), final.settings
    changed = [key for key in {**old, **new} if old.get(key) != new.get(key)]
    earned: dict[str, defaultdict[Key, float]] = {part: defaultdict(float) for part in ("train", "test")}
    counts: dict[str, Counter[Key]] = {part: Counter() for part in earned}
    for part in (part for part in earned if study.turns[part]):
        before, after = study.assess([study.start, final], part)
        shares = (after.semantic - before.semantic) / len(study.turns[part])
        for share, was, now in zip(shares.tolist(), *study.replay([study.start, final], part), strict=True):
            causes = [key for key in (*old.behind(was), *new.behind(now)) if key in changed]
            if causes:
                earned[part][causes[-1]] += share
                counts[part][causes[-1]] += 1
    return [
        {
            "kind": key.kind,
            "name": format_node(key.pattern, settings) if key.pattern else key.word or key.kind.upper(),
            "change": "added" if key not in old else "removed" if key not in new else "changed",
            "before": _lines(old.get(key), settings),
            "after": _lines(new.get(key), settings),
            "earned": {part: round(earned[part][key], 6) if study.turns[part] else None for part in earned},
            "turns": {part: counts[part][key] for part in earned},
        }
        for key in sorted(changed, key=lambda key: -earned["train"][key])
    ]


def examples(study: Study, final: Script) -> dict[str, Any]:
    """Evenly spaced turns of the test part, not chosen for their score; of the training part if there is no other."""
    part = "test" if study.turns["test"] else "train"
    turns, scripts = study.turns[part], [study.start, final]
    (before, after), (was, now) = study.assess(scripts, part), study.replay(scripts, part)
    shown = np.unique(np.linspace(0, len(turns) - 1, EXAMPLES).astype(int)).tolist()
    rows = [
        {
            "user": turns.inputs[at],
            "reference": turns.references[at],
            "before": was[at].reply,
            "after": now[at].reply,
            "score_before": round(float(before.semantic[at]), 4),
            "score_after": round(float(after.semantic[at]), 4),
        }
        for at in shown
    ]
    return {"part": part, "turns": rows}


def _lines(section: Section | None, settings: Settings) -> list[str]:
    """One line for each rule."""
    match section:
        case Topic(members, entry):
            return [f"words: {' '.join(members)}", *_lines(entry, settings)]
        case Entry() if not section.rules:
            return [format_node(section, settings)]
        case Entry() | Memory():
            rank = [f"rank {section.rank}"] if isinstance(section, Entry) and section.rank else []
            return [*rank, *(format_node(rule, settings) for rule in section.rules)]
        case Rule():
            return [format_node(section, settings)]
    return []
