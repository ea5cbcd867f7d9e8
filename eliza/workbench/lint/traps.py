"""What works as the notation says, but is seldom what its author meant. The comment `; as meant` is believed."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from eliza.notation.reader import as_written, is_hayden
from eliza.notation.rules import head
from eliza.notation.syntax import Form, Node, Syntax
from eliza.script.faults import Fault, shown
from eliza.script.model import Script
from eliza.script.note import Noted, file_of
from eliza.script.rules import NewKey, Pre, Remember, Rule, every_item
from eliza.script.tokens import tokenise
from eliza.workbench.lint.numbers import mistaken_parts
from eliza.workbench.lint.outline import every_entry, every_rule, links_of, spoken
from eliza.workbench.lint.supply import Supply
from eliza.workbench.lint.wording import Pointer, where

_AS_MEANT = "as meant"
# Words by which speakers mean themselves, in the languages of the bundled scripts.
_FIRST_PERSON = re.compile(
    r"i|i'(m|ve|ll|d)|me|my|mine|myself|we|us|our|ja|mnie|mną|mi|mój|moj(a|e|ą|ego|ej)|jestem|mam|fi|fy|dwi",
    re.IGNORECASE,
)


def traps(script: Script, supply: Supply, pointer: Pointer) -> Iterator[Fault]:
    key, rules = script.settings.key, list(every_rule(script))
    made = {key(each.link.target) for rule in rules for each in rule.actions if isinstance(each, Pre)}
    expected = {key(rule.expect) for rule in rules if rule.expect}
    sources = defaultdict(set)
    for entry in script.entries:
        for link in links_of(entry):
            sources[key(link.target)].add(key(entry.word))
    for entry in every_entry(script):
        name = key(entry.word)
        for rule in () if _is_meant(entry) else entry.rules:
            if not _is_meant(rule, *rule.actions):
                yield from _numbers(script, rule, has_answer=name in made or name in expected)
                yield from _turns_taken(rule)
                if name not in made:
                    yield from _turned_words(script, rule, {name, *sources[name]}, supply, pointer)
    if (source := pointer.texts[""]) and not is_hayden(source):
        for part in {file_of(rule.note.line) for rule in rules if rule.when[1:]}:
            yield from _two_whens(Syntax(pointer.texts.get(part, ""), part).nodes)
        if not script.settings.spelling.keeps_case:
            yield from _lost_marks(as_written(source, pointer.read_list), pointer)


def _is_meant(*nodes: Noted) -> bool:
    return any(_AS_MEANT in comment.lower() for node in nodes for comment in (*node.note.comments, node.note.remark))


def _turns_taken(rule: Rule) -> Iterator[Fault]:
    memory = next((action for action in rule.actions if isinstance(action, Remember)), None)
    is_a_rota = len(set(rule.actions)) < len(rule.actions)  # whoever repeats an action knows that they take turns
    if memory and not is_a_rota and not all(isinstance(action, Remember | NewKey) for action in rule.actions):
        message = "this rule remembers on some turns and replies on others: its actions take turns"
        fix = "to do both, put the @remember in a rule of its own above, with the same pattern"
        yield Fault.at(memory.note, message, fix)


def _two_whens(nodes: Sequence[Node]) -> Iterator[Fault]:
    for rule in (rule for entry in nodes if isinstance(entry, Form) for rule in entry.items if isinstance(rule, Form)):
        whens = [each for each in rule.items[1:] if isinstance(each, Form) and head(each) == "@WHEN" and each.items[1:]]
        if whens[1:] and isinstance(rule.items[0], Form):
            flags = " ".join(shown(it.text) for each in whens for it in each.items[1:] if not isinstance(it, Form))
            fix = f'write (@when-all {flags}) for "and", or (@when {flags}) for "or"'
            yield Fault(whens[1].line, whens[1].column, 'two @when on a rule mean "or": one flag is enough', fix)


def _lost_marks(written: Script, pointer: Pointer) -> Iterator[Fault]:
    replies = [each for rule in every_rule(written) for each in spoken(rule) if not _is_meant(rule, each)]
    for template in (written.opening, *replies):
        words = (item for item in every_item(template.items) if isinstance(item, str))
        if word := next((word for word in words if "?" in word or "!" in word), ""):
            message = f"{'?' if '?' in word else '!'} is printed as a full stop: 1966 text has no such mark"
            how = "take (text 1966) out of the settings" if written.settings.extended else "put (@settings) at the top"
            yield pointer.fault(template.note, word, message, f"leave it out, or {how} for modern text")


def _numbers(script: Script, rule: Rule, *, has_answer: bool) -> Iterator[Fault]:
    how = 'put a number in "quotes"' if script.settings.extended else "spell a number out"
    for template in spoken(rule):
        for part in islice(mistaken_parts(rule, template, has_answer=has_answer), 1):
            element = rule.pattern[part.number - 1]
            copied = f"the word {shown(element)}" if isinstance(element, str) else "the user's words"
            message = f"{part.number} is taken for a part, not a number: the reply has {copied} here"
            yield Fault.at(
                part.note, message, f"{how}; if this is the echo that you want, add the comment ; {_AS_MEANT}"
            )


def _turned_words(script: Script, rule: Rule, keywords: set[str], supply: Supply, pointer: Pointer) -> Iterator[Fault]:
    """Where `my` and `your` change places, `(0 my dog 0)` is about the bot's dog. `keywords` lead to the rule."""
    key = script.settings.key
    for index, word in enumerate(rule.pattern):
        if isinstance(word, str) and _FIRST_PERSON.fullmatch(word) and supply.is_written(word):
            removal = supply.removal(word)
            if not removal or not supply.removal(removal.becomes) or keywords & supply.raised_with(word):
                continue
            if not _is_about_the_bot(script, rule, index, key(removal.becomes)):
                typed, turned = shown(word), shown(removal.becomes)
                message = f"{typed} never matches a typed {typed}, which becomes {turned} {where(removal.note)}"
                fix = f"patterns see the text after substitution: write {turned}; "
                fix += f"if the user is to type {turned}, add the comment ; {_AS_MEANT}"
                yield pointer.fault(rule.note, word, message, fix)


def _is_about_the_bot(script: Script, rule: Rule, index: int, turned: str) -> bool:
    """Whether the rule shows that its author knew who is meant by the word at `index`."""
    pattern = [script.settings.key(word) if isinstance(word, str) else "" for word in rule.pattern]
    items = (item for template in spoken(rule) for item in every_item(template.items) if isinstance(item, str))
    said = f" {' '.join(script.settings.key(word) for item in items for word in tokenise(item, script.settings))} "
    word, following = pattern[index], "".join(pattern[index + 1 : index + 2])
    if turned in pattern or not said.strip() or f" {word} {following} " in said:
        return True
    if f" {turned} {following} " in said:
        return False
    return f" {word} " in said or (f" {turned} " not in said and (" I'M " in said or " I AM " in said))
