"""Writes the word lists in scripts/polish/ from Morfeusz 2's dictionary and wordfreq's counts.

    pip install morfeusz2 wordfreq && python benchmarks/polish_verbs.py

Neither is needed to run the script. scripts/polish/README.md says what each list is for.
"""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

FOLDER = Path(__file__).resolve().parents[1] / "scripts" / "polish"
CREDIT = "From Morfeusz 2 (SGJP, BSD licence) and wordfreq (CC BY-SA 4.0). Notices: at the top of polish/verbs.tsv."
# The notices stand in a list, since a copy of the script carries its lists and no other file.
NOTICES = """\
The lists of the Polish script (verbs, twins, lookalikes, third and futures) draw on two sources.

1. Which words each list holds, which reading of a word it follows, and the order of verbs.tsv (the commonest first) are
derived from the Polish frequencies of wordfreq, by Robyn Speer: https://github.com/rspeer/wordfreq
Its data is under CC BY-SA 4.0, and comes with no warranty: https://creativecommons.org/licenses/by-sa/4.0/
The words were filtered, paired with other forms and ranked anew, and the figures left out. That choice and order are
shared under the same licence. wordfreq credits Wikipedia, OpenSubtitles (through OPUS), Google Books Ngrams
(http://books.google.com/ngrams), the freely available SUBTLEX lists of Marc Brysbaert and others, the Leeds Internet
Corpus, ParaCrawl, OSCAR, NewsCrawl, GlobalVoices, Twitter and Reddit.

2. The word forms and their analyses are from Morfeusz 2 and its SGJP dictionary, under this notice:

Copyright © 2007–2026 Marcin Woliński, Zbigniew Bronk, Włodzimierz Gruszczyński, Witold Kieraś,
Zygmunt Saloni, Danuta Skowrońska, Robert Wołosz

All rights reserved.

Redistribution and use in source and binary forms, with or without
modification, are permitted provided that the following conditions are
met:

Redistributions of source code must retain the above copyright notice,
this list of conditions and the following disclaimer.
Redistributions in binary form must reproduce the above copyright
notice, this list of conditions and the following disclaimer in the
documentation and/or other materials provided with the distribution.

THIS SOFTWARE IS PROVIDED BY COPYRIGHT HOLDERS “AS IS” AND ANY EXPRESS
OR IMPLIED WARRANTIES, INCLUDING, BUT NOT LIMITED TO, THE IMPLIED
WARRANTIES OF MERCHANTABILITY AND FITNESS FOR A PARTICULAR PURPOSE ARE
DISCLAIMED. IN NO EVENT SHALL COPYRIGHT HOLDERS OR CONTRIBUTORS BE
LIABLE FOR ANY DIRECT, INDIRECT, INCIDENTAL, SPECIAL, EXEMPLARY, OR
CONSEQUENTIAL DAMAGES (INCLUDING, BUT NOT LIMITED TO, PROCUREMENT OF
SUBSTITUTE GOODS OR SERVICES; LOSS OF USE, DATA, OR PROFITS; OR BUSINESS
INTERRUPTION) HOWEVER CAUSED AND ON ANY THEORY OF LIABILITY, WHETHER IN
CONTRACT, STRICT LIABILITY, OR TORT (INCLUDING NEGLIGENCE OR OTHERWISE)
ARISING IN ANY WAY OUT OF THE USE OF THIS SOFTWARE, EVEN IF ADVISED OF
THE POSSIBILITY OF SUCH DAMAGE."""
WORDS_READ, VERBS, LOOKALIKE_RANK, THIRD_PERSON_FORMS, FUTURES = 150_000, 2300, 50_000, 1100, 900
# The endings that scripts/polish.eliza knows without a list.
PERSONAL_ENDINGS = ("am", "asz", "uję", "ujesz", "łem", "łeś", "łaś", "łbym", "łbyś", "łabym", "łabyś")
THIRD_ENDINGS = (
    *(vowel + ending for vowel in "aiy" for ending in ("ł", "ła", "ło", "li", "ły")),
    *("ął", "ęła", "ęło", "ęli", "ęły", "uje", "ują", "ają", "łby", "łaby", "łoby", "liby"),
)
FINITE = ("fin", "praet", "cond", "bedzie", "winien")
_PLAIN = str.maketrans("ąćęłńóśźż", "acelnoszz")


