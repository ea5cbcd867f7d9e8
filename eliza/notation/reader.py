"""Reads a whole script, gathering every fault in one pass."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from eliza.errors import ElizaError
from eliza.notation.cues import read_cues
from eliza.notation.language import LanguageReader
from eliza.notation.rules import EFFECTS, GUARDS, RuleReader, head, member_notes, split_at_equals
from eliza.notation.settings import read_settings
from eliza.notation.syntax import Atom, Form, Node, Syntax
from eliza.script.faults import Fault, ScriptError, nearest, shown
from eliza.script.language import Include, WordList
from eliza.script.model import Script
from eliza.script.note import Note, line_name
from eliza.script.rules import Entry, Link, Locked, Memory, Rule, Template
from eliza.script.settings import Settings
from eliza.script.validation import faults

ReadList = Callable[[str], str]
Warn = Callable[[str], None]

MAX_FILES = 200  # script files that one script includes

_OPENS_WITH_BRACKET = re.compile(r"(?:\s|;[^\n]*+)*+\(")
_HAYDEN_LINE = re.compile(r"^[ \t]*+(?:initial|key|decomp|reasmb)[ \t]*+:", re.IGNORECASE | re.MULTILINE)


class Reading(NamedTuple):
    """As much of a script as could be read. Only one without errors is fit to talk to."""

    script: Script | None
    errors: list[Fault]
    warnings: list[Fault]


def parse(text: str, name: str = "<script>", *, read_list: ReadList | None = None, warn: Warn | None = None) -> Script:
    """The script that a text spells, in brackets or in Hayden's format, or a ScriptError.

    `read_list` gives the text of a file that it includes. `warn` is told of each line that is passed over.
    """
    script, errors, warnings = read(text, read_list)
    if script is None or errors:
        raise ScriptError(errors, name, text)
    if warn:
        for warning in warnings:
            warn(warning.describe(name))
    return script


def is_hayden(text: str) -> bool:
    return not _OPENS_WITH_BRACKET.match(text) and _HAYDEN_LINE.search(text) is not None


def read(text: str, read_list: ReadList | None = None) -> Reading:
    text = _plain(text)
    if is_hayden(text):
        from eliza.notation.hayden import read_hayden  # no other script pays for the import

        script, warnings = read_hayden(text)
        return Reading(script, faults(script), warnings)
    syntax = Syntax(text)
    if not syntax.nodes:
        nothing = Fault(1, 1, "there is no script here", "`eliza new FILE` starts one")
        return Reading(None, syntax.faults or [nothing], [])
    first_form = next((node for node in syntax.nodes if isinstance(node, Form)), None)
    if isinstance(stray := syntax.nodes[0], Atom) and (not first_form or head(first_form) == "@SETTINGS"):
        # The rest would be read in the wrong notation, and blamed for it.
        message = f"a script starts with a bracket, not with {shown(stray.text)}"
        return Reading(None, [Fault(stray.line, stray.column, message, "start a comment with ;")], [])
    script = _Reader(syntax, read_list).script()
    found = faults(script, syntax.faults)
    if syntax.stop:  # names that lead nowhere may be in the part that was not read
        return Reading(None, found[: found.index(syntax.stop) + 1], [])
    return Reading(script, found, [])


def _plain(text: str) -> str:
    """For a caller that read the file itself."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def as_written(text: str, read_list: ReadList | None = None) -> Script:
    """A faultless script with its words not yet put into 1966 capitals: fit to print, but not to talk to."""
    return _Reader(Syntax(text), read_list, verbatim=True).script()


