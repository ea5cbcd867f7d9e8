"""Guards and effects that wait in vain: for a flag that nothing sets, or an entry that never replies."""

from collections.abc import Iterable, Iterator

from eliza.script.faults import Fault, shown
from eliza.script.model import Script
from eliza.script.note import Note
from eliza.script.rules import Choice, Fact, Template, every_item
from eliza.workbench.lint.outline import every_rule, links_of, spoken
from eliza.workbench.lint.supply import Supply
from eliza.workbench.lint.wording import Pointer


def idle_dialogue(script: Script, supply: Supply, pointer: Pointer) -> Iterator[Fault]:
    key = script.settings.key

    def unset(note: Note, flags: Iterable[str]) -> Iterator[Fault]:
        for flag in flags:
            if key(flag) not in supply.flags:
                fix = pointer.suggestion(flag, supply.flags.values()) or f"add (@set {shown(flag)}) to a rule"
                yield pointer.fault(note, flag, f"nothing sets the flag {shown(flag)}", fix)

    def silent(note: Note, names: Iterable[str]) -> Iterator[Fault]:
        for entry in filter(None, map(script.entry, names)):
            replies = (isinstance(action, Template) for rule in entry.rules for action in rule.actions)
            if entry.is_keyword and not any(replies) and key(entry.word) not in ("NONE", "START"):
                link = next(links_of(entry), None)
                fix = "name the entry whose reply is given" + (f", such as {shown(link.target)}" if link else "")
                yield pointer.fault(note, entry.word, f"{shown(entry.word)} never gives a reply of its own", fix)

    for rule in every_rule(script):
        yield from unset(rule.note, rule.when + rule.when_all + rule.unless + rule.clears)
        yield from silent(rule.note, rule.after)
        for template in spoken(rule):
            choices = (item for item in every_item(template.items) if isinstance(item, Choice))
            yield from unset(template.note, (flag for choice in choices for flag, _ in choice.cases))
        barred = set(map(key, rule.unless))
        needed = rule.when_all + rule.when * barred.issuperset(map(key, rule.when))
        if flag := next((flag for flag in needed if key(flag) in barred), ""):
            message = f"this rule never fires: {shown(flag)} would have to be both set and not set"
            yield Fault.at(rule.note, message, "take it out of one of the guards")
    for cue in (cue for entry in script.entries for cue in entry.cues):
        for fact in cue.conditions:
            if isinstance(fact, Fact) and fact.kind != "heard":
                yield from (unset if fact.kind == "when" else silent)(cue.note, [str(fact.name)])
