"""Operators on the rules that see the whole input, before any keyword does."""

import numpy as np

from eliza.model import Group, Pattern, Rule
from evolve.genome.cues import Phrase
from evolve.genome.draft import BREAKS_OFF, is_break, members_of, only_passes
from evolve.genome.operators.patterns import anywhere
from evolve.genome.order import strength
from evolve.genome.stock import template
from evolve.genome.survey import Survey
from evolve.replay import Site
from evolve.turns import Indices

_LENGTHS = (1, 3, 5, 8, 12)
_APT = 0.13  # the least hunch for a word that comes along with another
_BAND = 0.13  # the words of one rule differ no more in strength
_MOST_WORDS = 8
_TRIED = 3


def answer_break(survey: Survey) -> None:
    """Give replies of their own to inputs that break off, at a dash or a comma, after at least so many words."""
    material, draft = survey.material, survey.draft
    marks = [mark for kind in BREAKS_OFF if np.isin(material.turns.last_marks, list(kind)).any() for mark in kind]
    if not marks or draft.settings.text == "1966":
        return
    ending = Group("*", tuple(marks)) if marks[1:] else marks[0]
    broken = np.isin(material.turns.last_marks, marks)
    lengths = [rule.pattern[0] for rule in _rules(survey) if is_break(rule.pattern)]
    longer = material.lengths >= min((each for each in lengths if isinstance(each, int)), default=np.inf)
    options: dict[Pattern, Indices] = {
        (length, 0, ending): np.flatnonzero(broken & ~longer & (material.lengths >= length)) for length in _LENGTHS
    }
    if found := survey.best(options.items()):
        draft.add_rule(draft.first, Rule(found[0], found[1].actions), len(_rules(survey)))


def add_cue(survey: Survey) -> None:
    """Answer a word anywhere in the input, with the others that call for the same reply as strongly."""
    material, draft = survey.material, survey.draft
    rules = _rules(survey)
    for phrase in survey.cues(_TRIED):
        cue, family = material.cues.known[phrase], _family(survey, phrase)
        if not family:
            continue
        if (pattern := anywhere(survey, family)) in [rule.pattern for rule in rules]:
            continue
        stronger = [rule for rule in rules if (strength(rule, material) or np.inf) >= cue.strength]
        turns = material.cues.mentions(family)[0]
        turns = turns[~_taken_by(survey, stronger)[turns]]
        earned = survey.earnings(turns, cue.reply)
        if survey.is_clear(turns) and (earned - survey.worth[turns]).sum() > 3 * survey.price:
            survey.claim(turns)
            draft.add_rule(draft.first, Rule(pattern, (template(material.stock.replies[cue.reply]),)), len(rules))
            return


def _rules(survey: Survey) -> list[Rule]:
    return [rule for rule in survey.draft.rules(survey.draft.first) if not only_passes(rule)]


def _family(survey: Survey, phrase: Phrase) -> list[Phrase]:
    """Words that substitution changes are left out: such words are small, and a pattern would not see them."""
    known, material = survey.material.cues.known, survey.material
    used = {word.lower() for rule in _rules(survey) if len(rule.pattern) == 3 for word in members_of(rule.pattern[1])}
    if len(phrase) > 1:
        return [phrase]
    cue = known[phrase]
    alike = [
        other
        for other, its in known.items()
        if len(other) == 1
        and abs(its.strength - cue.strength) <= _BAND
        and its.hunch >= _APT
        and material.says_the_same(its.reply, cue.reply)
    ]
    ranked = dict.fromkeys([phrase, *sorted(alike, key=lambda other: -known[other].strength)])
    steady = [each for each in ranked if each[0] not in used and material.start.reflect(each[0]).lower() == each[0]]
    return steady[:_MOST_WORDS] if phrase in steady else []


def _taken_by(survey: Survey, rules: list[Rule]) -> np.ndarray:
    entry = survey.parent.script.entry(survey.draft.first)
    taken = np.zeros(len(survey.worth), bool)
    for at, rule in enumerate(entry.rules if entry else ()):
        if rule in rules:
            taken[survey.turns_of(Site(survey.draft.first, at))] = True
    return taken
