"""The operator that has a short answer said back before the next question, as a clerk does: "Friday. What time?"."""

from collections import Counter

import numpy as np

from eliza.model import JOIN, Entry, Group, NewKey, Note, Part, Pattern, Rule, Template
from evolve.genome.draft import READ_BACK, WHOLE_INPUT
from evolve.genome.survey import Survey
from evolve.words import is_question, sentences, words

_TOO_LONG = (4, 6, 8)  # words and marks
_ASKING = 0.6  # a word opens questions if this share of the sentences that it opens end in a question mark
_NOTE = Note(comments=("", "; Evolved: says back a short input that is no question, and asks on."))


def read_back(survey: Survey) -> None:
    """What an echo earns cannot be foretold, so the length is drawn at random and evaluation decides."""
    material, draft = survey.material, survey.draft
    if draft.first != WHOLE_INPUT or draft.settings.text == "1966":
        return
    if draft.entry(READ_BACK) is not survey.parent.script.entry(READ_BACK):
        return
    too_long, openers = survey.pick(_TOO_LONG), _question_openers(survey)
    unanswered = [answer.kind == "none" or READ_BACK in dict(answer.chain) for answer in survey.parent.answers]
    stated = [not is_question(text) for text in material.turns.inputs]
    turns = np.flatnonzero(np.logical_and(unanswered, stated) & (material.lengths < too_long))
    if not survey.is_free(turns) or not (plan := survey.plan(turns, material.too_particular)).actions:
        return
    survey.claim(turns)
    passed: list[Pattern] = [(too_long, 0), (0, "?", 0)]
    passed += [(Group("*", openers), 0)] * bool(openers)
    asked = (each for each in plan.actions if isinstance(each, Template))
    echoes = tuple(Template((Part(1), Part(2), JOIN, ".", *each.items)) for each in asked)
    rules = (*(Rule(pattern, (NewKey(),)) for pattern in passed), Rule((1, 0), echoes))
    draft.put(Entry(READ_BACK, rules, note=_NOTE))


def _question_openers(survey: Survey) -> tuple[str, ...]:
    """As patterns see them. They tell a question that was typed without its mark."""
    material = survey.material
    opened, asked = Counter[str](), Counter[str]()
    for sentence in (each for text in material.turns.inputs for each in sentences(text) if each[-1] in ".?!"):
        for word in words(material.start.reflect(" ".join(sentence.split()[:2])))[:1]:
            opened[word] += 1
            asked[word] += is_question(sentence)
    return tuple(sorted(word for word in material.public if asked[word] >= max(2, _ASKING * opened[word])))
