"""The replies that evolution may put into a script, and what each of them presumes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from eliza import Script
from eliza.model import Settings, Template
from evolve.genome.draft import is_fixed
from evolve.genome.frames import framed
from evolve.genome.mining import labels, reusable
from evolve.genome.privacy import Privacy
from evolve.scoring.presumption import Claim, Claims
from evolve.scoring.targets import Embed
from evolve.turns import Turns
from evolve.usage import Usage
from evolve.words import is_question, sentences, stem, words

MAX_STOCK = 3_000
NOD_WORDS, NOD_SPREAD = 2, 0.2  # a nod is this short, and this share of the conversations have it
QUESTION_RISK = 0.12  # a statement's is 1: a question that comes at an odd moment is still a question
BRIEF_QUESTION = 5  # words; a shorter one leans on what came just before


class Stock(NamedTuple):
    replies: list[str]  # as the script's dialect writes them
    claims: Claims
    nods: list[str]  # the replies that only show attention


def gather(start: Script, turns: Turns, usage: Usage, privacy: Privacy, embed: Embed | None) -> Stock:
    """With no `embed`, replies are labels, and are copied whole."""
    if embed is None:
        return Stock(list(dict.fromkeys(filter(None, (spell(text, start.settings) for text in labels(turns))))), {}, [])
    mined = reusable(turns, usage, privacy, embed)
    least = max(usage.support, NOD_SPREAD * len(turns.transcripts))
    nods = [text for text, spread in mined.items() if spread >= least and len(words(text)) <= NOD_WORDS]
    written = [text for text in _written(start) if _subjects(text, usage)]
    fallbacks = [text_of(action) for action in start.none.actions if isinstance(action, Template) and is_fixed(action)]
    made = framed(start, turns, usage, privacy.public, mined)
    claims = {}
    for text in (sentence for text in [*mined, *written] for sentence in sentences(text)):
        asks = is_question(text) and len(words(text)) >= BRIEF_QUESTION
        claims[tuple(words(text))] = Claim(_subjects(text, usage), QUESTION_RISK if asks else 1.0)
    for text in (sentence for text in written for sentence in sentences(text) if is_question(sentence)):
        claims[tuple(words(text))] = Claim(_subjects(text, usage), 0.0)
    claims |= {tuple(words(text)): Claim(tuple(words(text)[-1:]), 0.0) for text in made}
    claims |= {tuple(words(each)): Claim((), 0.0) for text in [*nods, *fallbacks] for each in sentences(text)}
    spelled = (spell(text, start.settings) for text in [*fallbacks, *written, *made, *mined])
    replies = list(dict.fromkeys(filter(None, spelled)))[:MAX_STOCK]
    return Stock(replies, claims, [spell(text, start.settings) for text in nods])


def spell(text: str, settings: Settings) -> str:
    """A reply as a script of this dialect can hold it. In 1966 a number would copy a part, so it gets a `#`."""
    text = " ".join(re.sub("[\x00-\x1f\x7f\ud800-\udfff]", " ", text).split())
    if settings.text != "1966":
        return text
    text = settings.key(text).rstrip(". ")
    if not settings.extended:
        text = re.sub(r"(?<!\S)(?=\d)", "#", re.sub("[()=]", " ", text))
    return " ".join(text.split()) + " ." * (text == "NEWKEY")


def template(text: str) -> Template:
    return Template(tuple(text.split()))


def text_of(reply: Template) -> str:
    return " ".join(item for item in reply.items if isinstance(item, str))


def written_replies(script: Script) -> Iterator[str]:
    """The words of every reply."""
    for rule in (script.none, *(rule for entry in script.entries for rule in entry.rules)):
        yield from (text_of(action) for action in rule.actions if isinstance(action, Template))


def _written(start: Script) -> Iterator[str]:
    """The author's replies that need nothing of the input but a keyword."""
    for rule in (rule for entry in start.entries for rule in entry.rules if rule.pattern == (0,) and not rule.flags):
        yield from (text_of(action) for action in rule.actions if isinstance(action, Template) and is_fixed(action))


def _subjects(text: str, usage: Usage) -> tuple[str, ...]:
    return tuple(word for word in words(text) if stem(word) in usage.topical)
