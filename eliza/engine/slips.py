"""Finds the word, or the stem, that was meant where a letter slipped."""

from collections import defaultdict
from collections.abc import Iterable

LONGEST = 40  # letters in a word that may have slipped


class Slips:
    """Works on keys. Two words that are one slip apart become equal when each loses at most one letter."""

    def __init__(self, words: Iterable[str], stems: Iterable[str], least: int) -> None:
        self._words = [word for word in words if least - 1 <= len(word) <= LONGEST and is_spelled(word)]
        self._stems = [stem for stem in stems if least <= len(stem) <= LONGEST and is_spelled(stem)]
        self._lengths = set(map(len, self._stems))
        self._near_words: defaultdict[str, list[int]] = defaultdict(list)
        self._near_stems: dict[str, int] = {}
        for number, word in enumerate(self._words):
            for short in _shortened(word):
                self._near_words[short].append(number)
        for number, stem in enumerate(self._stems):
            for blank in _blanked(stem):
                self._near_stems.setdefault(blank, number)

    def word(self, typed: str) -> str | None:
        """The first word from which this one differs by a letter changed, added or dropped, or by two swapped."""
        near = [number for short in _shortened(typed) for number in self._near_words.get(short, ())]
        return next((self._words[number] for number in sorted(near) if _one_apart(typed, self._words[number])), None)

    def stem(self, typed: str) -> str | None:
        """The first stem that this word would have if one letter were changed."""
        blanks = [blank for length in self._lengths if length <= len(typed) for blank in _blanked(typed[:length])]
        near = [self._near_stems[blank] for blank in blanks if blank in self._near_stems]
        return self._stems[min(near)] if near else None


def is_spelled(word: str) -> bool:
    """A number that is one digit out is another number."""
    return word.isalpha() or not any(map(str.isdigit, word))


def _shortened(word: str) -> list[str]:
    return [word, *[word[:at] + word[at + 1 :] for at in range(len(word))]]


def _blanked(stem: str) -> list[str]:
    return [f"{stem[:at]} {stem[at + 1 :]}" for at in range(len(stem))]


def _one_apart(one: str, other: str) -> bool:
    at = next((at for at, (mine, its) in enumerate(zip(one, other, strict=False)) if mine != its), None)
    if at is None:
        return abs(len(one) - len(other)) <= 1
    one, other = one[at:], other[at:]
    return one[1:] in (other[1:], other) or one == other[1:] or one == other[1::-1] + other[2:]
