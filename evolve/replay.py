"""Plays a script through conversations, and keeps of each trace what scoring and mutation need."""

import gc
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from eliza import Conversation, Script, Trace
from eliza.model import Action, Link, Part, Pre, Rule, Template
from evolve.turns import Turns

NONE = ""  # where a keyword is expected, this stands for the NONE rule


class Site(NamedTuple):
    """A rule, by its entry's word and its place there."""

    word: str
    rule: int


class Answer(NamedTuple):
    """One turn. `chain` leads from the keyword that took the turn, along links, to the rule that replied."""

    reply: str
    kind: str = "keyword"  # that of the trace's source
    chain: tuple[Site, ...] = ()
    action: int = 0  # which of the last rule's actions replied
    text: str = ""  # what the last rule saw
    echo: str | None = None  # what the reply copied of it, if it has a slot
    borrowed: bool = False  # whether evolution, and not the author, put this reply here


def replay(script: Script, dialogues: Iterable[Sequence[str]], start: Script | None = None) -> list[Answer]:
    """The answer to every input, each dialogue in a conversation of its own. `start` is the script as written."""
    written = _written(start or script)
    collecting = gc.isenabled()
    gc.disable()  # a replay makes many small objects, and the collector's passes would take a third of the time
    try:
        answers = []
        for dialogue in dialogues:
            conversation = Conversation(script)
            answers += [_answer(conversation.trace(text), script, written) for text in dialogue]
        return answers
    finally:
        if collecting:
            gc.enable()


def is_sparse(script: Script, turns: Turns) -> bool:
    """Whether a script leaves most turns to its fallback. Only then has it little to lose to what is learned."""
    kinds = [answer.kind for answer in replay(script, [turns.inputs[:: max(1, len(turns) // 200)]])]
    return kinds.count("keyword") < len(kinds) / 4


def rule_at(script: Script, site: Site) -> Rule:
    entry = script.entry(site.word)
    return entry.rules[site.rule] if entry else script.none


def _written(script: Script) -> dict[str, set[Action]]:
    actions = {entry.word: {action for rule in entry.rules for action in rule.actions} for entry in script.entries}
    return actions | {NONE: set(script.none.actions)}


def _answer(trace: Trace, script: Script, written: dict[str, set[Action]]) -> Answer:
    steps = trace.steps
    if trace.source.kind not in ("keyword", "none") or not steps or not isinstance(steps[-1].action, Template):
        return Answer(trace.reply, trace.source.kind)
    last, template = steps[-1], steps[-1].action
    first = len(steps) - 1
    while first and _hands_on(steps[first - 1].action, steps[first - 1].keyword, steps[first].keyword, script):
        first -= 1
    chain = tuple(
        Site(NONE if step.rule is script.none else step.keyword, -1 if step.number is None else step.number)
        for step in steps[first:]
    )
    parts = [last.parts[item.number - 1] for item in template.items if isinstance(item, Part)]
    borrowed = template not in written.get(chain[-1].word, ()) and template not in written[NONE]
    echo = " ".join(parts).strip() if parts else None
    return Answer(trace.reply, trace.source.kind, chain, trace.source.action, " ".join(last.text), echo, borrowed)


def _hands_on(action: Action | None, word: str, to: str, script: Script) -> bool:
    """Whether a step led to the next by a link. With no action, no rule matched, and a closing link may have."""
    if action is not None:
        return isinstance(action, Link | Pre)
    entry = script.entry(word)
    return bool(entry and entry.link and script.settings.key(entry.link.target) == script.settings.key(to))
