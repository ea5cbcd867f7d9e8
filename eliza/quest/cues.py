"""Works out what each word or phrase of a story tells its informant, as the tags that the script will give it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from eliza.quest.language import Language, Words
from eliza.quest.story import Fact, Story

MAX_PHRASE = 20  # words

Tags = tuple[str, ...]


def without_cues(story: Story) -> Story:
    """The story with its wordings alone: no lists of cues, and none of words that are beside the point."""
    return replace(
        story,
        language=replace(story.language, matters=(), qualities=(), anchors=()),
        ignore=(),
        answers={name: replace(answer, words=()) for name, answer in story.answers.items()},
        facts={name: Fact(fact.question, fact.yes, fact.no, (), (), (), ()) for name, fact in story.facts.items()},
    )


def completed_facts(story: Story) -> dict[str, Fact]:
    """The facts, each that has no `about` being known by the words that only its own wording has."""
    language, facts = story.language, dict(story.facts)
    stems = {name: _stems(f"{fact.question} {fact.yes}", language) for name, fact in facts.items()}
    for name, fact in story.facts.items():
        if not fact.about:
            others = {stem for other in stems if other != name for stem in stems[other]}
            others.update(_stems(story.question, language))
            opposites = (stem for stem in _stems(fact.no, language) if not _found(stem, [*stems[name], *others]))
            about = tuple(stem for stem in stems[name] if stem not in others) or (_phrase(fact.question),)
            facts[name] = replace(fact, about=about, denies=fact.denies or tuple(opposites))
    return facts


def tagged_cues(story: Story, facts: Mapping[str, Fact]) -> dict[str, Tags]:
    """Only one rewrite acts on a word, so each cue takes over the tags of the shorter cues inside it."""
    lists = (words for fact in facts.values() for words in (fact.about, fact.says, fact.denies, fact.unless))
    solution = _solution_cues(story)
    cues: dict[str, Tags] = {}
    for cue in dict.fromkeys(cue for words in lists for cue in words):
        # "Early in the evening" is listed for the evening, and so is not about the morning, though "early" is.
        topics = [name for name, fact in facts.items() if cue in fact.about]
        topics = topics or [name for name, fact in facts.items() if _found(cue, fact.about)]
        stances = (tag for name, fact in facts.items() for tag in _stances(cue, name, fact, story.language))
        cues[cue] = (*(f"about-{name}" for name in topics), *stances)
    for word in (word for fact in facts.values() for word in _words(fact.question)):
        if word not in story.language.filler and (known := _found(word, cues)):
            cues |= {slip: cues[known] for slip in _slips(word) if not _found(slip, [*cues, *solution])}
    return cues | dict.fromkeys(solution, ("solution",)) | dict.fromkeys(story.ignore, ())


def idle_words(story: Story, cues: Iterable[str]) -> dict[str, Words]:
    """By tag, the language's words for other matters, less the story's own, and the words that outweigh them."""
    language, facts = story.language, story.facts.values()
    wording = [stem for fact in facts for stem in _stems(f"{fact.question} {fact.yes} {fact.no}", language)]
    own = [*wording, *(word for cue in cues for word in cue.split())]
    topics = [_unaccented(cue) for fact in completed_facts(story).values() for cue in fact.about if " " not in cue]
    telling = [*wording, *(cue for fact in facts for cue in fact.denies)]
    classes = {
        "matter": [word for word in language.matters if not _found(word, own)],
        "quality": [word for word in language.qualities if not _found(word, own)],
    }
    if any(classes.values()):
        anchors = (word for word in (*language.anchors, *telling) if not _overlaps(word, topics))
        classes["anchor"] = list(anchors)
    return {tag: tuple(dict.fromkeys(word for word in words if " " not in word)) for tag, words in classes.items()}


def _overlaps(cue: str, words: Iterable[str]) -> bool:
    """Whether one word could match both the cue and one of these unaccented ones."""
    cue = _unaccented(cue)
    return any(_covers(word, cue) or _covers(cue, word) for word in words)


def _unaccented(text: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFD", text) if not unicodedata.combining(each))


def _solution_cues(story: Story) -> list[str]:
    in_facts = [word for fact in story.facts.values() for word in _words(f"{fact.question} {fact.yes} {fact.no}")]
    cues = list(story.question_words or filter(None, [_phrase(story.question)]))
    for answer in story.answers.values():
        # Once the author has listed words, a stem is not needed, and "cook*" would take in "cookie".
        own = _content(answer.text, story.language) if answer.words else _stems(answer.text, story.language)
        cues += [cue for cue in own if not any(_covers(cue, word) for word in in_facts)] + list(answer.words)
    return cues


def _stances(cue: str, name: str, fact: Fact, language: Language) -> Iterator[str]:
    if _found(cue, fact.unless):
        yield f"unless-{name}"
    if closest := _found(cue, fact.says + fact.denies):
        # "Dust" names the fact as much as it affirms it, and must give way in "clean of dust".
        weak = closest in language.weak or (closest in fact.says and closest in fact.about)
        yield f"{'says' if closest in fact.says else 'denies'}-{name}{'-weakly' * weak}"


def _found(cue: str, among: Iterable[str]) -> str | None:
    """The most exact of the cues that match wherever this one does."""
    matching = (other for other in among if other[0] in cue and _covers(other, cue))
    return max(matching, key=lambda other: (other.count(" "), not other.endswith("*"), len(other)), default=None)


def _covers(general: str, special: str) -> bool:
    mine, its = general.split(), special.split()
    return any(
        all(b.startswith(a[:-1]) if a.endswith("*") else a == b for a, b in zip(mine, its[start:], strict=False))
        for start in range(len(its) - len(mine) + 1)
    )


def _slips(word: str) -> Iterator[str]:
    """Slips of the fingers. A short word with a letter dropped is too often another word: flour, four."""
    for at in range(1, len(word) - 1 if word.isalpha() and len(word) >= 4 else 0):
        yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        if len(word) >= 5:
            yield word[:at] + word[at] + word[at:]
        if len(word) >= 6:
            yield word[:at] + word[at + 1 :]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+(?:['-]\w+)*", text.lower().replace("’", "'"))


def _phrase(text: str) -> str:
    return " ".join(_words(text)[:MAX_PHRASE])


def _content(text: str, language: Language) -> Words:
    return tuple(dict.fromkeys(word for word in _words(text) if word not in language.filler))


def _stems(text: str, language: Language) -> Words:
    def stem(word: str) -> str:
        cuts = (word.removesuffix(ending) for ending in language.endings)
        shortest = min((cut for cut in cuts if len(cut) >= 4), key=len, default=word)
        return f"{shortest}*" if len(shortest) >= 4 and shortest.isalpha() else word

    return tuple(dict.fromkeys(map(stem, _content(text, language))))
