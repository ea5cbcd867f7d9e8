"""The one printer. Reading what it prints gives an equal script."""

import heapq
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from eliza.notation.language import CONTEXT_OPTIONS, WORD_OPTIONS
from eliza.notation.layout import Block, flat, in_brackets, in_rows, lay_out
from eliza.notation.rules import EFFECTS, GUARDS
from eliza.script.language import Change, Include, Options, Rewrite, Rewrites, Table, WordClass, WordList
from eliza.script.model import Script
from eliza.script.note import Note, file_of
from eliza.script.rules import (
    BREAK,
    JOIN,
    OFFERS,
    Action,
    Affix,
    Choice,
    Cue,
    Element,
    Entry,
    Fact,
    Group,
    Item,
    Link,
    Locked,
    Memory,
    NewKey,
    Part,
    Pre,
    Recall,
    Remember,
    Rule,
    Sign,
    Template,
)
from eliza.script.settings import CHOICES, LISTS, NUMBERS, VERSION, Settings, defaults
from eliza.script.spelling import is_word

_BARE = re.compile(r'(?![0-9@])[^\x00-\x20\x7f;()="]+')
_BARE_IN_CUE = re.compile(r'(?![@*/])[^\x00-\x20\x7f;()="]+')
_FLOWING = -1  # the line of cues that were never written: they share one for as long as they fit


def format_script(script: Script, *, embed_lists: bool = True, part: str = "") -> str:
    """The script as text, with its comments.

    The files that it includes are written into it, so that it loads wherever it is put. If `embed_lists` is false, the
    text is that of one file: the script's own, or the included script file named by `part`.
    """
    printer, includes = _Printer(script.settings), {each.name: each.note for each in script.files}
    *before, none = map(printer.rule, script.none_rules)
    kinds: list[Iterable[Block]] = [
        map(printer.locked, script.locked),
        map(printer.table, script.tables),
        map(printer.rewrites, script.rewrites),
        map(printer.word_class, script.classes),
        map(printer.entry, script.entries),
        map(printer.memory, filter(None, [script.memory])),
        [Block(["NONE"], none.note, [*before, none._replace(note=(*none.note.members, Note(none.note.line))[0])])],
        map(_comments_of if embed_lists else printer.include, script.files),
    ]

    def place(line: int) -> tuple[int, ...]:
        return (*place(includes[file_of(line)].line), line) if file_of(line) in includes else (line,)

    blocks = list(heapq.merge(*kinds, key=lambda block: place(block.note.line)))  # a new form follows its like
    blocks += [printer.word_list(each) for each in script.lists if embed_lists or each.note.line]
    if not embed_lists:
        blocks = [block for block in blocks if file_of(block.note.line) == part]
        if part:
            return lay_out(blocks, includes[part].members[0])
    opening = Block(printer.items(script.opening.items, numbers_are_words=True), script.opening.note)
    if script.settings.extended:
        return lay_out([printer.settings(), opening, *blocks], script.closing)
    # The empty list ended a script on the 1966 machine.
    return lay_out([opening, Block(["START"], bracketed=False), *blocks, Block([])], script.closing)


def _comments_of(include: Include) -> Block:
    """What is left of an @include once its file is written in: a comment that names the file, below its own."""
    note = include.note
    ending = [comment for closing in note.members for comment in closing.comments if comment]
    comments = (*note.comments, *filter(None, [note.remark]), *ending)
    return Block([f"; From {include.name}"], Note(note.line, comments=comments), bracketed=False)


def format_node(node: Entry | Rule | Action | Rewrite | Cue | tuple[Element, ...], settings: Settings) -> str:
    """An entry, rule, action, rewrite or pattern on one line, without comments. A cue comes without its weight."""
    printer = _Printer(settings)
    match node:
        case Entry():
            return flat(printer.entry(node))
        case Rule():
            return flat(printer.rule(node))
        case Rewrite():
            return flat(printer.rewrite(node))
        case Cue():
            return " ".join(_Printer(settings, in_cue=True).cue(node))
        case tuple():
            return _bracket(printer.pattern(node))
    return flat(printer.action(node))


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"')


def _quoted(text: str) -> str:
    return f'"""\n{_escaped(text)}"""' if BREAK in text else f'"{_escaped(text)}"'


def _bracket(chunks: Iterable[str]) -> str:
    return f"({' '.join(chunks)})"


def _placed(note: Note) -> Note:
    return note if note.line else note._replace(line=_FLOWING)


def _is_bracketed(item: Item) -> bool:
    return isinstance(item, Choice | Recall) or item in (OFFERS, BREAK)


