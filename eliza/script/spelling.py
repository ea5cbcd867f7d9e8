"""The two ways to treat text: as in 1966, and as people type today.

Text is cut into *tokens*. A token is a word or a mark, led by a space unless it touches the one before,
so joining tokens gives the text back.
"""

import re
import unicodedata
from functools import lru_cache
from typing import Protocol


class Spelling(Protocol):
    keeps_case: bool

    def normalise(self, text: str) -> str:
        """The text as this spelling reads it."""

    def cut(self, text: str) -> tuple[str, ...]:
        """The tokens of typed text."""

    def cut_written(self, word: str) -> tuple[str, ...]:
        """The tokens that a word of the script puts into the text."""

    def tidy(self, part: str) -> str:
        """A captured part, made fit to stand in a reply."""


class Spelling1966:
    """Capitals, with `,` and `.` as words of their own and one space between words."""

    keeps_case = False
    _CHARACTERS = str.maketrans(
        {"’": "'"} | dict.fromkeys("!?", ".") | dict.fromkeys(":;–—", ",") | dict.fromkeys('"`‘‚‛“”„‟«»‹›¡¿', " ")
    )

    def normalise(self, text: str) -> str:
        return text.translate(self._CHARACTERS).upper()

    def cut(self, text: str) -> tuple[str, ...]:
        if text.isalnum():
            return (" " + text.upper(),)
        spaced = self.normalise(text).replace(",", " , ").replace(".", " . ")
        return tuple([" " + word for word in spaced.split(" ") if word])

    def cut_written(self, word: str) -> tuple[str, ...]:
        return (" " + word,)  # never cut again, even where a quotation mark left a space in it

    def tidy(self, part: str) -> str:
        return part


class _Shapes(dict[int, str]):
    """Maps digits to `0`, and letters with their marks to `a`: `\\w` alone would cut Hindi at every vowel sign."""

    def __missing__(self, code: int) -> str:
        category = unicodedata.category(chr(code))
        is_letter = category[0] in "LMN" or code in (0x200C, 0x200D)
        shape = "0" if category == "Nd" else "a" if is_letter else chr(code)
        if code < 0x3000:
            self[code] = shape
        return shape


class ModernSpelling:
    """Words as they were typed, with every mark a token that remembers what it touched."""

    keeps_case = True
    _CHARACTERS = str.maketrans(
        dict.fromkeys("’‘ʼ´`‛", "'")
        | dict.fromkeys("\u2010\u2011", "-")
        | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
        | dict.fromkeys(map(chr, [*range(0x20), *range(0x7F, 0xA0)]), " ")
    )
    _ODD = re.compile(f"[{''.join(map(chr, _CHARACTERS))}]")  # searching is far faster than translating
    _SHAPES = _Shapes()
    _TOKEN = re.compile(
        r"""[ ]? (?: a{2,8}:// [^ ]* [a0/]                                         # https://example.org/a
                   | [a0][a0._+-]{0,63}+ @ [a0-]++ (?: \.[a0-]++ )+                # anna@example.org
                   | (?: a\. ){2,}+ (?![a0])                                       # e.g.
                   | [a0]++ (?: (?: ['/&_·-] | (?<=0)[.,:](?=0) ) [a0]++ )*+       # don't  e-mail  3.50
                   | [^ ] [\ufe0f]? )""",
        re.VERBOSE,
    )
    _PAIRS = ("()", "[]", "«»")
    _ENCLOSING = re.compile('[]["()«»“”„]')

    def normalise(self, text: str) -> str:
        if text.isascii() and text.isprintable():
            return text.replace("`", "'")
        return unicodedata.normalize("NFC", text.translate(self._CHARACTERS) if self._ODD.search(text) else text)

    def cut(self, text: str) -> tuple[str, ...]:
        if text.isalnum() and (text.isascii() or text == self.normalise(text)):
            return (" " + text,)
        text = " " + " ".join(self.normalise(text).split())
        return tuple(
            [text[token.start() : token.end()] for token in self._TOKEN.finditer(text.translate(self._SHAPES))]
        )

    def cut_written(self, word: str) -> tuple[str, ...]:
        return (word,) if word in (",", ".", ";", ":", "?", "!") else self.cut(word)

    def tidy(self, part: str) -> str:
        """Drop the closing punctuation, and any bracket or quotation mark whose partner was cut away."""
        if self._ENCLOSING.search(part):
            lone = "".join(pair for pair in self._PAIRS if part.count(pair[0]) != part.count(pair[1]))
            lone += '"“”„' * (sum(map(part.count, '"“”„')) % 2)
            part = " ".join(part.translate(dict.fromkeys(map(ord, lone))).split())
        return part.rstrip(" .?!,;:…")


SPELLINGS: dict[str, Spelling] = {"1966": Spelling1966(), "modern": ModernSpelling()}


@lru_cache(maxsize=1 << 16)
def key_of(word: str, text: str) -> str:
    """What a script's word is compared by, under the named spelling. Two words with one key are the same word."""
    return SPELLINGS[text].normalise(word).upper()


def is_word(token: str) -> bool:
    """Whether a token is more than punctuation."""
    return token[-1:].isalnum() or any(map(str.isalnum, token))
