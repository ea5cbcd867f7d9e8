"""Makes new questions by putting one subject into a sentence that was about another."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from eliza import Script
from eliza.model import JOIN, Part, Template
from evolve.turns import Turns
from evolve.usage import Usage
from evolve.words import is_question, sentences, stem, words

MAX_FRAMES, MAX_SUBJECTS = 16, 50
PROVEN = 3  # different subjects that must have ended a sentence after the same two words


def framed(start: Script, turns: Turns, usage: Usage, public: frozenset[str], mined: Iterable[str]) -> list[str]:
    """Each frame with each subject.

    A frame is a reply of the starting script that ends in a slot, such as `Tell me more about your 3.`, or a mined
    question that ends in the same way. A subject is a word that several conversations end a sentence with, after the
    frame's last word: so it is of the right kind and case, in any language.
    """
    written = list(dict.fromkeys(_written_frames(start)))
    endings = _endings(start, turns)
    subjects: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (*_, lead, word), spread in endings.items():
        if len(_) == 0 and spread >= 2 and word in public and stem(word) in usage.topical:
            subjects[lead][word] = spread
    fillers = Counter(ending[:2] for ending in endings if len(ending) == 3 and ending[2] in subjects[ending[1]])
    frames = [(head, mark) for head, mark in written if fillers[tuple(words(head)[-2:])] >= PROVEN]
    slots = {tuple(words(head)[-2:]) for head, _ in frames}
    for text in mined:
        head, said = text.rpartition(" ")[0], words(text)
        fits = tuple(said[-3:-1]) in slots and said[-1] in subjects[said[-2]] and len(sentences(text)) == 1
        if fits and is_question(text) and not any(stem(word) in usage.topical for word in said[:-1]):
            frames.append((head, text[-1]))
    return [
        f"{head} {word}{mark}"
        for head, mark in list(dict.fromkeys(frames))[:MAX_FRAMES]
        for word, _ in sorted(subjects[words(head)[-1]].items(), key=lambda item: (-item[1], item[0]))[:MAX_SUBJECTS]
    ]


def _written_frames(start: Script) -> Iterator[tuple[str, str]]:
    """The words before the slot and the mark after it, where the author let the slot follow the word that it did."""
    for rule in (rule for entry in start.entries for rule in entry.rules):
        for action in rule.actions:
            items = [item for item in action.items if item is not JOIN] if isinstance(action, Template) else []
            mark = str(items.pop()) if items and items[-1] in (".", "?") else ""
            head = [item for item in items[:-1] if isinstance(item, str)]
            if len(head) == len(items) - 1 > 1 and isinstance(slot := items[-1], Part) and not slot.tables:
                before = rule.pattern[slot.number - 2] if slot.number > 1 else None
                if isinstance(before, str) and before.lower() == head[-1].lower():
                    yield " ".join(head), mark


def _endings(start: Script, turns: Turns) -> Counter[tuple[str, ...]]:
    """In how many conversations each two or three words end a sentence, the user's being turned round."""
    spread: Counter[tuple[str, ...]] = Counter()
    for transcript in turns.transcripts:
        tails = [sentence for each in transcript.exchanges for sentence in sentences(each.reply)]
        for sentence in (sentence for each in transcript.exchanges for sentence in sentences(each.user)):
            tails.append(start.reflect(" ".join(sentence.split()[-4:])))
        said = [words(tail) for tail in tails if tail[-1:].isalnum() or tail[-1:] in ".?!"]
        spread.update({tuple(each[-size:]) for each in said for size in (2, 3) if len(each) >= size})
    return spread
