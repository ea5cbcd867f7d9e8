"""A trace as the rows that the classroom shows under a reply."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from eliza import Script, Trace
from eliza.model import Link, NewKey, Pre, Remember, format_node
from eliza.terminal import printable

MAX_ITEMS, MAX_WIDTH = 12, 300  # a link loop or a pasted page must not flood the page

_ACTIONS = {Link: "link", NewKey: "give way", Pre: "rebuild", Remember: "remember"}


class Row(NamedTuple):
    """`line` is lit in the script, and `parts` pairs each element of a pattern with the words that it took."""

    label: str
    text: str
    line: int = 0
    parts: tuple[tuple[str, str], ...] = ()


def clipped(text: str, width: int = MAX_WIDTH) -> str:
    return printable(text if len(text) <= width else text[: width - 1] + "…")


def steps_of(trace: Trace, script: Script) -> list[Row]:
    rows = [*_scan(trace, script), *_rules(trace, script), *_ending(trace, script)]
    return [row._replace(text=clipped(row.text)) for row in rows]


def _scan(trace: Trace, script: Script) -> Iterator[Row]:
    if trace.source.kind == "locked":
        return
    for change in islice((each for each in trace.changes if each.typed != each.became), MAX_ITEMS):
        yield Row("substitute", f"{change.typed} → {change.became or '(nothing)'}", change.line)
    for tally in trace.tallies:
        entry = script.entry(tally.keyword)
        cues = " + ".join(f"{format_node(cue, script.settings)} {cue.weight}" for cue in tally.cues)
        sums = f"{tally.keyword} {tally.total} = {cues}; {trace.needed} needed"
        yield Row("cues", sums, entry.note.line if entry and tally.total >= trace.needed else 0)
    if trace.chosen or trace.expected:
        yield Row("chosen" if trace.chosen else "expected", trace.chosen or trace.expected)
    yield Row("clause", " ".join(trace.clause) or "(empty)")
    yield Row("keystack", ", ".join(_ranked(word, script) for word in trace.keystack) or "(empty)")


def _ranked(word: str, script: Script) -> str:
    entry = script.entry(word)
    return f"{word} (rank {entry.rank})" if entry and not entry.cues else word


def _rules(trace: Trace, script: Script) -> Iterator[Row]:
    text = trace.clause
    for step in trace.steps[:MAX_ITEMS]:
        entry = script.entry(step.keyword)
        yield Row("keyword", step.keyword.upper(), (entry or script.none).note.line)
        if step.text != text:
            yield Row("clause", " ".join(text := step.text) or "(empty)")
        if step.rule and step.action:
            elements = (clipped(format_node((each,), script.settings)[1:-1]) for each in step.rule.pattern)
            parts = tuple(islice(zip(elements, map(clipped, step.parts), strict=False), MAX_WIDTH))
            yield Row("pattern", format_node(step.rule.pattern, script.settings), step.rule.note.line)
            yield Row("parts", "", parts=parts)
            label = _ACTIONS.get(type(step.action), "reassembly")
            yield Row(label, format_node(step.action, script.settings), step.action.note.line)
        elif entry:
            if entry.rules:
                yield Row("pattern", "none matches")
            if entry.link:
                yield Row("link", format_node(entry.link, script.settings), entry.link.note.line)
    if len(trace.steps) > MAX_ITEMS:
        yield Row("…", "further steps are not shown")


def _ending(trace: Trace, script: Script) -> Iterator[Row]:
    source = trace.source
    match source.kind:
        case "locked":
            yield Row("locked", "a locked phrase comes before every keyword", script.locked[source.rule].note.line)
            yield Row("reply", "one of the locked entry's own", source.line)
        case "memory":
            yield Row("reply", "the oldest memory", script.memory.note.line if script.memory else 0)
        case "message":
            yield Row("reply", "a built-in message, since no pattern matched")
        case "budget":
            yield Row("reply", "a built-in message, since the links did not end")
    for memory in trace.remembered[:MAX_ITEMS]:
        yield Row("stored", memory)
    if trace.flags:
        yield Row("flags", ", ".join(sorted(trace.flags)))
    if trace.slots:
        yield Row("slots", ", ".join(f"{name} = {words}" for name, words in trace.slots.items()))
    if trace.events:
        yield Row("events", ", ".join(trace.events))
