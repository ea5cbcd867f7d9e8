"""Writes a policy as entries beside the owner's. It goes one way: nothing of the owner's is changed or lost."""

import re
from collections.abc import Mapping
from dataclasses import replace

from eliza import Script, validate
from eliza.model import EDGE, JOIN, Affix, Cue, Entry, Fact, Item, Link, Note, Part, Pattern, Rule, Template, verbatim
from evolve.scripts.frame import Frame, Row, closing, mark, mark_of_cues
from evolve.scripts.policy import ALWAYS, Answer, Echo, Policy, Section, Sign
from evolve.text.privacy import GAP

_RECORD = re.compile(r"; (Learned from \d|Held out: |Fill each )")  # the comments that a run writes anew


def compiled(policy: Policy, frame: Frame, records: Mapping[str, tuple[str, ...]] | None = None) -> Script:
    """`records` are the comments to put above each answer."""
    script = frame.script
    if not script.settings.extended:
        return validate(_first_match(policy, frame))
    names = {section.answer.name for section in policy} | frame.earlier.keys()
    new = {
        section.answer.name: entry
        for section in policy
        if (entry := _entry(section, frame, names, (records or {}).get(section.answer.name, ()))).cues
    }
    rows = [Row(a.name, mark(_wording(a)), mark_of_cues(new[a.name])) for a, _ in policy if a.name in new]
    entries = [new.pop(entry.word, entry) for entry in script.entries] + list(new.values())
    ending = script.closing._replace(comments=closing(frame, rows))
    return validate(replace(script, entries=tuple(entries), closing=ending))


def rules_of(answer: Answer) -> tuple[Rule, ...]:
    rules = [Rule((0, *echo.anchor, 1, 0), (_echoing(echo),)) for echo in answer.echoes]
    return (*rules, Rule((0,), (verbatim(answer.wording),))) if answer.wording else tuple(rules)


def condition(sign: Sign) -> tuple[Pattern | Fact, ...]:
    match sign.kind:
        case "always":
            return ()
        case "stem":
            return ((Affix(sign.words[0], ending=False),),)
        case "word" | "phrase":
            return (tuple(word or EDGE for word in sign.words),)
        case "heard" | "after" | "said" as kind:
            return (Fact(kind, sign.words[0]),)
    raise ValueError(f"no cue is of the kind {sign.kind}")


def in_capitals(text: str) -> Template:
    """A reply for a 1966 script, which can say no bracket, and would take a number for a part of the input."""
    said = re.sub(r"[()=;\"]", " ", text.upper().replace("?", "").replace("!", ".")).split()
    return Template(tuple(f"#{word}" if word[0].isdigit() or word[0] == "@" else word for word in said))


def _entry(section: Section, frame: Frame, names: set[str], record: tuple[str, ...]) -> Entry:
    answer, weights = section.answer, dict(section.cues)
    weights[ALWAYS] = weights.get(ALWAYS, 0) + frame.shift
    cues = tuple(
        Cue(weight, condition(sign))
        for sign, weight in sorted(weights.items(), key=lambda cue: -cue[1])
        if weight and (sign.kind not in ("after", "said") or sign.words[0] in names or sign.words[0] == "START")
    )
    entry = frame.earlier.get(answer.name) or Entry(answer.name, rules_of(answer), question=answer.question)
    own = [each for each in frame.script.entries if each.word == entry.word][:1]
    comments = [each for each in (own[0].note.comments if own else ("",)) if not _RECORD.match(each)]
    return replace(entry, cues=cues, note=entry.note._replace(comments=(*comments, *record)))


def _wording(answer: Answer) -> str:
    return answer.wording or answer.echoes[0].before + GAP + answer.echoes[0].after


def _echoing(echo: Echo) -> Template:
    first = len(echo.anchor) + 2
    items: list[Item] = [
        echo.before.strip(),
        *([] if echo.before[-1].isspace() else [JOIN]),
        Part(first),
        Part(first + 1),
    ]
    if echo.after.strip():
        items += [*([] if echo.after[0].isspace() else [JOIN]), echo.after.strip()]
    return Template(tuple(items))


def _first_match(policy: Policy, frame: Frame) -> Script:
    """In 1966 nothing adds up: a word that earns an answer by itself becomes its keyword, ranked by its weight."""
    script, best = frame.script, dict[str, tuple[int, Answer]]()
    for answer, cues in policy:
        for sign, weight in cues:
            word, weight = " ".join(sign.words).upper(), weight + min(0, dict(cues).get(ALWAYS, 0))
            is_free = (
                sign.kind == "word"
                and word.isalpha()
                and word not in (*script.settings.delimiters, "NONE", "MEMORY", "START", "PRE", "NEWKEY")
            )
            if is_free and answer.wording and not script.entry(word) and weight > best.get(word, (frame.threshold,))[0]:
                best[word] = weight, answer
    ranked, line = sorted(best, key=lambda word: -best[word][0]), script.settings.cued_rank or 0
    entries, heads = [], dict[str, str]()
    for place, word in enumerate(ranked):
        answer, rank = best[word][1], round(line * (1 - place / len(ranked)))
        if (head := heads.setdefault(answer.name, word)) == word:
            entries.append(Entry(word, (Rule((0,), (in_capitals(answer.wording),)),), rank, note=Note(comments=("",))))
        else:
            entries.append(Entry(word, rank=rank, link=Link(head)))
    entries.sort(key=lambda entry: list(heads.values()).index(entry.link.target if entry.link else entry.word))
    return replace(script, entries=(*script.entries, *entries), settings=replace(script.settings, cued_rank=None))
