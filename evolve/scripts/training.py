"""Turns the training part into a species: finds the signs, fits the teacher, and lays out the drills."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, zip_longest

import numpy as np
from numpy.random import default_rng
from scipy.sparse import csr_array, diags_array, hstack

from eliza import Script
from eliza.model import Cue, Entry, Rule, verbatim
from evolve.run.options import Options
from evolve.scoring.cache import Embeddings
from evolve.scoring.fitness import Penalties, Reply, Weights, semantic, targets_of
from evolve.scoring.scorers import Vectors, language_code
from evolve.scripts.compiling import rules_of
from evolve.scripts.drills import nonsense, varied
from evolve.scripts.fitting import Goals
from evolve.scripts.frame import Frame
from evolve.scripts.lexicon import Lexicon, lexicon_of
from evolve.scripts.policy import ALWAYS, OPENING, Sign
from evolve.scripts.repertoire import Repertoire
from evolve.scripts.replay import Heard, replay
from evolve.scripts.signs import Line, Speller, history, history_signs, matrix, shared_signs
from evolve.scripts.species import Manners, Policies
from evolve.scripts.table import FREE, Table
from evolve.scripts.teacher import FOLDS, Mask, Regression
from evolve.text.privacy import Privacy, has_details
from evolve.text.turns import Indices, Turns
from evolve.text.usage import Usage
from evolve.text.words import is_word

MAX_CUES, CAUTION = (150, 250), 0.8  # the defaults; a desk's caution is 0

# These were tuned on FAQs in three languages, a desk and counselling dialogues: see docs/results.md.
_SCALES = {"word": 1, "stem": 0.6, "phrase": 0.5, "ending": 2, "heard": 0.8, "after": 1.5, "said": 1.2, "always": 4}
# These four go by whether the repertoire is closed, since a right answer earns 1 and lift is far smaller and noisier.
_RIDGES = {True: (0.5,), False: (1.0, 4.0, 16.0)}
_LEAST = {True: 0.1, False: 0.03}  # that an answer must be expected to earn
_DOUBT = {True: 0.24, False: 0.09}  # the lead at which the teacher is as sure of one answer as of all the others
_PRICE = {True: 0.03, False: 2.0}  # the loss that a cue must save
_DRILLS, _COPIES = 12_000, (6, 40)
_TRIAL = 3_000  # turns, on which a choice is tried
_AMPLE = 2_500  # cues in all
_TAKEN = 10**8  # a total that no policy reaches
_FACTS = ("heard", "after", "said")


@dataclass(frozen=True)
class Training:
    """A sheet has no `privacy`: its words are the owner's."""

    turns: Turns
    repertoire: Repertoire
    frame: Frame
    privacy: Privacy | None
    embed: Embeddings
    options: Options
    weights: Weights

    def species(self, least: float | None = None) -> tuple[Policies, float]:
        """The species, and the least that the teacher must expect of an answer to give it, which may be passed in."""
        regression = self._regression()
        least = least or self._least(regression)
        weights = regression.weights() * (self._needed.mean() / least)
        table = self._table()
        facts = history(self._copied(self.repertoire.labels), table.depth, len(table.answers))
        totals = (hstack([table.found, facts], format="csr") @ weights / table.needed[:, None]).astype(np.float32)
        sharpness = least * float(np.log(2 + len(table.answers)))  # or many faint answers would outweigh giving none
        if self.repertoire.closed:
            manners, goals = None, Goals(totals, weights, sharpness / _DOUBT[True], _PRICE[True])
            values = goals.chances.copy()
            values[: len(self._lines)] = np.eye(values.shape[1])[self._labels]
        else:
            manners, values = self._manners, np.column_stack([(totals - 1) * least, np.zeros(len(totals))])
            goals = Goals(totals - self._costs / least, weights, sharpness / _DOUBT[False], _PRICE[False])
        max_cues = max(1, self._max_cues - (self.frame.shift < 0))
        return Policies(table, goals, values.astype(np.float32), max_cues, self.weights, manners), least

    @property
    def _max_cues(self) -> int:
        """Unless the owner says, two for each example that an answer has, within bounds."""
        return self.options.max_cues or int(np.clip(2 * len(self.turns) / len(self.repertoire.answers), *MAX_CUES))

    # What the turns hold

    @cached_property
    def _hints(self) -> list[tuple[str, int]]:
        """More rows for a sheet: each answer as a phrasing of itself, and the frame's small talk as none's."""
        if self.privacy:
            return []
        asked = {text.casefold().strip(" .?!") for text in self.turns.inputs}
        small_talk = [word for each in self.frame.script.classes for word in each.members if isinstance(word, str)]
        wordings = [re.sub(r"\S*(://|\d|@)\S*", " ", answer.wording) for answer in self.repertoire.answers]
        return [*zip(wordings, range(len(wordings)), strict=True), *((w, -1) for w in small_talk if w not in asked)]

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self.frame.script.settings, self.turns.inputs)

    @cached_property
    def _lines(self) -> list[Line]:
        return [self._speller.line(text) for text in (*self.turns.inputs, *(text for text, _ in self._hints))]

    def _padded(self, by_turn: Indices, rest: Sequence[int] | None = None) -> Indices:
        return np.concatenate([by_turn, [0] * len(self._hints) if rest is None else rest]).astype(np.intp)

    @cached_property
    def _labels(self) -> Indices:
        return self._padded(self.repertoire.labels, [label for _, label in self._hints])

    @cached_property
    def _needed(self) -> Indices:
        return self._needs(self._lines)

    def _needs(self, lines: Sequence[Line]) -> Indices:
        return self.frame.needed(np.array([sum(map(is_word, line)) for line in lines], np.intp))

    @cached_property
    def _is_public(self) -> Callable[[str], bool]:
        if privacy := self.privacy:
            return privacy.is_public
        texts = (*self.turns.inputs, *(text for text, _ in self._hints))
        return {word for text in texts if not has_details(text) for word in self._speller.line(text)}.__contains__

    @cached_property
    def _lexicon(self) -> Lexicon | None:
        if language_code(self.frame.script.settings.language) != "en":
            return None
        said = sorted(word for word in set(chain(*self._lines)) if is_word(word))
        barred = {word for word in said if not self._is_public(word)}
        return lexicon_of(self.embed, [word for word in said if word.isalpha()], barred)

    @cached_property
    def _signs(self) -> list[Sign]:
        """The lexicon's words come first. A stem or a phrase must recur, unless the sheet is small."""
        people = self.privacy.people if self.privacy else np.arange(len(self._lines))
        least = 1 + (self.privacy is not None) + (len(self.turns) > 2_000)
        signs = shared_signs(self._lines, people, self._speller, self._is_public, least)
        if self.privacy and self.turns.depth.any():
            heard = [Sign("heard", sign.words) for sign in signs if sign.kind == "word" and is_word(sign.words[0])]
            signs += [OPENING, *heard]
        if not self.frame.script.settings.extended:
            signs = [sign for sign in signs if sign.kind == "word"]
        lent = [Sign("word", (word,)) for word in self._lexicon.words] if self._lexicon else []
        return list(dict.fromkeys([*lent, *signs, *([] if self._is_strict else [ALWAYS])]))

    @property
    def _is_strict(self) -> bool:
        """Whether a wrong answer is worse than none, as on a sheet. No answer may then reply for want of another."""
        return self.options.faq or self.embed.scorer.literal

    # The teacher

    def _regression(self) -> Regression:
        """With or without the talk so far, and with the ridge, that does best on held-out conversations."""
        count, closed, lexicon = len(self.repertoire.answers), self.repertoire.closed, self._lexicon
        kinds = [sign.kind for sign in (*self._signs, *history_signs([""] * count))]
        found = self._found(self._lines, self._padded(self.turns.depth), self._labels)
        endings = [sign.kind == "phrase" and not any(map(is_word, sign.words)) for sign in self._signs]
        kinds = ["ending" if is_end else kind for kind, is_end in zip_longest(kinds, endings)]
        wanted = np.eye(count + 1, dtype=np.float32)[self._labels]
        scales = _rarity(found > 0, wanted if self._is_strict else None) * np.array([_SCALES[k] for k in kinds], "f")
        if self.options.faq:  # a row to be declined has no fellows, so it must count for more than one phrasing
            found = (diags_array(np.where(self._labels < 0, 3, 1).astype(np.float32)) @ found).tocsr()
        idle = nonsense(lexicon, min(3 * len(self._lines), _TRIAL) * self._is_strict, default_rng(0))
        forgetful = Regression(
            found,
            wanted[:, :count] if closed else self._advantages,
            closed,
            scales * ~np.isin(kinds, _FACTS),
            lexicon.vectors * scales[: len(lexicon.words), None] if lexicon else None,
            _RIDGES[closed][0],
            self._found(idle, *[np.zeros(len(idle), np.intp)] * 2),
        )
        # Where the transcripts' replies are not the policy's answers, their history says nothing of its own.
        mindful = replace(forgetful, scales=scales * (closed | ~np.isin(kinds, _FACTS[1:])))
        fits = [forgetful, mindful] if OPENING in self._signs else [forgetful]
        choices = [replace(each, ridge=ridge) for each in fits for ridge in _RIDGES[closed]]
        if len(choices) == 1:
            return forgetful
        errors = [each.on(self._tried).error(self._folds[self._tried]) for each in choices]
        good = 1.05 * min(errors) + 2 if closed else min(errors)  # the talk is heeded only if it clearly helps
        return next(each for each, error in zip(choices, errors, strict=True) if error <= good)

    def _found(self, lines: Sequence[Line], depth: Indices, given: Indices) -> csr_array:
        facts = history(given, depth, len(self.repertoire.answers))
        shares = diags_array((self._needed.mean() / self._needs(lines)).astype(np.float32))
        return (shares @ hstack([matrix(lines, depth, self._signs, self._speller), facts], format="csr")).tocsr()

    @cached_property
    def _folds(self) -> Indices:
        return self._padded(self.turns.conversation % FOLDS, [-1] * len(self._hints))

    @cached_property
    def _tried(self) -> Mask:
        chosen = default_rng(0).random(len(self.turns.transcripts)) < _TRIAL / len(self.turns)
        return self._padded(chosen[self.turns.conversation].astype(np.intp), [1] * len(self._hints)).astype(bool)

    def _least(self, regression: Regression) -> float:
        caution = self.options.caution if self.options.caution is not None else CAUTION * self._is_strict
        if not self.repertoire.closed:
            expected = regression.held_out(self._folds) - self._costs
            best, earned = (
                expected.max(axis=1),
                (regression.targets - self._costs)[np.arange(len(expected)), expected.argmax(axis=1)],
            )
            bars = np.quantile(best, np.linspace(0.98 * caution, 0.98, 25)).clip(_LEAST[False])
            return float(max(bars, key=lambda bar: earned[best >= bar].sum()))
        if not caution:
            return _LEAST[True]
        strangers = regression.on(self._tried).off_subject(self._folds[self._tried] >= 0)
        least = float(np.quantile(strangers, caution)) if len(strangers) else caution / 2
        least = max(least, (caution - 0.5) / 2)  # a handful of answers gives too few strangers to go by
        # A small policy has no room for the cues that speak against an answer, so it must ask for more.
        room = len(self.repertoire.answers) * self._max_cues / _AMPLE
        return max(_LEAST[True], least * float(np.clip(room**-0.12, 1, 1.2)))

    # The drills

    @cached_property
    def _copies(self) -> int:
        return int(np.clip(-(-_DRILLS // len(self._lines)), *_COPIES)) if self.repertoire.closed else 0

    def _copied(self, by_turn: Indices) -> Indices:
        return np.tile(self._padded(by_turn), 1 + self._copies)

    def _table(self) -> Table:
        """The turns, and then their varied copies. Every other copy remembers what was really said, as a user would."""
        copies = varied(self._lines * self._copies, self._lexicon, default_rng(self.options.seed))
        lines, depth = [*self._lines, *copies], self._copied(self.turns.depth)
        is_told = np.arange(len(lines)) // len(self._lines) % 4 == 3
        able = np.ones((len(lines), len(self.repertoire.answers)), bool)
        if not self.repertoire.closed:
            able = np.array([[bool(reply.text) for reply in own] for own in self._manners.replies[:-1]]).T
        return Table(
            self.repertoire.answers,
            self._signs,
            matrix(lines, depth, self._signs, self._speller),
            depth,
            self._needs(lines),
            self._copied(self._rivals),
            able,
            np.where(is_told, self._copied(self.repertoire.labels), FREE),
            len(self._lines),
        )

    # What the owner's script does, and what an answer would earn in its place

    @cached_property
    def owners(self) -> Script:
        """The frame without the answers that are learned anew."""
        script, earlier = self.frame.script, self.frame.earlier
        silent = (Cue(-1),)
        return replace(
            script, entries=tuple(replace(e, cues=silent) if e.word in earlier else e for e in script.entries)
        )

    def _probe(self, rules: tuple[Rule, ...], *, traced: bool = True) -> list[Heard | None]:
        """What an entry with these rules says at each turn, if its total is overwhelming."""
        probe = Entry("evolution-probe", rules, cues=(Cue(_TAKEN),))
        script = replace(self.owners, entries=(*self.owners.entries, probe))
        return [
            each if each.entry == probe.word else None for each in replay(script, self.turns.dialogues, traced=traced)
        ]

    @cached_property
    def _heard(self) -> list[Heard]:
        return replay(self.owners, self.turns.dialogues)

    @cached_property
    def _rivals(self) -> Indices:
        if not self.owners.settings.extended:  # it has no cues to probe with, and its ranks will decide
            return np.zeros(len(self.turns), np.intp)
        free = self._probe((Rule((0,), (verbatim("."),)),), traced=False)
        totals = [0] * len(free)
        if any(entry.cues and entry.word not in self.frame.earlier for entry in self.owners.entries):
            totals = [0 if each.total is None else each.total - self.frame.shift + 1 for each in self._heard]
        return np.where([each is None for each in free], _TAKEN, totals)

    @cached_property
    def _manners(self) -> Manners:
        replies: list[Sequence[Reply]] = [
            [Reply(each.text, each.echo) if each else Reply("") for each in self._probe(rules_of(answer))]
            if answer.echoes
            else [Reply(answer.wording, borrowed=True)] * len(self.turns)
            for answer in self.repertoire.answers
        ]
        replies.append([Reply(each.text, each.echo) for each in self._heard])
        return Manners(Penalties(self.turns, Usage(self.turns), self.weights), replies)

    @cached_property
    def _costs(self) -> Vectors:
        """Turns by answers: the penalties that each would bear, beyond those of the owner's reply."""
        at = self._manners.penalties.at
        costs = np.array([[at(*each) for each in enumerate(own)] for own in self._manners.replies], np.float32).T
        return np.asarray(costs[:, :-1] - costs[:, -1:], np.float32)

    @cached_property
    def _advantages(self) -> Vectors:
        """Turns by answers: how much more lift each would earn than the owner's reply."""
        targets = targets_of(self.turns, self.embed, literal=False)
        *answers, owners = ([reply.text for reply in own] for own in self._manners.replies)
        base, columns = semantic(owners, targets, self.embed), []
        for texts in answers:
            able = np.array(list(map(bool, texts)))
            earned = (
                targets @ self.embed(texts[:1])[0] if len(set(texts)) == 1 else semantic(texts, targets, self.embed)
            ) - base
            columns.append(np.where(able, earned, earned[able].mean() if able.any() else 0))
        return np.column_stack(columns).astype(np.float32)


def _rarity(found: csr_array, labels: np.ndarray | None) -> np.ndarray:
    """From 0 to 1, by how few of the turns have each sign, and how few of the answers."""
    counts = [(found.sum(axis=0), found.shape[0])]
    if labels is not None:
        counts.append(((found.T @ labels > 0).sum(axis=1), labels.shape[1]))
    shares = [(np.log((1 + total) / (1 + own)) + 1) / (np.log(1 + total) + 1) for own, total in counts]
    return np.asarray(np.sqrt(np.prod(shares, axis=0)), np.float32)
