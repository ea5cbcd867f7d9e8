"""Puts like questions together, in any language and with no model: by the rarer runs of letters that they share."""

import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

RUN = 4  # letters
ALIKE = 0.3  # the least cosine. Set by eye, and low, since the owner ticks those of a group that belong together
MAX_COMPARED = 300  # characters of a question


def group(questions: Sequence[str]) -> list[list[int]]:
    """The questions' numbers, in groups. Each joins the earlier leader that is most like it, or else leads a group."""
    runs = [_runs(question) for question in questions]
    counts = Counter(run for each in runs for run in each)
    groups: dict[int, list[int]] = {}
    leaders_with: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
    for number, own in enumerate(runs):
        weights = {run: math.log(1 + len(runs) / counts[run]) for run in own}
        length = math.hypot(*weights.values())
        likeness: defaultdict[int, float] = defaultdict(float)
        for run, weight in weights.items():
            for leader, its_weight in leaders_with[run]:
                likeness[leader] += weight / length * its_weight
        best = max(likeness, key=likeness.__getitem__, default=None)
        if best is not None and likeness[best] >= ALIKE:
            groups[best].append(number)
        else:
            groups[number] = [number]
            for run, weight in weights.items():
                leaders_with[run].append((number, weight / length))
    return list(groups.values())


def _runs(question: str) -> list[str]:
    """Case, accents and punctuation make no difference."""
    letters = unicodedata.normalize("NFKD", question[:MAX_COMPARED].casefold())
    spaced = (" " if unicodedata.category(each)[0] == "P" else each for each in letters)
    words = "".join(each for each in spaced if not unicodedata.combining(each)).split()
    return sorted({f" {word} "[start : start + RUN] for word in words for start in range(max(len(word) + 3 - RUN, 1))})
