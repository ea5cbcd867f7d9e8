"""A 1966 script as RiveScript, as nearly as that can say it: the same substitutions, patterns, ranks and replies.

RiveScript has no clauses, memory or NEWKEY, and picks replies at random.
"""

import re
from collections.abc import Callable, Iterator

from rivescript import RiveScript

from eliza import Script
from eliza.model import Element, Entry, Group, Link, Part, Pre, Rule, Template


def responder(script: Script) -> Callable[[str], object]:
    bot = RiveScript()
    bot.stream("\n".join(_lines(script)))
    bot.sort_replies()
    return lambda line: bot.reply("user", line)


def _plain(word: object) -> str:
    return re.sub("[^a-z0-9 ]", "", str(word).lower())


def _lines(script: Script) -> Iterator[str]:
    yield from (f"! sub {it.word.lower()} = {_plain(it.substitute)}" for it in script.entries if it.substitute)
    for entry in script.entries:
        for number, rule in enumerate(_rules(script, entry)):
            pattern = (0, entry.substitute or entry.word, 0) if rule.pattern == (0,) else rule.pattern
            templates = _templates(script, rule)
            copied = sorted({item.number for it in templates for item in it.items if isinstance(item, Part)})
            trigger = [_element(script, element, place in copied) for place, element in enumerate(pattern, 1)]
            stars = [place for place, text in enumerate(trigger, 1) if text[0] in "*("]
            if templates:
                yield f"+ {' '.join(trigger)}{{weight={entry.rank * 100 + 99 - number}}}"
            for template in templates:
                words = [
                    f"<star{stars.index(it.number) + 1}>" if isinstance(it, Part) and it.number in stars else it
                    for it in template.items
                ]
                yield "- " + " ".join(word for word in words if isinstance(word, str))
    yield "+ *"
    yield from ("- " + " ".join(map(str, template.items)) for template in _templates(script, script.none))


def _rules(script: Script, entry: Entry | None) -> tuple[Rule, ...]:
    if entry is None:
        return ()
    return entry.rules + (_rules(script, script.entry(entry.link.target)) if entry.link else ())


def _templates(script: Script, rule: Rule) -> list[Template]:
    """A link stands for the replies of its target's last rule."""
    found = [action for action in rule.actions if isinstance(action, Template)]
    links = [it.link if isinstance(it, Pre) else it for it in rule.actions if isinstance(it, Link | Pre)]
    last_rules = [last for link in links for last in _rules(script, script.entry(link.target))[-1:]]
    return found + [action for last in last_rules for action in last.actions if isinstance(action, Template)]


def _element(script: Script, element: Element, copied: bool) -> str:
    if isinstance(element, int):
        return "*" if copied or element else "[*]"
    if isinstance(element, Group) and element.mark == "/":
        return f"({'|'.join(_plain(it.word) for it in script.entries if set(it.tags) & set(element.words))})"
    words = element.words if isinstance(element, Group) else [element]
    return f"({'|'.join(map(_plain, words))})" if copied or len(words) > 1 else _plain(words[0])
