"""What the bot may say: the answers of a sheet, or the replies that several customers were given."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from evolve.scoring.scorers import CharacterNgrams, Embed, Scorer
from evolve.scripts.policy import Answer, Echo
from evolve.text.privacy import GAP, Privacy, has_details
from evolve.text.turns import Indices, Turns
from evolve.text.words import is_question, sentences, stutters, words

SAME_SPELLING, SAME_MEANING = 0.55, 0.7  # the cosines, by n-grams and by a model, at which two replies are one
CLOSED = 0.7  # a desk says few things: this share of its words is in replies that recur whole
MAX_GROUPED = 5_000  # distinct replies, the commonest
MAX_OPEN = 120  # answers, where they are sentences out of replies
_SENTENCE = 22  # words, at most
_WHOLE = re.compile(r"[¿¡]?[\w$£€](?:[^-–—\[\]()\"…]|(?<=\w)-(?=\w))*[\w.?!%।。？！؟]")
_LEAD_IN = re.compile(r"^(?:[^\s,]+(?: [^\s,]+)?, )+(?=\S+ \S+ \S)")


@dataclass(frozen=True)
class Repertoire:
    """`labels` has each turn's answer, or -1. If it is `closed`, a reply is right or wrong, and not just apt."""

    answers: list[Answer]
    labels: Indices
    closed: bool
    variants: list[set[str]]  # each answer's wordings in the transcripts, by which a later run knows it

    def without(self, dropped: set[int]) -> "Repertoire":
        kept = [at for at in range(len(self.answers)) if at not in dropped]
        places = np.full(len(self.answers) + 1, -1)
        places[kept] = range(len(kept))
        return replace(
            self,
            answers=[self.answers[at] for at in kept],
            labels=places[self.labels],
            variants=[self.variants[at] for at in kept],
        )


def of_sheet(turns: Turns) -> Repertoire:
    """Each answer whole. Its question is the first of its phrasings that is short and holds nobody's details."""
    asked: defaultdict[str, list[str]] = defaultdict(list)
    first: dict[str, str] = {}
    for question, answer in zip(turns.inputs, turns.references, strict=True):
        if answer:
            asked[first.setdefault(" ".join(answer.split()), answer)].append(" ".join(question.split()))
    places = {plain: at for at, plain in enumerate(first)}
    answers = [
        Answer("", text, question=min((q for q in own if not has_details(q)), key=lambda q: len(q) > 70, default=""))
        for text, own in asked.items()
    ]
    labels = np.array([places.get(" ".join(text.split()), -1) for text in turns.references], np.intp)
    return Repertoire(answers, labels, True, [{text} for text in asked])


def of_transcripts(
    turns: Turns, privacy: Privacy, scorer: Scorer, embed: Embed, echoes: dict[str, list[Echo]]
) -> Repertoire:
    """Whole replies if most recur, as a desk's do; else their sentences. `echoes` are filed by the reply they make."""
    replies = list(enumerate(turns.references))
    if scorer.literal:
        return _gathered(replies, len(turns), privacy, None, 1, {})
    whole = _gathered(replies, len(turns), privacy, CharacterNgrams().embed, SAME_SPELLING, echoes)
    sizes = np.array([len(words(text)) for text in turns.references])
    if sizes[whole.labels >= 0].sum() >= CLOSED * sizes.sum():
        return whole
    pieces = [(at, each) for at, text in replies for each in _sentences(text) if not privacy.withheld(each)]
    found = _gathered(pieces, len(turns), privacy, embed, SAME_MEANING if scorer.cache_key else SAME_SPELLING, {})
    found = found.without({at for at, each in enumerate(found.answers) if GAP in each.wording})
    found = found.without(set(range(MAX_OPEN, len(found.answers))))
    echoing = [Answer("", "", tuple(own)) for own in echoes.values()]
    return Repertoire(found.answers + echoing, found.labels, False, found.variants + [{text} for text in echoes])


def named(repertoire: Repertoire, texts: Sequence[str], taken: Iterable[str]) -> Repertoire:
    """Each answer is named by two of its words that tell it from the others: from its `texts`, else its wording."""
    said = [[word for word in words(text) if not re.search(r"[\d'./:@_&-]", word)] for text in texts]
    counts = [Counter(word for word in own if len(word) > 2 or len(own) < 3 or not word.isascii()) for own in said]
    spread, used, answers = Counter(word for own in counts for word in own), set(map(str.lower, taken)), []
    for answer, own in zip(repertoire.answers, counts, strict=True):
        best = sorted(own, key=lambda word: -own[word] * np.log((len(counts) + 1) / spread[word]) * len(word) ** 0.25)
        best = best[:1] + [word for word in best if word[:3] != best[0][:3]][:1]
        name = "-".join(sorted(best, key=list(own).index))[:40] or "answer"
        name = base = name if "-" in name else f"say-{name}"
        for number in range(2, len(used) + 3):
            name = f"{base}-{number}" if name in used else name
        used.add(name)
        answers.append(answer._replace(name=name))
    return replace(repertoire, answers=answers)


