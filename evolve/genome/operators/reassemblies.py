"""Operators on the replies of a rule."""

from dataclasses import replace

import numpy as np

from eliza.model import Action, Remember, Rule, Template
from evolve.genome.draft import BY_TOPIC, is_fixed
from evolve.genome.stock import template, text_of
from evolve.genome.survey import MAX_ROTATION, Place, Survey
from evolve.replay import NONE, Answer, Site, rule_at
from evolve.turns import Indices
from evolve.words import is_question, sentences, words

_SHORTLIST = 3
_JOINED = 16  # words, at most, in two sentences made one reply


def add_reassembly(survey: Survey) -> None:
    """Put one more reply into the rotation."""
    place = survey.aim_at_rule()
    if place and len(place.rule.actions) < MAX_ROTATION and (reply := _newcomer(survey, place)) is not None:
        gain = survey.gain(place.turns, survey.earnings(place.turns, reply)) / (len(place.rule.actions) + 1)
        if gain > survey.price:
            _set_actions(survey, place, [template(survey.material.stock.replies[reply]), *place.rule.actions])


def drop_reassembly(survey: Survey) -> None:
    """Take out the reply that earns least, if the others would do better in its turns."""
    if (place := survey.aim_at_rule()) and len(means := _means(survey, place)) > 1:
        worst = min(means, key=means.__getitem__)
        turns = _turns_of(survey, place, worst)
        action = place.rule.actions[worst]
        saved = survey.price * survey.parent.answers[turns[0]].borrowed
        others = np.full(len(turns), survey.worth[place.turns].mean())
        if (saved or survey.is_free(turns)) and survey.gain(turns, others) + saved > survey.price / 2:
            _set_actions(survey, place, [each for each in place.rule.actions if each is not action])


def reword_reassembly(survey: Survey) -> None:
    """Swap one reply for a better, or let a nod come before it."""
    if not (place := survey.aim_at_rule()):
        return
    answer = survey.parent.answers[survey.pick(place.turns.tolist())]
    if not _replied(survey, place, answer):
        return
    at = answer.action
    old, turns, material = place.rule.actions[at], _turns_of(survey, place, at), survey.material
    if not isinstance(old, Template) or not survey.is_free(turns):
        return
    options = {}
    if (reply := _newcomer(survey, place)) is not None:
        options[material.stock.replies[reply]] = survey.earnings(turns, reply)
    text = text_of(old)
    if is_fixed(old) and is_question(text) and len(sentences(text)) == 1 and len(words(text)) <= _JOINED:
        joined = [f"{nod} {text}" for nod in material.stock.nods]
        options |= dict(zip(joined, material.fitness.values(joined)[turns].T, strict=True)) if joined else {}
    gains = {text: round(survey.gain(turns, earned), 4) for text, earned in options.items()}
    cost = survey.price * (not survey.parent.answers[turns[0]].borrowed)
    if gains and gains[best := max(gains, key=gains.__getitem__)] > cost:
        new = replace(template(best), note=old.note)
        _set_actions(survey, place, [new if each is old else each for each in place.rule.actions])


def reorder_reassemblies(survey: Survey) -> None:
    """Put the best replies first: every conversation starts the rotation there."""
    place = survey.aim_at_rule()
    if place and len(place.rule.actions) > 1 and all(isinstance(each, Template) for each in place.rule.actions):
        means = _means(survey, place)
        order = sorted(range(len(place.rule.actions)), key=lambda at: -means.get(at, -1.0))
        _set_actions(survey, place, [place.rule.actions[at] for at in order])


def replace_reassemblies(survey: Survey) -> None:
    """Choose all of a rule's replies afresh."""
    if place := survey.aim_at_rule():
        _replan(survey, place)


def change_none(survey: Survey) -> None:
    """Choose afresh what is said when there is no keyword, and no topic."""
    hub = survey.parent.script.entry(BY_TOPIC)
    place = survey.place(Site(hub.word, len(hub.rules) - 1) if hub else Site(NONE, 0))
    if hub:  # its first rule has the same replies
        place = place._replace(turns=np.union1d(place.turns, survey.turns_of(Site(hub.word, 0))))
    if survey.is_free(place.turns):
        _replan(survey, place)


def change_memory(survey: Survey) -> None:
    """Have one way of remembering store a sentence that does better at the turns where memories are spent."""
    turns = np.flatnonzero([answer.kind == "memory" for answer in survey.parent.answers])
    if not survey.is_free(turns) or (plan := survey.plan(turns, survey.material.too_particular)).gain <= 0:
        return
    draft, reply = survey.draft, survey.pick(plan.actions)
    stores = [
        (entry.word, rule, action)
        for entry in draft.entries.values()
        for rule in entry.rules
        for action in rule.actions
        if isinstance(action, Remember)
    ]
    survey.claim(turns)
    if draft.memory:
        rules = list(draft.memory.rules)
        at = survey.rng.integers(len(rules))
        rules[at] = replace(rules[at], actions=(reply,))
        draft.memory = replace(draft.memory, rules=tuple(rules))
    elif stores and isinstance(reply, Template):
        word, rule, old = survey.pick(stores)
        actions = tuple(replace(old, template=reply) if each is old else each for each in rule.actions)
        draft.swap(word, rule, replace(rule, actions=actions))


def _replan(survey: Survey, place: Place) -> None:
    plan = survey.plan(place.turns, survey.barred_at(place))
    borrowed = len({survey.parent.answers[turn].action for turn in place.turns if survey.parent.answers[turn].borrowed})
    refund = survey.price * (borrowed + 1)
    if plan.actions and plan.gain + refund > 0:
        _set_actions(survey, place, [*plan.actions, *(a for a in place.rule.actions if not isinstance(a, Template))])


def _newcomer(survey: Survey, place: Place) -> int | None:
    """One of the best replies of the stock for a rule's turns that the rule does not have."""
    has = survey.in_stock(place.rule)
    ranking = survey.ranking(place.turns, survey.barred_at(place))
    order = np.argsort(-ranking, kind="stable")[: len(has) + _SHORTLIST].tolist()
    fresh = [at for at in order if at not in has and np.isfinite(ranking[at])][:_SHORTLIST]
    return survey.pick(fresh) if fresh else None


def _turns_of(survey: Survey, place: Place, action: int) -> Indices:
    answers = [survey.parent.answers[turn] for turn in place.turns.tolist()]
    return place.turns[[answer.action == action and _replied(survey, place, answer) for answer in answers]]


def _replied(survey: Survey, place: Place, answer: Answer) -> bool:
    """Whether the rule gave the reply itself, and did not hand the turn on."""
    return answer.chain[-1].word == place.word and rule_at(survey.parent.script, answer.chain[-1]) is place.rule


def _means(survey: Survey, place: Place) -> dict[int, float]:
    """What each reply earns a turn, drawn towards the rule's mean where it has had few turns."""
    usual = survey.worth[place.turns].mean()
    own = {at: survey.worth[_turns_of(survey, place, at)] for at in range(len(place.rule.actions))}
    return {
        at: round(float((worth.sum() + 3 * usual) / (len(worth) + 3)), 5) for at, worth in own.items() if len(worth)
    }


def _set_actions(survey: Survey, place: Place, actions: list[Action]) -> None:
    new: Rule = replace(place.rule, actions=tuple(actions))
    if actions and survey.draft.swap(place.word, place.rule, new):
        survey.claim(place.turns)
