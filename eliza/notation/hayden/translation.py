"""Says what the lines of a script in Hayden's format mean, in the model's own terms."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from eliza.notation.hayden.lines import Line, Outline
from eliza.script.faults import Fault, shown
from eliza.script.language import Options, Rewrite, Rewrites, WordClass
from eliza.script.model import Script
from eliza.script.note import Note
from eliza.script.rules import Action, Element, Entry, Group, Item, Link, NewKey, Part, Remember, Rule, Template
from eliza.script.settings import MODERN

SETTINGS = replace(
    MODERN, delimiters=(",", ".", "?", "!"), keystack="sorted", no_match="next-key", clauses="each", recall="always"
)
LAST_RESORT = "xnone"

_key = SETTINGS.key
_PART = re.compile(r"\( ?([0-9]+) ?\)")
_RANK = re.compile(r"[+-]?[0-9]{1,8}")
_FALLBACK = Rule((0,), (Template(tuple(SETTINGS.messages[0].split())),))


def _tokens(text: str) -> list[str]:
    """The words and marks that typing the text would give."""
    return [token.lstrip() for token in SETTINGS.spelling.cut(text)]


def _word_and_rank(line: Line) -> tuple[str, int]:
    if len(line.words) > 1 and _RANK.fullmatch(line.words[-1]):
        return " ".join(line.words[:-1]), int(line.words[-1])
    return line.value, 0


class Translation:
    """Faulty lines are weeded out first. The model is then built from those that are left, with the comments."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._groups = self._firsts("synon", lambda line: line.words[0])
        self._pre = self._firsts("pre", lambda line: line.words[0])
        self._post = self._firsts("post", lambda line: line.words[0])
        self._keys = self._firsts("key", lambda line: _word_and_rank(line)[0])
        self._targets: set[str] = set()
        for key in self._keys.values():
            self._weed(key)
        self._keywords = {word for word, key in self._keys.items() if not all(line.skipped for line in key.below)}
        self._said = {tag: list(self._filled(tag)) for tag in ("initial", "final", "quit")}
        self._quits = [words for line in self._said["quit"] if self._said["final"] and (words := self._as_seen(line))]
        self._quit_starts = {_key(words[0]): words[0] for words in self._quits}
        self._leaving = self._unused("quit phrase")
        noted = [line for line in outline.lines if not line.skipped and line.tag not in self._said]
        self._comments, self._closing = outline.comments(line.number for line in noted + self._said["initial"][:1])

    def script(self) -> Script:
        lowest = min([0, *(_word_and_rank(key)[1] for key in self._keys.values())])  # a rank here cannot be negative
        entries = {word: self._entry(key, -lowest) for word, key in self._keys.items()}
        none = self._none(entries)
        classes = list(map(self._word_class, self._groups.values()))
        if self._quits:
            leaving, final, raising = self._farewell(1 + max([0, *(entry.rank for entry in entries.values())]))
            entries |= {_key(entry.word): entry for entry in (leaving, final)}
            classes.append(raising)
        initials, finals, quits = (self._said[tag] for tag in ("initial", "final", "quit"))
        settings = replace(
            SETTINGS,
            greetings=tuple(line.value for line in initials[1:]),
            farewell=tuple(line.value for line in finals),
            quit=tuple(line.value.rstrip(" ,.?!") or line.value for line in quits),
        )
        return Script(
            Template(tuple(initials[0].words), note=self._note(initials[0], apart=True)) if initials else Template(),
            tuple(entries.values()),
            none,
            settings=settings,
            rewrites=(*self._rewrites(self._pre, echo=False), *self._rewrites(self._post, echo=True)),
            classes=tuple(classes),
            closing=Note(comments=self._closing),
        )

    def _filled(self, tag: str) -> Iterator[Line]:
        for line in self._outline.tagged[tag]:
            if line.words:
                yield line
            else:
                self._outline.skip(line, f"this {tag} is empty")

    def _firsts(self, tag: str, word_of: Callable[[Line], str]) -> dict[str, Line]:
        firsts: dict[str, Line] = {}
        for line in self._filled(tag):
            if (first := firsts.setdefault(_key(word_of(line)), line)) is not line:
                reason = f"{shown(word_of(line))} already has a {tag} on line {first.number}"
                self._outline.skip(line, reason, "merge the two")
        return firsts

    def _weed(self, key: Line) -> None:
        outline = self._outline
        if " " in (word := _word_and_rank(key)[0]):
            outline.warn(key, f"only a goto can reach the key {shown(word)}", "a key is one word, and a whole number")
        for decomp in key.below:
            pattern = _pattern(decomp)
            names = [str(element.words[0]) for element in pattern if isinstance(element, Group)]
            if unknown := next((name for name in names if _key(name) not in self._groups), None):
                fix = outline.suggestion(unknown, (line.words[0] for line in self._groups.values()))
                outline.skip(decomp, f"there is no synon {shown(unknown)}", fix)
            elif not pattern:
                outline.skip(decomp, "this decomp is empty", "* matches any text")
            else:
                parts = len(_captures(pattern))
                for reply in decomp.below:
                    self._weed_reply(reply, parts)
                if not decomp.below:
                    outline.skip(decomp, "this decomp has no reasmb")
                decomp.skipped = not _kept(decomp)

    def _weed_reply(self, reply: Line, parts: int) -> None:
        outline = self._outline
        wrong = [number for number in _PART.findall(reply.value) if len(number) > 9 or not 1 <= int(number) <= parts]
        if not reply.words:
            outline.skip(reply, f"this {reply.tag} is empty")
        elif reply.value == "goto":
            outline.skip(reply, "this goto names no key")
        elif (target := _target(reply)) and _key(target) not in self._keys:
            fix = outline.suggestion(target, (line.words[0] for line in self._keys.values()))
            outline.skip(reply, f"there is no key {shown(target)}", fix)
        elif target:
            self._targets.add(_key(target))
        elif wrong:
            fix = f"only * and @ are counted, and its decomp has {parts or 'none'}"
            outline.skip(reply, f"there is no part ({shown(wrong[0])})", fix)

    def _note(self, line: Line, *, apart: bool = False) -> Note:
        """The first node that is made from a line takes its comments."""
        return line.place._replace(comments=("",) * apart + self._comments.pop(line.number, ()))

    def _entry(self, key: Line, raised_by: int) -> Entry:
        word, rank = _word_and_rank(key)
        rules = tuple(rule for decomp in _kept(key) for rule in self._rules(decomp))
        return Entry(word, rules, rank + raised_by, note=self._note(key, apart=True))

    def _rules(self, decomp: Line) -> Iterator[Rule]:
        pattern = _pattern(decomp)
        captures = _captures(pattern)
        for tag in ("reasm_for_memory", "reasmb"):
            remembers = tag != "reasmb" or decomp.value.startswith("$")
            if actions := [self._action(line, captures, remembers) for line in _kept(decomp) if line.tag == tag]:
                yield Rule(pattern, tuple(actions), note=self._note(decomp))

    def _action(self, reply: Line, captures: list[int], remembers: bool) -> Action:
        note = self._note(reply)
        if target := _target(reply):
            return Link(target, note=note) if _key(target) in self._keywords else NewKey(note=note)
        items: list[Item] = []
        for index, piece in enumerate(_PART.split(reply.value)):
            items += [Part(captures[int(piece) - 1])] if index % 2 else piece.split()
        return Remember(Template(tuple(items)), note=note) if remembers else Template(tuple(items), note=note)

    def _none(self, entries: dict[str, Entry]) -> Rule:
        """A plain xnone becomes NONE. Any other stays a keyword, to which NONE links."""
        word = _key(LAST_RESORT)
        match entry := entries.get(word):
            case None:
                message = f'there is no key {LAST_RESORT}, so a text with no reply gets "{SETTINGS.messages[0]}"'
                self._outline.warnings.append(Fault(1, 1, message, "add one, with the decomp *"))
                return _FALLBACK
            case Entry(rules=(Rule((0,), actions) as rule,)) if word not in self._targets and all(
                isinstance(action, Template | Link) for action in actions
            ):
                del entries[word]
                self._keywords.remove(word)
                return replace(rule, note=entry.note._replace(comments=entry.note.comments + rule.note.comments))
        if not any(map(_always_answers, entry.rules)):
            message = f'{LAST_RESORT} may not answer, and the reply is then "{SETTINGS.messages[0]}"'
            self._outline.warn(self._keys[word], message, "end it with the decomp * and a reply")
            entries[word] = replace(entry, rules=(*entry.rules, _FALLBACK))
        return Rule((0,), (Link(entry.word, note=self._keys[word].place),), note=self._keys[word].place)

    def _as_seen(self, line: Line) -> tuple[str, ...]:
        """A quit phrase as patterns see it: after `pre`, and without its stop."""
        seen: list[str] = []
        for word in _tokens(line.value):
            if pre := self._pre.get(_key(word)):
                seen += _tokens(" ".join(pre.words[1:]))
            elif word not in SETTINGS.delimiters:
                seen.append(word)
        return tuple(seen)

    def _unused(self, word: str) -> str:
        while _key(word) in self._keys:
            word = "x" + word
        return word

    def _farewell(self, rank: int) -> tuple[Entry, Entry, WordClass]:
        """Keywords that answer a quit phrase where there is no chat to end, as in a pipe; and what raises them."""
        line = self._said["final"][0]
        here, apart = line.place, line.place._replace(comments=("",))
        reply = Template(tuple(line.words), note=here)
        final = Entry(self._unused("final reply"), (Rule((0,), (reply,), note=here),), note=apart)
        patterns = {tuple(map(_key, words)): words for words in self._quits}.values()
        rules = tuple(Rule(pattern, (Link(final.word, note=here),), note=here) for pattern in patterns)
        note = here._replace(comments=("", "; A quit phrase gets the farewell, even where it ends no chat."))
        raising = WordClass(tuple(self._quit_starts.values()), Options(keys=(self._leaving,)), note=note)
        return Entry(self._leaving, rules, rank, note=apart), final, raising

    def _rewrites(self, lines: dict[str, Line], *, echo: bool) -> Iterator[Rewrites]:
        """Keys are sought after `pre`, so its output raises keywords and the typed word raises none."""
        rules = []
        for line in lines.values():
            old, *new = line.words
            written = [] if echo else _tokens(" ".join(new))
            keys = tuple(word for word in written if _key(word) in self._keywords)
            keys += (self._leaving,) * any(_key(word) in self._quit_starts for word in written)
            rules.append(Rewrite((old,), tuple(new), Options(keys=keys), note=self._note(line)))
        if rules:
            note = Note(rules[0].note.line, rules[0].note.column, ("",))
            yield Rewrites(tuple(rules), Options(quiet=not echo), echo, note=note)

    def _word_class(self, line: Line) -> WordClass:
        is_first = line is next(iter(self._groups.values()))
        return WordClass(tuple(line.words), Options(tags=(line.words[0],)), note=self._note(line, apart=is_first))


def _kept(line: Line) -> list[Line]:
    return [below for below in line.below if not below.skipped]


def _always_answers(rule: Rule) -> bool:
    return set(rule.pattern) == {0} and all(isinstance(action, Template | Link) for action in rule.actions)


def _target(reply: Line) -> str:
    return " ".join(reply.words[1:]) if reply.words and reply.words[0].lower() == "goto" else ""


def _pattern(decomp: Line) -> tuple[Element, ...]:
    elements: list[Element] = []
    for word in decomp.value.removeprefix("$").replace("*", " * ").split():
        if word == "*":
            elements.append(0)
        elif word.startswith("@") and word != "@":
            elements.append(Group("/", (word[1:],)))
        else:
            elements += _tokens(word)
    return tuple(elements)


def _captures(pattern: tuple[Element, ...]) -> list[int]:
    """The number of the element that each of `(1)`, `(2)`, ... copies. Unlike in 1966, words are not counted."""
    return [number for number, element in enumerate(pattern, 1) if not isinstance(element, str)]
