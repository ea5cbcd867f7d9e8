"""What a finished search has to show, as the JSON values of result.json."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from eliza import Script
from eliza.model import format_node
from evolve.run.folder import Json
from evolve.run.split import PARTS
from evolve.run.verdict import gain
from evolve.scoring.fitness import Assessment
from evolve.scoring.scorers import CharacterNgrams, Embed
from evolve.scripts import record
from evolve.scripts.compiling import compiled
from evolve.scripts.edits import Squared
from evolve.scripts.judging import Judge
from evolve.scripts.policy import Policy
from evolve.scripts.record import Trial
from evolve.scripts.repertoire import SAME_MEANING, SAME_SPELLING, Repertoire
from evolve.scripts.replay import Heard, replay
from evolve.scripts.training import Training
from evolve.text.privacy import GAP, LONE
from evolve.text.turns import Indices, Turns

EXAMPLES, WITHHELD = 40, 200


class Rehearsal(NamedTuple):
    """Turns, and policies of falling size that have not seen them."""

    turns: Turns
    policies: list[Policy]


class Played(NamedTuple):
    heard: list[Heard]
    assessment: Assessment


@dataclass(frozen=True)
class Findings:
    """`found` is the repertoire as the transcripts have it, and `edited` what the owner's edits make of that."""

    start: Script
    found: Repertoire
    edited: Squared
    training: Training
    judges: Mapping[str, Judge]

    def conclusion(
        self, first: Policy, winner: Policy, final: Policy, rehearsals: Sequence[Rehearsal]
    ) -> tuple[Json, Script]:
        """The figures are the winner's, and the script is the `final` policy's, which may have seen more."""
        frame, faq = self.training.frame, self.training.options.faq
        scripts = {"start": self.start, "generation_0": compiled(first, frame), "final": compiled(winner, frame)}
        names = {"start": [], "generation_0": _names(first), "final": _names(winner)}
        played = {
            name: {part: self._play(judge, scripts[name], names[name]) for part, judge in self.judges.items()}
            for name in scripts
        }
        if not rehearsals and "test" in self.judges:
            rehearsals = [Rehearsal(self.judges["test"].turns, [winner])]
        by_size = [[self._tried(each.turns, policy) for policy in each.policies] for each in rehearsals]
        trials = [trial for sizes in by_size for trial in sizes[0]]
        if "test" in self.judges:
            before, after = (played[name]["test"].assessment.semantic for name in ("start", "final"))
            gained = gain(after - before, self.judges["test"].turns.conversation)
        else:
            bare = self.training.owners  # a script from an earlier run has seen these rows
            was = [
                trial.is_right
                for each in rehearsals
                for trial in self.trials(each.turns, replay(bare, each.turns.dialogues, traced=False))
            ]
            gained = gain(np.array([each.is_right for each in trials], float) - was, np.arange(len(trials)))
        answers, counts = record.records(trials, self._answers(final)), record.tally(trials)
        script = compiled(final, frame, {each["name"]: _comments(each, faq) for each in answers})
        figures = {
            "language": self.start.settings.language,
            "measure": "accuracy" if self.judges["train"].literal else "lift",
            "kind": "sheet" if faq else "desk" if self.found.closed else "talk",
            "data": {part: _size(self.judges[part].turns if part in self.judges else Turns([])) for part in PARTS},
            "held_out": counts | {"learned_afterwards": final is not winner},
            "answers": answers,
            "confusions": record.confusions(trials),
            "advice": record.advice(answers, counts, faq=faq) + self._contact_advice(),
            "nothing_learned": None if final else self._why_nothing(),
            "withheld": self._withheld(),
            "by_size": [
                {
                    "cues": round(float(np.mean([_mean_cues(each.policies[at]) for each in rehearsals])), 1),
                    "right": round(float(np.mean([trial.is_right for sizes in by_size for trial in sizes[at]])), 4),
                }
                for at in range(min(map(len, by_size), default=0) if final else 0)
            ],
            "scores": {
                name: {part: own[part].assessment.figures() if part in own else None for part in PARTS}
                for name, own in played.items()
            },
            "gain": gained,
            "changes": self._changes(scripts["final"], played["start"], played["final"]),
            "examples": self._examples(played["start"], played["final"]),
        }
        return figures, script

    def trials(self, turns: Turns, heard: Sequence[Heard]) -> list[Trial]:
        """A reply is right if it is the reference's own answer or, in transcripts, says much the same."""
        entries, faq = self.edited.entries, self.training.options.faq
        if faq:
            answers = set(entries.values())
            wanted = [entries.get(text, text and "?") for text in turns.references]
            given = [each.entry if each.entry in answers else "" for each in heard]
            rights = [one == other for one, other in zip(wanted, given, strict=True)]
        else:
            wanted = [
                entries[self.found.answers[at].wording] if at >= 0 else "" for at in self._nearest(turns.references)
            ]
            given, (embed, same) = [each.entry for each in heard], self._likeness
            alike = (embed(self._forms(turns.references)) * embed([each.text for each in heard])).sum(axis=1) >= same
            rights = [
                bool(like or (one and one == other)) for like, one, other in zip(alike, wanted, given, strict=True)
            ]
        references = [text if name or not faq else "" for text, name in zip(turns.references, wanted, strict=True)]
        return [
            Trial(*each)
            for each in zip(turns.inputs, references, (h.text for h in heard), wanted, given, rights, strict=True)
        ]

    def labels(self, references: Sequence[str]) -> Indices:
        """For each reply, the place of its answer among those that are learned, or -1."""
        places = {answer.name: at for at, answer in enumerate(self.edited.repertoire.answers)}
        names = (
            self.edited.entries[self.found.answers[at].wording] if at >= 0 else "" for at in self._nearest(references)
        )
        return np.array([places.get(name, -1) for name in names], np.intp)

    @cached_property
    def _likeness(self) -> tuple[Embed, float]:
        embed = self.training.embed
        if embed.scorer.literal:
            return embed, 1.0
        return (
            (CharacterNgrams().embed, SAME_SPELLING)
            if self.found.closed or not embed.scorer.cache_key
            else (embed, SAME_MEANING)
        )

    def _forms(self, references: Sequence[str]) -> Sequence[str]:
        privacy, is_desk = self.training.privacy, self.found.closed and not self.training.embed.scorer.literal
        return [privacy.masked(text, numbers=True) for text in references] if privacy and is_desk else references

    def _nearest(self, references: Sequence[str]) -> Indices:
        (embed, same), wordings = self._likeness, [answer.wording for answer in self.found.answers if answer.wording]
        if not (wordings and references):
            return np.full(len(references), -1)
        cosines = embed(self._forms(references)) @ embed(wordings).T
        return np.where(cosines.max(axis=1) >= same, cosines.argmax(axis=1), -1)

    def _play(self, judge: Judge, script: Script, learned: Sequence[str]) -> Played:
        heard = judge.hear(script)
        return Played(heard, judge.assess(script, heard, learned))

    def _tried(self, turns: Turns, policy: Policy) -> list[Trial]:
        return self.trials(turns, replay(compiled(policy, self.training.frame), turns.dialogues, traced=False))

    def _answers(self, policy: Policy) -> list[Json]:
        frame, edits = self.training.frame, self.edited.edits
        taught = Counter(
            self.edited.entries[min(self.found.variants[at])] for at in self.found.labels.tolist() if at >= 0
        )
        wordings = {
            answer.name: answer.wording or answer.echoes[0].before + "[echo]" + answer.echoes[0].after
            for answer, _ in policy
        }
        cues = {answer.name: len(own) for answer, own in policy}
        rows = [
            (name, frame.says(name) if name in edits else wordings[name]) for name in dict.fromkeys([*wordings, *edits])
        ]
        return [
            {
                "name": name,
                "text": text,
                "state": edits.get(name, "learned"),
                "turns": taught[name],
                "cues": cues.get(name, 0),
                "has_gap": GAP in text and name not in edits and not self.training.options.faq,
            }
            for name, text in rows
        ]

    def _contact_advice(self) -> list[str]:
        said = self.training.frame.says("to-a-person")
        is_vague = said and not any(character.isdigit() or character in "@/" for character in said)
        return ["Put your telephone number or address in the script's to-a-person entry."] if is_vague else []

    def _why_nothing(self) -> str:
        turns = self.training.turns
        if any(each.taught for transcript in turns.transcripts for each in transcript.exchanges):
            return "Only the taught replies were added: no other reply recurs often enough to learn."
        if len(turns.transcripts) == 1 and not self.training.options.faq:
            return (
                "There is one conversation, and a reply must have been given to several people. For an FAQ, add --faq."
            )
        if not self.found.answers:
            return "No reply was given to enough people, details aside. Add conversations, or see what was withheld."
        if not self.edited.repertoire.answers:
            return "Every answer is pinned or struck out."
        return "Nothing in the inputs tells when another reply would beat the starting script's. Add conversations."

    def _withheld(self) -> list[Json]:
        """Names and details before lone words, and the commonest first."""
        privacy, references = self.training.privacy, Counter(self.training.turns.references)
        counts = Counter[tuple[str, str]]()
        for text, count in references.items() if privacy else ():
            counts.update(dict.fromkeys(privacy.withheld(text).items() if privacy else (), count))
        ranked = sorted(counts, key=lambda each: (each[1] == LONE and counts[each] < 3, -counts[each]))[:WITHHELD]
        return [{"text": text, "why": why, "replies": counts[text, why]} for text, why in ranked]

    def _changes(self, final: Script, before: Mapping[str, Played], after: Mapping[str, Played]) -> list[Json]:
        """Each entry that differs, the best earner first. A turn counts for the entry that took it."""
        changes: list[Json] = []
        for entry in (each for each in final.entries if self.start.entry(each.word) != each):
            took = {part: np.array([each.entry == entry.word for each in after[part].heard]) for part in after}
            earned = {
                part: (after[part].assessment.semantic - before[part].assessment.semantic) * took[part]
                for part in after
            }
            old = self.start.entry(entry.word)
            changes.append(
                {
                    "kind": "keyword",
                    "name": entry.word,
                    "change": "changed" if old else "added",
                    "before": [format_node(rule, final.settings) for rule in old.rules] if old else [],
                    "after": [format_node(rule, final.settings) for rule in entry.rules],
                    "earned": {
                        part: round(float(earned[part].mean()), 6) if part in after else None
                        for part in ("train", "test")
                    },
                    "turns": {part: int(took[part].sum()) if part in after else 0 for part in ("train", "test")},
                }
            )
        return sorted(changes, key=lambda each: -each["earned"]["train"])

    def _examples(self, before: Mapping[str, Played], after: Mapping[str, Played]) -> Json:
        """Evenly spaced turns of the test part, not chosen for their score; failing that, of the training part."""
        part = "test" if "test" in after else "train"
        turns, was, now = self.judges[part].turns, before[part], after[part]
        rows = [
            {
                "user": turns.inputs[at],
                "reference": turns.references[at],
                "before": was.heard[at].text,
                "after": now.heard[at].text,
                "score_before": round(float(was.assessment.semantic[at]), 4),
                "score_after": round(float(now.assessment.semantic[at]), 4),
            }
            for at in np.unique(np.linspace(0, len(turns) - 1, EXAMPLES).astype(int)).tolist()
        ]
        return {"part": part, "turns": rows}


def _names(policy: Policy) -> list[str]:
    return [section.answer.name for section in policy]


def _size(turns: Turns) -> dict[str, int]:
    return {"conversations": len(turns.transcripts), "exchanges": len(turns)}


def _mean_cues(policy: Policy) -> float:
    return sum(len(section.cues) for section in policy) / max(1, len(policy))


def _comments(answer: Json, faq: bool) -> tuple[str, ...]:
    count = answer["turns"]
    counts = f"; Learned from {count} {'phrasing' if faq else 'turn'}{'s' * (count != 1)}."
    if answer["right"] + answer["missed"] + answer["mistaken"]:
        counts += " Held out: {right} right, {missed} missed, {mistaken} given by mistake.".format(**answer)
    return counts, *["; Fill each … with words of your own: a detail was withheld there."] * answer["has_gap"]
