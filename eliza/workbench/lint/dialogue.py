"""Guards and effects that wait in vain: for a flag that nothing sets, or an entry that never replies."""

from collections.abc import Iterable, Iterator

from eliza.script.faults import Fault, shown
from eliza.script.model import Script
from eliza.script.note import Note
from eliza.script.rules import NONE, START, Choice, Fact, Template, every_item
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
            if entry.is_keyword and not any(replies) and key(entry.word) not in (NONE, START):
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
    keywords = {key(entry.word): entry.word for entry in script.entries if entry.is_keyword}
    facts = [
        (it, cue) for entry in script.entries for cue in entry.cues for it in cue.conditions if isinstance(it, Fact)
    ]
    seen = {("entry", NONE), ("entry", START)}
    for fact, cue in facts:  # an entry that was struck out may be named by hundreds of cues, so each name is told once
        name, kind = str(fact.name), "entry" if fact.kind in ("after", "said") else fact.kind
        if (kind, key(name)) in seen or kind == "heard":
            continue
        seen.add((kind, key(name)))
        if kind == "when":
            yield from unset(cue.note, [name])
        elif key(name) in keywords:
            yield from silent(cue.note, [name])
        else:
            fix = pointer.suggestion(name, keywords.values()) or "if it was struck out, they do no harm"
            yield pointer.fault(cue.note, name, f"cues that name {shown(name)} are never found: it is no keyword", fix)
