"""Makes a script give the replies that its user taught it. One example is enough, and it is not held private."""

from collections.abc import Sequence
from dataclasses import replace

from eliza import Script
from eliza.model import Entry, Group, Rule
from evolve.genome.draft import Draft
from evolve.genome.material import Material
from evolve.genome.stock import spell, template, written_replies
from evolve.replay import Answer
from evolve.words import same_stem, words

MAX_CUES = 2
_NEARLY = 0.85  # a second word is a cue if it is this nearly as telling as the best


def teach(script: Script, answers: Sequence[Answer], material: Material) -> Script:
    """The script with a rule for each taught reply that it did not give. Of two lessons on one input, the later holds.

    The rule is keyed on the most telling words of the input, so that like inputs get the reply too.
    """
    turns, draft = material.turns, Draft(script)
    lessons = {tuple(words(turns.inputs[turn])): turn for turn in turns.taught.nonzero()[0].tolist()}
    for turn in lessons.values():
        reply = spell(turns.references[turn], script.settings)
        if reply and answers[turn].reply != reply and answers[turn].kind != "locked":
            rivals = [other for other in lessons.values() if turns.references[other] != turns.references[turn]]
            taken = {word for other in rivals for word in words(turns.inputs[other])}
            _add(draft, material, turn, reply, taken)
    return draft.close() if lessons else script


def _add(draft: Draft, material: Material, turn: int, reply: str, taken: set[str]) -> None:
    said = [word for clause in material.cues.clauses[turn] for word in clause if not any(map(str.isdigit, word))]
    steady = [word for word in dict.fromkeys(said) if material.start.reflect(word).lower() == word]
    usable = [word for word in steady if word not in material.names or word in words(reply)] or steady or said
    if not usable:
        return
    cues = [draft.spell(word) for word in _telling([w for w in usable if w not in taken] or usable, turn, material)]
    if draft.settings.extended:
        seen = [word for cue in cues for word in words(material.start.reflect(cue))[:1]] or cues
        pattern = (0, Group("*", tuple(map(draft.spell, seen))) if seen[1:] else draft.spell(seen[0]), 0)
        for old in [rule for rule in draft.rules(draft.first) if rule.pattern == pattern]:
            draft.swap(draft.first, old)
        draft.add_rule(draft.first, Rule(pattern, (template(reply),)))
        return
    rank = 1 + max((entry.rank for entry in draft.entries.values()), default=0)
    for cue in (cue for cue in cues if cue not in ("NONE", "MEMORY")):
        entry = draft.entry(cue) or Entry(cue)
        draft.put(replace(entry, rank=rank, rules=(Rule((0,), (template(reply),)),), link=None))


def _telling(candidates: list[str], turn: int, material: Material) -> list[str]:
    """A word tells if the reply has it too or the script knows it, if other inputs lack it, and by its meaning."""
    turns = material.turns
    answered = words(turns.references[turn])
    others = [
        set(words(text)) for at, text in enumerate(turns.inputs) if turns.references[at] != turns.references[turn]
    ]
    written = [set(words(reply)) for reply in written_replies(material.start)]  # these too tell the small words
    classes = [each for each in material.start.classes if each.options.keys]
    subjects = {member.lower() for each in classes for member in each.members if isinstance(member, str)}
    meaning = dict.fromkeys(candidates, 0.0)
    if material.embed:
        whole = material.embed([turns.inputs[turn], turns.references[turn]]).mean(axis=0)
        meaning = dict(zip(candidates, (material.embed(candidates) @ whole).tolist(), strict=True))

    def merit(word: str) -> float:
        repeated = len(word) > 2 and any(word == each or same_stem(word, each) for each in answered)
        elsewhere = sum(word in other for other in others) / max(1, len(others))
        own = max(0.0, meaning[word]) + 0.15 * repeated + 0.15 * (word in subjects) + 0.02 * min(len(word), 7)
        return round(
            own / (1 + 30 * elsewhere) / (1 + 20 * sum(word in each for each in written) / max(1, len(written))), 4
        )

    ranked = sorted(candidates, key=merit, reverse=True)[:MAX_CUES]
    return [word for word in ranked if merit(word) >= _NEARLY * merit(ranked[0])]
