"""The one phrase matcher, for locked entries, rewrites, cues, and the phrases that stand for a word.

Phrases are filed in a tree, by the marks that satisfy each of their words. A search therefore costs as much as the text
has beginnings of phrases, however many the script holds.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Generic, TypeVar

from eliza.engine.words import AT_EDGE, EDGE_MARKS, MEMO_SIZE, Marks, Memo

Value = TypeVar("Value")
_NOTHING: Marks = frozenset()  # what lies past the end of a text


class _Node(Generic[Value]):
    """The phrases that begin alike. `values` belong to those that end here."""

    __slots__ = ("by_mark", "by_test", "company", "values")

    def __init__(self) -> None:
        self.by_test: dict[Marks, _Node[Value]] = {}
        self.by_mark: dict[str, list[_Node[Value]]] = {}
        self.values: list[Value] = []
        self.company: _Node[Value] | None = None  # those that also test the words before them, nearest first

    def descend(self, tests: Iterable[Marks]) -> "_Node[Value]":
        node = self
        for test in tests:
            if (child := node.by_test.get(test)) is None:
                child = node.by_test[test] = _Node()
                for mark in test:
                    node.by_mark.setdefault(mark, []).append(child)
            node = child
        return node


class _Way(Generic[Value]):
    """All the nodes that some words lead to, since a word has several marks. `onward` fills as texts ask for it."""

    __slots__ = ("company", "marks", "nodes", "onward", "values")

    def __init__(self, reached: Collection[_Node[Value]], waiting: Iterable[_Node[Value]], loose: bool) -> None:
        self.values = [value for node in reached for value in node.values]
        self.nodes = list({node for node in (*waiting, *reached) if node.by_mark})
        self.marks = frozenset([AT_EDGE] * (loose and bool(self.nodes))).union(*[node.by_mark for node in self.nodes])
        self.onward: dict[Marks, _Way[Value]] = {}  # by those of `marks` that the next word has
        company = [node.company for node in reached if node.company]
        self.company = _Way(company, (), loose=False) if company else None


class Phrases(Generic[Value]):
    """With `loose`, a phrase passes over the punctuation that it does not name. Add all before the first search."""

    def __init__(self, *, loose: bool = False, memo: bool = True) -> None:
        self._root: _Node[Value] = _Node()
        self._loose = loose
        self._edges = [EDGE_MARKS]  # as many stand at each end of a text as one phrase may ask for
        self._ways: dict[tuple[frozenset[_Node[Value]], ...], _Way[Value]] = {}
        self._first = Memo(self._first_way, MEMO_SIZE * memo).__getitem__

    def __bool__(self) -> bool:
        return bool(self._root.by_test)

    def add(self, tests: Sequence[Marks], value: Value, after: Sequence[Marks] = ()) -> None:
        """File a phrase, which may have to come just `after` other words."""
        if len(tests) > 1 or after:
            self._edges += [EDGE_MARKS] * (sum([AT_EDGE in test for test in (*after, *tests)]) - len(self._edges))
        node = self._root.descend(tests)
        if after:
            node.company = node.company or _Node()
            node = node.company.descend(reversed(after))
        node.values.append(value)

    def find(self, words: Iterable[Marks]) -> list[tuple[list[Value], int, int]]:
        """Each phrase in a text that is given as the marks of its words, from the left, with its start and its end.

        A phrase that asks for an edge may start before 0, or end past the text's length.
        """
        text, edges = [*self._edges, *words, *self._edges, _NOTHING], len(self._edges)
        found = []
        passed = set()  # or else a long run of punctuation would be walked again from each mark in it
        for start, way in enumerate(map(self._first, text)):
            end = start + 1
            while way:
                if way.values:
                    found.append((way.values, start - edges, end - edges))
                if way.company:
                    company, before = way.company, start - 1
                    while company and (own := company.marks & text[before]):
                        company, before = company.onward.get(own) or self._go_on(company, own), before - 1
                        if company.values:
                            found.append((company.values, start - edges, end - edges))
                if way.marks.isdisjoint(text[end]):
                    break
                own = way.marks & text[end]
                if AT_EDGE in own and self._loose:
                    if (way, end) in passed:
                        break
                    passed.add((way, end))
                way = way.onward.get(own) or self._go_on(way, own)
                end += 1
        return found

    def _first_way(self, marks: Marks) -> _Way[Value] | None:
        own = [mark for mark in marks if mark in self._root.by_mark]
        return self._way([self._root], own, ()) if own else None

    def _go_on(self, way: _Way[Value], own: Marks) -> _Way[Value]:
        onward = way.onward[own] = self._way(way.nodes, own, way.nodes if self._loose and AT_EDGE in own else ())
        return onward

    def _way(self, nodes: list[_Node[Value]], marks: Collection[str], waiting: Sequence[_Node[Value]]) -> _Way[Value]:
        reached = frozenset([child for node in nodes for mark in marks for child in node.by_mark.get(mark, ())])
        if (way := self._ways.get(key := (reached, frozenset(waiting)))) is None:
            way = self._ways[key] = _Way(reached, waiting, self._loose)
        return way
