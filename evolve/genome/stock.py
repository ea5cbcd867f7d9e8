"""The replies that evolution may put into a script, and what each of them presumes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from eliza import Script
from eliza.model import Rule, Settings, Template
from evolve.genome.draft import is_fixed
from evolve.genome.frames import framed
from evolve.genome.mining import labels, reusable
from evolve.genome.privacy import Privacy
from evolve.kinship import RELATED, SAME_WORD, Kinship
from evolve.replay import is_sparse
from evolve.scoring.presumption import Claim, Claims
from evolve.scoring.targets import Embed
from evolve.turns import Turns
from evolve.usage import Usage
from evolve.words import is_question, sentences, words

MAX_STOCK = 3_000
NOD_WORDS, NOD_SPREAD = 2, 0.15  # a nod is this short, and a whole reply in this share of the conversations
NOD_BIAS = 0.08  # and the inputs that it answers are no more alike than this
QUESTION_RISK = 0.2  # a statement's is 1: a question that comes at an odd moment is still a question
BRIEF_QUESTION = 6  # words; a shorter one leans on what came just before


class Stock(NamedTuple):
    """All replies are as the script's dialect writes them."""

    replies: list[str]
    claims: Claims
    nods: list[str]  # those that only show attention
    fallbacks: list[str]  # those that the author wrote for any input


def gather(start: Script, turns: Turns, usage: Usage, privacy: Privacy, kinship: Kinship, embed: Embed | None) -> Stock:
    """With no `embed`, replies are labels, and are copied whole."""

    def spelled(texts: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(filter(None, (spell(text, start.settings) for text in texts))))

    if embed is None:
        return Stock(spelled(labels(turns, privacy)), {}, [], [])
    sparse = is_sparse(start, turns)
    mined = reusable(turns, usage, privacy, embed, freely=sparse)
    nods, fallbacks = _nods(mined, turns, usage, embed), list(fixed_replies(start.none))
    written = dict(_questions(start, usage, kinship))
    made = framed(start, turns, usage, privacy.public, written, (text for text in mined if mined[text] > 1))
    claims, leads = {}, {_lead(text, subject) for text, subject in written.items()}
    for text, spread in ((sentence, mined.get(sentence, 1)) for reply in mined for sentence in sentences(reply)):
        asks = is_question(text) and len(words(text)) >= BRIEF_QUESTION
        subjects = tuple(word for word in words(text) if word in usage.topical)
        claims[tuple(words(text))] = Claim(subjects, QUESTION_RISK / min(spread, 3) if asks else 1.0, informs=sparse)
    for text, subject in (written | made).items():
        # A question that the author asks of a whole family of words may follow any; one about `your mother` may not.
        is_broad = text in written or _lead(text, subject) in leads
        claims[tuple(words(text))] = Claim((subject,), 0.0, RELATED if is_broad else SAME_WORD)
    claims |= {tuple(words(each)): Claim((), 0.0) for text in fallbacks for each in sentences(text)}
    claims |= {tuple(words(text)): Claim((), 0.0, is_nod=True) for text in nods}
    return Stock(spelled([*fallbacks, *written, *made, *mined])[:MAX_STOCK], claims, spelled(nods), spelled(fallbacks))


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


def fixed_replies(rule: Rule) -> Iterator[str]:
    return (text_of(action) for action in rule.actions if isinstance(action, Template) and is_fixed(action))


def _questions(start: Script, usage: Usage, kinship: Kinship) -> Iterator[tuple[str, str]]:
    """The author's questions that need only their keyword and name its subject, each with the word that does."""
    for entry in start.entries:
        kin = usage.bursty.intersection(kinship.kin(entry.word.lower(), RELATED))
        for text in (
            text for rule in entry.rules if rule.pattern == (0,) and not rule.flags for text in fixed_replies(rule)
        ):
            if is_question(text) and len(sentences(text)) == 1:
                yield from [(text, word) for word in words(text) if word in kin][:1]


def _lead(text: str, subject: str) -> tuple[str, ...]:
    """The two words before the subject."""
    said = words(text)
    return tuple(said[: said.index(subject)][-2:])


def _nods(mined: Iterable[str], turns: Turns, usage: Usage, embed: Embed) -> list[str]:
    """Short replies that follow all manner of inputs, as `I see.` does and `You're welcome.` does not."""
    uses = defaultdict(list)
    for turn, reference in enumerate(turns.references):
        uses[tuple(words(reference))].append(turn)
    inputs = embed(turns.gists)
    inputs -= inputs.mean(axis=0)
    found = []
    for text in (text for text in mined if len(words(text)) <= NOD_WORDS):
        own = np.array(uses[tuple(words(text))], np.intp)
        if turns.spread(own) >= max(usage.support, NOD_SPREAD * len(turns.transcripts)):
            likeness = ((inputs[own].sum(axis=0) ** 2).sum() - (inputs[own] ** 2).sum()) / (len(own) * (len(own) - 1))
            found += [text] * bool(likeness <= NOD_BIAS)
    return found