def _gathered(
    pieces: list[tuple[int, str]],
    count: int,
    privacy: Privacy,
    embed: Embed | None,
    same: float,
    echoes: dict[str, list[Echo]],
) -> Repertoire:
    """Groups like pieces of so many turns, details aside, and keeps the groups that several people were told."""
    forms = {text: privacy.masked(text, numbers=embed is not None) for text in dict.fromkeys(t for _, t in pieces)}
    uses: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    for turn, text in pieces:
        uses[forms[text]].append((turn, text))
    distinct = sorted((form for form in uses if words(form)), key=lambda form: -len(uses[form]))[:MAX_GROUPED]
    likeness = (vectors := embed(distinct)) @ vectors.T if embed and distinct else np.eye(len(distinct))
    numbers = np.arange(len(distinct))
    if embed and len(distinct) > 1:
        tree = linkage(squareform(np.maximum(0, 1 - likeness.round(3)), checks=False), "average")
        numbers = fcluster(tree, 1 - same, "distance")
    # Among hundreds of people, two may be told the same by accident.
    groups, least = [], np.clip(np.ceil(len(set(privacy.people.tolist())) ** 0.5 / 4), 2, 5) if embed else 2
    for members in (np.flatnonzero(numbers == number) for number in dict.fromkeys(numbers.tolist())):
        own = [use for at in members for use in uses[distinct[at]]]
        people = [{privacy.people[turn] for turn, _ in uses[distinct[at]]} for at in members]
        if len(set().union(*people)) >= least:
            # The wording is the most typical; a gap counts against one, and so does having been said to one person.
            typical = likeness[np.ix_(members, members)] @ [len(uses[distinct[at]]) / len(own) for at in members]
            flaws = [(GAP in distinct[at]) + (len(told) < 2) for at, told in zip(members, people, strict=True)]
            form = distinct[members[np.argmax(typical.round(3) - 0.1 * np.array(flaws))]]
            groups.append((own, _with_numbers(uses[form], own, privacy) or form, {distinct[at] for at in members}))
    groups.sort(key=lambda group: -len({privacy.people[turn] for turn, _ in group[0]}))
    labels = np.full(count, -1)
    for label, (own, _, _) in reversed(list(enumerate(groups))):
        labels[[turn for turn, _ in own]] = label
    answers = [Answer("", wording, tuple(echoes.get(wording, ()))) for _, wording, _ in groups]
    found = Repertoire(answers, labels, True, [variants | {wording} for _, wording, variants in groups])
    # What is left of one customer's details, or of any reply that is mostly gaps, is no answer.
    return found.without({at for at, a in enumerate(answers) if len(words(a.wording)) < 2 * a.wording.count(GAP)})


def _with_numbers(uses: list[tuple[int, str]], group: list[tuple[int, str]], privacy: Privacy) -> str | None:
    """A wording with its short numbers, if most of the group give the same: a daily fine, but not one bill's total."""

    def numbers(text: str) -> frozenset[str]:
        return frozenset(word for word in words(text) if any(map(str.isdigit, word)))

    wording = privacy.masked(Counter(text for _, text in uses).most_common(1)[0][0])
    given = [(turn, numbers(text)) for turn, text in group if numbers(text)]
    agreed = [privacy.people[turn] for turn, own in given if own >= numbers(wording)]
    return wording if len(set(agreed)) >= 2 and 3 * len(agreed) >= 2 * len(given) else None


def _sentences(reply: str) -> Iterable[str]:
    """Those that could stand alone: whole, short and fluent, without their lead-ins."""
    for sentence in sentences(reply):
        text = _LEAD_IN.sub("", sentence)
        text = text[0].upper() + text[1:] if sentence[0].isupper() else text
        is_cut = text[0].islower() and reply != reply.lower()
        clauses = [len(words(clause)) for clause in text.split(",")]
        is_halting = stutters(words(text.replace("-", " "))) or (
            len(clauses) > 1 and min(clauses) < 2 and not is_question(text)
        )
        if _WHOLE.fullmatch(text) and sum(clauses) <= _SENTENCE and not is_cut and not is_halting:
            yield text