class _Printer:
    def __init__(self, settings: Settings, *, in_cue: bool = False) -> None:
        self._settings, self._in_cue = settings, in_cue

    def word(self, word: str, reserved: Iterable[str] = (), *, affixes: bool = False) -> str:
        if not self._settings.extended:
            return word.replace(" ", '"')  # only a quotation mark can have left a space in a 1966 word
        is_bare = _BARE_IN_CUE.fullmatch(word) and is_word(word) if self._in_cue else _BARE.fullmatch(word)
        plain = is_bare and word.upper() not in reserved
        return word if plain and not (affixes and word.startswith("-") != word.endswith("-")) else _quoted(word)

    def settings(self) -> Block:
        settings, usual = self._settings, replace(defaults(self._settings.text), text="modern")
        values = {"version": [str(VERSION)]} | {name: [getattr(settings, name)] for name in ("language", *CHOICES)}
        values |= {name: [_quoted(text) for text in getattr(settings, name)] for name in LISTS}
        values["first"] = [self.word(settings.first)]
        values["alike"] = [_bracket(pair) for pair in settings.alike]
        values |= {name: [str(getattr(settings, name))] for name in NUMBERS if getattr(settings, name) is not None}
        blocks = []
        for name, chunks in values.items():
            if name in ("version", *settings.notes) or getattr(settings, name) != getattr(usual, name):
                note = settings.notes.get(name, Note())
                blocks.append(Block([name.replace("_", "-"), *in_rows([[it] for it in chunks], note.members)], note))
        return Block(["@settings"], settings.note, sorted(blocks, key=lambda block: block.note[:2]))

    def element(self, element: Element | Part, *, affixes: bool = False) -> list[str]:
        match element:
            case str():
                return [self.word(element, affixes=affixes)]
            case Affix(text, ending):
                return [f"-{text}" if ending else f"{text}-"]
            case Group(mark, words):
                inside = self.pattern(words, affixes=affixes and mark == "*")
                return in_brackets([mark, *inside] if mark else inside)
            case Part(number, tables):
                return [_bracket([str(number), *map(self.word, tables)]) if tables else str(number)]
            case Sign():
                return [element.value]
        return [str(element)]

    def pattern(self, elements: Iterable[Element | Part], *, affixes: bool = False) -> list[str]:
        return [chunk for element in elements for chunk in self.element(element, affixes=affixes)]

    def items(self, items: Sequence[Item], *, numbers_are_words: bool = False) -> list[str]:
        chunks: list[str] = []
        for index, item in enumerate(items):
            if item is JOIN:
                continue
            joined = index > 0 and items[index - 1] is JOIN
            if isinstance(item, Choice):
                cases = [(self.word(flag), wording) for flag, wording in item.cases]
                cases += [("@else", item.otherwise)] * bool(item.otherwise)
                own = in_brackets(["@if", *(_bracket([flag, *self.items(wording)]) for flag, wording in cases)])
            elif isinstance(item, Recall):
                own = [_bracket(["@recall", self.word(item.name)])]
            elif item is OFFERS or item == BREAK:
                own = ["(@offers)" if item is OFFERS else "(@break)"]
            elif not isinstance(item, str):
                number = self.element(item)[0]
                own = [f"({number})" if joined and chunks[-1][-1].isdigit() and number.isdigit() else number]
            elif items[index + 1 : index + 2] == (JOIN,) and not _is_bracketed(items[index + 2]):
                own = [_quoted(item)]  # bare, it would run into what follows
            elif numbers_are_words and item.isascii() and item.isdigit():
                own = [item]
            else:
                own = [self.word(item, ("NEWKEY", "PRE") if index == 0 else ())]
            if joined:
                chunks[-1] += own.pop(0)
            chunks += own
        return chunks

    def action(self, action: Action) -> Block:
        match action:
            case Link(target):
                chunks = ["=" + self.word(target)]
            case NewKey():
                chunks = ["NEWKEY"]
            case Pre(template, link):
                chunks = ["PRE", *in_brackets(self.items(template.items)), flat(self.action(link))]
            case Remember(template):
                chunks = ["@remember", *self.items(template.items)]
            case Template(items):
                chunks = self.items(items)
        return Block(chunks, action.note)

    def rule(self, rule: Rule) -> Block:
        chunks = in_brackets(self.pattern(rule.pattern)) + self.dialogue(rule)
        return Block(chunks, rule.note, [self.action(action) for action in rule.actions])

    def dialogue(self, rule: Rule) -> list[str]:
        chunks = []
        for name, field in (GUARDS | EFFECTS).items():
            if field == "stores":
                chunks += [_bracket([name, self.word(slot), *self.element(part)]) for slot, part in rule.stores]
            elif names := getattr(rule, field):
                chunks += in_brackets([name, *map(self.word, [names] if field == "expect" else names)])
        return chunks

    def cue(self, cue: Cue) -> list[str]:
        chunks = []
        for condition in cue.conditions:
            if isinstance(condition, Fact):
                chunks.append(_bracket([f"@{condition.kind}", *self.element(condition.name, affixes=True)]))
            else:
                own = self.pattern(condition, affixes=True)
                chunks += own if len(condition) == 1 else in_brackets(own)
        return in_brackets(["@all", *chunks]) if cue.conditions[1:] else chunks or ["@always"]

    def cues(self, cues: Sequence[Cue], note: Note) -> Block:
        """Neighbours of equal weight share their brackets, unless a comment parts them."""
        groups: list[list[Cue]] = []
        for cue in cues:
            if not groups or cue.weight != groups[-1][0].weight or cue.note.comments or cue.note.remark:
                groups.append([])
            groups[-1].append(cue)
        blocks = [
            Block([str(group[0].weight), *(chunk for cue in group for chunk in self.cue(cue))], _placed(group[0].note))
            for group in groups
        ]
        return Block(["@cues"], _placed(note), blocks)

    def entry(self, entry: Entry) -> Block:
        chunks = [self.word(entry.word, ("NONE", "MEMORY"))]
        if entry.substitute is not None:
            chunks += ["=", self.word(entry.substitute)]
        if entry.tags:
            chunks.append("DLIST" + _bracket(["/", *map(self.word, entry.tags)]))
        if entry.rank or (len(chunks) == 1 and not entry.is_keyword):
            chunks.append(str(entry.rank))
        question, cues = entry.note.members if len(entry.note.members) == 2 else (Note(), Note())
        children = [Block(["@question", _quoted(entry.question)], question)] if entry.question else []
        if entry.cues:
            children.append(_Printer(self._settings, in_cue=True).cues(entry.cues, cues))
        children += map(self.rule, entry.rules)
        return Block(chunks, entry.note, [*children, self.action(entry.link)] if entry.link else children)

    def memory(self, memory: Memory) -> Block:
        pairs = [
            Block([*self.pattern(rule.pattern), "=", *self.action(rule.actions[0]).chunks], rule.note)
            for rule in memory.rules
        ]
        return Block(["MEMORY", self.word(memory.word)], memory.note, pairs)

    def locked(self, locked: Locked) -> Block:
        phrases = [in_brackets(self.pattern(phrase, affixes=True)) for phrase in locked.phrases]
        first, *others = locked.note.members or (Note(),)
        listing = Block(in_rows(phrases, [Note(), *others]), first, hanging=" ")
        effects = [Block(chunks, bracketed=False)] if (chunks := self.dialogue(locked.rule)) else []
        return Block(["@locked"], locked.note, [listing, *effects, *map(self.action, locked.replies)])

    def options(self, options: Options) -> list[str]:
        chunks = ["(@quiet)"] * options.quiet + ["(@plain)"] * options.plain
        for name, field in (CONTEXT_OPTIONS | WORD_OPTIONS).items():
            if values := getattr(options, field):
                chunks += in_brackets([name, *self.pattern(values, affixes=name in CONTEXT_OPTIONS)])
        return chunks

    def include(self, include: Include) -> Block:
        return Block(["@include", _quoted(include.name), *map(str, include.columns)], include.note)

    def rewrite(self, rule: Rewrite) -> Block:
        becomes = [] if rule.becomes is None else ["=", *self.pattern(rule.becomes, affixes=True)]
        return Block([*self.pattern(rule.phrase, affixes=True), *becomes, *self.options(rule.options)], rule.note)

    def rewrites(self, rewrites: Rewrites) -> Block:
        rules = [self.include(rule) if isinstance(rule, Include) else self.rewrite(rule) for rule in rewrites.rules]
        return Block(["@echo" if rewrites.echo else "@rewrite", *self.options(rewrites.options)], rewrites.note, rules)

    def word_class(self, word_class: WordClass) -> Block:
        members = [
            [flat(self.include(member))] if isinstance(member, Include) else self.element(member, affixes=True)
            for member in word_class.members
        ]
        note = word_class.note
        return Block(["@words", *self.options(word_class.options), *in_rows(members, note.members)], note)

    def change(self, change: Change) -> Block:
        new = change.new if isinstance(change.old, str) else change.old._replace(text=change.new)
        chunks = self.element(change.old, affixes=True)
        return Block(chunks if new == change.old else [*chunks, "=", *self.element(new, affixes=True)], change.note)

    def table(self, table: Table) -> Block:
        chunks = ["@table", self.word(table.name), *["(@spare-names)"] * table.spare_names]
        return Block(chunks, table.note, [self.change(change) for change in table.changes])

    def word_list(self, word_list: WordList) -> Block:
        note = word_list.note
        if note.remark:  # its first line ends inside the text
            note = note._replace(comments=(*note.comments, note.remark), remark="")
        return Block(["@list", _quoted(word_list.name), f'"""\n{_escaped(word_list.text)}"""'], note)
