"""Which of the transcripts' words may be written into a script that will be shared."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from evolve.scoring.targets import Embed
from evolve.usage import Usage
from evolve.words import EDGE, WORD, sentences, words

ORDINARY = 0.62  # a capitalised word this close to one in lower case is a day, a month or the like
_MOST_DIGITS = 3


class Privacy(NamedTuple):
    names: frozenset[str]  # may be someone's name
    capitals: frozenset[str]  # are no names, though they are written with a capital
    public: frozenset[str]  # may be written anywhere
    quotable: frozenset[str]  # may be written inside a sentence, if another conversation has it in a like one

    def spares(self, sentence: str) -> bool:
        """Whether no word but the first has a capital that could make a name of it, as in `Thank you, Will.`"""
        inside = (word for each in sentences(sentence) for word in WORD.findall(each.replace("’", "'"))[1:])
        return sentence.isupper() or all(word.lower() in self.capitals for word in inside if word[0].isupper())


class _Spellings:
    """How each word is written, in the texts that use both cases."""

    def __init__(self, usage: Usage) -> None:
        self.lower, self.initial, self.inside = Counter[str](), Counter[str](), Counter[str]()
        self.caseless, self.titled, self.called = set[str](), set[str](), set[str]()
        for text in (text for texts in usage.texts for text in texts):
            if text in (text.lower(), text.upper()):
                self.caseless.update(words(text))
                continue
            for sentence in sentences(text.replace("’", "'")):
                for place, found in enumerate(WORD.finditer(sentence)):
                    word, after = found[0], sentence[found.end() : found.end() + 1]
                    (self.lower if not word[0].isupper() else self.inside if place else self.initial)[word.lower()] += 1
                    if word[0].isupper() and word[1:2].islower():
                        self.titled.add(word.lower())
                    if sentence.endswith(", ", 0, found.start()) and after in ",.?!" if place else after == ",":
                        self.called.add(word.lower())


def privacy_of(usage: Usage, known: Iterable[str], allowed: Iterable[str], embed: Embed | None) -> Privacy:
    """A word is public if several conversations use it, and it is no name or number. It errs towards privacy.

    `known` are the starting script's own words, and `allowed` those that the user vouches for. An hour or a price may
    be quoted; a telephone or account number may not.
    """
    spellings = _Spellings(usage)
    suspects = _suspects(usage, spellings)
    letters = {word for word in usage.spread if len(word.partition("'")[0]) == 1}
    initialisms = {word for word in spellings.inside if len(word) <= 4} - spellings.titled
    capitals = letters | initialisms | set(allowed) | _ordinary(suspects, usage, spellings, embed)
    names = suspects - capitals - set(known)
    shared = {word: sum(map(str.isdigit, word)) for word, n in usage.spread.items() if n >= 2 and word not in names}
    least = usage.support if embed else 2
    return Privacy(
        frozenset(names),
        frozenset(capitals),
        frozenset(word for word, digits in shared.items() if not digits and usage.spread[word] >= least),
        frozenset(word for word, digits in shared.items() if digits <= _MOST_DIGITS),
    )


def _suspects(usage: Usage, spellings: _Spellings) -> set[str]:
    """Words with a capital inside sentences, and words never seen without one. In one case, only their place tells."""
    lower, initial = spellings.lower, spellings.initial
    capitalised = {word for word, count in spellings.inside.items() if 3 * count >= lower[word] + initial[word] / 5}
    unproven = {word for word in usage.spread if not lower[word] and not lower[word.partition("'")[0]]}
    found = (
        capitalised
        | (unproven - spellings.caseless - _openers(usage))
        | (unproven & spellings.caseless & _in_name_slots(usage))
    )
    return found | {word for word in usage.spread if word.partition("'")[0] in found}


def _ordinary(suspects: set[str], usage: Usage, spellings: _Spellings, embed: Embed | None) -> set[str]:
    """Suspects by which nobody is called, that mean much the same as a common word and follow the same word as it."""
    doubtful = sorted(w for w in suspects - spellings.called if usage.spread[w] >= 2 and w in spellings.inside)
    common = sorted(w for w in spellings.lower if usage.spread[w] >= 2 and len(w) > 3 and w not in suspects)
    if not (embed and doubtful and common):
        return set()
    leads = defaultdict(set)
    for lead, word in usage.pair_spread:
        leads[word].add(lead)
    cosines = (embed(doubtful) @ embed(common).T).round(3)
    return {
        word
        for word, row in zip(doubtful, cosines, strict=True)
        for other in (common[at] for at in (row >= ORDINARY).nonzero()[0])
        if other[:3] != word[:3] and leads[word] & leads[other] - {EDGE}
    }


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
