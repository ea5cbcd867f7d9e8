"""What an owner asks of a script: which held-out questions it answered rightly, wrongly or not at all."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from evolve.run.folder import Json

_SHOWN, _PAIRS = 3, 15  # examples of each kind for an answer; confused pairs
_FEW = 5  # phrasings


class Trial(NamedTuple):
    """One held-out turn. `wanted` and `given` are names of entries: "" for none."""

    user: str
    reference: str
    reply: str
    wanted: str
    given: str
    is_right: bool

    @property
    def outcome(self) -> str:
        return "right" if self.is_right else "wrong" if self.given else "unanswered"


def tally(trials: Sequence[Trial]) -> dict[str, int]:
    """Of the turns that have an answer; and apart from them, of those that were to be declined."""
    asked = Counter(each.outcome for each in trials if each.reference)
    idle = [each.is_right for each in trials if not each.reference]
    counts = {outcome: asked[outcome] for outcome in ("right", "wrong", "unanswered")}
    return {"turns": asked.total(), **counts, "off_subject": len(idle), "declined": sum(idle)}


def records(trials: Sequence[Trial], answers: Sequence[Json]) -> list[Json]:
    """Each answer with its record and examples, the most troubled first."""
    wanted, given = defaultdict[str, list[Trial]](list), defaultdict[str, list[Trial]](list)
    for trial in trials:
        wanted[trial.wanted].append(trial)
        given[trial.given].append(trial)

    def record(name: str) -> Json:
        kinds = {
            "right": [each for each in given[name] if each.is_right],
            "missed": [each for each in wanted[name] if not each.is_right],
            "mistaken": [each for each in given[name] if not each.is_right],
        }
        shown = {
            kind: [{"user": each.user, "wanted": each.wanted, "given": each.given} for each in own[:_SHOWN]]
            for kind, own in kinds.items()
        }
        return {kind: len(own) for kind, own in kinds.items()} | {"examples": shown}

    found = [answer | record(answer["name"]) for answer in answers]
    return sorted(found, key=lambda each: each["right"] / (1 + each["missed"] + each["mistaken"] + each["right"]))


def confusions(trials: Sequence[Trial]) -> list[Json]:
    pairs = defaultdict[tuple[str, ...], list[str]](list)
    for each in trials:
        if each.wanted and each.given and not each.is_right and each.wanted != each.given:
            pairs[tuple(sorted((each.wanted, each.given)))].append(each.user)
    commonest = sorted(pairs, key=lambda pair: -len(pairs[pair]))[:_PAIRS]
    return [{"pair": list(pair), "turns": len(pairs[pair]), "examples": pairs[pair][:_SHOWN]} for pair in commonest]


def advice(answers: Sequence[Json], counts: dict[str, int], *, faq: bool) -> list[str]:
    """What to do next, given the `records` and the `tally`."""

    def listed(chosen: Sequence[Json]) -> str:
        more = f" and {len(chosen) - 8} more" * (len(chosen) > 8)
        return ", ".join(each["name"] for each in chosen[:8]) + more

    live = [each for each in answers if each["state"] != "struck out"]
    thin = [each for each in live if faq and each["turns"] < _FEW]
    weak = [each for each in live if each not in thin and each["missed"] > each["right"]]
    gapped = [each for each in live if each["has_gap"]]
    tips = [
        (thin, f"Add more phrasings, {_FEW} to 10 for each answer, in customers' own words: {listed(thin)}."),
        (weak and faq, f"These miss most new questions, so add phrasings that use other words: {listed(weak)}."),
        (gapped, f"These have a gap (…) where a detail was withheld. Reword them, or use --allow: {listed(gapped)}."),
        (
            faq and not counts["off_subject"],
            "Add a few questions that the bot must not answer, with the answer left empty, to see how it declines.",
        ),
    ]
    return [tip for applies, tip in tips if applies]