class _Reader:
    """Reads one file. Those that it includes get readers of their own, which share its `settings` and `found`."""

    def __init__(
        self, syntax: Syntax, read_list: ReadList | None, *, verbatim: bool = False, outer: "_Reader | None" = None
    ) -> None:
        self.syntax, self.fault, self.read_list = syntax, syntax.fault, read_list
        self.nodes, self.verbatim = syntax.nodes, verbatim
        self.settings: Settings = outer.settings if outer else Settings()
        self.found: defaultdict[str, list[Any]] = outer.found if outer else defaultdict(list)
        if syntax.extended and not outer and isinstance(first := self.nodes[0], Form):
            self.nodes, self.settings = self.nodes[1:], read_settings(syntax, first)
        self.rules = RuleReader(syntax, self.settings, verbatim=verbatim)
        self.language = LanguageReader(self.rules)
        # Each form that starts with a reserved word: the field of Script that it fills, and its reader.
        self.forms: dict[str, tuple[str, Callable[[Form], Any]]] = {
            "NONE": ("none", self.none),
            "MEMORY": ("memory", self.memory),
        }
        if syntax.extended:
            self.forms |= {
                "@LOCKED": ("locked", self.locked),
                "@REWRITE": ("rewrites", self.language.rewrites),
                "@ECHO": ("rewrites", self.language.rewrites),
                "@WORDS": ("classes", self.language.word_class),
                "@TABLE": ("tables", self.language.table),
                "@LIST": ("lists", self.word_list),
            }

    def script(self) -> Script:
        opening, nodes = self.opening()
        self.gather(nodes)
        found = dict(self.found)
        none, memory = found.pop("none", None), found.pop("memory", None)
        found["lists"] = self.with_included(found.get("lists", []))
        return Script(
            opening=opening,
            entries=tuple(found.pop("entries", ())),
            none=none[0][-1] if none else Rule((), ()),
            before_none=none[0][:-1] if none else (),
            memory=memory[0] if memory else None,
            settings=self.settings,
            closing=self.syntax.closing(),
            **{field: tuple(values) for field, values in found.items()},
        )

    def gather(self, nodes: list[Node]) -> None:
        """Add each form to `found`, under the field of Script that it fills."""
        after_stray = False
        for node in (each for outer in nodes for each in self.parted(outer)):
            if isinstance(node, Atom):
                if not after_stray:
                    self.rules.stray(node, "outside brackets", "start a comment with ;")
            elif head(node) == "@INCLUDE" and self.syntax.extended:
                self.include(node)
            elif node.items:
                field, reader = self.forms.get(head(node), ("entries", self.entry))
                if field in ("none", "memory") and self.found[field]:
                    first = self.found[field][0][-1] if field == "none" else self.found[field][0]
                    self.fault(node, f"the script already has {head(node)} on {line_name(first.note.line)}")
                elif (value := reader(node)) is not None:
                    self.found[field].append(value)
            after_stray = isinstance(node, Atom)

    def include(self, form: Form) -> None:
        """Read another file's forms as if they stood here. The note's member holds the comments at that file's end."""
        name = form.items[1].text if len(form.items) == 2 and isinstance(form.items[1], Atom) else ""
        files, note = self.found["files"], self.syntax.note(form)
        if not name.lower().endswith(".eliza"):
            fix = "a word list is included inside @rewrite or @words"
            self.fault(form, 'here @include takes the name of one script file, such as "cards.eliza"', fix)
        elif earlier := next((each for each in files if each.name == name), None):
            self.fault(form, f"{shown(name)} is already included on {line_name(earlier.note.line)}")
        elif len(files) >= MAX_FILES:
            self.fault(form, f"a script includes at most {MAX_FILES} other script files")
        else:
            place = len(files)
            files.append(Include(name, (), note=note))
            try:
                if self.read_list is None:
                    raise ElizaError(f"{shown(name)} cannot be included, since this script is not read from a file")
                syntax = Syntax(_plain(self.read_list(name)), name)
            except ElizaError as error:
                self.fault(form, str(error))
                return
            inner = _Reader(syntax, self.read_list, verbatim=self.verbatim, outer=self)
            inner.gather(inner.nodes)
            files[place] = Include(name, (), note=note._replace(members=(inner.syntax.closing(),)))
            self.language.includes += inner.language.includes
            self.syntax.faults += inner.syntax.faults

    def parted(self, node: Node) -> list[Node]:
        """An entry that lacks its `)` swallows those below it, if a later one has a `)` too many. This parts them."""
        if isinstance(node, Atom) or not node.items or head(node).startswith("@") or head(node) == "MEMORY":
            return [node]
        for index, inner in enumerate(node.items[1:], 1):
            if (
                isinstance(inner, Form)
                and inner.column <= node.column
                and len(inner.items) > 1
                and isinstance(first := inner.items[0], Atom)
                and first.kind == "word"
                and any(isinstance(each, Form) or each.kind == "=" for each in inner.items)
            ):
                self.fault(node, "this ( is never closed", f"add a ) before line {inner.line}")
                self.syntax.fault_at_end(node, "this ) is one too many", f"move it to the entry on line {node.line}")
                return [node._replace(items=node.items[:index]), *node.items[index:]]
        return [node]

    def opening(self) -> tuple[Template, list[Node]]:
        """The greeting, and what follows it and its optional START."""
        nodes = self.nodes
        if not nodes or not isinstance(form := nodes[0], Form) or any(isinstance(each, Form) for each in form.items):
            fix = "put it first, in brackets: (HELLO)"
            if not self.syntax.extended:
                fix += ". If another script includes this file, use that one"
            self.fault((nodes or self.syntax.nodes)[0], "the greeting is missing", fix)
            return Template(), nodes
        started = len(nodes) > 1 and isinstance(nodes[1], Atom) and nodes[1].text.upper() == "START"
        items = self.rules.items(form.items, numbers_are_words=True)
        return Template(items, note=self.syntax.note(form)), nodes[1 + started :]

    def entry(self, form: Form) -> Entry | None:
        reserved = head(form)
        if reserved == "@SETTINGS" and (self.syntax.extended or any(isinstance(each, Form) for each in form.items)):
            self.fault(form, "@settings must be the first form of the script, and stand once")
            return None
        if reserved.startswith("@") and self.syntax.extended:
            known = [name.lower() for name in (*self.forms, "@INCLUDE") if name.startswith("@")]
            self.fault(form, f"there is no form {shown(reserved.lower())}", nearest(reserved, known))
            return None
        if isinstance(form.items[0], Form):
            fix = "does a ) above it close the entry too soon?"
            if self.syntax.extended:
                fix += ' A keyword of several words goes in "quotes"'
            self.fault(form, "this rule stands outside any entry", fix)
            return None
        word = self.rules.word(form.items[0], "as an entry's word")
        if word is None:
            return None
        if len(form.items) == 1:
            self.fault(form, f"the entry for {shown(word)} is empty", "give it a rule, a substitute or a DLIST")
        return self.body(Entry(word, note=self.syntax.note(form, whole=False)), form.items[1:])

    def body(self, entry: Entry, nodes: list[Node]) -> Entry:
        fields: dict[str, Any] = {}
        rules: list[Rule] = []
        link: Link | None = None
        notes = {"@QUESTION": Note(), "@CUES": Note()}
        remaining = iter(nodes)
        for node in remaining:
            if link is not None:
                self.fault(node, "nothing can follow an entry's closing link", "move the link to the end")
                break
            if isinstance(node, Form) and head(node) == "=":
                link = self.rules.link(node, self.syntax.note(node))
            elif isinstance(node, Form) and self.syntax.extended and (name := head(node)) in notes:
                if notes[name].line:
                    self.fault(
                        node, f"the entry already has {name.lower()} on line {notes[name].line}", "merge the two"
                    )
                notes[name] = self.syntax.note(node, whole=name == "@QUESTION")
                fields[name[1:].lower()] = (
                    tuple(read_cues(self.rules, node)) if name == "@CUES" else self.question(node)
                )
                fields["note"] = entry.note._replace(members=tuple(notes.values()))
            elif isinstance(node, Form):
                rules += filter(None, [self.rules.rule(node)])
            elif node.kind == "number":
                fields["rank"] = self.rules.number(node)
            elif node.kind == "=":
                fields["substitute"] = self.rules.word(next(remaining, node), "as a substitute")
            elif node.kind == "word" and node.text.upper() == "DLIST":
                fields["tags"] = self.tags(next(remaining, node))
            else:
                fix = "is this a reply that has strayed from its rule?"
                if self.syntax.extended and "substitute" in fields:
                    fix = 'put a substitute of several words in "quotes"'
                self.rules.stray(node, f"in the entry for {shown(entry.word)}", fix)
                break
        return replace(entry, rules=tuple(rules), link=link, **fields)

    def question(self, form: Form) -> str:
        match form.items:
            case [_, Atom("quoted" | "word", text)] if text:
                return text
        self.fault(form, "@question takes one text", 'write (@question "How do I pay?")')
        return ""

    def tags(self, node: Node) -> tuple[str, ...]:
        mark, nodes = self.rules.marked(node) if isinstance(node, Form) else ("", [])
        if mark != "/":
            self.fault(node, "DLIST takes a list of tags", "write DLIST(/TAG)")
        words = [
            each._replace(kind="word") if isinstance(each, Atom) and each.kind == "number" else each for each in nodes
        ]
        return self.rules.words(words, "as a tag")

    def none(self, form: Form) -> tuple[Rule, ...]:
        """The last rule carries the note of the whole form, which holds its own."""
        note = self.syntax.note(form, whole=False)
        forms = [node for node in form.items[1:] if isinstance(node, Form)]
        if not forms or len(forms) < len(form.items) - 1 or (forms[1:] and not self.syntax.extended):
            holds = "rules, and at least one" if self.syntax.extended else "exactly one rule"
            self.fault(form, f"NONE holds {holds}", "write (NONE ((0) (a reply) (another)))")
        elif len(rules := list(filter(None, map(self.rules.rule, forms)))) == len(forms):
            return (*rules[:-1], replace(rules[-1], note=note._replace(members=(rules[-1].note,))))
        return (Rule((0,), (Template(),), note=note),)

    def memory(self, form: Form) -> Memory | None:
        note = self.syntax.note(form, whole=False)
        word = self.rules.word(form.items[1] if form.items[1:] else form, "as MEMORY's word")
        rules = []
        for node in form.items[2:]:
            pattern, template = split_at_equals(node.items) if isinstance(node, Form) else ([], None)
            if template is None or isinstance(node, Atom):
                self.fault(node, "MEMORY holds only (pattern = template) pairs")
            else:
                reply = self.rules.inner(node, template)
                rules.append(Rule(self.rules.pattern(pattern), (reply,), note=self.syntax.note(node)))
        return None if word is None else Memory(word, tuple(rules), note=note)

    def locked(self, form: Form) -> Locked | None:
        forms = [node for node in form.items[1:] if isinstance(node, Form)]
        phrases = [node for node in forms[0].items if isinstance(node, Form)] if forms else []
        if not forms or len(forms) < len(form.items) - 1 or len(phrases) < len(forms[0].items):
            self.fault(
                form, "@locked holds a list of phrases, then replies", "(@locked ((a phrase) (another)) (a reply))"
            )
            return None
        note = self.syntax.note(form, whole=False)
        listing = self.syntax.note(forms[0], whole=False)  # which stands for the first phrase
        note = note._replace(members=(listing, *member_notes(self.syntax, forms[0], phrases[1:])))
        patterns = tuple(self.rules.pattern(phrase.items, affixes=True) for phrase in phrases)
        effects: dict[str, Any] = {}
        replies = []
        for each in forms[1:]:
            if field := EFFECTS.get(name := head(each).lower()):
                self.rules.dialogue(each, field, effects)
            elif name in GUARDS:
                self.fault(each, f"a locked entry always replies, so it takes no {name}", "use (@if ...) in its reply")
            else:
                replies.append(self.rules.template(each))
        return Locked(patterns, tuple(replies), **effects, note=note)

    def word_list(self, form: Form) -> WordList | None:
        match form.items:
            case [_, Atom("quoted" | "word", name), Atom("quoted", text)]:
                return WordList(name, text, note=self.syntax.note(form))
        self.fault(form, '@list holds a name and a block of text between """ and """')
        return None

    def with_included(self, embedded: list[WordList]) -> list[WordList]:
        """The lists in the script and those that it includes, in order of name."""
        lists, names = list(embedded), {each.name for each in embedded}
        for include in self.language.includes:
            if include.name not in names and self.read_list:
                names.add(include.name)
                try:
                    lists.append(WordList(include.name, self.read_list(include.name)))
                except ElizaError as error:
                    lists.append(WordList(include.name, ""))
                    self.syntax.faults.append(Fault.at(include.note, str(error)))
        return sorted(lists, key=lambda each: each.name)
