"""Says why an entry won or lost a turn, for /why."""

from collections.abc import Iterator

from eliza.chat.cues import cue_rows, needed, summed
from eliza.chat.explain import answered_by, clipped, place, ranked
from eliza.engine.inquiry import absent_element, raised_by
from eliza.engine.trace import Step, Trace
from eliza.notation.printer import format_node
from eliza.script.faults import nearest, shown
from eliza.script.model import Script
from eliza.script.note import line_name
from eliza.script.rules import NONE, START, Entry, Link, NewKey, Pre, Remember, Rule
from eliza.workbench.lint.outline import handed_to, none_entry


def why(word: str, trace: Trace, script: Script) -> str:
    """`word` is a keyword, a cued entry, a word or phrase that raises or cues one, or nothing for the whole turn."""
    return "\n".join(map(clipped, _Inquiry(trace, script).about(word)))


class _Inquiry:
    def __init__(self, trace: Trace, script: Script) -> None:
        self.trace, self.script, self.key = trace, script, script.settings.key
        self.tallies = {each.keyword: each for each in (*trace.tallies, *trace.other_tallies)}
        self.winner = f"The reply came from {answered_by(trace.source, script)}."

    def about(self, word: str) -> Iterator[str]:
        entry = self.script.entry(word)
        if not word:
            yield from self.turn()
        elif entry and entry.is_keyword:
            yield from self.keyword(entry)
        elif raised := [*filter(None, map(self.script.entry, raised_by(self.script, word)))]:
            yield f'"{shown(word)}" raises {" and ".join(each.word.upper() for each in raised)}.'
            for each in raised:
                yield from self.keyword(each)
        elif self.key(word) == NONE:
            yield from self.none()
        elif cued := self.cued_by(word):
            yield f'"{shown(word)}" is a cue of {cued}. /why takes the name of each.'
            yield from self.turn()
        elif entry:
            yield f"{entry.word.upper()}{place(entry)} is not a keyword: its entry has no rule and no link."
        else:
            hint = nearest(word, (each.word.upper() for each in self.script.entries if each.is_keyword))
            yield f"{shown(word.upper())} is not a keyword of this script" + (f"; {hint}" if hint else ".")

    def cued_by(self, word: str) -> str:
        """The entries that have a cue written just so, each with its weight."""
        settings, sought = self.script.settings, self.key(word).strip('(")-')
        cues = ((entry, cue) for entry in self.script.entries for cue in entry.cues)
        found = [pair for pair in cues if self.key(format_node(pair[1], settings)).strip('(")-') == sought]
        found.sort(key=lambda pair: -pair[1].weight)
        return ", ".join([f"{entry.word} ({cue.weight})" for entry, cue in found[:5]] + ["..."] * bool(found[5:]))

    def turn(self) -> Iterator[str]:
        yield from (f"  {label:<9} {text}" for label, text in cue_rows(self.trace, self.script))
        if self.trace.chosen:
            yield f"The input chose the question of {self.trace.chosen}, which had been offered."
        earned = [each.keyword for each in self.trace.tallies[:1] if each.total >= self.trace.needed]
        for entry in filter(None, map(self.script.entry, earned)):
            if self.key(entry.word) != self.key(self.trace.source.keyword):
                yield from self.fate(entry)
        yield self.winner

    def none(self) -> Iterator[str]:
        entry = none_entry(self.script)
        if steps := [step for step in self.trace.steps if step.keyword == NONE]:
            yield f'NONE{place(entry)} was tried on "{" ".join(steps[0].text)}":'
            yield from self.rules(entry, steps)
            yield self.winner
        else:
            yield f"NONE answers when no keyword or memory does. {self.winner}"

    def keyword(self, entry: Entry) -> Iterator[str]:
        if tally := self.tallies.get(entry.word):
            yield f"{summed(tally, self.script)}; it needed {needed(self.trace, self.script)}."
        yield from self.fate(entry)
        yield self.winner

    def fate(self, entry: Entry) -> Iterator[str]:
        name = f"{entry.word.upper()}{place(entry)}"
        if steps := [step for step in self.trace.steps if self.key(step.keyword) == self.key(entry.word)]:
            role = " was expected, and" * (self.key(entry.word) == self.trace.expected)
            yield f'{name}{role} was tried on "{" ".join(steps[-1 if entry.cues else 0].text)}":'
            last = next((step for step in steps if step.rule and not isinstance(step.action, Remember)), steps[-1])
            yield from self.rules(entry, steps[: steps.index(last) + 1])
        else:
            yield f"{name} was not tried: {self.not_tried(entry)}."

    def not_tried(self, entry: Entry) -> str:
        trace = self.trace
        if trace.source.kind == "locked":
            return "the input holds a locked phrase"
        is_raised = self.key(entry.word) in raised_by(self.script, trace.user)
        if entry.cues and not is_raised:
            if entry.word not in self.tallies:
                return "none of its cues was found"
            if (total := self.tallies[entry.word].total) < trace.needed:
                offered = ", so its question was offered" * (entry.question in trace.offers)
                return f"it fell {trace.needed - total} short{offered}"
            return self.forestalled(entry) or "an entry that came before it replied"
        if not is_raised:
            return self.not_raised(entry)
        return self.forestalled(entry) or self.outranked(entry)

    def forestalled(self, entry: Entry) -> str:
        """Why the turn ended before the entry's time came, if it ended before the scan."""
        trace, settings = self.trace, self.script.settings
        top = self.script.entry(trace.keystack[0]) if len(trace.keystack) == 1 else None
        if top is None or trace.source.kind not in ("keyword", "message"):
            return ""
        name, totals = top.word.upper(), {each.keyword: each.total for each in self.tallies.values()}
        if self.key(top.word) == trace.chosen:
            return f"the input chose the question of {name}, which had been offered"
        if self.key(top.word) == trace.expected:
            return f"{name} was expected, so it saw the input first"
        if top.cues and entry.cues:
            if totals.get(top.word) == totals.get(entry.word):
                return f"{name} has the same total, and is written first"
            return f"{name} has the higher total, {totals.get(top.word)}"
        if top.cues:
            line = "every keyword" if settings.cued_rank is None else f"ranks of {settings.cued_rank} or less"
            return f"{name} earned the turn by its cues, and cued entries come before {line}"
        if settings.cued_rank is not None and top.rank > settings.cued_rank:
            if entry.cues:
                return f"{ranked(top.word, self.script)} stands above the cued rank of {settings.cued_rank}"
            if top.rank == entry.rank:
                return f"{ranked(top.word, self.script)} has the same rank and came earlier in the input"
            return f"at rank {entry.rank} it comes after {ranked(top.word, self.script)}"
        if self.key(top.word) == self.key(settings.first):
            return f"{name} is the first keyword, and answered the whole input"
        return ""

    def outranked(self, entry: Entry) -> str:
        key, trace = self.key(entry.word), self.trace
        if key not in trace.keystack:
            return f'its clause was dropped, and the clause kept was "{shown(" ".join(trace.clause))}"'
        tried = {self.key(step.keyword) for step in trace.steps}
        above = trace.keystack[: trace.keystack.index(key)]
        rival = next((word for word in reversed(above) if word in tried), trace.keystack[0])
        if (other := self.script.entry(rival)) and other.rank == entry.rank:
            return f"{ranked(rival, self.script)} has the same rank and came earlier in the input"
        return f"at rank {entry.rank} it lay below {ranked(rival, self.script)} on the keystack"

    def not_raised(self, entry: Entry) -> str:
        key = self.key(entry.word)
        for change in self.trace.changes:
            if key in map(self.key, change.typed.split()):
                return (
                    f'the rewrite of "{change.typed}" on {line_name(change.line)} took the word and raised no keyword'
                )
        if key in map(self.key, self.trace.clause):
            return "the word came from a substitution, and keywords are sought among the words as typed"
        handed = ", it was not expected, and no link led to it" * (key in handed_to(self.script))
        return f"no word of the input raises it{handed}"

    def rules(self, entry: Entry, steps: list[Step]) -> Iterator[str]:
        """The fate of each rule. `steps` are the entry's own, and the last of them ended its turn."""
        last, matched = steps[-1], {step.number: step for step in steps}
        for number, rule in enumerate(entry.rules):
            if number in matched:
                fate = _outcome(matched[number])
            elif last.number is not None and number > last.number:
                fate = f"not reached, since rule {last.number + 1} matched first"
            else:
                later = next((step for step in steps if step.number is not None and step.number > number), last)
                fate = self.barred(rule, later.flags) or self.mismatch(rule, later.text)
            yield f"  {number + 1}. {format_node(rule.pattern, self.script.settings)}{place(rule)}: {fate}"
        if last.rule is None and entry.link:
            yield f"  Its closing link went on to {entry.link.target.upper()}."

    def barred(self, rule: Rule, flags: frozenset[str]) -> str:
        """The guard that did not hold, if one did not."""
        key, last = self.key, self.trace.last
        if rule.when and flags.isdisjoint(map(key, rule.when)):
            return f"passed over, since the flag {' or '.join(rule.when)} is not set"
        if unset := [flag for flag in rule.when_all if key(flag) not in flags]:
            return f"passed over, since the flag {unset[0]} is not set"
        if set_ := [flag for flag in rule.unless if key(flag) in flags]:
            return f"passed over, since the flag {set_[0]} is set"
        if rule.after and last not in map(key, rule.after):
            then = "this is the first turn" if last == START else f"the last reply came from {last or 'no entry'}"
            return f"passed over, since it waits for {' or '.join(rule.after).upper()}, and {then}"
        if rule.offers and not self.has_offers():
            return "passed over, since there was no question to offer"
        return ""

    def has_offers(self) -> bool:
        settings, trace = self.script.settings, self.trace
        if settings.offer is None:
            return False
        least = trace.needed - settings.threshold + settings.offer
        near = (self.script.entry(word) for word, each in self.tallies.items() if least <= each.total < trace.needed)
        return any(entry and entry.question for entry in near)

    def mismatch(self, rule: Rule, text: tuple[str, ...]) -> str:
        if (element := absent_element(self.script, rule.pattern, self.trace.user, text)) is not None:
            return f"no match, since the text has no {format_node((element,), self.script.settings)[1:-1]}"
        return "no match, since the words do not stand as the pattern asks"


def _outcome(step: Step) -> str:
    match step.action:
        case Link(target):
            return f"matched, and linked to {target.upper()}"
        case Pre(link=link):
            return f"matched, and passed a new text to {link.target.upper()}"
        case NewKey():
            return "matched, but it was the turn of its NEWKEY, which gives way to the next keyword"
        case Remember():
            return "matched, and stored a memory"
    return "matched, and gave the reply"
