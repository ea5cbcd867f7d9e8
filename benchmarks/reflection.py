"""Scores `Script.reflect` on labelled sentences.

    python benchmarks/reflection.py                       # Polish and Welsh, on ../shared/languages
    python benchmarks/reflection.py polish FILE --misses  # one script, on any file of the same form

A line holds `text`, `flips` (each item that must change, with its accepted replacements) and `keeps`. A sentence is
right when no flipped item is left, one replacement of each is there, and so is every keep. There is no part credit.
"""

import json
import re
from pathlib import Path
from typing import NamedTuple

import click

import eliza
from eliza.files import read_text

SHARED = Path(__file__).resolve().parents[2] / "shared" / "languages"
LANGUAGES = ("polish", "welsh")
_WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")


class Sentence(NamedTuple):
    text: str
    flips: list[tuple[str, list[str]]]
    keeps: list[str]


def read_sentences(path: Path) -> list[Sentence]:
    sentences = []
    for number, line in enumerate(read_text(path, limit=100_000_000).split("\n"), 1):
        if line.strip():
            try:
                row = json.loads(line)
                sentences.append(Sentence(row["text"], [(old, new) for old, new in row["flips"]], row["keeps"]))
            except (ValueError, KeyError, TypeError) as error:
                raise eliza.ElizaError(f"{path}:{number}: not an object with text, flips and keeps") from error
    if not sentences:
        raise eliza.ElizaError(f"{path}: holds no sentences")
    return sentences


def _words(text: str) -> str:
    """The words, each between spaces, so that an item occurs only as whole words in a row."""
    return f" {' '.join(_WORD.findall(text.lower().replace('’', chr(39))))} "


def is_right(sentence: Sentence, reflected: str) -> bool:
    result = _words(reflected)
    return all(_words(keep) in result for keep in sentence.keeps) and all(
        _words(old) not in result and any(_words(new) in result for new in accepted) for old, accepted in sentence.flips
    )


def misses(script: eliza.Script, sentences: list[Sentence]) -> list[Sentence]:
    return [sentence for sentence in sentences if not is_right(sentence, script.reflect(sentence.text))]


@click.command(help=__doc__)
@click.argument("name", metavar="[SCRIPT]", required=False)
@click.argument("file", type=click.Path(path_type=Path), required=False)
@click.option("--misses", "show", is_flag=True, help="Print each wrong sentence, and what it became.")
def main(name: str | None, file: Path | None, show: bool) -> None:
    try:
        for each in [name] if name else LANGUAGES:
            path = file or SHARED / f"{Path(each).stem}.jsonl"
            script, sentences = eliza.load(each), read_sentences(path)
            wrong = misses(script, sentences)
            for sentence in wrong if show else ():
                click.echo(
                    f"{sentence.text}\n    {script.reflect(sentence.text)}\n    {sentence.flips} {sentence.keeps}"
                )
            right = len(sentences) - len(wrong)
            click.echo(f"{each} on {path.name}: {right} of {len(sentences)} right ({right / len(sentences):.1%})")
    except eliza.ElizaError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
