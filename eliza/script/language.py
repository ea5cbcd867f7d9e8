"""The forms in which a script describes its language: rewrites, word classes, tables and word lists."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from eliza.script.note import Noted
from eliza.script.rules import Affix, Part, Pattern


class Options(NamedTuple):
    """What a rewrite or a word class does besides, and in what company a rewrite applies."""

    keys: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    sets: tuple[str, ...] = ()
    clears: tuple[str, ...] = ()
    after: Pattern = ()
    before: Pattern = ()
    quiet: bool = False
    plain: bool = False

    def within(self, outer: "Options") -> "Options":
        """These options added to those of the enclosing form."""
        return Options(
            outer.keys + self.keys,
            outer.tags + self.tags,
            outer.sets + self.sets,
            outer.clears + self.clears,
            self.after or outer.after,
            self.before or outer.before,
            self.quiet or outer.quiet,
            self.plain or outer.plain,
        )


@dataclass(frozen=True)
class Rewrite(Noted):
    """`(phrase = becomes)`. With `becomes` None the phrase stays as typed, which makes the rule an exception."""

    phrase: Pattern
    becomes: tuple[str | Affix | Part, ...] | None = None
    options: Options = Options()


@dataclass(frozen=True)
class Include(Noted):
    """Columns of a word list, counted from 1: the words, and perhaps what they become."""

    name: str
    columns: tuple[int, ...]


@dataclass(frozen=True)
class Rewrites(Noted):
    """`(@rewrite ...)`, which acts on the input, or `(@echo ...)`, which acts only on captured parts."""

    rules: tuple[Rewrite | Include, ...]
    options: Options = Options()
    echo: bool = False


@dataclass(frozen=True)
class WordClass(Noted):
    """`(@words ...)`: words, stems and endings that raise a keyword, carry a tag or set a flag."""

    members: tuple[str | Affix | Include, ...]
    options: Options = Options()


@dataclass(frozen=True)
class Change(Noted):
    """A row of a table: a whole word, a beginning or an ending, and the letters that replace it."""

    old: str | Affix
    new: str


@dataclass(frozen=True)
class Table(Noted):
    """`(@table NAME ...)`. With `spare_names`, a word that has a capital is left alone."""

    name: str
    changes: tuple[Change, ...]
    spare_names: bool = False


@dataclass(frozen=True)
class WordList(Noted):
    """The text of an included file: tab-separated columns, with `#` before a comment line."""

    name: str
    text: str

    @cached_property
    def rows(self) -> list[list[str]]:
        """The cells of each row, without the spaces round them."""
        text = self.text
        if any(stray in f"\n{text}\n" for stray in (" \t", "\t ", " \n", "\n ")):
            text = "\n".join("\t".join(cell.strip() for cell in line.split("\t")) for line in text.split("\n"))
        return [line.split("\t") for line in text.split("\n") if line and line[0] != "#"]


def word_or_affix(text: str) -> str | Affix:
    """Read `-ing` as an ending, `friend-` as a beginning, and anything else as a word."""
    if text.startswith("-") == text.endswith("-"):
        return text
    return Affix(text[1:], ending=True) if text.startswith("-") else Affix(text[:-1], ending=False)
