"""Operators on topics, which let an input as bare as "Yes." get a reply about what the conversation is about."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from eliza.model import Entry, Link, Rule
from evolve.genome.draft import BY_TOPIC, PASSING, TOPIC, is_fixed
from evolve.genome.sections import WORD_SIZE
from evolve.genome.survey import Place, Survey
from evolve.replay import NONE
from evolve.scoring.fitness import Floats
from evolve.turns import Indices

MAX_TOPICS, MAX_WORDS = 20, 12
_TRIED = 2
_MAJOR = 0.25  # only a subject that earns this share of what the best does may become a lasting topic
_MOSTLY = 0.75
_IDLE = 0.025  # a rule that earns less than this a turn, with replies that copy nothing, might as well hand over


def add_topic(survey: Survey) -> None:
    """Make a topic of a word and its family, for the turns at which the script has nothing to say.

    A topic lasts until the user speaks of something else; or it is asked about once for each mention.
    """
    draft, material = survey.draft, survey.material
    used = {word for name in draft.topics for word in draft.topic_words(name)}
    unused = [word for word in material.subjects if word not in used and not draft.entry(TOPIC + word)]
    if len(draft.topics) >= MAX_TOPICS or not unused:
        return
    idle, available = _idle(survey), _open(survey)
    for place in idle:
        available[place.turns] = survey.parent.is_bare[place.turns]
    ages = _ages(survey, list(draft.topics), available).min(axis=0, initial=len(available))
    options, most = {}, max(subject.earns for subject in material.subjects.values())
    for word in survey.draw(unused, [material.subjects[word].earns ** 0.7 for word in unused], _TRIED):
        members = tuple(each for each in material.subjects[word].words if each not in used)[:MAX_WORDS]
        for once in (False, True) if material.subjects[word].earns >= _MAJOR * most else (True,):
            age = _age(survey, members, once, available)
            options[members, once] = np.flatnonzero(available & (age < len(age)) & (age <= ages))
    if found := survey.best(options.items(), topic=lambda option: option[0]):
        (members, once), plan = found
        name = draft.spell(TOPIC + members[0])
        draft.set_topic(name, members)
        draft.put(Entry(name, (Rule((0,), plan.actions, clears=(draft.spell(PASSING), name) * once),)))
        for place in idle:
            _hand_over(survey, place)
        survey.expect(options[members, once], _earnings(survey, name)[options[members, once]])


def change_topic(survey: Survey) -> None:
    """Give a topic one more word or one fewer, or drop it, whichever gains most."""
    draft, material = survey.draft, survey.material
    if not draft.topics:
        return
    name = survey.pick(list(draft.topics))
    members, others = draft.topic_words(name), [each for each in draft.topics if each != name]
    used = {word for each in draft.topics for word in draft.topic_words(each)}
    near = [word for word in material.family(members[0]) if word not in used]
    options = [(), *(tuple(word for word in members if word != gone) for gone in members[1:])]
    if len(members) < MAX_WORDS:
        options += [(*members, near[at]) for at in survey.rng.permutation(len(near))[:10]]
    own, otherwise, is_open = _earnings(survey, name), _by_topic(survey, others, _open(survey)), _open(survey)
    rival = _ages(survey, others, is_open).min(axis=0, initial=len(own))

    def earned(option: tuple[str, ...]) -> Floats:
        age = _age(survey, option, draft.is_passing(name), is_open)
        return np.where((age < len(age)) & (age <= rival), own, otherwise) * is_open

    def gain(option: tuple[str, ...]) -> float:
        by_conversation = np.bincount(material.turns.conversation, earned(option) - now)
        saved = (len(members) - len(option)) * WORD_SIZE + (not option) * (1 + len(draft.rules(name)[0].actions))
        return round(float(by_conversation.sum() - by_conversation.max() / 2 + survey.price * saved), 4)

    now = earned(members)
    if is_open.any() and gain(best := max(options, key=gain)) > 0:
        draft.set_topic(name, best) if best else draft.drop_topic(name)


def follow_topic(survey: Survey) -> None:
    """Let a rule hand its turns to the current topic, once there is one. Its own replies serve until then."""
    if survey.draft.topics and (place := survey.aim_at_rule()):
        _hand_over(survey, place)


def _hand_over(survey: Survey, place: Place) -> None:
    draft, names = survey.draft, list(survey.draft.topics)
    hub = draft.spell(BY_TOPIC)
    handover = Rule(place.rule.pattern, (Link(hub),), when=draft.any_topic)
    if place.word in (NONE, hub, draft.first, *names) or place.rule.flags or handover in draft.rules(place.word):
        return
    is_open = _open(survey)
    is_open[place.turns] = bare = survey.parent.is_bare[place.turns]
    if bare.mean() < _MOSTLY:
        return
    turns = place.turns[_ages(survey, names, is_open).min(axis=0)[place.turns] < len(is_open) * bare]
    earned = _by_topic(survey, names, is_open)[turns] - survey.material.fitness.weights.said_lately / 10
    if survey.is_free(turns) and survey.gain(turns, earned, sure=True) > 2 * survey.price:
        draft.swap(place.word, place.rule, handover, place.rule)


def _idle(survey: Survey) -> list[Place]:
    places = [
        survey.place(site) for site, turns in survey.parent.by_site.items() if len(turns) >= 10 and site.rule >= 0
    ]
    return [
        place
        for place in places
        if all(map(is_fixed, place.rule.actions))
        and place.word not in survey.draft.topics
        and survey.parent.assessment.worth[place.turns].mean() < _IDLE
    ]


def _open(survey: Survey) -> NDArray[np.bool_]:
    """Which turns go to the current topic, or would if there were one."""
    is_open = np.zeros(len(survey.worth), bool)
    for site, turns in survey.parent.by_site.items():
        handed_over = any(rule.when == survey.draft.any_topic for rule in survey.before(site))
        is_open[turns] |= handed_over or site.word in (NONE, survey.draft.spell(BY_TOPIC))
    return is_open & survey.parent.is_bare


def _age(survey: Survey, members: tuple[str, ...], once: bool, is_open: NDArray[np.bool_]) -> Indices:
    """For each turn, how long ago a topic came up; as many turns as there are, if its flag is not set."""
    age = survey.material.since(members)
    age = np.where(age <= survey.since_lapse, age, len(age))
    if not once:
        return age
    asked: Indices = np.cumsum(is_open) - is_open
    return np.where(asked == asked[np.maximum(np.arange(len(age)) - age, 0)], age, len(age))


def _ages(survey: Survey, names: Sequence[str], is_open: NDArray[np.bool_]) -> Indices:
    draft = survey.draft
    ages = [_age(survey, draft.topic_words(name), draft.is_passing(name), is_open) for name in names]
    return np.array(ages, np.intp).reshape(len(names), len(survey.worth))


def _earnings(survey: Survey, word: str) -> Floats:
    """What an entry's last rule would earn at each turn, on average over its replies."""
    rules = survey.draft.rules(word)
    said = survey.in_stock(rules[-1]) if rules else []
    if not said:
        return np.zeros(len(survey.worth))
    return np.asarray(survey.material.values[:, said].mean(axis=1) - survey.prices[said].mean(), np.float64)


def _by_topic(survey: Survey, names: Sequence[str], is_open: NDArray[np.bool_]) -> Floats:
    """What handing each turn to the latest of these topics would earn."""
    ages = np.vstack([_ages(survey, names, is_open), np.full(len(survey.worth), len(survey.worth) - 1)])
    earnings = np.array([_earnings(survey, name) for name in (*names, survey.draft.spell(BY_TOPIC))])
    return np.asarray(earnings[ages.argmin(axis=0), np.arange(len(survey.worth))])
