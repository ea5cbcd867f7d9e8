"""Readies the winner for a reader: takes out what evolution added in vain, and loses none of the author's comments."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any

from eliza import Script
from eliza.model import Note
from evolve.genome.draft import BY_TOPIC, PASS, READ_BACK, Draft
from evolve.replay import Answer, Site


def without_dead_rules(script: Script, start: Script, answers: Sequence[Answer]) -> Script:
    """Drop each added rule that had no hand in these answers. The author's stay: other inputs may reach them."""
    alive = {site for answer in answers for site in answer.chain}
    draft = Draft(script)
    for entry in script.entries:
        written = start.entry(entry.word)
        if entry.word == READ_BACK:  # its first rules only pass a turn on
            if not written and all(site.word != READ_BACK for site in alive):
                draft.remove(READ_BACK)
        elif entry.word != draft.spell(BY_TOPIC) and entry != written:
            own = [(rule.pattern, rule.when) for rule in written.rules] if written else []
            rules = [
                rule
                for at, rule in enumerate(entry.rules)
                if Site(entry.word, at) in alive or rule == PASS or (rule.pattern, rule.when) in own
            ]
            draft.set_rules(entry.word, rules)
    return draft.close()


def with_comments(script: Script, start: Script) -> Script:
    """Comments whose rules are gone move to the end."""
    kept = set(_comments(script))
    lost = [comment for comment in _comments(start) if comment not in kept]
    if not lost:
        return script
    comments = (*script.closing.comments, "", "; These comments stood by rules that evolution replaced.", *lost)
    return replace(script, closing=script.closing._replace(comments=comments))


def _comments(node: Any) -> Iterator[str]:
    if isinstance(node, Note):
        yield from filter(None, (*node.comments, node.remark))
    elif isinstance(node, tuple):
        for each in node:
            yield from _comments(each)
    elif is_dataclass(node):
        for field in fields(node):
            yield from _comments(getattr(node, field.name))
