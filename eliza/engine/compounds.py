"""Phrases that stand for a word: as a keyword, as a member of a class, or as a delimiter.

They are found in the input as typed, and add to what substitutions and rewrites make of their words.
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from eliza.engine.lexicon import Lexicon, result_of
from eliza.engine.phrases import Phrases
from eliza.engine.rewrites import TAKEN, tagged
from eliza.engine.words import Reading, marks_for
from eliza.script.language import Options, Rewrite, Rewrites
from eliza.script.model import Script
from eliza.script.rules import Entry, Pattern


class _Compound(NamedTuple):
    order: int
    options: Options
    is_delimiter: bool = False


def _entries(script: Script, lexicon: Lexicon) -> Iterator[tuple[Entry, Pattern]]:
    """The entries whose word is typed as several."""
    return (
        (entry, words) for entry in script.entries if not entry.cues and (words := lexicon.tokeniser.phrase(entry.word))
    )


def substitutions(script: Script, lexicon: Lexicon) -> Rewrites:
    """A phrase's substitute, as the rewrite that it amounts to."""
    own = [entry for entry, _ in _entries(script, lexicon)]
    return Rewrites(
        tuple(Rewrite((it.word,), (it.substitute,), note=it.note) for it in own if it.substitute is not None)
    )


class Compounds:
    def __init__(self, script: Script, lexicon: Lexicon, *, memo: bool) -> None:
        self._lexicon, self._phrases = lexicon, Phrases[_Compound](memo=memo)
        self._order = count()
        for entry, words in _entries(script, lexicon):
            tags = entry.tags if entry.substitute is None else ()  # as with a word, tags do not pass to the substitute
            self._file(words, Options((entry.word,) * entry.is_keyword, tags))
        for words, options in lexicon.vocabulary.class_phrases:
            self._file(words, options)
        for words in filter(None, map(lexicon.tokeniser.phrase, script.settings.delimiters)):
            self._file(words, Options(), is_delimiter=True)

    def __bool__(self) -> bool:
        return bool(self._phrases)

    def _file(self, words: Pattern, options: Options, *, is_delimiter: bool = False) -> None:
        compound = _Compound(next(self._order), options, is_delimiter)
        self._phrases.add([marks_for(word, self._lexicon.settings) for word in words], compound)

    def apply(self, typed: list[Reading], readings: list[Reading]) -> None:
        """Change the rewritten `readings` in place. Of equal keywords at one word, the longest phrase's comes first."""
        for compounds, start, end in self._phrases.find([reading.typed[0].forms for reading in typed]):
            while readings[start] is TAKEN:
                start -= 1
            own = [at for at in range(start, end) if readings[at] is not TAKEN]
            for at in own:
                readings[at] = readings[at].copy()
            for _, options, is_delimiter in sorted(compounds, reverse=True):
                if not is_delimiter:
                    self._add([readings[at] for at in own], options)
                elif all(readings[at].line is None or len(readings[at].typed) == 1 for at in own):
                    for at in own:  # as with a word, a rewrite that takes it whole spares it
                        readings[at].delimiter = True

    def _add(self, readings: list[Reading], options: Options) -> None:
        first = readings[0]
        if not first.is_quiet:
            keywords, first.keywords = first.keywords, ()
            self._lexicon.add_options(first, options)
            first.keywords += keywords
        words = result_of(readings)
        tags = self._lexicon.tags(options.tags)
        remaining = iter(tagged(words, tags, each_word=False) if tags else words)
        for reading in readings:
            reading.delimiter = False
            reading.becomes = tuple([next(remaining) for _ in reading.becomes])
