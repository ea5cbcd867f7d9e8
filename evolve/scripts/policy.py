"""The genome: what the bot may say, and when. It is a value, and holds nothing of the owner's script."""

from typing import Any, NamedTuple


class Sign(NamedTuple):
    """What a cue looks for: a word (or mark), a stem, a phrase, or a fact (heard, after, said); or it holds always."""

    kind: str
    words: tuple[str, ...] = ()


ALWAYS, OPENING = Sign("always"), Sign("after", ("START",))


class Echo(NamedTuple):
    """Says `before`, the rest of the clause that follows `anchor` in the input, and `after`."""

    anchor: tuple[str, ...]
    before: str
    after: str


class Answer(NamedTuple):
    """It says its `wording` where no echo fits; with none, it then gives way. `question` is what may be offered."""

    name: str
    wording: str
    echoes: tuple[Echo, ...] = ()
    question: str = ""


class Section(NamedTuple):
    answer: Answer
    cues: tuple[tuple[Sign, int], ...]


Policy = tuple[Section, ...]  # in the order of the repertoire, and each with a cue


def dumped(policy: Policy) -> list[Any]:
    return [[answer, [[weight, sign.kind, *sign.words] for sign, weight in cues]] for answer, cues in policy]


def loaded(saved: Any) -> Policy:
    return tuple(
        Section(
            Answer(name, wording, tuple(Echo(tuple(anchor), *rest) for anchor, *rest in echoes), question),
            tuple((Sign(kind, tuple(words)), int(weight)) for weight, kind, *words in cues),
        )
        for (name, wording, echoes, question), cues in saved
    )
