"""Makes new questions by putting one subject into a sentence that was about another.

A subject goes only after a word that it has been seen to follow, so it is of the right kind and case in any language.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from eliza import Script
from eliza.model import JOIN, Part, Template
from evolve.turns import Turns
from evolve.usage import Usage
from evolve.words import EDGE, WORD, is_question, sentences, words

MAX_FRAMES, MAX_SUBJECTS = 24, 40
PROVEN = 3  # different subjects that must have ended a sentence after the same two words
_SAME_HEAD = 3  # words
_CLOSER = 0.1  # a subject ends at least this share of the sentences that it is in


class Frame(NamedTuple):
    head: str
    tail: str

    @property
    def lead(self) -> tuple[str, ...]:
        return tuple(words(self.head)[-2:])


def framed(
    start: Script, turns: Turns, usage: Usage, public: frozenset[str], written: Mapping[str, str], mined: Iterable[str]
) -> dict[str, str]:
    """Each frame with each subject, and that subject. `written` gives the subject of each of the author's questions.

    A frame is a reply of the starting script that ends in a slot, such as `Tell me more about your 3.`; a mined
    question that ends in the same way; or a question that the author asks of more than one subject.
    """
    follows, endings = _company(start, turns)
    subjects: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (lead, word), count in Counter(ending[1:] for ending in endings).items():
        is_subject = word in public and word in usage.bursty and usage.closers.get(word, 1) >= _CLOSER
        often = count >= max(1 if word in written.values() else PROVEN, follows[lead, word] / 5)
        if is_subject and follows[lead, word] >= 2 and often:
            subjects[lead][word] = follows[lead, word]
    fillers = Counter(ending[:2] for ending in endings if ending[2] in subjects[ending[1]])
    frames = [frame for frame in _slots(start) if fillers[frame.lead] >= PROVEN]
    proven = {frame.lead for frame in frames}
    for frame, subject in _repeated(written):
        frames += [frame] * usage.topical.isdisjoint(words(frame.tail))
        subjects[frame.lead[-1]][subject] += len(turns.transcripts)
    chosen = {frame: list(subjects[frame.lead[-1]]) for frame in frames}
    for text in (text for text in mined if is_question(text) and len(sentences(text)) == 1):
        frame, said = Frame(text.rpartition(" ")[0], text[-1]), words(text)
        fits = frame.lead in proven and said[-3:-1] == list(frame.lead) and said[-1] in subjects[said[-2]]
        if fits and usage.bursty.isdisjoint(said[:-1]):
            # Nobody wrote this one for any subject, so it takes only those that share other company with its own.
            alike = {word for lead, own in subjects.items() if lead != said[-2] and said[-1] in own for word in own}
            chosen.setdefault(frame, [word for word in subjects[said[-2]] if word in alike])
    return {
        f"{frame.head} {word}{frame.tail}": word
        for frame, own in list(chosen.items())[:MAX_FRAMES]
        for word in sorted(own, key=lambda word: (-subjects[frame.lead[-1]][word], word))[:MAX_SUBJECTS]
    }


def _slots(start: Script) -> Iterator[Frame]:
    """Sentences that end by copying whatever followed their own last word."""
    for rule in (rule for entry in start.entries for rule in entry.rules if not rule.flags):
        for action in rule.actions:
            items = [item for item in action.items if item is not JOIN] if isinstance(action, Template) else []
            mark = str(items.pop()) if items and items[-1] in (".", "?") else ""
            head = " ".join(item for item in items[:-1] if isinstance(item, str))
            if len(head.split()) == len(items) - 1 > 1 and isinstance(slot := items[-1], Part) and not slot.tables:
                before, taken = (None, *rule.pattern)[slot.number - 1 : slot.number + 1]
                repeats_lead = isinstance(before, str) and before.lower() == head.split()[-1].lower()
                if repeats_lead and isinstance(taken, int) and len(sentences(head)) == 1:
                    yield Frame(head, mark)


def _repeated(written: Mapping[str, str]) -> Iterator[tuple[Frame, str]]:
    """The questions that begin as one about another subject does."""
    by_head: defaultdict[str, list[tuple[Frame, str]]] = defaultdict(list)
    for text, subject in written.items():
        found = next(each for each in WORD.finditer(text) if words(each[0]) == [subject])
        frame = Frame(text[: found.start()].rstrip(), text[found.end() :])
        if len(words(frame.head)) >= _SAME_HEAD and found[0] == subject:
            by_head[frame.head].append((frame, subject))
    for own in by_head.values():
        tails = Counter(tuple(words(frame.tail)[:1]) for frame, _ in own)
        if len({subject for _, subject in own}) > 1:
            yield from (each for each in own if tails[tuple(words(each[0].tail)[:1])] > 1 or len(own) > 3)


def _company(start: Script, turns: Turns) -> tuple[Counter[tuple[str, str]], list[tuple[str, ...]]]:
    """In how many conversations each word follows another, and the last three words of sentences.

    What the user says is turned round first.
    """
    follows: Counter[tuple[str, str]] = Counter()
    endings: dict[tuple[str, ...], None] = {}
    for transcript in turns.transcripts:
        texts = [text for each in transcript.exchanges for text in (start.reflect(each.user), each.reply)]
        whole = [each for text in texts for each in sentences(text)]
        follows.update({pair for sentence in whole for pair in pairwise(words(sentence))})
        finished = (words(each) for each in whole if each[-1].isalnum() or each[-1] in ".?!")
        endings.update((tuple([EDGE, *said][-3:]), None) for said in finished if len(said) > 1)
    return follows, list(endings)
