"""The one tokeniser: a spelling's, with the script's elisions parted from the words that they lean on."""

import re
from collections.abc import Container, Iterator
from itertools import product

from eliza.script.characters import LATIN_ENDS, is_unspaced
from eliza.script.rules import Affix, Element, Group, Pattern
from eliza.script.settings import Settings
from eliza.script.spelling import is_word


class Tokeniser:
    """A word whose key is in `whole` keeps its elision."""

    def __init__(self, settings: Settings, whole: Container[str] = ()) -> None:
        self.settings, self._spelling, self._whole = settings, settings.spelling, whole
        self.elisions = frozenset(map(settings.key, settings.elisions))
        self._is_plain = (_PLAIN if self.elisions else _PLAIN_OR_JOINED).fullmatch
        self._longest = max(map(len, self.elisions), default=0)

    def cut(self, text: str) -> tuple[str, ...]:
        """The tokens of a text, each led by a space unless it touches the one before."""
        tokens = self._spelling.cut(text)
        return tuple(self._parted(tokens)) if self.elisions else tokens

    def words(self, text: str) -> tuple[str, ...]:
        """The tokens without their spaces."""
        if self._spelling.keeps_case and self._is_plain(text):
            return (text,)
        return tuple([token.removeprefix(" ") for token in self.cut(text)])

    def phrase(self, word: str) -> tuple[str, ...]:
        """The several words as which a word of an entry or a pattern is typed, if it is. In 1966 text none is.

        Nor is a name such as `ask:name`, which scripts give to keywords that only a link may reach.
        """
        is_simple = not self._spelling.keeps_case or (word.isalnum() and max(word) < LATIN_ENDS)
        words = () if is_simple or _PRIVATE.fullmatch(word) else self.words(word)
        return words if len(words) > 1 else ()

    def member(self, member: str | Affix) -> tuple[str | Affix, ...]:
        """A word cut as input is, so that `"Mr."` finds what it says. A stem is cut where it spans several words."""
        if isinstance(member, str):
            return self.words(member)
        if self._is_plain(member.text):
            return (member,)
        words = self.words(member.text)
        if not words or not all(map(is_word, words)) or (len(words) == 1 and not is_unspaced(words[0])):
            return (member,)
        return words if member.ending else (*words[:-1], Affix(words[-1], ending=False))

    def ways(self, element: Element) -> list[Pattern]:
        """Each way to type an element of a phrase, as an element for each word."""
        if isinstance(element, str | Affix):
            return [self.member(element)]
        if not isinstance(element, Group) or element.mark != "*":
            return [(element,)]
        cuts = [self.member(word) if isinstance(word, str | Affix) else (word,) for word in element.words]
        single = tuple([cut[0] for cut in cuts if len(cut) == 1])
        return [*[(Group("*", single),)] * bool(single), *(cut for cut in cuts if len(cut) > 1)]

    def spellings(self, phrase: Pattern) -> Iterator[tuple[Pattern, ...]]:
        """Each way to type a phrase."""
        return product(*map(self.ways, phrase))

    def _parted(self, tokens: tuple[str, ...]) -> Iterator[str]:
        """What follows an elision is led by a space, like any word: a rewrite may put `tu` in the place of `j'`."""
        fold, is_taken = self._spelling.fold, False
        for token, following in zip(tokens, (*tokens[1:], " "), strict=False):
            if is_taken:
                is_taken = False
                continue
            word = token.removeprefix(" ")
            gap, start = token[: -len(word)], 0
            while (end := self._elision_end(word, start)) and not self._is_whole(word, start):
                yield gap + word[start:end]
                gap, start = " ", end
            is_taken = fold(word[start:] + following) in self.elisions  # `l'` alone was cut in two
            yield gap + word[start:] + following * is_taken

    def _elision_end(self, word: str, start: int) -> int:
        ends = range(min(start + self._longest, len(word) - 1), start, -1)
        return next((end for end in ends if self._spelling.fold(word[start:end]) in self.elisions), 0)

    def _is_whole(self, word: str, start: int) -> bool:
        return len(word) - start < _LONGEST and self._spelling.fold(word[start:]) in self._whole


_LATIN = "[0-9A-Za-zÀ-ÖØ-öø-\u024f]+"
_PLAIN, _PLAIN_OR_JOINED = re.compile(_LATIN), re.compile(f"{_LATIN}(?:['-]{_LATIN})*")  # most words need no cutting
_PRIVATE = re.compile(r"[\w-]+(:[\w-]+)+")
_LONGEST = 100  # letters in a word that may be known whole


def tokenise(text: str, settings: Settings) -> tuple[str, ...]:
    """The words and marks of a text, as cues and locked phrases see them. `Settings.key` gives what they match by."""
    return Tokeniser(settings).words(text)