class Verb(NamedTuple):
    first: str
    second: str
    weight: float


def plain(word: str) -> str:
    return word.translate(_PLAIN)


class Dictionary:
    def __init__(self) -> None:
        self._morfeusz: Any = import_module("morfeusz2").Morfeusz(praet="composite")
        counts: dict[str, float] = import_module("wordfreq").get_frequency_dict("pl")
        self._counts = counts
        self.words = [word for word in counts if word.isalpha()][:WORDS_READ]  # the most frequent first
        self.readings = cache(self._readings)

    def count(self, word: str) -> float:
        return self._counts.get(word, 0.0)

    def _readings(self, word: str) -> list[tuple[str, str]]:
        """Each lemma and tag that the whole word can have, names included and archaic forms left out."""
        found = (each[2] for each in self._morfeusz.analyse(word.title()))
        return [
            (lemma, tag)
            for form, lemma, tag, _, labels in found
            if form.lower() == word and tag != "ign" and not any("daw." in it or "arch" in it for it in labels)
        ]

    def forms(self, lemma: str) -> list[tuple[str, str]]:
        return [(form, tag) for form, _, tag, _, _ in self._morfeusz.generate(lemma)]

    def is_personal(self, word: str, number: str = "sg") -> bool:
        return any(
            tag.startswith(("fin", "praet", "cond", "bedzie")) and f":{number}:" in tag and ":ter" not in tag
            for _, tag in self.readings(word)
        )

    def is_future(self, word: str) -> bool:
        """Whether the word, read as a verb with a present ending, can only be perfective."""
        return {tag.rpartition(":")[2] for _, tag in self.readings(word) if tag.startswith("fin")} == {"perf"}

    def weight(self, lemma: str) -> float:
        """How common a lemma is, by the forms that belong to no other."""
        own = {form for form, tag in self.forms(lemma) if self.count(form) and not tag.startswith(("ger", "ppas"))}
        base = lemma.partition(":")[0]
        return sum(
            self.count(form) for form in own if {it.partition(":")[0] for it, _ in self.readings(form)} == {base}
        )

    def verb_share(self, word: str, tags: tuple[str, ...]) -> float:
        """The weight of the word's readings with these tags, as a share of all its readings."""
        readings = [(lemma, tag) for lemma, tag in self.readings(word) if not tag.startswith(("impt", "depr"))]
        wanted = {lemma for lemma, tag in readings if tag.startswith(tags)}
        others = {lemma for lemma, _ in readings} - wanted
        if not wanted or not others:
            return float(bool(wanted))
        mine = sum(map(self.weight, wanted))
        return mine / (mine + 3 * sum(map(self.weight, others)) + self.count(word) / 3 + 1e-12)


def verbs(dictionary: Dictionary) -> list[Verb]:
    """The present or simple future of every verb among the frequent words, the commonest first."""
    lemmas = {
        lemma for word in dictionary.words for lemma, tag in dictionary.readings(word) if tag[:3] in "inf fin pra"
    }
    found = []
    for lemma in sorted(lemmas):
        forms = dictionary.forms(lemma)
        seconds = sorted({form for form, tag in forms if tag.startswith("fin:sg:sec")})
        for first in sorted({form for form, tag in forms if tag.startswith("fin:sg:pri")}):
            fitting = [form for form in seconds if form.endswith("asz") == first.endswith("am")]
            if fitting and dictionary.verb_share(first, ("fin:sg:pri",)) > 0.4:
                second = max(fitting, key=lambda form: (form[:-3] == first[:-1], dictionary.count(form)))
                own = dictionary.count(first) + dictionary.count(second)
                found.append(Verb(first, second, 10 * own + dictionary.weight(lemma)))
    return sorted(found, key=lambda verb: (-verb.weight, -dictionary.count(verb.second)))


