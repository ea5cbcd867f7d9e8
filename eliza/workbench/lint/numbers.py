"""Tells a part that was meant as a number, as in `(It costs 1 Euro.)`, from one that was meant as an echo."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from eliza.script.rules import JOIN, Choice, Group, Item, Part, Rule, Template

# What follows a number, in the languages of the bundled scripts.
_UNIT = re.compile(
    r"(euro|pound|dollar|cent|second|minute|min|hour|day|night|week|month|year|mile|metre|meter|item|time)s?"
    r"|eur|gbp|usd|pence|percent|people|a\.m|p\.m|pm|o'clock|k?m|k?g|ml|zł\w*|minut\w*|godzin\w*|dni|punt|munud|awr",
    re.IGNORECASE,
)
_ORDINAL = re.compile(r"st|nd|rd|th|am|[phx]", re.IGNORECASE)


def mistaken_parts(rule: Rule, template: Template, *, has_answer: bool) -> Iterator[Part]:
    """`has_answer` says that the rule's text may be a short answer to a question, which is often echoed whole."""
    choices = [item for item in template.items if isinstance(item, Choice)]
    wordings = [words for choice in choices for words in (*(words for _, words in choice.cases), choice.otherwise)]
    for items in (template.items, *wordings):
        for index, part in enumerate(items):
            is_plain = isinstance(part, Part) and not part.tables and 0 < part.number <= len(rule.pattern)
            if is_plain and isinstance(part, Part) and _is_number(rule, part, items, index, has_answer):
                yield part


def _is_number(rule: Rule, part: Part, items: Sequence[Item], index: int, has_answer: bool) -> bool:
    def word(at: int) -> str:
        return item if 0 <= at < len(items) and isinstance(item := items[at], str) else ""

    touches = items[index + 1 : index + 2] == (JOIN,)
    before = word(index - 2 if index and items[index - 1] is JOIN else index - 1)
    after = word(index + 1 + touches).rstrip(".,?!:;")
    if touches and (any(map(str.isdigit, after)) or _ORDINAL.fullmatch(after)):
        return True  # 2x1, 1.50, 2nd
    element = rule.pattern[part.number - 1]
    if element != 0 and not isinstance(element, str):
        return False  # a group or a count cuts out just what the reply needs
    if isinstance(element, str):  # the author could as well have written that word, unless it is one of a run
        run = [*items[max(index - 1, 0) : index], *items[index + 1 : index + 2]]
        return bool(before) and not any(isinstance(item, Part) for item in run)
    if has_answer:
        return False
    if _is_unit(after) or _is_money(before[-1:]):  # unless the user typed the unit too
        asked = (word for each in rule.pattern for word in (each.words if isinstance(each, Group) else [each]))
        return not any(isinstance(word, str) and _is_unit(word) for word in asked)
    is_statement = word(len(items) - 1).endswith((".", "!")) and sum(isinstance(item, Part) for item in items) == 1
    return part.number == 1 and is_statement and not touches and before.isalpha() and after.isalpha()  # Press 1 now.


def _is_unit(word: str) -> bool:
    return bool(_UNIT.fullmatch(word)) or _is_money(word[:1])


def _is_money(mark: str) -> bool:
    return bool(mark) and (mark in "%°" or unicodedata.category(mark) == "Sc")
