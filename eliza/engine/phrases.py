"""The one phrase matcher, for locked entries, rewrites and cues.

Phrases are filed in a tree, by the marks that satisfy each of their words. A search therefore costs as much as the text
has beginnings of phrases, however many the script holds.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Generic, TypeVar

from eliza.engine.words import ANY_WORD, Marks, marks_for
from eliza.script.rules import Affix, Element, Group, Pattern
from eliza.script.settings import Settings, tokenise

Value = TypeVar("Value")
Places = tuple[int, ...]  # of a phrase's words in the text


class Node(Generic[Value]):
    """The phrases that begin alike. `values` belong to those that end here."""

    __slots__ = ("by_mark", "by_test", "values")

    def __init__(self) -> None:
        self.by_test: dict[Marks, Node[Value]] = {}
        self.by_mark: dict[str, list[Node[Value]]] = {}
        self.values: list[Value] = []

    def after(self, marks: Marks) -> "list[Node[Value]]":
        """Where a word with these marks leads."""
        nodes = [node for mark in marks if mark in self.by_mark for node in self.by_mark[mark]]
        return nodes if len(nodes) < 2 else list(dict.fromkeys(nodes))


class Phrases(Generic[Value]):
    """With `loose`, a phrase passes over the punctuation that it does not name."""

    def __init__(self, settings: Settings, *, loose: bool) -> None:
        self.root: Node[Value] = Node()
        self._settings, self._loose = settings, loose

    def __bool__(self) -> bool:
        return bool(self.root.by_test)

    def add(self, phrase: Iterable[Element], value: Value) -> None:
        """File a phrase that has one element for each word, as `spellings` gives it."""
        node = self.root
        for element in phrase:
            test = marks_for(element, self._settings)
            if (child := node.by_test.get(test)) is None:
                child = node.by_test[test] = Node()
                for mark in test:
                    node.by_mark.setdefault(mark, []).append(child)
            node = child
        node.values.append(value)

    def find(self, text: Sequence[Marks], starts: Iterable[Sequence[Node[Value]]]) -> list[tuple[Node[Value], Places]]:
        """Each phrase in a text. `starts` has `root.after(marks)` for each word, which the caller keeps."""
        found: list[tuple[Node[Value], Places]] = []
        begun: dict[Node[Value], Places] = {}
        for place, (marks, nodes) in enumerate(zip(text, starts, strict=True)):
            if not (begun or nodes):
                continue
            earlier = begun
            begun = earlier.copy() if self._loose and ANY_WORD not in marks else {}
            for node, places in earlier.items():
                if not node.by_mark.keys().isdisjoint(marks):
                    for child in node.after(marks):
                        if child.values:
                            found.append((child, (*places, place)))
                        if child.by_mark:
                            begun[child] = (*places, place)
            for child in nodes:
                if child.values:
                    found.append((child, (place,)))
                if child.by_mark:
                    begun[child] = (place,)
        return found


def spellings(phrase: Pattern, settings: Settings) -> Iterator[tuple[Pattern, ...]]:
    """Each way to type a phrase: for each of its elements, an element for each word that it takes.

    Words are cut as input is, so that `"Mr."` or `"a lot"` finds what it says, in a group too.
    """
    return product(*[ways(element, settings) for element in phrase])


def ways(element: Element, settings: Settings) -> list[Pattern]:
    if isinstance(element, str):
        return [(element,) if element.isascii() and element.isalnum() else tokenise(element, settings)]
    if isinstance(element, Group) and element.mark == "*":
        cuts = [way for word in element.words for way in ways(word, settings)]
        words = tuple(cut[0] for cut in cuts if len(cut) == 1 and not isinstance(cut[0], int | Group))
        return [(Group("*", words),), *(cut for cut in cuts if len(cut) > 1)]
    return [(element,)]


def members(elements: Iterable[Element]) -> Iterator[str | Affix]:
    """The words, stems and endings that a pattern names."""
    for element in elements:
        if isinstance(element, str | Affix):
            yield element
        elif isinstance(element, Group) and element.mark == "*":
            yield from members(element.words)
