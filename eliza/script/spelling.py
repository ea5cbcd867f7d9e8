"""The two ways to treat text: as in 1966, and as people type today.

Text is cut into *tokens*. A token is a word or a mark, led by a space unless it touches the one before,
so joining tokens gives the text back.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Protocol

from eliza.script.characters import LATIN_ENDS, SHAPES, counterpart, is_opening


class Spelling(Protocol):
    keeps_case: bool

    def normalise(self, text: str) -> str:
        """The text as this spelling reads it."""

    def cut(self, text: str) -> tuple[str, ...]:
        """The tokens of typed text."""

    def fold(self, text: str) -> str:
        """The key of a word that is already normalised."""

    def is_one_word(self, key: str) -> bool:
        """Whether a cell of a word list is a single word, and no phrase, stem or ending."""

    def tidy(self, part: str) -> str:
        """A captured part, made fit to stand in a reply."""


class Spelling1966:
    """Capitals, with `,` and `.` as words of their own and one space between words."""

    keeps_case = False
    _CHARACTERS = str.maketrans(
        {"’": "'"} | dict.fromkeys("!?", ".") | dict.fromkeys(":;–—", ",") | dict.fromkeys('"`‘‚‛“”„‟«»‹›¡¿', " ")
    )
    _BYTES = bytes(range(128)).decode().translate(_CHARACTERS).upper().encode().ljust(256)

    def normalise(self, text: str) -> str:
        if not text.isascii():  # often for these two alone
            text = text.replace("’", "'").replace("—", ",")
        if text.isascii():  # bytes translate several times faster
            return text.encode().translate(self._BYTES).decode()
        return text.translate(self._CHARACTERS).upper()

    def cut(self, text: str) -> tuple[str, ...]:
        return tuple([" " + word for word in self.words(text)])

    def words(self, text: str) -> Iterator[str]:
        return filter(None, self.normalise(text).replace(",", " , ").replace(".", " . ").split(" "))

    def fold(self, text: str) -> str:
        return text.upper()

    def is_one_word(self, key: str) -> bool:
        return " " not in key and "-" not in (key[:1], key[-1:])

    def tidy(self, part: str) -> str:
        return part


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
    _TOKEN = re.compile(
        r"""[ ]? (?: e m* (?: z e m* )*+ | f f? | [0\#*] m? k                      # an emoji, a flag, a keycap
                   | u [mz]*+                                                      # a letter of unspaced text
                   | a{2,8}:// [^ ]* [a0m/]                                        # https://example.org/a
                   | [a0][a0m._+-]{0,63}+ @ [a0m-]++ (?: \.[a0m-]++ )+             # anna@example.org
                   | (?: a\. ){2,}+ (?![a0])                                       # e.g.
                   | [a0][a0mz]*+ (?: (?: ['/&_·-] | (?<=0)[.,:](?=0) ) [a0][a0mz]*+ )*+   # don't  e-mail  3.50
                   | [^ ] m*+ )""",
        re.VERBOSE,
    )
    _PAIRS = ("()", "[]", "«»")
    _ENCLOSING = re.compile('[]["()«»“”„]')

    def normalise(self, text: str) -> str:
        if text.isascii() and text.isprintable():
            return text.replace("`", "'")
        return unicodedata.normalize("NFC", text.translate(self._CHARACTERS) if self._ODD.search(text) else text)

    def cut(self, text: str) -> tuple[str, ...]:
        if text.isascii():  # most of what stands between spaces is a word, with one mark or none
            if text.isalnum():
                return (" " + text,)
            if text[:-1].isalnum() and text[-1] in ",.?!":
                return (" " + text[:-1], text[-1])
            if " " in text and text.replace(" ", "").isalnum():  # a script's phrase
                return tuple([" " + word for word in text.split()])
        text = " " + " ".join(self.normalise(text).split())
        return tuple([text[token.start() : token.end()] for token in self._TOKEN.finditer(text.translate(SHAPES))])

    def fold(self, text: str) -> str:
        """Capitals, in which `İ` is `I`, as `ı` and `i` are, and an emoji is the same in colour or not."""
        if text.isascii():
            return text.upper()
        return text.casefold().upper().replace("I\u0307", "I").replace("\ufe0f", "").replace("\ufe0e", "") or text

    def is_one_word(self, key: str) -> bool:
        return self._is_plain_word(key) or (self.cut(key) == (" " + key,) and key != "-")

    def _is_plain_word(self, text: str) -> bool:
        return text.isalnum() and (text.isascii() or max(text) < LATIN_ENDS or "u" not in text.translate(SHAPES))

    def tidy(self, part: str) -> str:
        """Drop the closing punctuation, and any bracket or quotation mark whose partner was cut away."""
        if self._ENCLOSING.search(part):
            lone = "".join(pair for pair in self._PAIRS if part.count(pair[0]) != part.count(pair[1]))
            lone += '"“”„' * (sum(map(part.count, '"“”„')) % 2)
            part = " ".join(part.translate(dict.fromkeys(map(ord, lone))).split())
        if not part.isascii():
            part = self._tidy_other_scripts(part)
        return part.rstrip(" .?!,;:…")

    def _tidy_other_scripts(self, part: str) -> str:
        end = len(part)
        while end and (counterpart(part[end - 1]) or part[end - 1]) in " .?!,;:…":
            end -= 1
        part = part[:end]
        marks = {each: unicodedata.category(each) for each in set(part) if not each.isascii() and each not in "„‚"}
        opened, closed = (sum(part.count(each) for each in marks if marks[each] == kind) for kind in ("Ps", "Pe"))
        lone = [each for each, kind in marks.items() if kind in ("Ps", "Pe") and opened != closed]
        lone += [each for each in marks if is_opening(each) and "?" not in part and "!" not in part]
        return " ".join(part.translate(dict.fromkeys(map(ord, lone))).split()) if lone else part


SPELLINGS: dict[str, Spelling] = {"1966": Spelling1966(), "modern": ModernSpelling()}


@lru_cache(maxsize=1 << 16)
def key_of(word: str, text: str) -> str:
    """What a script's word is compared by, under the named spelling. Two words with one key are the same word."""
    return SPELLINGS[text].fold(SPELLINGS[text].normalise(word))


def is_word(token: str) -> bool:
    """Whether a token is more than punctuation."""
    return token[-1:].isalnum() or any(map(str.isalnum, token))
