"""Finds the sentences of the references that could be said again in another conversation."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from evolve.genome.privacy import Privacy
from evolve.scoring.scorers import Vectors
from evolve.scoring.targets import Embed
from evolve.turns import Turns
from evolve.usage import Usage
from evolve.words import EDGE, is_question, pairs, sentences, stutters, words

MAX_WORDS = 22
MAX_CANDIDATES = 4_000
PARAPHRASE = 0.7  # the cosine from which two sentences say the same
CLOSE_PARAPHRASE = 0.78  # which is asked of one that joins its words in new ways
LOOSE_PARAPHRASE = 0.6
_WHOLE_THOUGHT = 6  # words
_SPOKEN = 0.03  # references of which this share stumble are transcribed speech

_WHOLE = re.compile(r"[¿¡]?[\w$£€](?:[\w ,'’$£€%]|(?<=\w)[-:.](?=\w))*(?<![ ,])(?: ?[.?!])?")
_LEAD_IN = re.compile(r"^(?:[^\s,]+(?: [^\s,]+)?, )+(?=\S+ \S+ \S)")


def reusable(turns: Turns, usage: Usage, privacy: Privacy, embed: Embed, *, freely: bool) -> dict[str, int]:
    """Each such sentence or short reply, with the number of conversations that have it word for word.

    Several conversations must have it; or else have its words, most of its word pairs, and a paraphrase of it. That
    keeps out false starts, slips of transcription and private details, and needs no grammar. Typed references have no
    false starts, so to borrow `freely` from them is to ask only for the words and a looser paraphrase.
    """
    holders: defaultdict[tuple[str, ...], set[int]] = defaultdict(set)
    spellings: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    punctuated = sum(reference.rstrip()[-1:] in ".?!" for reference in turns.references) > len(turns) / 2
    capitalised = sum(reference[:1].isupper() for reference in turns.references) > len(turns) / 2
    freely = freely and sum(map(_stumbles, turns.references)) < _SPOKEN * len(turns)
    for reference, conversation in zip(turns.references, turns.conversation.tolist(), strict=True):
        for piece in _pieces(reference, punctuated):
            text = piece[0].upper() + piece[1:] if capitalised else piece
            holders[tuple(words(text))].add(conversation)
            spellings[tuple(words(text))][text] += 1
    found = {}
    for said, own in sorted(holders.items(), key=lambda item: -len(item[1])):
        text = max(spellings[said], key=lambda text: (spellings[said][text], -len(text)))
        trusted = len(own) >= 2 or (freely and _stands_alone(text))
        allowed = (privacy.quotable if trusted else privacy.public).issuperset(said) and privacy.spares(text)
        if allowed and 0 < len(said) <= MAX_WORDS and not _stumbles(text) and (trusted or _fluent(text, usage)):
            found[text] = own
    texts = list(found)[:MAX_CANDIDATES]
    if not texts:
        return {}
    vectors = embed(texts)

    def is_shared(text: str, vector: Vectors) -> bool:
        """Whether other conversations say the same, with its rare words, and do not mostly give other numbers."""
        cosines = (vectors @ vector).round(3)
        if numbers := _numbers(text):
            rivals = [texts[at] for at in np.flatnonzero(cosines >= PARAPHRASE) if _numbers(texts[at])]
            agrees = {other: numbers <= _numbers(other) or numbers >= _numbers(other) for other in rivals}
            if sum(len(found[other]) * (1 if agreed else -1) for other, agreed in agrees.items()) <= 0:
                return False
        least = PARAPHRASE if _is_familiar(text, usage) else CLOSE_PARAPHRASE
        least = LOOSE_PARAPHRASE if freely and _stands_alone(text) else least
        others = [texts[at] for at in np.flatnonzero(cosines >= least) if found[texts[at]] - found[text]]
        rare = set(words(text)) - privacy.public
        return len(found[text]) > 1 or (bool(others) and rare.issubset(words(" ".join(others))))

    return {text: len(found[text]) for text, vector in zip(texts, vectors, strict=True) if is_shared(text, vector)}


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


def _numbers(text: str) -> set[str]:
    return {word for word in words(text) if any(map(str.isdigit, word))}


def _stands_alone(text: str) -> bool:
    """Whether it is one sentence, and too long to be a mere fragment of an answer, such as `He is.`"""
    return len(sentences(text)) == 1 and len(words(text)) >= _WHOLE_THOUGHT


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
