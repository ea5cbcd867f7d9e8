"""Words as the engine holds them, and the tests that patterns make of them.

A word carries *marks*: its key (in capitals), and a lower-case label for each tag, stem and ending that it has.
A pattern's element is the set of marks that would satisfy it, so every kind of element is tested in one way.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from eliza.script.language import Options
from eliza.script.rules import Affix, Element, Entry, Group
from eliza.script.settings import Settings

if TYPE_CHECKING:
    from eliza.engine.rewriter import Trial

Marks = frozenset[str]
Lock = tuple[int, int, tuple[Marks, ...]]  # a locked entry's number, the place of its phrase's anchor, and the phrase
Bits = tuple[int, int, int]  # for the sieve: what a word gives a text as its first word, as a later one, as its last
FlagChange = tuple[Marks, Marks]  # what to clear, and then to set
ANY_WORD, AT_EDGE = "word", "edge"
ANYTHING: Marks = frozenset((ANY_WORD, AT_EDGE))
MEMO_SIZE, MEMO_KEY_LENGTH = 20_000, 100

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


def tag_mark(key: str) -> str:
    return "tag:" + key


def affix_mark(key: str, ending: bool) -> str:
    return ("ending:" if ending else "stem:") + key


def spells(key: str, mark: str) -> bool:
    """Whether a word has the very letters of one of its marks, and not just ones that match alike."""
    kind, _, letters = mark.partition(":")
    return key.endswith(letters) if kind == "ending" else key.startswith(letters) if kind == "stem" else key == mark


def marks_for(element: Element, settings: Settings) -> Marks:
    """The marks of which a word needs one to match this element."""
    if isinstance(element, str):
        return frozenset((settings.key(element),))
    if isinstance(element, Affix):
        return frozenset((affix_mark(settings.key(element.text), element.ending),))
    if not isinstance(element, Group):
        return frozenset((ANY_WORD if isinstance(element, int) else AT_EDGE,))
    if element.mark == "/":
        return frozenset(tag_mark(settings.key(str(tag))) for tag in element.words)
    return frozenset().union(*(marks_for(word, settings) for word in element.words if element.mark == "*"))


class Word:
    """One word of the text."""

    __slots__ = (
        "as_echo", "classes", "echo", "entry", "first_bits", "forms", "key", "last_bits", "later_bits", "lowered",
        "marks", "token",
    )  # fmt: skip

    def __init__(self, token: str, key: str, marks: Marks, forms: Marks, bits: Bits = (0, 0, 0)) -> None:
        self.token = self.echo = token  # both led by their space; `echo` is what copying the word into a reply gives
        self.key = key
        self.marks = marks
        self.forms = forms  # the marks, and the other spellings that the word might stand for even if it is known
        self.first_bits, self.later_bits, self.last_bits = bits
        self.entry: Entry | None = None
        self.classes: Sequence[Options] = ()
        self.lowered: Word | None = None  # the word without the capital that it owed to starting a sentence
        self.as_echo: Reading | None = None  # how the @echo rules read it, once that has been asked


class Reading:
    """What the scan does with a typed word, or with a phrase that a rewrite has taken."""

    __slots__ = (
        "becomes", "contexts", "delimiter", "flags", "follows", "forms", "keywords", "line", "lock_contexts", "locks",
        "plain", "precedes", "trials", "typed",
    )  # fmt: skip

    def __init__(self, typed: tuple[Word, ...]) -> None:
        self.typed = self.becomes = typed
        self.forms: Marks = typed[0].forms
        self.delimiter = False
        self.keywords: tuple[tuple[int, str], ...] = ()  # each with its rank
        self.flags: tuple[FlagChange, ...] = ()
        self.line: int | None = None  # of the substitution or rewrite that made `becomes`
        self.plain: Reading | None = None  # the word before a rule about it alone, for a longer rule to start from
        self.precedes = self.follows = 0  # the bits of the contexts in which it can stand before a word, and after
        self.contexts = 0  # those in which it may start a rewrite, anchor a lock or change a flag
        self.trials: Memo[int, list[Trial]] | None = None  # the rewrites to try here, by the contexts that fit
        self.locks: tuple[Lock, ...] = ()  # that this word anchors
        self.lock_contexts = 0


class Memo(dict[_Key, _Value]):
    """A bounded memo of a pure function. With `size` 0 it keeps nothing. When full, it empties its `users` too."""

    def __init__(
        self, function: Callable[[_Key], _Value], size: int = MEMO_SIZE, users: "Sequence[Memo[Any, Any]]" = ()
    ) -> None:
        self._function: Callable[[_Key], _Value] = function
        self._size, self._users = size, users

    def __missing__(self, key: _Key) -> _Value:
        value = self._function(key)
        if len(self) >= self._size:
            for memo in (self, *self._users):
                memo.clear()
        if self._size and not (isinstance(key, str) and len(key) > MEMO_KEY_LENGTH):
            self[key] = value
        return value
