"""Words as the engine holds them, and the tests that patterns make of them.

A word carries *marks*: its key (in capitals), and a lower-case label for each tag, stem and ending that it has.
A pattern's element is the set of marks that would satisfy it, so every kind of element is tested in one way.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

from eliza.script.rules import Affix, Element, Entry, Group
from eliza.script.settings import Settings

Marks = frozenset[str]
Raised = tuple[int, str]  # a keyword's rank and key
FlagChange = tuple[Marks, Marks]  # what to clear, and then to set
ANY_WORD, AT_EDGE = "word", "edge"
LOOSE = "loose"  # of a word that a pattern passes over, unless it names it
BEGINS_RUN = "run"  # of the first word of a tagged phrase
EDGE_MARKS: Marks = frozenset((AT_EDGE,))
MEMO_SIZE, MEMO_KEY_LENGTH = 20_000, 100

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


def tag_mark(key: str) -> str:
    return "tag:" + key


def affix_mark(key: str, ending: bool) -> str:
    return ("ending:" if ending else "stem:") + key


def marks_for(element: Element, settings: Settings) -> Marks:
    """The marks of which a word needs one to match this element."""
    if isinstance(element, str):
        return frozenset((settings.key(element),))
    if isinstance(element, Affix):
        return frozenset((affix_mark(settings.key(element.text), element.ending),))
    if not isinstance(element, Group):
        return frozenset((ANY_WORD if isinstance(element, int) else AT_EDGE,))
    if element.mark == "/":
        return frozenset([tag_mark(settings.key(str(tag))) for tag in element.words])
    words = element.words if element.mark == "*" else ()
    return frozenset([settings.key(it) if isinstance(it, str) else min(marks_for(it, settings)) for it in words])


class Word:
    """One word of the text. `token` is led by a space unless it touches the word before."""

    __slots__ = ("entry", "forms", "key", "lowered", "marks", "runs", "token")

    def __init__(self, token: str, key: str, marks: Marks, entry: Entry | None = None) -> None:
        self.token, self.key, self.marks, self.entry = token, key, marks, entry
        # The rest is for the stages after the interpreter.
        self.forms = marks  # and the other spellings that the word might stand for, even if it is known
        self.lowered: str | None = None  # its token, less a capital that it may owe to starting a sentence
        self.runs: tuple[tuple[Marks, tuple[str, ...]], ...] = ()  # the tags and keys of each phrase that it begins

    def copy(self) -> "Word":
        other = Word(self.token, self.key, self.marks, self.entry)
        other.forms, other.lowered, other.runs = self.forms, self.lowered, self.runs
        return other


Text = Sequence[Word]


class Reading:
    """What the scan does with a typed word, or with a phrase that a rewrite has taken."""

    __slots__ = ("becomes", "delimiter", "flags", "is_quiet", "keywords", "line", "typed")

    def __init__(self, typed: tuple[Word, ...]) -> None:
        self.typed = self.becomes = typed
        self.delimiter = False
        self.keywords: tuple[Raised, ...] = ()
        self.line: int | None = None  # of the substitution or rewrite that made `becomes`
        self.flags: tuple[FlagChange, ...] = ()
        self.is_quiet = False  # whether a rewrite has silenced its words

    def copy(self) -> "Reading":
        other = Reading(self.typed)
        other.becomes, other.delimiter, other.keywords = self.becomes, self.delimiter, self.keywords
        other.line, other.flags, other.is_quiet = self.line, self.flags, self.is_quiet
        return other


class Memo(dict[_Key, _Value]):
    """A bounded memo of a pure function. With `size` 0 it keeps nothing."""

    __slots__ = ("_function", "_size")

    def __init__(self, function: Callable[[_Key], _Value], size: int = MEMO_SIZE) -> None:
        self._function: Callable[[_Key], _Value] = function
        self._size = size

    def __missing__(self, key: _Key) -> _Value:
        value = self._function(key)
        if len(self) >= self._size:
            self.clear()
        if self._size and not (isinstance(key, str) and len(key) > MEMO_KEY_LENGTH):
            self[key] = value
        return value
