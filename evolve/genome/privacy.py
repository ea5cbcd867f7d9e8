"""Which of the transcripts' words may be written into a script that will be shared."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from evolve.usage import Usage
from evolve.words import EDGE, WORD, sentences, words


class Privacy(NamedTuple):
    public: frozenset[str]  # may be written anywhere
    quotable: frozenset[str]  # may be written inside a sentence that several conversations have word for word
    labels: frozenset[str]  # may be written inside a whole reply from a fixed list


def privacy_of(usage: Usage, known: Iterable[str], support: int) -> Privacy:
    """A word is public if so many conversations use it and it is no name or number. `known` words are no names.

    An hour or a price may be quoted; a telephone or account number may not.
    """
    private = names(usage) - _never_names(usage, known)
    shared = {word for word, spread in usage.spread.items() if spread >= 2 and word not in private}
    digits = {word: sum(map(str.isdigit, word)) for word in shared}
    public = frozenset(word for word in shared if not digits[word] and usage.spread[word] >= support)
    labels = frozenset(usage.spread) - (private & _capitalised(usage))
    return Privacy(public, frozenset(word for word in shared if digits[word] <= 2), labels)


def names(usage: Usage) -> set[str]:
    """The words that may be someone's name. It errs towards calling a word one."""
    lower: Counter[str] = Counter()
    capital: Counter[str] = Counter()
    initial: Counter[str] = Counter()
    caseless: set[str] = set()
    for text in (text for texts in usage.texts for text in texts):
        if text in (text.lower(), text.upper()):  # all in one case, which then tells nothing
            caseless.update(words(text))
            continue
        for sentence in sentences(text):
            for place, word in enumerate(WORD.findall(sentence.replace("’", "'"))):
                if not word[0].isupper():
                    lower[word.lower()] += 1
                else:
                    (capital if place else initial)[word.lower()] += 1
    unproven = {word for word in usage.spread if not lower[word]}
    return (
        {word for word, count in capital.items() if 3 * count >= lower[word] + initial[word] / 5}
        | (unproven - caseless - _openers(usage))
        | (unproven & caseless & _in_name_slots(usage))
    )


def _capitalised(usage: Usage) -> set[str]:
    """The words that are written with one capital in the middle of a sentence."""
    inside = (WORD.findall(each)[1:] for texts in usage.texts for text in texts for each in sentences(text))
    return {word.lower() for said in inside for word in said if word.istitle()}


def _never_names(usage: Usage, known: Iterable[str]) -> set[str]:
    """A single letter, alone or contracted, is a word however it is written. So is one that the script already says."""
    return {word for word in usage.spread if len(word.partition("'")[0]) == 1} | set(known)


def _openers(usage: Usage) -> set[str]:
    """Words that open sentences in a good share of all conversations, such as greetings."""
    spread = Counter(
        word
        for texts in usage.texts
        for word in {word for text in texts for sentence in sentences(text) for word in words(sentence)[:1]}
    )
    return {word for word, count in spread.items() if count >= max(4, len(usage.texts) / 10)}


def _in_name_slots(usage: Usage) -> set[str]:
    """Words that mostly stand where each conversation has a word of its own, as after a greeting."""
    fillers: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for sentence in (sentence for texts in usage.texts for text in texts for sentence in sentences(text)):
        said = [EDGE, EDGE, *words(sentence)]
        for at in range(2, len(said)):
            fillers[tuple(said[at - 2 : at])][said[at]] += 1
    inside: Counter[str] = Counter()
    anywhere: Counter[str] = Counter()
    for slot in fillers.values():
        anywhere.update(slot)
        if len(slot) >= 4 and sum(usage.spread[word] <= 2 for word in slot) >= 0.6 * len(slot):
            inside.update(slot)
    return {word for word, count in inside.items() if 3 * count >= anywhere[word]}
