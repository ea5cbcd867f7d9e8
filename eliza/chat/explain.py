"""Puts a trace into words, for /trace."""

from collections.abc import Iterable, Iterator

from eliza.chat.cues import cue_rows
from eliza.engine.trace import Source, Step, Trace
from eliza.notation.printer import format_node
from eliza.script.model import Script
from eliza.script.note import Noted, line_name
from eliza.script.rules import Rule

MAX_ITEMS, MAX_WIDTH = 12, 240  # a link loop or a pasted page must not flood the screen


def explain(trace: Trace, script: Script, memories: int) -> str:
    """One labelled row for each step of the turn. `memories` is how many are waiting after it."""
    return table(_rows(trace, script, memories))


def table(rows: Iterable[tuple[str, str]]) -> str:
    return "\n".join(f"  {label:<9} {clipped(text)}" for label, text in rows)


def clipped(text: str) -> str:
    text = text.replace("\n", " ")
    return text if len(text) <= MAX_WIDTH else text[: MAX_WIDTH - 3] + "..."


def place(node: Noted) -> str:
    return _line(node.note.line)


def ranked(word: str, script: Script) -> str:
    entry = script.entry(word)
    return f"{word.upper()} ({'cued' if entry and entry.cues else f'rank {entry.rank if entry else 0}'})"


def answered_by(source: Source, script: Script) -> str:
    match source.kind:
        case "keyword":
            return f"rule {source.rule + 1} of {source.keyword.upper()}{_line(source.line)}"
        case "none":
            return f"rule {source.rule + 1} of " * bool(script.before_none) + f"NONE{_line(source.line)}"
        case "locked":
            return f"a locked entry{place(script.locked[source.rule])}, which comes before every keyword"
        case "memory":
            return "the oldest memory"
        case "message":
            return f"a built-in message, since no rule of {source.keyword.upper()} matched"
    return "a built-in message, since the turn ran out of budget"


def _line(number: int) -> str:
    return f" ({line_name(number)})" if number else ""


def _rows(trace: Trace, script: Script, memories: int) -> Iterator[tuple[str, str]]:
    if trace.source.kind != "locked":
        changes = [change for change in trace.changes if change.typed != change.became]
        for change in changes[:MAX_ITEMS]:
            yield "rewrite", f"{change.typed} -> {change.became or '(nothing)'}{_line(change.line)}"
        yield from _more(len(changes), "rewrites")
        yield from cue_rows(trace, script)
        if trace.chosen:
            yield "chosen", f"{trace.chosen}, whose question had been offered"
        if trace.expected:
            yield "expected", f"{trace.expected} sees the input first"
        yield "clause", " ".join(trace.clause) or "(empty)"
        yield "keystack", ", ".join(ranked(word, script) for word in trace.keystack[:MAX_WIDTH]) or "(empty)"
    text = trace.clause
    for step in trace.steps[:MAX_ITEMS]:
        if step.text != text:
            yield "text", " ".join(text := step.text) or "(empty)"
        yield from _step_rows(step, script)
    if len(trace.steps) > MAX_ITEMS:
        yield "...", "further steps are not shown"
    if trace.source.kind == "locked" and (locked := script.locked[trace.source.rule].rule).has_effects:
        yield "effects", _effects(locked)
    yield "reply", f"from {answered_by(trace.source, script)}"
    for memory in trace.remembered[:MAX_ITEMS]:
        yield "memory", f"stored: {memory}"
    yield from _more(len(trace.remembered), "memories")
    recall = f"; LIMIT is {trace.limit}, and recall needs 4" if script.settings.recall == "1966" and memories else ""
    yield "memory", f"{memories} waiting{recall}"
    yield from state_rows(script, trace.flags, trace.slots, trace.events, trace.expecting)


def state_rows(
    script: Script, flags: frozenset[str], slots: dict[str, str], events: tuple[str, ...], expecting: str
) -> Iterator[tuple[str, str]]:
    """Where a dialogue stands."""
    if others := flags - set(map(script.settings.key, slots)):
        yield "flags", ", ".join(sorted(others))
    for name, words in slots.items():
        yield "slot", f'{name} = "{words}"'
    if events:
        yield "events", ", ".join(events)
    if expecting:
        yield "expecting", expecting


def _effects(rule: Rule) -> str:
    stores = [f"part {part.number} in {name}" for name, part in rule.stores]
    effects = {
        "clears": rule.clears,
        "sets": rule.sets,
        "stores": stores,
        "expects": [rule.expect],
        "event": rule.events,
    }
    return "; ".join(f"{verb} {', '.join(names)}" for verb, names in effects.items() if any(names))


def _step_rows(step: Step, script: Script) -> Iterator[tuple[str, str]]:
    keyword = step.keyword.upper()
    if step.rule is None or step.number is None or step.action is None:
        entry = script.entry(step.keyword)
        if not entry or entry.rules:
            yield "rule", f"no rule of {keyword} applies"
        if entry and entry.link:
            yield "link", f"{keyword} goes on to {entry.link.target.upper()}{place(entry.link)}"
        return
    yield "rule", f"{keyword} {step.number + 1}: {format_node(step.rule.pattern, script.settings)}{place(step.rule)}"
    yield "parts", "  ".join(f'{number}="{part}"' for number, part in enumerate(step.parts, 1))
    if step.rule.has_effects:
        yield "effects", _effects(step.rule)
    yield "action", f"{format_node(step.action, script.settings)}{place(step.action)}"


def _more(count: int, what: str) -> Iterator[tuple[str, str]]:
    if count > MAX_ITEMS:
        yield "...", f"{count - MAX_ITEMS:,} more {what}"
