"""Operators on keywords."""

from dataclasses import replace

import numpy as np

from eliza.model import Entry, Link, Rule
from evolve.genome.cues import Phrase
from evolve.genome.operators.patterns import anywhere, regrouped
from evolve.genome.outcome import OUT_OF_REACH
from evolve.genome.survey import Survey
from evolve.kinship import RELATED, SYNONYM
from evolve.turns import Indices

_TRIED = 6


def add_keyword(survey: Survey) -> None:
    """Make a word of a badly answered input a keyword, alone or with the word after it."""
    draft = survey.draft
    usable = [phrase for phrase in survey.cues(_TRIED) if _is_unused(survey, phrase[0])]
    options = [(phrase,) for phrase in usable] + [_family(survey, each[0]) for each in usable if len(each) == 1]
    ranked = {option: survey.outbid(*_rivals(survey, option), survey.ranks) for option in options if option}
    if found := survey.best(((option, rank), turns) for option, (rank, turns) in ranked.items()):
        ((phrase, *synonyms), rank), plan = found
        word = draft.spell(phrase[0])
        draft.add_rule(word, Rule((0,) if len(phrase) == 1 else anywhere(survey, [phrase]), plan.actions))
        draft.put(replace(draft.entry(word) or Entry(word), rank=rank))
        for (synonym,) in synonyms:
            _link(survey, synonym, word, rank)


def drop_keyword(survey: Survey) -> None:
    """Take out a keyword that evolution added, the likelier the less it earns."""
    if entry := _weak_keyword(survey):
        written = survey.material.start.entry(entry.word)
        survey.draft.put(written) if written else survey.draft.remove(entry.word)


def rerank_keyword(survey: Survey) -> None:
    """Raise an added keyword over the one that answered badly in its place, or lower one that earns little."""
    if not (added := [entry for entry in _added(survey) if entry.rules]):
        return
    entry = survey.pick(added)
    turns, levels = _rivals(survey, ((entry.word.lower(),),))
    rank, taken = survey.outbid(turns, levels, survey.ranks)
    newly_taken = taken[levels[levels < rank] >= entry.rank]
    if _gains(survey, newly_taken, entry.rules[-1]) if rank > entry.rank else survey.rng.random() < 0.25:
        survey.draft.put(replace(entry, rank=rank))


def group_synonyms(survey: Survey) -> None:
    """Let a word of a badly answered input stand for one that the script already answers."""
    if (turn := survey.aim()) is None:
        return
    material = survey.material
    said = [word for clause in material.cues.clauses[turn] for word in clause if (word,) in material.cues.known]
    for word in dict.fromkeys(said[at] for at in survey.rng.permutation(len(said))[: 2 * _TRIED]):
        if any(_joins(survey, word, other) for other in material.kinship.kin(word, RELATED)[1:]):
            return


def _joins(survey: Survey, word: str, other: str) -> bool:
    """Link a word to another's entry, or put it beside the other in a pattern, if that gains."""
    draft, entry = survey.draft, survey.draft.entry(other)
    if entry and entry.rules and _is_unused(survey, word):
        turns, ranks = _rivals(survey, ((word,),))
        if entry.rank <= max(survey.ranks) and _gains(survey, turns[ranks < entry.rank], entry.rules[-1]):
            _link(survey, word, entry.word, entry.rank)
            return True
    turns = survey.material.cues.mentions([(word,)])[0]
    for rule in draft.rules(draft.first):
        pattern = regrouped(rule.pattern, draft.spell(other), draft.spell(word))
        if pattern and _gains(survey, turns[survey.parent.ranks[turns] < OUT_OF_REACH], rule):
            return draft.swap(draft.first, rule, replace(rule, pattern=pattern))
    return False


def _gains(survey: Survey, turns: Indices, rule: Rule) -> bool:
    """Whether a rule that needs only its keyword would do better at these turns. If so, they are claimed."""
    said = survey.in_stock(rule)
    if not said or not len(turns) or survey.material.turns.taught[turns].any():
        return False
    gain = (survey.rotation(turns, said) - survey.worth[turns]).sum()
    if gain > survey.price:
        survey.claim(turns)
    return bool(gain > survey.price)


def _link(survey: Survey, word: str, target: str, rank: int) -> None:
    draft = survey.draft
    draft.put(replace(draft.entry(word) or Entry(draft.spell(word)), rank=rank, link=Link(target)))


def _family(survey: Survey, word: str) -> tuple[Phrase, ...]:
    return tuple(
        (each,)
        for each in survey.material.kinship.kin(word, SYNONYM)[:6]
        if _is_unused(survey, each) and (each,) in survey.material.cues.known
    )


def _is_unused(survey: Survey, word: str) -> bool:
    entry = survey.draft.entry(word)
    return not (entry and entry.is_keyword) and word not in ("none", "memory", "start")


def _rivals(survey: Survey, phrases: tuple[Phrase, ...]) -> tuple[Indices, Indices]:
    """The turns that a new keyword could take, and the rank that it must pass at each: none, in an earlier clause."""
    turns, clauses = survey.material.cues.mentions(phrases)
    ranks = survey.parent.ranks[turns]
    answered = np.array([survey.clause_answered(turn) for turn in turns.tolist()], np.intp)
    within_reach = (ranks < OUT_OF_REACH) & ((ranks < 0) | (clauses <= answered))
    return turns[within_reach], np.where(clauses < answered, -1, ranks)[within_reach]


def _added(survey: Survey) -> list[Entry]:
    """The keywords that are words of the transcripts, and that the author did not make keywords."""
    start = survey.material.start
    entries = (entry for entry in survey.draft.entries.values() if entry.word.lower() in survey.material.public)
    return [each for each in entries if each.is_keyword and not ((old := start.entry(each.word)) and old.is_keyword)]


def _weak_keyword(survey: Survey) -> Entry | None:
    def earned(entry: Entry) -> float:
        turns = [turn for site, own in survey.parent.by_site.items() if site.word == entry.word for turn in own]
        return float(survey.worth[turns].sum())

    added = _added(survey)
    if not added or survey.rng.random() > 0.25:  # nothing foretells what a loss is worth, so a child tries few
        return None
    return min((survey.pick(added) for _ in range(4)), key=earned)
