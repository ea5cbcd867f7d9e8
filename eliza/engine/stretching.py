"""Decomposition where words do not line up with elements: one may take a phrase, and a loose word is passed over."""

from itertools import accumulate, chain

from eliza.engine.decomposition import Decomposition, Parts
from eliza.engine.forms import members
from eliza.engine.phrases import Phrases
from eliza.engine.words import LOOSE, Marks, Text, Word, marks_for
from eliza.script.characters import is_emoji
from eliza.script.rules import Pattern
from eliza.script.tokens import Tokeniser


def phrases_in(pattern: Pattern, tokeniser: Tokeniser) -> list[tuple[str, tuple[str, ...]]]:
    """Each of a pattern's words that is typed as several, with those."""
    return [(it, words) for it in members(pattern) if isinstance(it, str) and (words := tokeniser.phrase(it))]


class Stretching:
    """As in 1966 each `0` is as short as it can be, from the left. Any other element takes the longest that it can."""

    def __init__(self, pattern: Pattern, tokeniser: Tokeniser) -> None:
        settings = tokeniser.settings
        self._elements = [each if isinstance(each, int) else marks_for(each, settings) for each in pattern]
        self._plain = Decomposition(pattern, settings)
        self._named = frozenset().union(*(each for each in self._elements if not isinstance(each, int)))
        self._phrases: Phrases[str] = Phrases(memo=False)  # each with the mark by which the pattern names it
        for member, words in phrases_in(pattern, tokeniser):
            self._phrases.add([marks_for(word, settings) for word in words], settings.key(member))
            self._named = self._named.union(map(settings.key, words))

    def match(self, text: Text) -> Parts | None:
        kept = [at for at, word in enumerate(text) if LOOSE not in word.marks or not self._named.isdisjoint(word.marks)]
        words = [text[at] for at in kept]
        if self._phrases or any(word.runs for word in words):
            bounds = self._bounds(words)
        else:  # each test takes one word after all
            plain = self._plain.match(words)
            bounds = None if plain is None else list(accumulate(map(len, plain), initial=0))
        if bounds is None:
            return None
        # A `0` keeps the loose words beside it, so that an echo has its emoji, but not the marks that close the text.
        closing = len(text)
        while closing > (kept[-1] + 1 if kept else 0) and not is_emoji(text[closing - 1].key):
            closing -= 1
        kept.append(closing)
        parts, end = [], 0
        for element, first, last in zip(self._elements, bounds, bounds[1:], strict=False):
            start, end = (end, kept[last]) if element == 0 else (kept[first], kept[last - 1] + 1)
            parts.append(text[start:end])
        return parts

    def _spans(self, words: list[Word]) -> list[tuple[int, int, Marks]]:
        """The start, end and marks of each word and phrase that the pattern names."""
        spans = [(at, at + 1, word.marks) for at, word in enumerate(words) if not self._named.isdisjoint(word.marks)]
        for at, word in enumerate(words):
            for tags, keys in word.runs:
                if keys == tuple([each.key for each in words[at : at + len(keys)]]):  # a PRE may have parted them
                    spans.append((at, at + len(keys), tags))
        found = self._phrases.find([word.marks for word in words]) if self._phrases else ()
        return [*spans, *((start, end, frozenset(keys)) for keys, start, end in found)]

    def _bounds(self, words: list[Word]) -> list[int] | None:
        """Where each element starts, and the text ends.

        Going from the right, each element learns the places from which the rest can be matched, and where it then ends.
        """
        spans = self._spans(words)
        steps: list[dict[int, int]] = []
        later = {len(words): 0}
        for element in reversed(self._elements):
            if element == 0:
                ends, later = sorted(later), {}
                for earlier, end in zip(chain([-1], ends), ends, strict=False):
                    later.update(dict.fromkeys(range(earlier + 1, end + 1), end))
            elif isinstance(element, int):
                later = {end - element: end for end in later if end >= element}
            else:
                later = dict(sorted((at, end) for at, end, marks in spans if end in later and element & marks))
            if not later:
                return None
            steps.append(later)
        if 0 not in later:
            return None
        bounds = [0]
        for step in reversed(steps):
            bounds.append(step[bounds[-1]])
        return bounds
