"""Keeps the cues on the whole input in the order of their strength, as in Yarowsky's decision lists.

The training turns seldom hold two cues at once, so fitness could not find that order.
"""

from eliza import Script
from eliza.model import Rule, Template
from evolve.genome.draft import Draft, members_of
from evolve.genome.material import Material
from evolve.genome.stock import text_of

_NARROWER = 0.05  # what a rule gains in strength by needing a second word


def in_order(draft: Draft, material: Material) -> Script:
    """The draft, closed. Rules with no strength, such as lessons and the author's own, keep their places."""
    rules = list(draft.rules(draft.first))
    strengths = {at: found for at, rule in enumerate(rules) if (found := strength(rule, material))}
    ranked = [rules[at] for at in sorted(strengths, key=lambda at: -strengths[at])]
    for at, rule in zip(strengths, ranked, strict=True):
        rules[at] = rule
    if strengths:
        draft.set_rules(draft.first, rules)
    return draft.close()


def strength(rule: Rule, material: Material) -> float | None:
    """That of the cue which a rule is keyed on, if evolution made the rule from the stock."""
    first = rule.actions[0]
    if rule.note.line or not isinstance(first, Template) or text_of(first) not in material.place:
        return None
    known = material.cues.known
    said = tuple(members[0].lower() for members in map(members_of, rule.pattern) if members)
    typed = tuple(material.start.reflect(" ".join(said)).lower().split())  # turning it round again
    whole = [known[each].strength for each in (typed, said) if each in known]
    is_phrase = 0 not in rule.pattern[1:-1]
    if whole and is_phrase:
        return whole[0]
    members = [word.lower() for each in rule.pattern for word in members_of(each)]
    return max((known[word,].strength + _NARROWER for word in members if (word,) in known), default=None)
