"""The dictionary of a script that describes its language: stems, endings, classes, letters alike, capitals."""

from collections.abc import Iterator, Sequence
from itertools import chain

from eliza.engine.scan import Dictionary
from eliza.engine.vocabulary import Vocabulary
from eliza.engine.words import ANY_WORD, AT_EDGE, LOOSE, MEMO_SIZE, Marks, Memo, Raised, Reading, Text, Word, tag_mark
from eliza.script.characters import is_emoji, is_opening, stand_ins
from eliza.script.language import Options
from eliza.script.model import Script
from eliza.script.spelling import is_word


class Lexicon(Dictionary):
    def __init__(self, script: Script, *, memo: bool) -> None:
        super().__init__(script, memo=memo)
        self.vocabulary = Vocabulary(script)
        self.tokeniser, self.alike = self.vocabulary.tokeniser, self.vocabulary.alike
        self._fold, self._is_modern = self.settings.spelling.fold, self.settings.spelling.keeps_case
        self.tags = Memo(self._tags).__getitem__
        self._raised = Memo(self._raised_by, MEMO_SIZE * memo).__getitem__
        self.reading = Memo(self._reading, MEMO_SIZE * memo).__getitem__
        self._chunk = Memo(self._readings, MEMO_SIZE * memo).__getitem__

    def read(self, text: str) -> Iterator[Reading]:
        return chain.from_iterable(map(self._chunk, text.split(" ")))

    def add_options(self, reading: Reading, options: Options) -> None:
        """Give a reading the keywords and the changes of flags that a class or a rewrite names."""
        key = self.settings.key
        for keyword in self._raised(options.keys):
            if keyword not in reading.keywords:
                reading.keywords += (keyword,)
        if options.sets or options.clears:
            reading.flags += ((frozenset(map(key, options.clears)), frozenset(map(key, options.sets))),)

    def placed(self, words: Text, typed: Word) -> tuple[Word, ...]:
        """The words where the typed one stood: if it touched a bracket or a quotation mark, so do they."""
        if words and not typed.token.startswith(" "):
            return (self.word(words[0].token.lstrip()), *words[1:])
        return tuple(words)

    def _raised_by(self, words: tuple[str, ...]) -> list[Raised]:
        key = self.settings.key
        return [(entry.rank, key(entry.word)) for entry in map(self.directory.find, map(key, words)) if entry]

    def _tags(self, tags: tuple[str, ...]) -> Marks:
        return frozenset([tag_mark(self.settings.key(tag)) for tag in tags])

    def _readings(self, chunk: str) -> tuple[Reading, ...]:
        return tuple(map(self.reading, self.tokeniser.cut(chunk)))

    def _word(self, token: str) -> Word:
        vocabulary, spelled = self.vocabulary, token.removeprefix(" ")
        key = self._fold(spelled)
        others = vocabulary.spellings.others(key)
        keys = [key, *others] if others and not vocabulary.knows(key) else [key]
        found = [ANY_WORD if key.isalnum() or is_word(key) else AT_EDGE]
        if self._is_modern and not key.isascii():
            keys += stand_ins(key)
            found += [LOOSE] * (is_emoji(key) or is_opening(key))
        plain, entry = self.alike.plain(key), None
        stems = vocabulary.stems.marks(key, plain)
        for each in keys:
            entry = entry or self.directory.find(each)
            found += vocabulary.lists(each)
        marks = frozenset([*found, *keys, *stems, *vocabulary.endings.marks(key, plain)])
        for owner in (entry, *vocabulary.classes(marks)):
            if owner and owner.tags:
                marks |= self.tags(owner.tags)
        word = Word(token, key, marks, entry)
        if others:
            word.forms = marks.union(others)
        if self._is_modern and spelled[:1].isupper() and spelled[1:] == spelled[1:].lower():
            is_common = not entry.word.istitle() if entry and not entry.cues else any(map(vocabulary.is_common, keys))
            if (is_common or stems) and key not in vocabulary.names:
                word.lowered = self.settings.lowered(token)
        return word

    def _reading(self, token: str) -> Reading:
        reading = super()._reading(token)
        (word,) = reading.typed
        if word.entry:
            reading.becomes = self.placed(reading.becomes, word) if reading.line is not None else reading.becomes
            if word.entry.cues:
                reading.keywords = ()
        for options in self.vocabulary.classes(word.marks):
            self.add_options(reading, options)
        return reading

    def _written(self, word: str) -> tuple[Word, ...]:
        if not self._is_modern:
            return super()._written(word)
        return tuple(map(self.word, (word,) if word in (",", ".", ";", ":", "?", "!") else self.tokeniser.cut(word)))


def uncapitalised(text: Text) -> Text:
    """The text, whose first word loses a capital that it owes only to starting a sentence."""
    for index, word in enumerate(text):
        if word.lowered:
            lowered = word.copy()
            lowered.token = word.lowered
            return [*text[:index], lowered, *text[index + 1 :]]
        if LOOSE not in word.marks:
            break
    return text


def result_of(readings: Sequence[Reading]) -> list[Word]:
    return [word for reading in readings for word in reading.becomes]
