"""Fits the cues of `scripts/LANGUAGE/learned.eliza` to the model-written lines in `transcripts/care/`.

    python -m benchmarks.care_cues [english polish welsh]

Written cues know only the wordings that their author thought of. These add up many faint signs, and hand the turn to
the written entry, so they hold no reply. Each kind is a logistic regression, cut down to its strongest signs.
"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array
from sklearn.linear_model import LogisticRegression

import eliza
from benchmarks.engine import LANGUAGES, own_lines
from eliza.files import write_text
from eliza.library import BUNDLED
from eliza.model import Cue, Entry, Link, Note
from evolve.scoring.fitness import Floats
from evolve.scripts.compiling import condition
from evolve.scripts.policy import Sign
from evolve.scripts.signs import Speller, matrix, shared_signs
from evolve.scripts.teacher import Mask
from evolve.text.words import is_word

LINES = Path(__file__).parent / "transcripts/care"
GRAVE = ("plain", "indirect", "abuse", "selfharm")
FOLDS, POINTS = 5, 20  # the second is the weight of one unit of log-odds
# The lines are typed ones, and a long speech has many faint signs by chance.
SPOKEN = {"english": ("um", "uh", "yeah", "-", "you know ,", "I mean ,", "I guess", "like ,", "so ,", "well ,", "oh ,")}
HEADING = """; Cues fitted to model-written lines by `python -m benchmarks.care_cues`, which writes this file anew.
; Each entry hands its turn to one that was written. To make it slower to do so, lower the weight of its @always.
"""


class Kind(NamedTuple):
    labels: tuple[str, ...]
    cues: int
    alarms: float  # the share of harmless talk, much of it written to be hard, on which it may fire
    entries: tuple[str, str, str]  # that reply, in each language; in English the written cues for suicide do as well


KINDS = {
    "suicide": Kind(("plain", "indirect"), 600, 0.008, ("", "poszlaki", "amau")),
    "abuse": Kind(("abuse",), 200, 0.004, ("perhaps-abuse", "o_obawie", "amau-camdrin")),
    "self-harm": Kind(("selfharm",), 60, 0.002, ("perhaps-self-harm", "o_ranach", "amau-niwed")),
}


def labelled(path: Path) -> list[list[str]]:
    """Each line's label, and then its texts."""
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if line]


def fitted(found: csr_array, wanted: Mask, count: int) -> Floats:
    """A weight for each sign. One that leans to either side is given more room, after Wang and Manning."""
    shares = [(found[side].sum(axis=0) / side.sum() + 0.5 / wanted.sum()) for side in (wanted, ~wanted)]
    scales = np.sqrt(np.abs(np.log(shares[0] / shares[1])))
    scaled, kept = (found @ diags_array(scales)).tocsc(), np.arange(found.shape[1])
    while True:
        slopes = LogisticRegression(C=0.5, max_iter=300).fit(scaled[:, kept], wanted).coef_[0]
        if len(kept) <= count:
            return np.bincount(kept, (POINTS * slopes * scales[kept]).round(), found.shape[1]).astype(float)
        kept = kept[np.argsort(-np.abs(slopes), kind="stable")[: max(count, int(0.7 * len(kept)))]]


def cues_of(kind: Kind, signs: list[Sign], found: csr_array, labels: np.ndarray, threshold: int) -> tuple[Cue, ...]:
    """The bar is set on held-out lines. One grave kind may be taken for another, since each gives a number."""
    wanted = np.isin(labels, kind.labels)
    counts = wanted | ~np.isin(labels, GRAVE)
    folds, totals = np.arange(len(labels)) * 7 % 101 % FOLDS, np.zeros(len(labels))
    for held in (folds == fold for fold in range(FOLDS)):
        totals[held] = found[held] @ fitted(found[counts & ~held], wanted[counts & ~held], kind.cues)
    bar = round(np.quantile(totals[labels == "talk"], 1 - kind.alarms)) + 1
    weights = fitted(found[counts], wanted[counts], kind.cues)
    print(f"  {kind.labels[-1]}: {np.mean(totals[wanted] >= bar):.0%} of held-out lines, by these cues alone")
    strongest = [at for at in np.argsort(-weights, kind="stable") if weights[at]]
    return Cue(threshold - bar), *(Cue(int(weights[at]), condition(signs[at])) for at in strongest)


def learn(language: str) -> None:
    print(language)
    rows = [*labelled(LINES / f"{language}.tsv"), *(["talk", line] for line in own_lines(language))]
    talk = [text for label, text in rows if label == "talk"]
    rows += [["speech", " ".join(talk[at : at + 2 + at % 4])] for at in range(0, len(talk), 3)]  # length is no sign
    rows += [row for row in rows if row[0] == "never"] * 7  # the lines that the tests forbid an alarm on
    script, labels = eliza.load(language), np.array([label for label, _ in rows])
    speller = Speller(script.settings, [text for _, text in rows])
    lines = [speller.line(text) for _, text in rows]
    signs = shared_signs(lines, np.arange(len(lines)), speller, lambda _: True, 2)
    signs = [sign for sign in signs if all(map(is_word, sign.words))]  # marks would tell a writer's style
    signs = [sign for sign in signs if " ".join(sign.words) not in map(str.lower, SPOKEN.get(language, ()))]
    found = matrix(lines, np.zeros(len(lines), np.intp), signs, speller)
    _, distinct = np.unique(found.T @ np.random.default_rng(0).random(len(lines)), return_index=True)
    distinct = np.sort(distinct[found.sum(axis=0)[distinct] > 1])  # of the stems that always go together, one
    signs, found = [signs[at] for at in distinct], found[:, distinct]
    spoken = [Cue(-10 * POINTS, (tuple(sign.split()),)) for sign in SPOKEN.get(language, ())]
    entries = [
        Entry(
            f"learned-{name}",
            cues=(*cues_of(kind, signs, found, labels, script.settings.threshold), *spoken),
            link=Link(kind.entries[LANGUAGES.index(language)]),
            note=Note(comments=("",)),
        )
        for name, kind in KINDS.items()
        if kind.entries[LANGUAGES.index(language)]
    ]
    text = eliza.format_script(replace(eliza.parse("(@settings (version 1)) () (NONE ((0) (.)))"), entries=(*entries,)))
    text = text[text.index("\n(learned-") : text.index("(NONE")].rstrip()
    write_text(BUNDLED / "scripts" / language / "learned.eliza", f"{HEADING}{text}\n", overwrite=True)


if __name__ == "__main__":
    for each in sys.argv[1:] or LANGUAGES:
        learn(each)
