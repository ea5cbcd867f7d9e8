"""What the game says and how questions are built in one language. All of it is data, in `languages/`."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from eliza.files import read_text
from eliza.library import BUNDLED
from eliza.quest.errors import QuestError
from eliza.quest.table import Table, suggest

STORIES = BUNDLED / "scripts" / "quest"
MAX_BYTES = 1_000_000
MAX_CUES = 500  # in one list
_UNUSED_WORDING = ("choose", "say_yes", "say_no")  # users' language files may have these

Words = tuple[str, ...]  # words and phrases; a word that ends in * is a stem
_CUE = re.compile(r"""(?: (?: [^\W\d][^\s*()=;"\\]* \* | [^\s*@]+ ) (?: [ ] | $ ) ){1,20}""", re.VERBOSE)


@dataclass(frozen=True)
class Language:
    code: str
    wording: Mapping[str, str]
    filler: Words  # words that never tell one fact from another
    endings: Words  # cut from a word to find its stem
    weak: Words  # cues that count only where no other does
    matters: Words  # words that turn a question to something other than the fact that it names
    qualities: Words  # the same, but only as its last word
    anchors: Words  # words that keep it to the fact all the same
    families: Mapping[str, Words]  # lists of cues that a story can name, as @broken
    grammar: str  # the part of an informant's script that every story shares
    untranslated: Words  # the keys of the wording that English supplies

    def say(self, key: str, **values: object) -> str:
        """The wording with each {name} filled in."""
        text = self.wording[key]
        for name, value in values.items():
            text = text.replace(f"{{{name}}}", str(value))
        return text


def load_language(code: str, folder: Path = STORIES) -> Language:
    """The language in `folder/languages`, or else the bundled one. English supplies any wording that it lacks."""
    path = next((p for home in (folder, STORIES) if (p := home / "languages" / f"{code}.toml").is_file()), None)
    if path is None:
        raise QuestError(
            f"there is no language {code!r}. To add it, translate {STORIES / 'languages' / 'en.toml'} "
            f"and save it as {folder / 'languages' / code}.toml"
        )
    english = _english_wording()
    lists = "weak", "matters", "qualities", "anchors"
    table = read_toml(path).allow(["format", "filler", "endings", *lists, "families", "grammar", "wording"])
    table.expect_format(1)
    wording = table.table("wording", optional=True).allow([*english, *_UNUSED_WORDING])
    families = table.table("families", optional=True)
    weak, matters, qualities, anchors = (read_words(table, key, {}) for key in lists)
    return Language(
        code,
        {key: wording.get(key, str, fallback) for key, fallback in english.items()},
        tuple(table.get("filler", str, "").lower().split()),
        tuple(table.get("endings", str, "").lower().split()),
        weak,
        matters,
        qualities,
        anchors,
        {name: read_words(families, name, {}) for name in families},
        table.text("grammar"),
        () if code.partition("-")[0] == "en" else tuple(key for key in english if key not in wording),
    )


def read_words(table: Table, key: str, families: Mapping[str, Words]) -> Words:
    """A list of cues with commas between them, each @family replaced by its members."""
    words: list[str] = []
    for entry in table.get(key, str, "").lower().replace("’", "'").split(","):
        cue = " ".join(entry.split())
        if cue.startswith("@"):
            if cue[1:] not in families:
                table.refuse(key, f"the language has no family {cue}. {suggest(cue[1:], families)}")
            words += families[cue[1:]]
        elif _CUE.fullmatch(cue):
            words.append(cue)
        elif cue:
            table.refuse(key, f"{cue!r:.40} is no word, stem (break*) or short phrase. Put commas between them")
    if len(words) > MAX_CUES:
        table.refuse(key, f"{len(words):,} entries are past the limit of {MAX_CUES}")
    return tuple(dict.fromkeys(words))


@cache
def _english_wording() -> dict[str, str]:
    return read_toml(STORIES / "languages" / "en.toml").get("wording", dict)


def read_toml(path: Path, encoding: str | None = None) -> Table:
    text = read_text(path, limit=MAX_BYTES, encoding=encoding)
    try:
        return Table(tomllib.loads(text), str(path))
    except ValueError as error:
        raise QuestError(f"{path}: not valid TOML: {error}{_advice(str(error))}") from error
    except RecursionError as error:
        raise QuestError(f"{path}: brackets are nested too deeply") from error


def _advice(fault: str) -> str:
    """The parser says no more than this of a word processor's quotes, of text with none, and of `yes` for `true`."""
    return '. Put text in straight quotes ("), and write true or false' * fault.startswith("Invalid value")
