"""Turns typed text into readings: all that the script says about each word, worked out once."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial, reduce
from itertools import chain
from operator import iconcat
from typing import cast

from eliza.engine.alike import Spellings
from eliza.engine.contexts import ANYWHERE
from eliza.engine.directory import Directory
from eliza.engine.locks import context_of
from eliza.engine.rewriter import TAKEN, Rewriter
from eliza.engine.rewriting import Phrase, RewriteIndex, as_cut
from eliza.engine.sieve import Sieve
from eliza.engine.tables import Tables, swap_affix
from eliza.engine.vocabulary import members, vocabulary_of
from eliza.engine.words import ANY_WORD, AT_EDGE, MEMO_SIZE, Marks, Memo, Reading, Word, tag_mark
from eliza.script.language import Options
from eliza.script.model import Script
from eliza.script.rules import Affix, Entry, Part
from eliza.script.spelling import is_word

_FITTINGS = 4000  # sets of contexts for which one word keeps its rewrites


class Lexicon:
    """Every lookup of an entry goes to the directory. The memos in front of it only save asking twice."""

    def __init__(self, script: Script, *, memo: bool) -> None:
        self._script, self._settings, self._spelling = script, script.settings, script.settings.spelling
        self.directory = Directory(script)
        self.vocabulary = vocabulary_of(script)
        self._has_alike = bool(self.vocabulary.alike)
        self._entry_words = _entry_words(script) if self._has_alike else {}
        self._entry_spellings = Spellings(self.vocabulary.alike, self._entry_words)
        self.sieve = Sieve(script)
        self.tables = Tables(script.tables, script.settings)
        self.has_echoes = bool(self.vocabulary.echoes)
        self._delimiters = frozenset(map(self._settings.key, self._settings.delimiters))
        self.reads_ahead = bool(
            script.locked or script.settings.first or self.vocabulary.rewrites or self.vocabulary.has_flags
        )
        size = MEMO_SIZE * memo
        self.word = Memo(self._word, size).__getitem__
        self._tag_marks = Memo(self._marks_of_tags).__getitem__
        self.written = Memo(self._written, size).__getitem__
        chunks, applied = Memo(self._read_chunk, size), Memo(self._apply_phrase, size)
        self._reading = Memo(self._read_token, size, users=(chunks, applied)).__getitem__  # both hold readings
        self._chunk = chunks.__getitem__
        self.rewriter = Rewriter(applied.__getitem__, self.vocabulary.contexts, self.vocabulary.alike)

    def read(self, text: str) -> Iterator[Reading]:
        """A reading for each typed word and mark, made only when it is asked for: a scan seldom reaches the end."""
        return chain.from_iterable(map(self._chunk, text.split(" ")))

    def read_all(self, text: str) -> list[Reading]:
        """All that `read` would give, at less cost."""
        return reduce(iconcat, map(self._chunk, text.split(" ")), [])

    def rewrite(self, readings: list[Reading]) -> list[Reading]:
        """The readings, with each phrase that a rule fits made into one."""
        readings = readings.copy()
        self.rewriter.run(readings)
        return [reading for reading in readings if reading is not TAKEN]

    def echo(self, words: Sequence[Word]) -> list[Reading]:
        """A captured part under the @echo rules."""
        for word in words:
            if word.as_echo is None:
                word.as_echo = self._with_rewrites(Reading((word,)), self.vocabulary.echoes)
        return self.rewrite([word.as_echo for word in words if word.as_echo])

    def _written(self, word: str) -> tuple[Word, ...]:
        """The words that a word of the script puts into the text."""
        return tuple(map(self.word, self._spelling.cut_written(word)))

    def _read_chunk(self, chunk: str) -> tuple[Reading, ...]:
        return tuple(map(self._reading, self._spelling.cut(chunk)))

    def _word(self, token: str) -> Word:
        spelled = token.removeprefix(" ")
        key, vocabulary = spelled.upper(), self.vocabulary
        others = self._others(key) if self._has_alike else []
        keys = [key, *others] if others and not self._knows(key) else [key]
        marks = [*keys, ANY_WORD if is_word(key) else AT_EDGE, *vocabulary.affixes(key)]
        entry, classes = self._entry(keys), vocabulary.classes(marks)
        if entry and entry.tags:
            marks += self._tag_marks(entry.tags)
        for options in classes:
            marks += self._tag_marks(options.tags)
        own = frozenset(marks)
        word = Word(token, key, own, own.union(others) if others else own, self.sieve.bits(own))
        word.entry, word.classes = entry, classes or ()
        if " " in spelled:  # SPEC section 5: such a word is cut at its spaces when it is copied
            word.echo = "".join(" " + piece for piece in spelled.split(" ") if piece)
        if self._spelling.keeps_case and spelled[:1].isupper() and spelled[1:] == spelled[1:].lower():
            common = not entry.word.istitle() if entry else any(map(vocabulary.is_common, keys))
            has_stem = any(mark.startswith("stem:") for mark in marks)
            if (common or has_stem) and not vocabulary.is_name(key):
                word.lowered = Word(token.lower(), key, word.marks, word.forms, self.sieve.bits(own))
        return word

    def _others(self, key: str) -> list[str]:
        """The script's accented words for which this one may have been typed."""
        others = self._entry_spellings.others(key) + self.vocabulary.spellings.others(key)
        return others and list(dict.fromkeys(others))

    def _knows(self, key: str) -> bool:
        return key in self._entry_words or self.vocabulary.knows(key)

    def _entry(self, keys: Iterable[str]) -> Entry | None:
        for key in keys:
            if entry := self.directory.find(key):
                return entry
        return None

    def _marks_of_tags(self, tags: tuple[str, ...]) -> list[str]:
        return [tag_mark(self._settings.key(tag)) for tag in tags]

    def _read_token(self, token: str) -> Reading:
        word = self._word(token)
        reading = Reading((word,))
        reading.delimiter = not self._delimiters.isdisjoint(word.marks)
        entry = None if reading.delimiter else word.entry
        if entry and entry.is_keyword and not entry.cues:
            reading.keywords = ((entry.rank, self._settings.key(entry.word)),)
        for options in word.classes:
            self._add_effects(reading, options)
        if entry and entry.substitute is not None:
            reading.becomes, reading.line = self._placed(self.written(entry.substitute), word), entry.note.line
        if self.reads_ahead:
            reading = self._with_rewrites(reading, self.vocabulary.rewrites)
            if locks := self.vocabulary.locks(word.forms):
                reading.locks, reading.lock_contexts = locks, self.vocabulary.contexts.bits(map(context_of, locks))
                reading.contexts |= reading.lock_contexts
            if reading.flags:
                reading.contexts |= ANYWHERE
        return reading

    def _with_rewrites(self, reading: Reading, index: RewriteIndex) -> Reading:
        """Apply the rule that needs this word alone, and note the longer ones that would outrank it."""
        word, contexts = reading.typed[0], self.vocabulary.contexts
        phrases = index.candidates(word)
        if phrases and phrases[-1].is_alone:
            alone = phrases.pop()
            if alone.is_whole_word or reading.line is None:  # an entry's substitute is more exact than an ending
                plain, reading = reading, self._apply_phrase((alone, reading))
                reading.plain = plain
        reading.precedes, reading.follows = contexts.sides(word.forms)
        if phrases:
            reading.contexts = contexts.bits([phrase.context for phrase in phrases])
            reading.trials = Memo(partial(self.rewriter.trials, reading, phrases), _FITTINGS)
        return reading

    def _apply_phrase(self, phrase_and_readings: tuple[object, ...]) -> Reading:
        phrase = cast(Phrase, phrase_and_readings[0])
        taken = [each.plain or each for each in cast(tuple[Reading, ...], phrase_and_readings[1:])]
        reading = Reading(tuple(each.typed[0] for each in taken))
        reading.line = phrase.rule.note.line
        if not phrase.options.quiet:
            reading.keywords = tuple(keyword for each in taken for keyword in each.keywords)
            reading.flags = tuple(change for each in taken for change in each.flags)
        self._add_effects(reading, phrase.options)
        if phrase.rule.becomes is not None:
            reading.becomes = self._placed(self._output(phrase, reading.typed), reading.typed[0])
        if tags := frozenset(self._tag_marks(phrase.options.tags)):
            reading.becomes = tuple(self._tagged(word, tags) for word in reading.becomes)
        return reading

    def _add_effects(self, reading: Reading, options: Options) -> None:
        key = self._settings.key
        for word in options.keys:
            entry = self.directory.find(key(word))
            if entry and (keyword := (entry.rank, key(entry.word))) not in reading.keywords:
                reading.keywords += (keyword,)
        if options.sets or options.clears:
            reading.flags += ((frozenset(map(key, options.clears)), frozenset(map(key, options.sets))),)

    def _output(self, phrase: Phrase, typed: tuple[Word, ...]) -> list[Word]:
        """What the right side of a rewrite makes of the words that its left side took."""
        affixed = [(word, it) for word, it in zip(typed, phrase.elements, strict=True) if isinstance(it, Affix)]
        output: list[Word] = []
        for item in phrase.rule.becomes or ():
            if isinstance(item, Part):
                start = len(as_cut(phrase.rule.phrase[: item.number - 1], self._settings))
                end = len(as_cut(phrase.rule.phrase[: item.number], self._settings))
                for word in typed[start:end]:
                    output += self.written(self.tables.apply(item.tables, word.token.lstrip()))
            elif isinstance(item, Affix) and affixed:
                word, old = affixed.pop(0)
                changed = swap_affix(word.token.lstrip(), old, item.text)
                output += self.written(changed.lower() if self._spelling.keeps_case else changed)
            else:
                text = item if isinstance(item, str) else item.text
                output += self.written(text if self._spelling.keeps_case else self._spelling.normalise(text))
        return output

    def _placed(self, words: Sequence[Word], typed: Word) -> tuple[Word, ...]:
        """The words where the typed one stood: if it touched a bracket or a quotation mark, so do they."""
        if words and not typed.token.startswith(" "):
            return (self.word(words[0].token.lstrip()), *words[1:])
        return tuple(words)

    def _tagged(self, word: Word, tags: Marks) -> Word:
        marks = word.marks | tags
        tagged = Word(word.token, word.key, marks, word.forms | tags, self.sieve.bits(marks))
        tagged.lowered = word.lowered and self._tagged(word.lowered, tags)
        return tagged


def _entry_words(script: Script) -> dict[str, None]:
    """The keys of the words that entries, their patterns and the delimiters name."""
    rules = [*(rule for entry in script.entries for rule in entry.rules), *script.before_none]
    in_patterns = (word for rule in rules for word in members(rule.pattern) if isinstance(word, str))
    words = chain((entry.word for entry in script.entries if not entry.cues), in_patterns, script.settings.delimiters)
    return dict.fromkeys(map(script.settings.key, words))
