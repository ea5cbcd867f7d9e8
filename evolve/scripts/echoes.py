"""Finds the replies that say part of the input back, such as `Thank you, Anna.` after `My name is Anna.`"""

import re
from collections import Counter, defaultdict

from eliza import Script
from evolve.scripts.policy import Echo
from evolve.text.privacy import GAP, Privacy
from evolve.text.turns import Turns
from evolve.text.words import is_word, lower, sentences, tokens, words

FEWEST = 3  # people, each with other words in the slot
_ANCHOR, _SLOT = 2, 8  # words
_MOST = 20  # frames


def echoes_in(turns: Turns, script: Script, privacy: Privacy) -> dict[str, list[Echo]]:
    """Each frame, with a gap for its slot, and the echoes that fill it.

    The slot is the end of a clause of the input, as the script turns it round, and the anchor the words before that.
    """
    fillers: defaultdict[Echo, dict[str, int]] = defaultdict(dict)
    made, reflected = Counter[Echo](), [script.reflect(user) for user in turns.inputs]
    for user, reply, person in zip(reflected, turns.references, privacy.people.tolist(), strict=True):
        said = set(words(reply))
        for clause in _clauses(user, script):
            for start in range(max(_ANCHOR, len(clause) - _SLOT), len(clause)):
                if said.issuperset(clause[start:]):
                    slot = re.compile(rf"(?<![\w']){re.escape(' '.join(clause[start:]))}(?![\w'])", re.IGNORECASE)
                    for text in dict.fromkeys([reply, *sentences(reply)]):
                        if len(parts := slot.split(text)) == 2 and words(parts[0]):
                            echo = Echo(tuple(clause[start - _ANCHOR : start]), *parts)
                            fillers[echo][slot.pattern] = person
                            made[echo] += 1

    def is_reliable(echo: Echo) -> bool:
        """Whether the slot is just so filled in most turns that have both the anchor and the frame."""
        framed = (user for user, reply in zip(reflected, turns.references, strict=True) if echo.before in reply)
        return 3 * made[echo] >= 2 * sum(" ".join(echo.anchor) in " ".join(words(user)) for user in framed)

    frames: defaultdict[str, list[Echo]] = defaultdict(list)
    for echo, own in sorted(fillers.items(), key=lambda item: -len(item[1])):
        frame = echo.before + GAP + echo.after
        if (
            len(set(own.values())) >= FEWEST
            and not privacy.withheld(frame)
            and all(map(privacy.is_public, echo.anchor))
            and is_reliable(echo)
        ):
            frames[frame].append(echo)
    return dict(list(frames.items())[:_MOST])


def _clauses(text: str, script: Script) -> list[list[str]]:
    clauses: list[list[str]] = [[]]
    for token in map(lower, tokens(text)):
        if is_word(token) and token not in script.settings.delimiters:
            clauses[-1].append(token)
        else:
            clauses.append([])
    return clauses
