"""Finds the sentences of the references that could be said again in another conversation."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from evolve.genome.privacy import Privacy
from evolve.scoring.targets import Embed
from evolve.turns import Turns
from evolve.usage import Usage
from evolve.words import EDGE, is_question, pairs, sentences, stutters, words

MAX_WORDS = 22
MAX_CANDIDATES = 4_000
PARAPHRASE = 0.7  # the cosine from which two sentences say the same
CLOSE_PARAPHRASE = 0.78  # which is asked of one that joins its words in new ways

_WHOLE = re.compile(r"[¿¡]?[\w$£€](?:[\w ,'’$£€%]|(?<=\w)[-:.](?=\w))*(?<![ ,])[.?!]?")
_LEAD_IN = re.compile(r"^(?:[^\s,]+(?: [^\s,]+)?, )+(?=\S+ \S+ \S)")


def reusable(turns: Turns, usage: Usage, privacy: Privacy, embed: Embed) -> dict[str, int]:
    """Each such sentence or short reply, with the number of conversations that have it word for word.

    Several conversations must have it; or else have its words, most of its word pairs, and a paraphrase of it. That
    keeps out false starts, slips of transcription and private details, and needs no grammar.
    """
    holders: defaultdict[tuple[str, ...], set[int]] = defaultdict(set)
    spellings: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    punctuated = sum(reference.rstrip()[-1:] in ".?!" for reference in turns.references) > len(turns) / 2
    for reference, conversation in zip(turns.references, turns.conversation.tolist(), strict=True):
        for text in _pieces(reference, punctuated):
            holders[tuple(words(text))].add(conversation)
            spellings[tuple(words(text))][text] += 1
    found = {}
    for said, own in sorted(holders.items(), key=lambda item: -len(item[1])):
        text = max(spellings[said], key=lambda text: (spellings[said][text], -len(text)))
        stock = len(own) >= 2
        allowed = all(word in (privacy.quotable if stock else privacy.public) for word in said)
        if (
            allowed
            and privacy.spares(text)
            and 0 < len(said) <= MAX_WORDS
            and not _stumbles(text)
            and (stock or _fluent(text, usage))
        ):
            found[text] = own
    texts = list(found)[:MAX_CANDIDATES]
    if not texts:
        return {}
    vectors = embed(texts)
    least = [PARAPHRASE if len(found[text]) > 1 or _is_familiar(text, usage) else CLOSE_PARAPHRASE for text in texts]
    alike = [np.flatnonzero((vectors @ vector).round(3) >= each) for vector, each in zip(vectors, least, strict=True)]
    return {
        text: len(found[text])
        for text, others in zip(texts, alike, strict=True)
        if len(found[text].union(*(found[texts[at]] for at in others))) >= 2
    }


def labels(turns: Turns, privacy: Privacy) -> dict[str, int]:
    """Where replies are right or wrong: each whole reference that several conversations have."""
    pairs_seen = dict.fromkeys(zip(turns.references, turns.conversation.tolist(), strict=True))
    spread = Counter(text for text, _ in pairs_seen)
    return {text: count for text, count in spread.items() if count >= 2 and privacy.spares(text)}


def _pieces(reference: str, punctuated: bool) -> Iterator[str]:
    """The whole sentences of a reference without their lead-ins, and each two in a row."""
    last = ""
    for sentence in sentences(reference):
        whole = _WHOLE.fullmatch(sentence) and (not punctuated or sentence[-1] in ".?!")
        if not whole or (sentence[0].islower() and reference != reference.lower()):
            last = ""
            continue
        text = _LEAD_IN.sub("", sentence)
        text = text[0].upper() + text[1:] if sentence[0].isupper() else text
        yield text
        if last and not is_question(last) and len(words(text)) > 2:
            yield f"{last} {text}"
        last = text


def _stumbles(text: str) -> bool:
    """Whether it says a word twice, or breaks one off and starts it again (`w-where`)."""
    restarts = (pair for pair in re.findall(r"(\w+)-(\w+)", text.lower()) if pair[1].startswith(pair[0]))
    return stutters(words(text)) or any(restarts)


def _fluent(text: str, usage: Usage) -> bool:
    if any(len(words(clause)) < 3 for sentence in sentences(text) for clause in sentence.split(",")):
        return False  # an aside, a hesitation or a fragment
    new = _new_pairs(text, usage)
    return len(new) <= max(1, usage.novelty * len(words(text)) / 2) and not any(EDGE in pair for pair in new)


def _is_familiar(text: str, usage: Usage) -> bool:
    return len(_new_pairs(text, usage)) <= is_question(text)


def _new_pairs(text: str, usage: Usage) -> list[tuple[str, str]]:
    return [pair for pair in pairs(text) if usage.pair_spread[pair] < 2]
