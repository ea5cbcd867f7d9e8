"""Which of the transcripts' words may be written into something that will be shared. It errs towards privacy."""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from eliza.model import MODERN
from evolve.text.turns import Indices, Turns
from evolve.text.words import is_word, lower, sentences, tokens, words

GAP = "…"  # stands for what is withheld
_CAPITAL = "has a capital, as a name does"
LONE = "said by one customer only"

_RULES = tomllib.loads(files(__package__).joinpath("details.toml").read_text(encoding="utf-8"))
_DETAILS = {why: re.compile(pattern, re.IGNORECASE) for why, pattern in _RULES["details"].items()}
_PLACES = {why: re.compile(pattern) for why, pattern in _RULES["places"].items()}
_ORDINARY = frozenset(_RULES["words"]["ordinary"].split())
_GAPS = re.compile(r"""['"]?\0(?:['"]?[ -]*['"]?\0)*(?:['"](?!\w))?""")


class Span(NamedTuple):
    start: int
    end: int
    why: str


class Privacy:
    """`known` are texts whose words are public already, and `allowed` what the user vouches for.

    Support is counted in people, not conversations: those that share a telephone number or the like are one person's.
    """

    def __init__(self, turns: Turns, known: Iterable[str] = (), allowed: Iterable[str] = ()) -> None:
        allowed = list(allowed)
        self._vouched = {word for text in allowed for word in words(text)}
        self._vouched_details = set(map(_bare, allowed))
        self._free = self._vouched | _ORDINARY | {word for text in known for word in words(text)}
        talks = [[_plain(text) for e in each.exchanges for text in (e.user, e.reply)] for each in turns.transcripts]
        self._names = _names(talks, self._free)
        self.people: Indices = self._people(talks)[turns.conversation]  # by turn
        said: defaultdict[int, set[str]] = defaultdict(set)
        for person, talk in zip(self.people[turns.depth == 0].tolist(), talks, strict=True):
            said[person].update(word for text in talk for word in words(self._blanked(text, self._details(text))))
        self._spread = Counter(word for own in said.values() for word in own)

    def is_public(self, word: str, least: int = 2) -> bool:
        """Whether a word, in lower case, is no name or detail, and so many people use it."""
        return word in self._vouched or (word not in self._names and self._spread[word] >= least)

    def withheld(self, text: str) -> dict[str, str]:
        """Each name, detail or lone word in a text, with the reason. Short numbers are not among them."""
        text = _plain(text)
        return {text[start:end]: why for start, end, why in self._spans(text)}

    def masked(self, text: str, *, lone: bool = True, numbers: bool = False) -> str:
        """The text with a gap for each name and detail; and for each lone word and short number, if asked."""
        text = _plain(text)
        spans = [span for span in self._spans(text) if lone or span.why != LONE]
        if numbers:
            spans += [Span(at, at + len(each), "") for at, each in _placed(text) if self._is_number(each)]
        return _GAPS.sub(GAP, self._blanked(text, spans))

    def _is_number(self, token: str) -> bool:
        return any(map(str.isdigit, token)) and lower(token) not in self._vouched

    def _details(self, text: str) -> list[Span]:
        spans: list[Span] = []
        for why, pattern in _DETAILS.items():
            found = (each for each in pattern.finditer(text) if not any(s.start <= each.start() < s.end for s in spans))
            spans += [Span(*each.span(), why) for each in found]
        return spans

    def _spans(self, text: str) -> list[Span]:
        details = self._details(text)
        spans = [each for each in details if not self._is_vouched(text[each.start : each.end])]
        capitals = _inner_capitals(text)
        for at, token in _placed(text):
            word = lower(token)
            if not is_word(token) or word in self._vouched or any(each.start <= at < each.end for each in details):
                continue
            why = self._names.get(word) or (_CAPITAL if at in capitals else "")
            if token[0].isdigit():
                why = "long number" if len(re.sub(r"[.:]\d\d|\D", "", token)) > 3 else ""
            elif not why and self._spread[word] < 2 and word not in self._free:
                why = LONE
            if why:
                spans.append(Span(at, at + len(token), why))
        return spans

    def _is_vouched(self, detail: str) -> bool:
        return _bare(detail) in self._vouched_details or self._vouched.issuperset(words(detail))

    def _people(self, talks: list[list[str]]) -> Indices:
        """A detail that most conversations have is the desk's own, and joins none."""
        holders: defaultdict[str, set[int]] = defaultdict(set)
        for number, talk in enumerate(talks):
            for text in talk:
                for detail in (text[each.start : each.end] for each in self._details(text)):
                    if not self._is_vouched(detail):
                        holders[_bare(detail)].add(number)
        links = [(min(own), each) for own in holders.values() if len(own) <= len(talks) / 2 for each in own]
        ends = np.array(links, np.intp).reshape(-1, 2).T
        graph = coo_array((np.ones(len(links)), tuple(ends)), shape=(len(talks), len(talks)))
        return np.asarray(connected_components(graph, directed=False)[1], np.intp)

    @staticmethod
    def _blanked(text: str, spans: Iterable[Span]) -> str:
        letters = list(text)
        for start, end, _ in spans:
            letters[start:end] = "\0" * (end - start)
        return "".join(letters)


