"""What kind of character each is, by Unicode's properties."""

import unicodedata
from functools import lru_cache

LATIN_ENDS = "\u0250"


def _has(character: str, properties: str) -> bool:
    import regex  # slow to import, and plain Latin text does without it

    return regex.match(properties, character) is not None


class _Shapes(dict[int, str]):
    """A table for `str.translate` that leaves ASCII marks as they are, and gives any other character its kind:

    `a` a letter, `0` a digit, `u` a letter of a script that is written without spaces, `m` a mark that joins the
    character before, `z` the zero-width joiner, `k` a keycap, `e` an emoji, `f` half a flag, `~` anything else.
    """

    def __missing__(self, code: int) -> str:
        shape = self._shape(chr(code))
        if len(self) < 1 << 16:
            self[code] = shape
        return shape

    @staticmethod
    def _shape(character: str) -> str:
        category = unicodedata.category(character)
        if category == "Nd":
            return "0"
        if category[0] in "LN":
            is_caseless = category not in ("Lu", "Ll") and character >= LATIN_ENDS
            is_unspaced = is_caseless and _has(character, r"[\p{lb=ID}\p{lb=CJ}\p{lb=NS}\p{lb=SA}]")
            return "u" if is_unspaced else "a"
        if character.isascii() or character == "·":
            return character
        if category[0] == "P" or category == "Sc":
            return "~"
        if joiner := {"\u200d": "z", "\u20e3": "k"}.get(character):
            return joiner
        if category[0] == "M" or _has(character, r"\p{Grapheme_Cluster_Break=Extend}"):
            return "m"
        if _has(character, r"\p{Regional_Indicator}"):
            return "f"
        return "e" if _has(character, r"\p{Extended_Pictographic}") else "~"


SHAPES = _Shapes()


def is_unspaced(token: str) -> bool:
    return not token.isascii() and SHAPES[ord(token[0])] == "u"


def is_emoji(token: str) -> bool:
    return not token.isascii() and (SHAPES[ord(token[0])] in "ef" or SHAPES[ord(token[-1])] == "k")


def is_opening(token: str) -> bool:
    """Whether it opens a question or an exclamation, as `¿` does."""
    return len(token) == 1 and not token.isascii() and _is_inverted(token)


def _is_inverted(mark: str) -> bool:
    return unicodedata.category(mark) == "Po" and unicodedata.name(mark, "").startswith("INVERTED ")


@lru_cache(maxsize=1024)
def counterpart(mark: str) -> str:
    """The ASCII mark that does the work of another script's closing one: `.` for `。`, and `?` for `؟`. Else ""."""
    if mark.isascii() or unicodedata.category(mark) != "Po" or not _has(mark, r"\p{Terminal_Punctuation}"):
        return ""
    name = unicodedata.name(mark, "")
    named = (own for word, own in _NAMED if word in name)
    return next(named, "." if _has(mark, r"\p{Sentence_Terminal}") else ",")


_NAMED = (("QUESTION", "?"), ("EXCLAMATION", "!"), ("SEMICOLON", ";"), ("COLON", ":"))


def stand_ins(key: str) -> list[str]:
    """What else a mark counts as: its counterpart; for an emoji, itself with no skin tone, and its first picture."""
    if key.isascii() or key.isalnum():
        return []
    if is_emoji(key) and SHAPES[ord(key[0])] == "e":
        untoned = "".join(each for each in key if unicodedata.category(each) != "Sk")
        return [each for each in dict.fromkeys([untoned, key[0]]) if each != key]
    return [own] if len(key) == 1 and (own := counterpart(key)) else []
