"""Operators on decomposition rules. An author's pattern is never loosened: it may be all that keeps an echo sound."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from eliza.model import Group, Pattern, Rule
from evolve.genome.draft import BY_TOPIC, is_fixed, members_of, only_passes
from evolve.genome.survey import Place, Survey
from evolve.replay import NONE, Site
from evolve.turns import Indices

_TRIED = 12
_LENGTHS = (2, 4, 7, 11)


def add_decomposition(survey: Survey) -> None:
    """Split off the turns of a rule that have some word, or are long, and give them replies of their own."""
    place = survey.aim_at_rule()
    if not place or not _sees_its_clause(survey, place):
        return
    word, rule, turns = place
    if rule.pattern == (0,):
        options = _splits(survey, turns)
    elif survey.is_evolved(word, rule):
        texts = [survey.seen(turn) for turn in turns.tolist()]
        narrower = [each for each in _narrower(survey, rule.pattern, texts) if len(each) > len(rule.pattern)]
        options = ((each, turns[[_fits(each, text) for text in texts]]) for each in narrower)
    else:
        options = _lengthened(survey, place)
    known = [each.pattern for each in survey.draft.rules(word)]
    if found := survey.best(each for each in options if len(each[1]) < len(turns) and each[0] not in known):
        survey.draft.swap(word, rule, Rule(found[0], found[1].actions), rule)


def drop_decomposition(survey: Survey) -> None:
    """Take out a rule that evolution added and that earns little."""
    places = _evolved(survey)
    if places and survey.rng.random() < 0.25:
        word, rule, _ = min((survey.pick(places) for _ in range(4)), key=lambda each: survey.worth[each.turns].sum())
        survey.draft.swap(word, rule)


def tighten_decomposition(survey: Survey) -> None:
    """Make an added rule need a second word, or drop a synonym of it, so that it gives up the turns where it loses."""
    place = survey.aim_at_rule()
    if not place or not survey.is_evolved(place.word, place.rule) or not _sees_its_clause(survey, place):
        return
    word, rule, turns = place
    texts = [survey.seen(turn) for turn in turns.tolist()]
    options = list(_narrower(survey, rule.pattern, texts))
    kept = [np.array([_fits(pattern, text) for text in texts]) for pattern in options]
    gains = [
        survey.gain(turns[~keep], np.zeros((~keep).sum())) * (survey.material.turns.spread(turns[keep]) >= 2)
        for keep in kept
    ]
    if gains and max(gains) > survey.price and survey.draft.swap(word, rule):
        survey.claim(turns)
        at = survey.parent.script.entry(word).rules.index(rule)  # type: ignore[union-attr]
        survey.draft.add_rule(word, replace(rule, pattern=options[int(np.argmax(np.round(gains, 4)))]), at)


def loosen_decomposition(survey: Survey) -> None:
    """Let an added rule do without one of its words."""
    places = [place for place in _evolved(survey) if sum(each != 0 for each in place.rule.pattern) > 1]
    if places and survey.rng.random() < 0.25:
        word, rule, turns = survey.pick(places)
        at = survey.pick([at for at, each in enumerate(rule.pattern) if each != 0])
        loose = [0 if here == at else each for here, each in enumerate(rule.pattern)]
        pattern = tuple(each for here, each in enumerate(loose) if each != 0 or not here or loose[here - 1] != 0)
        is_new = all(pattern != each.pattern for each in survey.draft.rules(word))
        left = tuple(members[0].lower() for members in map(members_of, pattern) if members)
        if is_new and left in survey.material.cues.known and not rule.when and survey.is_free(turns):
            survey.draft.swap(word, rule, replace(rule, pattern=pattern))


def reorder_decompositions(survey: Survey) -> None:
    """Move an added rule before the one that answered badly, if it fits that turn too."""
    place = survey.aim_at_rule()
    if not place or place.word == survey.draft.first or place.rule not in (rules := survey.draft.rules(place.word)):
        return
    for rule in rules[rules.index(place.rule) + 1 :]:
        said = survey.in_stock(rule)
        if said and rule.pattern != (0,) and survey.is_evolved(place.word, rule):
            turns = place.turns[[_fits(rule.pattern, survey.seen(turn)) for turn in place.turns.tolist()]]
            if survey.gain(turns, survey.rotation(turns, said)) > survey.price:
                survey.claim(turns)
                survey.draft.swap(place.word, rule)
                survey.draft.swap(place.word, place.rule, rule, place.rule)
                return


def _sees_its_clause(survey: Survey, place: Place) -> bool:
    """Fallbacks and topics are reached with whatever clause was left."""
    draft = survey.draft
    return place.word not in (NONE, draft.spell(BY_TOPIC), *draft.topics) and not place.rule.flags


def _evolved(survey: Survey) -> list[Place]:
    return [
        survey.place(Site(entry.word, at))
        for entry in survey.parent.script.entries
        if entry.word not in survey.draft.topics and entry is not survey.material.start.entry(entry.word)
        for at, rule in enumerate(entry.rules)
        if not only_passes(rule) and survey.is_evolved(entry.word, rule)
    ]


def _splits(survey: Survey, turns: Indices) -> Iterator[tuple[Pattern, Indices]]:
    texts = [survey.seen(turn) for turn in turns.tolist()]
    phrases = survey.material.cues.phrases(survey.pick(texts))
    patterns: list[Pattern] = [(length, 0) for length in _LENGTHS]
    patterns += [(0, *map(survey.draft.spell, phrases[at]), 0) for at in survey.rng.permutation(len(phrases))[:_TRIED]]
    for pattern in patterns:
        yield pattern, turns[[_fits(pattern, text) for text in texts]]


def _lengthened(survey: Survey, place: Place) -> Iterator[tuple[Pattern, Indices]]:
    """The rule's pattern for those turns at which its last wildcard takes so much that the echo is likely to fail."""
    pattern = place.rule.pattern
    if pattern[-1] == 0 and not all(map(is_fixed, place.rule.actions)):
        echoes = np.array([len((survey.parent.answers[turn].echo or "").split()) for turn in place.turns])
        for length in _LENGTHS[1:]:
            yield (*pattern[:-1], length, 0), place.turns[echoes >= length + (pattern[-2:-1] == (1,))]


def _narrower(survey: Survey, pattern: Pattern, texts: list[list[str]]) -> Iterator[Pattern]:
    for at, element in enumerate(pattern):
        if isinstance(element, Group) and len(element.words) > 1:
            for word in element.words:
                rest = tuple(each for each in element.words if each != word)
                yield (*pattern[:at], element._replace(words=rest) if rest[1:] else rest[0], *pattern[at + 1 :])
    named = [word.lower() for each in pattern for word in members_of(each)]
    telling = [word for word in dict.fromkeys(survey.pick(texts)) if (word,) in survey.material.cues.known]
    said = [survey.draft.spell(word) for word in telling if word not in named]
    for word in said[:_TRIED]:
        if pattern[0] == 0:
            yield (0, word, *pattern)
        if pattern[-1] == 0:
            yield (*pattern, word, 0)


def _fits(pattern: Pattern, text: list[str]) -> bool:
    """A forecast of whether the engine would match one of evolution's own patterns. Evaluation has the last word."""
    reached = {0}
    for element in pattern:
        if element == 0:
            reached = set(range(min(reached), len(text) + 1))
        elif isinstance(element, int):
            reached = {at + element for at in reached if at + element <= len(text)}
        else:
            members = [word.lower() for word in members_of(element)]
            reached = {at + 1 for at in reached if at < len(text) and text[at] in members}
        if not reached:
            return False
    return len(text) in reached
