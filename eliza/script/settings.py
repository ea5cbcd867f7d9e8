"""A script's named settings. Each stands alone, and each defaults to what the 1966 program did."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from eliza.script.note import Note, Noted
from eliza.script.spelling import SPELLINGS, Spelling, key_of

VERSION = 1  # of the extended notation

# The settings that take one of a few words. Their names in a script have "-" for "_".
CHOICES = {
    "text": ("1966", "modern"),
    "keystack": ("1966", "sorted"),
    "no_match": ("message", "next-key"),
    "clauses": ("first", "each"),
    "recall": ("1966", "always"),
}
LISTS = ("delimiters", "messages", "greetings", "farewell", "quit", "elisions")
NUMBERS = ("cued_rank", "threshold", "per_word", "offer", "slips")


@dataclass(frozen=True)
class Settings(Noted):
    """docs/notation.md describes each. `extended` is true of a script that opens with `(@settings ...)`."""

    extended: bool = False
    text: str = "1966"
    language: str = "en"
    delimiters: tuple[str, ...] = (",", ".", "BUT")
    messages: tuple[str, ...] = ("PLEASE CONTINUE", "HMMM", "GO ON , PLEASE", "I SEE")
    greetings: tuple[str, ...] = ()
    farewell: tuple[str, ...] = ()
    quit: tuple[str, ...] = ()
    alike: tuple[tuple[str, str], ...] = ()
    first: str = ""
    keystack: str = "1966"
    no_match: str = "message"
    clauses: str = "first"
    recall: str = "1966"
    notes: Mapping[str, Note] = field(default_factory=dict, compare=False, repr=False)
    cued_rank: int | None = None
    threshold: int = 1
    per_word: int = 0
    offer: int | None = None
    slips: int = 0
    elisions: tuple[str, ...] = ()

    @property
    def spelling(self) -> Spelling:
        return SPELLINGS[self.text]

    def key(self, word: str) -> str:
        """What a word is compared by: `Mother` and `MOTHER` have one key."""
        return key_of(word, self.text)

    def capitalised(self, text: str) -> str:
        return ("İ" if text[:1] == "i" and self._has_dotless_i else text[:1].title()) + text[1:]

    def lowered(self, text: str) -> str:
        return (text.replace("I", "ı") if self._has_dotless_i else text).replace("İ", "i").lower()

    @property
    def _has_dotless_i(self) -> bool:
        """The two languages for which Unicode's SpecialCasing.txt pairs `i` with `İ`."""
        return self.language.lower().partition("-")[0] in ("tr", "az")


# What `(@settings)` alone gives.
MODERN = Settings(
    extended=True,
    text="modern",
    delimiters=(",", ".", "?", "!", ";", ":", "–", "—", "…", "but"),
    messages=("Please continue.", "Hmmm.", "Go on, please.", "I see."),
)


def defaults(text: str) -> Settings:
    """What a settings form with this `text` starts from."""
    return MODERN if text == "modern" else Settings(extended=True)