def needs_row(dictionary: Dictionary, verb: Verb) -> bool:
    """Whether the endings would miss the verb, or take it for a past tense (pozwalam, działam)."""
    if plain(verb.first).endswith("lam"):
        past = verb.first[:-3] + "ła"
        return (
            not any(
                tag.startswith("praet") and dictionary.count(past + "m") > dictionary.count(verb.first) / 2
                for _, tag in (dictionary.readings(past) if past + "m" != verb.first else ())
            )
            and dictionary.verb_share(verb.first, ("praet",)) < 0.5
        )
    return not verb.first.endswith(("am", "uję"))


def lookalikes(dictionary: Dictionary) -> list[str]:
    """Frequent words that end like a verb, with or without diacritics, and are none."""
    endings = tuple(map(plain, (*PERSONAL_ENDINGS, *THIRD_ENDINGS)))
    words = [word for word in dictionary.words[:LOOKALIKE_RANK] if plain(word)[1:].endswith(endings)]
    words = [word for word in words if dictionary.readings(word)]
    real = {word for word in words if dictionary.verb_share(word, FINITE) >= 0.1}
    typed = {plain(word): dictionary.count(word) for word in sorted(real, key=dictionary.count)}
    return [word for word in words if word not in real and dictionary.count(word) > typed.get(word, 0) / 4]


def notices(name: str) -> list[str]:
    """The comment lines that credit a list's sources."""
    return [f"# {line}".rstrip() for line in (NOTICES if name == "verbs.tsv" else CREDIT).split("\n")]


def write(name: str, about: str, rows: Iterable[tuple[str, ...]]) -> None:
    lines = ["\t".join(row) for row in dict.fromkeys(rows)]
    (FOLDER / name).write_text("\n".join([f"# {about}", *notices(name), *lines]) + "\n", encoding="utf-8")
    print(f"{name}: {len(lines)} rows")


def main() -> None:
    dictionary = Dictionary()
    every = verbs(dictionary)
    listed = [verb for verb in every if needs_row(dictionary, verb)][:VERBS]
    write("verbs.tsv", "First and second person singular, the commonest first.", (verb[:2] for verb in listed))

    bare = {verb.first[:-1] + "e" for verb in listed if verb.first.endswith("ę")}
    twins = {word for word in bare if dictionary.verb_share(word, ("fin:sg:ter",)) > 0.4}
    write("twins.tsv", "A third person that is also the first typed without its ogonek.", zip(sorted(twins)))

    firsts = {plain(verb.first): dictionary.count(verb.first) for verb in reversed(listed)}
    others = [  # w ogóle is no ogolę
        word
        for word in dictionary.words[:LOOKALIKE_RANK]
        if dictionary.count(word) > 0.6 * firsts.get(plain(word), 2.0)
        and word not in twins
        and dictionary.readings(word)
        and not dictionary.is_personal(word)
    ]
    unchanged = sorted(lookalikes(dictionary) + others)
    write("lookalikes.tsv", "Words that only look like verbs.", zip(unchanged))

    third = [
        word
        for word in dictionary.words[:25_000]
        if not dictionary.is_personal(word)
        and not dictionary.is_personal(word, "pl")
        and (plain(word) not in firsts or word in twins)
        and not word.endswith(THIRD_ENDINGS)
        and dictionary.verb_share(word, FINITE) > 0.4
    ]
    write("third.tsv", "Frequent verbs in the third person.", zip(sorted(third[:THIRD_PERSON_FORMS])))

    futures = [verb.second for verb in every if dictionary.is_future(verb.first)][:FUTURES]
    write("futures.tsv", "Frequent perfective verbs in the second person, which is a future.", zip(sorted(futures)))


if __name__ == "__main__":
    main()