def has_details(text: str) -> bool:
    """Whether a text has what is a detail wherever it stands, or a name after a title or in an introduction."""
    patterns = [*_DETAILS.values(), _PLACES["name after a title"], _PLACES["name in an introduction"]]
    return any(pattern.search(lower(_plain(text))) for pattern in patterns)


def _names(talks: list[list[str]], free: set[str]) -> dict[str, str]:
    """The words that mostly stand where a name does, or have a name's capital and are seldom written without it.

    Users type names in lower case, so it is the replies that show a word to be an ordinary one.
    """
    uses, small, plain = Counter[str](), Counter[str](), Counter[str]()
    signs: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text, is_reply in ((text, at % 2) for talk in talks for at, text in enumerate(talk)):
        capitals, cased = _inner_capitals(text), text != text.lower()
        for at, token in _placed(text):
            is_capital = at in capitals or (token.istitle() and text.startswith(",", at + len(token)))
            signs[_CAPITAL][word := lower(token)] += is_capital
            uses[word] += 1
            small[word] += token.islower()
            plain[word] += cased and is_reply and not is_capital and not token.isupper()
        for why, pattern in _PLACES.items():
            signs[why].update(word for found in pattern.finditer(lower(text)) for word in found.groups() if word)

    def is_name(word: str, why: str, count: int) -> bool:
        if why != _CAPITAL:
            return 2 * count >= uses[word]
        return not small[word] or (3 * count >= small[word] and plain[word] < max(3, count / 10))

    names = {
        word: why
        for why, counts in signs.items()
        for word, count in counts.items()
        if count and word not in free and len(word.partition("'")[0]) > 1 and is_name(word, why, count)
    }
    return {word: names[stem] for word in uses if (stem := word.partition("'")[0]) in names} | names


def _inner_capitals(text: str) -> set[int]:
    """The places of the words that have a capital inside a sentence. `I`, `I'm` and initialisms do not count."""
    if text.isupper():
        return set()
    places, start = set(), 0
    for sentence in sentences(text):
        start = text.index(sentence.split(" ")[0], start)
        for at, token in [each for each in _placed(sentence) if is_word(each[1])][1:]:
            head = token.partition("'")[0]
            if head[:1].isupper() and not (head.isupper() and len(head) <= 4) and lower(head) not in _ORDINARY:
                places.add(start + at)
        start += len(sentence)
    return places


def _placed(text: str) -> Iterator[tuple[int, str]]:
    at = 0
    for token in tokens(text):
        if (found := text.find(token, at)) >= 0:
            yield found, token
            at = found + len(token)


def _plain(text: str) -> str:
    return " ".join(MODERN.spelling.normalise(text).split())


def _bare(detail: str) -> str:
    return "".join(filter(str.isalnum, detail.lower()))
