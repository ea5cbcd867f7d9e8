"""Operators on topics, which let an input as bare as "Yes." get a reply about what the conversation is about."""

from collections.abc import Sequence

import numpy as np

from eliza.model import Entry, Link, Rule
from evolve.genome.draft import ANY_TOPIC, BY_TOPIC, TOPIC, is_fixed
from evolve.genome.stock import text_of
from evolve.genome.survey import Survey
from evolve.kinship import RELATED
from evolve.replay import NONE
from evolve.scoring.fitness import Floats
from evolve.turns import Indices
from evolve.words import words

MAX_TOPICS, MAX_WORDS = 20, 12
_TRIED = 6


def add_topic(survey: Survey) -> None:
    """Make a topic of a word that came up shortly before a badly answered turn, with the words close to it."""
    draft, material = survey.draft, survey.material
    if len(draft.topics) >= MAX_TOPICS or (turn := survey.aim()) is None:
        return
    used = {word for name in draft.topics for word in draft.topic_words(name)}
    lately = [word for word in _lately(survey, turn) if word not in used and not draft.entry(TOPIC + word)]
    ages = _ages(survey, list(draft.topics)).min(axis=0, initial=len(survey.worth))
    options = []
    for word in (lately[at] for at in survey.rng.permutation(len(lately))[:_TRIED]):
        kin = [each for each in material.kinship.kin(word, RELATED) if each in material.subjects and each not in used]
        age = _age(survey, members := tuple(kin[:MAX_WORDS]))
        options.append((members, np.flatnonzero(_open(survey) & (age < len(age)) & (age <= ages))))
    if found := survey.best(options):
        members, plan = found
        name = draft.spell(TOPIC + members[0])
        draft.set_topic(name, members)
        draft.put(Entry(name, (Rule((0,), plan.actions),)))


def change_topic(survey: Survey) -> None:
    """Give a topic one more word or one fewer, or drop it, whichever gains most."""
    draft, material = survey.draft, survey.material
    names = [name for name in draft.topics if survey.parent.script.entry(name)]
    if not names:
        return
    name = survey.pick(names)
    members, others = draft.topic_words(name), [each for each in names if each != name]
    used = {word for each in draft.topics for word in draft.topic_words(each)}
    near = [each for word in members for each in material.kinship.kin(word, RELATED - 0.1)]
    near = [word for word in dict.fromkeys(near) if word in material.public and word not in used]
    options = [(), *(tuple(word for word in members if word != gone) for gone in members[1:])]
    if len(members) < MAX_WORDS:
        options += [(*members, near[at]) for at in survey.rng.permutation(len(near))[: 2 * _TRIED]]
    ages, own, otherwise = _ages(survey, others), _earnings(survey, name), _by_topic(survey, others)
    rival = ages.min(axis=0, initial=len(survey.worth))

    def earned(option: Sequence[str]) -> Floats:
        age = _age(survey, option)
        return np.where((age < len(age)) & (age <= rival), own, otherwise) * _open(survey)

    def gain(option: Sequence[str]) -> float:
        by_conversation = np.bincount(material.turns.conversation, earned(option) - now)
        saved = (len(members) - len(option)) * 0.2 + (not option) * (1 + len(draft.rules(name)[0].actions))
        return round(float(by_conversation.sum() - by_conversation.max() / 2 + survey.price * saved), 4)

    now = earned(members)
    if gain(best := max(options, key=gain)) > 0:
        draft.set_topic(name, best) if best else draft.drop_topic(name)


def follow_topic(survey: Survey) -> None:
    """Let a rule hand its turns to the current topic, once there is one. Its own replies serve until then."""
    draft, place = survey.draft, survey.aim_at_rule()
    names = [name for name in draft.topics if survey.parent.script.entry(name)]
    hub = draft.spell(BY_TOPIC)
    if not place or not names or place.word in (NONE, hub, *draft.topics) or place.rule.flags:
        return
    turns = place.turns[_ages(survey, names).min(axis=0)[place.turns] < len(survey.worth)]
    repeats = survey.material.fitness.weights.said_lately / 4
    gain = survey.gain(turns, _by_topic(survey, names)[turns] - repeats)
    handover = Rule(place.rule.pattern, (Link(hub),), when=(draft.spell(ANY_TOPIC),))
    if survey.is_free(turns) and gain > 2 * survey.price and handover not in draft.rules(place.word):
        survey.claim(turns)
        draft.swap(place.word, place.rule, handover, place.rule)


def _lately(survey: Survey, turn: int) -> list[str]:
    material = survey.material
    turns = [at for at in range(max(0, turn - 6), turn + 1) if len({*material.turns.conversation[[at, turn]]}) == 1]
    said = (word for at in turns for clause in material.clauses[at] for word in clause)
    return [word for word in dict.fromkeys(said) if word in material.subjects]


def _open(survey: Survey) -> np.ndarray:
    """Which turns go to the current topic, or would if there were one."""
    is_open = np.zeros(len(survey.worth), bool)
    for site, turns in survey.parent.by_site.items():
        is_open[turns] |= site.word in (NONE, survey.draft.spell(BY_TOPIC))
    return is_open


def _age(survey: Survey, members: Sequence[str]) -> Indices:
    return survey.material.since(tuple(members))


def _ages(survey: Survey, names: Sequence[str]) -> Indices:
    ages = [_age(survey, survey.draft.topic_words(name)) for name in names]
    return np.array(ages, np.intp).reshape(len(names), len(survey.worth))


def _earnings(survey: Survey, word: str) -> Floats:
    """What an entry's last rule would earn at each turn, on average over its replies."""
    rules = survey.draft.rules(word)
    said = survey.in_stock(rules[-1]) if rules else []
    if not said:
        return np.zeros(len(survey.worth))
    return np.asarray(survey.material.values[:, said].mean(axis=1) - survey.prices[said].mean(), np.float64)


def _by_topic(survey: Survey, names: Sequence[str]) -> Floats:
    """What handing each turn to the latest of these topics would earn."""
    ages = np.vstack([_ages(survey, names), np.full(len(survey.worth), len(survey.worth) - 1)])
    earnings = np.array([_earnings(survey, name) for name in (*names, survey.draft.spell(BY_TOPIC))])
    return np.asarray(earnings[ages.argmin(axis=0), np.arange(len(survey.worth))])
