"""The scan: each typed word is looked up and substituted, once, and the text is cut at its delimiters."""

from collections.abc import Iterable, Iterator

from eliza.engine.directory import Directory
from eliza.engine.words import MEMO_SIZE, Memo, Raised, Reading, Text, Word, tag_mark
from eliza.script.model import Script
from eliza.script.spelling import Spelling1966

Clause = tuple[Text, list[Raised]]  # its words after substitution, and its keywords in the order typed
_SPELLING = Spelling1966()


class Dictionary:
    """Every word is looked up in the directory. The memos in front of it only save asking twice."""

    has_spaced_words = False  # whether the script has yet put a word with a space in it into a text

    def __init__(self, script: Script, *, memo: bool) -> None:
        self.directory, self.settings = Directory(script), script.settings
        self._delimiters = frozenset(map(self.settings.key, self.settings.delimiters))
        self.word = Memo(self._word, MEMO_SIZE * memo).__getitem__
        self.written = Memo(self._written, MEMO_SIZE * memo).__getitem__
        self._by_key = Memo(self._key_reading, MEMO_SIZE * memo).__getitem__

    def read(self, text: str) -> Iterator[Reading]:
        """A reading for each typed word, made only when it is asked for: a scan seldom reaches the end."""
        return map(self._by_key, _SPELLING.words(text))

    def _word(self, token: str) -> Word:
        key = token[1:]
        entry = self.directory.find(key)
        marks = [key, *map(tag_mark, entry.tags)] if entry else [key]
        return Word(token, key, frozenset(marks), entry)

    def _key_reading(self, key: str) -> Reading:
        if key in self._delimiters or self.directory.find(key):
            return self._reading(" " + key)
        return Reading((Word(" " + key, key, frozenset((key,))),))  # most words mean nothing to the script

    def _reading(self, token: str) -> Reading:
        word = self._word(token)
        reading, entry = Reading((word,)), word.entry
        if not self._delimiters.isdisjoint(word.marks):
            reading.delimiter = True
        elif entry:
            if entry.is_keyword:
                reading.keywords = ((entry.rank, self.settings.key(entry.word)),)
            if entry.substitute is not None:
                reading.becomes, reading.line = self.written(entry.substitute), entry.note.line
        return reading

    def _written(self, word: str) -> tuple[Word, ...]:
        """What a word of the script puts into the text. It is never cut, even where a quotation mark left a space."""
        self.has_spaced_words |= " " in word
        return (self.word(" " + word),)


def clauses(readings: Iterable[Reading], *, to_keyword: bool = False) -> list[Clause]:
    """The text between delimiters, empty or not, and at least one. `to_keyword` stops at the first with a keyword."""
    found: list[Clause] = []
    text: list[Word] = []
    raised: list[Raised] = []
    for reading in readings:
        if reading.delimiter:
            if raised and to_keyword:
                break
            found.append((text, raised))
            text, raised = [], []
        else:
            text += reading.becomes
            if reading.keywords:
                raised += reading.keywords
    found.append((text, raised))
    return found
