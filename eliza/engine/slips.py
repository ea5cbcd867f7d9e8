"""Finds the word, or the stem, that was meant where a letter slipped."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from eliza.script.rules import Affix

_SURE = 5  # letters; a shorter word has so many neighbours that it is likely a word of its own
_LONGEST = 40  # letters in a word that may have slipped


class Slips:
    """Slips are counted between `plain` spellings. Words one slip apart are equal when each loses at most a letter."""

    def __init__(self, named: Iterable[str | Affix], plain: Callable[[str], str], least: int) -> None:
        self._near_words: defaultdict[str, list[tuple[int, str, str]]] = defaultdict(list)
        self._near_stems: dict[str, tuple[int, Affix]] = {}
        for order, member in enumerate(named):
            if isinstance(member, str):
                if _may_slip(word := plain(member)) and len(word) >= least - 1:
                    for short in _shortened(word):
                        self._near_words[short].append((order, word, member))
            elif not member.ending and _may_slip(stem := plain(member.text)) and len(stem) >= max(least, _SURE):
                for blank in _blanked(stem):
                    self._near_stems.setdefault(blank, (order, member))
        self._stem_lengths = set(map(len, self._near_stems))

    def word(self, typed: str) -> str | None:
        """The first word from which this one differs by a letter changed, added or dropped, or by two swapped."""
        shortened = _shortened(typed) if _may_slip(typed) else ()
        near = sorted([each for short in shortened for each in self._near_words.get(short, ())])
        meant = list({word: member for _, word, member in near if _one_apart(typed, word)}.items())
        if len(typed) < _SURE and (len(meant) > 1 or any(len(word) != len(typed) for word, _ in meant)):
            return None
        return meant[0][1] if meant else None

    def stem(self, typed: str) -> Affix | None:
        """The first stem that this word would have if one letter were changed."""
        lengths = [length for length in self._stem_lengths if length <= len(typed)] if _may_slip(typed) else ()
        near = [
            each for length in lengths for blank in _blanked(typed[:length]) if (each := self._near_stems.get(blank))
        ]
        return min(near)[1] if near else None


def _may_slip(word: str) -> bool:
    """A number that is one digit out is another number."""
    return len(word) <= _LONGEST and (word.isalpha() or not any(map(str.isdigit, word)))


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
