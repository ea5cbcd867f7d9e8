"""Says why a keyword's rules lost a turn, for /why."""

from collections.abc import Iterator

from eliza.chat.explain import answered_by, clipped, place, ranked
from eliza.engine.inquiry import absent_element, raised_by
from eliza.engine.trace import Step, Trace
from eliza.notation.printer import format_node
from eliza.script.faults import nearest, shown
from eliza.script.model import Script
from eliza.script.rules import Entry, Link, NewKey, Pre, Remember, Rule


def why(word: str, trace: Trace, script: Script, flags_before: frozenset[str]) -> str:
    """`word` is a keyword, or a word or phrase that raises one."""
    return "\n".join(map(clipped, _Inquiry(trace, script, flags_before).about(word)))


class _Inquiry:
    def __init__(self, trace: Trace, script: Script, flags_before: frozenset[str]) -> None:
        self.trace, self.script, self.key = trace, script, script.settings.key
        self.winner = answered_by(trace.source, script)
        # The flags as the rules saw them: with the input's changes, and without those of the rules that matched.
        matched = [step.rule for step in trace.steps if step.rule]
        changed = {self.key(flag) for rule in matched for flag in rule.sets + rule.clears}
        self.flags = (trace.flags - changed) | (flags_before & changed)

    def about(self, word: str) -> Iterator[str]:
        entry = self.script.entry(word)
        if entry and entry.is_keyword:
            yield from self.keyword(entry)
        elif raised := [*filter(None, map(self.script.entry, raised_by(self.script, word)))]:
            yield f'"{shown(word)}" raises {" and ".join(each.word.upper() for each in raised)}.'
            for each in raised:
                yield from self.keyword(each)
        elif self.key(word) == "NONE":
            yield f"NONE answers when no keyword or memory does. The reply came from {self.winner}."
        elif entry:
            yield f"{entry.word.upper()}{place(entry)} is not a keyword: its entry has no rule and no link."
        else:
            hint = nearest(word, (each.word.upper() for each in self.script.entries if each.is_keyword))
            yield f"{shown(word.upper())} is not a keyword of this script" + (f"; {hint}" if hint else ".")

    def keyword(self, entry: Entry) -> Iterator[str]:
        name = f"{entry.word.upper()}{place(entry)}"
        steps = [step for step in self.trace.steps if self.key(step.keyword) == self.key(entry.word)]
        if steps:
            yield f'{name} was tried on "{" ".join(steps[0].text)}":'
            yield from self.rules(entry, steps)
        else:
            yield f"{name} was not tried: {self.not_tried(entry)}."
        yield f"The reply came from {self.winner}."

    def not_tried(self, entry: Entry) -> str:
        key, trace = self.key(entry.word), self.trace
        if trace.source.kind == "locked":
            return "the input holds a locked phrase"
        if key in trace.keystack:
            tried = {self.key(step.keyword) for step in trace.steps}
            above = trace.keystack[: trace.keystack.index(key)]
            rival = next((word for word in reversed(above) if word in tried), trace.keystack[0])
            if (other := self.script.entry(rival)) and other.rank == entry.rank:
                return f"{ranked(rival, self.script)} has the same rank and came earlier in the input"
            return f"at rank {entry.rank} it lay below {ranked(rival, self.script)} on the keystack"
        if key in raised_by(self.script, trace.user):
            return f'its clause was dropped, and the clause kept was "{shown(" ".join(trace.clause))}"'
        for change in trace.changes:
            if key in map(self.key, change.typed.split()):
                return f'the rewrite of "{change.typed}" on line {change.line} took the word and raised no keyword'
        if key in map(self.key, trace.clause):
            return "the word came from a substitution, and keywords are sought among the words as typed"
        return "no word of the input raises it"

    def rules(self, entry: Entry, steps: list[Step]) -> Iterator[str]:
        """The fate of each rule, the first time that the keyword was taken."""
        last = next((step for step in steps if not isinstance(step.action, Remember)), steps[-1])
        matched = {step.number: step for step in steps[: steps.index(last) + 1]}
        for number, rule in enumerate(entry.rules):
            if number in matched:
                fate = _outcome(matched[number])
            elif last.number is not None and number > last.number:
                fate = f"not reached, since rule {last.number + 1} matched first"
            else:
                fate = self.mismatch(rule, last.text)
            yield f"  {number + 1}. {format_node(rule.pattern, self.script.settings)}{place(rule)}: {fate}"
        if last.rule is None and entry.link:
            yield f"  Its closing link went on to {entry.link.target.upper()}."

    def mismatch(self, rule: Rule, text: tuple[str, ...]) -> str:
        if rule.when and self.flags.isdisjoint(map(self.key, rule.when)):
            return f"passed over, since the flag {' or '.join(rule.when)} is not set"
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
