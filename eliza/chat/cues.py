"""Puts the cued entries' sums into words, for /trace and /why."""

from collections.abc import Iterator

from eliza.engine.trace import Tally, Trace
from eliza.notation.printer import format_node
from eliza.script.faults import shown
from eliza.script.model import Script

MAX_TERMS, MAX_RIVALS = 8, 3


def summed(tally: Tally, script: Script) -> str:
    """`lost-card 13 = lost 9 + card- 4`. Of many cues, those that weigh least either way are added up."""
    weighty = sorted(sorted(tally.cues, key=lambda cue: -abs(cue.weight))[:MAX_TERMS], key=lambda cue: -cue.weight)
    terms = [f"{shown(format_node(cue, script.settings))} {cue.weight}" for cue in weighty]
    if others := len(tally.cues) - len(weighty):
        terms.append(f"[{others} more] {tally.total - sum(cue.weight for cue in weighty)}")
    return f"{tally.keyword} {tally.total} = {' + '.join(terms)}"


def cue_rows(trace: Trace, script: Script) -> Iterator[tuple[str, str]]:
    """The best sum and its rivals, what was needed, and the slips. Nothing, for a script that has no cues."""
    if trace.source.kind == "locked" or not any(entry.cues for entry in script.entries):
        return
    if not trace.tallies:
        yield "cues", "none was found"
        return
    best, *others = trace.tallies
    rivals = ", ".join(f"{each.keyword} {each.total}" for each in others[:MAX_RIVALS])
    yield "cues", summed(best, script) + f"; next: {rivals}" * bool(rivals)
    yield "needed", needed(trace, script) + ", which no entry reached" * (best.total < trace.needed)
    if trace.slips:
        yield "slips", ", ".join(f"{typed.lower()} for {meant.lower()}" for typed, meant in trace.slips.items())


def needed(trace: Trace, script: Script) -> str:
    threshold, each = script.settings.threshold, script.settings.per_word
    if not each or trace.needed == threshold:
        return str(trace.needed)
    words = (trace.needed - threshold) // each
    return f"{trace.needed} (the threshold of {threshold}, and {each} a word for {words})"
