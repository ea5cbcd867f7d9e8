"""Text to nested forms. Bad brackets are reported and mended, so that reading can go on."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from eliza.script.faults import Fault
from eliza.script.note import Note, in_file

MAX_DEPTH = 32
MAX_UNPAIRED = 1_000  # brackets, each of which is a fault to report

# A RUN is the atoms that stand together on a line, and a LEAF a form that holds just one RUN. The cost of mending
# brackets is by the token, so taking them whole, and cutting them with _ATOM, loads a script in half the time.
_TOKENS = r"""
      (?P<LEAF>    \( [^\x00-\x1f\x7f;(){quote}]*+ \) )
    | (?P<OPEN>    \( )
    | (?P<CLOSE>   \) )
    | (?P<RUN>     [^\x00-\x20\x7f;(){quote}] [^\x00-\x1f\x7f;(){quote}]* )
    | (?P<COMMENT> ;[^\n]* )
    | (?P<NEWLINE> \n )
"""
_QUOTING = r'''
    | (?P<BLOCK>    """\n (?: [^"\\]+ | \\[\s\S] )*+ """ )
    | (?P<QUOTED>   " (?: [^"\\\n]+ | \\. )*+ " )
    | (?P<UNCLOSED> " [^\n()]* )
'''
_ATOM = re.compile("([0-9]+)|(=)|([^ =]+)")
_KINDS = ("", "number", "=", "word")  # by the group of _ATOM that matched
_SETTINGS_FIRST = re.compile(r"(?:[\x00-\x20\x7f]|;[^\n]*+)*+\(\s*@settings(?![^\s();])", re.IGNORECASE)
_ESCAPE = re.compile(r'\\(["\\])')


class Atom(NamedTuple):
    """`kind` is word, quoted, number or `=`. `start` and `end` are offsets, and tell whether two neighbours touch."""

    kind: str
    text: str
    line: int
    column: int
    start: int
    end: int


class Form(NamedTuple):
    items: "list[Atom | Form]"
    line: int
    column: int
    start: int
    end: int
    end_line: int


Node = Atom | Form


class Token(NamedTuple):
    type: str
    text: str
    line: int
    column: int
    start: int


def _tokens(text: str, *, extended: bool) -> Iterator[Token]:
    line, line_start = 1, 0
    for match in re.finditer(_TOKENS.format(quote='"' * extended) + _QUOTING * extended, text, re.VERBOSE):
        kind, start = match.lastgroup or "", match.start()
        if kind != "NEWLINE":
            yield Token(kind, match[0], line, start - line_start + 1, start)
        if kind in ("NEWLINE", "BLOCK"):
            line, line_start = line + match[0].count("\n"), start + match[0].rindex("\n") + 1


def _atoms(run: str, line: int, column: int, start: int) -> list[Node]:
    return [
        Atom(_KINDS[atom.lastindex or 0], atom[0], line, column + (at := atom.start()), start + at, start + atom.end())
        for atom in _ATOM.finditer(run)
    ]


def _forms(tokens: Iterable[Token]) -> list[Node]:
    """The nodes that balanced tokens spell."""
    nodes: list[Node] = []
    outer: list[tuple[list[Node], Token]] = []
    for token in tokens:
        kind, text, line, column, start = token
        end = start + len(text)
        if kind == "LEAF":
            nodes.append(Form(_atoms(text[1:-1], line, column + 1, start + 1), line, column, start, end, line))
        elif kind == "RUN":
            nodes += _atoms(text, line, column, start)
        elif kind == "OPEN":
            outer.append((nodes, token))
            nodes = []
        elif kind == "CLOSE":
            items, (nodes, opening) = nodes, outer.pop()
            nodes.append(Form(items, opening.line, opening.column, opening.start, end, line))
        else:
            inside = text[4:-3] if kind == "BLOCK" else text[1:-1] if kind == "QUOTED" else text
            nodes.append(Atom("quoted", _ESCAPE.sub(r"\1", inside), line, column, start, end))
    return nodes


class Syntax:
    """The forms of one text, its faults so far, and the comments that no node has claimed yet."""

    def __init__(self, text: str, file: str = "") -> None:
        """`file` names an included file, which has the notation of a script with settings."""
        self.file, self.extended = file, bool(file) or _SETTINGS_FIRST.match(text) is not None
        self.faults: list[Fault] = []
        self.stop: Fault | None = None  # the limit at which reading stopped, if it did
        self._text, self._lines = text, text.split("\n")
        self._comments: deque[Token] = deque()
        self._noted_line = 0
        self.nodes = _forms(self._balanced(self._code(_tokens(text, extended=self.extended))))
        if file:
            self.nodes = self._in_file(self.nodes)

    def _in_file(self, nodes: list[Node]) -> list[Node]:
        inner = [node._replace(items=self._in_file(node.items)) if isinstance(node, Form) else node for node in nodes]
        return [node._replace(line=in_file(node.line, self.file)) for node in inner]

    def fault(self, place: Node | Token, message: str, fix: str = "") -> None:
        self.faults.append(Fault(in_file(place.line, self.file), place.column, message, fix))

    def fault_at_end(self, form: Form, message: str, fix: str) -> None:
        """A fault at the form's `)`, unless that is one that mending supplied."""
        if self._text[form.end - 1 : form.end] == ")":
            column = form.end - 1 - self._text.rfind("\n", 0, form.end)
            self.faults.append(Fault(in_file(form.end_line, self.file), column, message, fix))

    def note(self, form: Form, *, whole: bool = True) -> Note:
        """Claim the comments above a form and the one that ends its first line; if `whole`, those inside it too.

        Forms must be noted in the order in which they open.
        """
        above = self._comments_before(form.line)
        if form.line > self._noted_line and self._follows_gap(form.line):
            above.append("")
        self._noted_line = form.line
        remark = (
            self._comments.popleft().text.rstrip() if self._comments and self._comments[0].line == form.line else ""
        )
        if whole:
            above += filter(None, self._comments_before(form.end_line + 1))
        return Note(form.line, form.column, tuple(above), remark)

    def closing(self) -> Note:
        """The end of the text, with the comments that are left."""
        last = len(self._lines) - (len(self._lines) > 1 and not self._lines[-1])
        return Note(last, 1, tuple(self._comments_before(last + 1)))

    def _comments_before(self, line: int) -> list[str]:
        found = []
        while self._comments and (own_line := self._comments[0].line) < line:
            if self._follows_gap(own_line):
                found.append("")
            found.append(self._comments.popleft().text.rstrip())
        return found

    def _follows_gap(self, line: int) -> bool:
        return line > 1 and not self._lines[line - 2].strip()

    def _code(self, tokens: Iterable[Token]) -> list[Token]:
        """The tokens less the comments, up to a line that on its own nests too deeply, or too many lone brackets."""
        code: list[Token] = []
        depth = opened = stray = 0
        line = None
        for token in tokens:
            (self._comments if token.type == "COMMENT" else code).append(token)
            if token.type == "UNCLOSED":
                self.fault(token, "this quotation mark is never closed", 'end the text with " on the same line')
            step = (token.type == "OPEN") - (token.type == "CLOSE")
            depth, line = max(0, depth * (token.line == line) + step), token.line
            opened, stray = max(0, opened + step), stray + (opened + step < 0)
            if depth > MAX_DEPTH:
                break
            if opened + stray > MAX_UNPAIRED:
                self.fault(token, f"more than {MAX_UNPAIRED:,} brackets have no partner, so reading stops here")
                self.stop = self.faults[-1]
                break
        return code

    def _balanced(self, tokens: list[Token]) -> list[Token]:
        """The tokens, less each `)` that closes nothing, and with the `)`s that are missing."""
        kept: list[Token] = []
        opened: list[int] = []
        for token in tokens:
            if token.type == "OPEN":
                opened.append(len(kept))
            elif token.type == "CLOSE":
                if not opened:
                    self.fault(token, "this ) closes nothing", "remove it, or an earlier one that came too soon")
                    continue
                opened.pop()
            kept.append(token)
        if opened:
            kept[opened[0] :] = self._closed(kept[opened[0] :], len(opened))
        return self._shallow(kept)

    def _shallow(self, tokens: list[Token]) -> list[Token]:
        """The tokens before the first form that nests too deeply."""
        depth = start = 0
        for index, token in enumerate(tokens):
            start = start if depth else index
            depth += (token.type == "OPEN") - (token.type == "CLOSE")
            if depth + (token.type == "LEAF") > MAX_DEPTH:
                self.faults = [fault for fault in self.faults if fault[:2] < (tokens[start].line, tokens[start].column)]
                self.fault(token, f"brackets nest more than {MAX_DEPTH} deep", "is a ) missing above?")
                self.stop = self.faults[-1]
                return tokens[:start]
        return tokens

    def _closed(self, tokens: list[Token], missing: int) -> list[Token]:
        """Guess by indentation where the missing `)`s belong: before a `(` that starts a line no further in."""
        closed: list[Token] = []
        opened: list[Token] = []
        hiding = {each.line: each for each in self._comments if each.text.count(")") > each.text.count("(")}

        def close() -> None:
            bracket = opened.pop()
            if comment := hiding.get(closed[-1].line):
                fix = 'put a ; that is meant as text in "quotes"' if self.extended else "in a reply, write a comma"
                self.fault(comment, "this ; starts a comment, so the ) after it closes nothing", fix)
            else:
                self.fault(bracket, "this ( is never closed", "add a )")
            closed.append(closed[-1]._replace(type="CLOSE"))

        for token in tokens:
            if token.type in ("OPEN", "LEAF"):
                starts_line = bool(closed) and closed[-1].line != token.line
                while starts_line and missing and opened and opened[-1].column >= token.column:
                    close()
                    missing -= 1
                opened += [token] * (token.type == "OPEN")
            elif token.type == "CLOSE":
                if not opened:
                    missing += 1  # a wrong guess closed its partner already
                    self.faults.pop()
                    continue
                opened.pop()
            closed.append(token)
        while opened:
            close()
        return closed
