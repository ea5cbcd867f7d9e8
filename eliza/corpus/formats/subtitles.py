"""WebVTT and SRT. The speakers are the voices or, in a file that has none, the labels that start its lines."""

import html
import io
import re
from collections import Counter
from collections.abc import Iterator

from eliza.corpus.labelled import read_lines
from eliza.corpus.lines import Kind, Line, read_line
from eliza.corpus.model import Dialogue, Placed, TranscriptError
from eliza.corpus.names import exact_role, plain
from eliza.corpus.reading import Reading

_TIMING = r"[ \t]*[\d:]{3,9}[.,]\d{1,3} *--> *[\d:]{3,9}[.,]\d{1,3}"
_TIMES = re.compile(rf"(?m)^{_TIMING}(?: +\w+:\S+)*[ \t]*$")
# What the library would trip on in a file that is double-spaced or joined: SRT's numbers, and gaps within a cue.
_SLIPS = re.compile(rf"(?m)^\d+\n+(?={_TIMING})|(?<!\n)\n\n++(?!(.+\n)?{_TIMING}|(WEBVTT|NOTE|STYLE|REGION)\b)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]+)>", re.IGNORECASE)
_STYLE = re.compile(r"<rt>[^<]*|</?(?:[ibucv]|font|lang|ruby|rt)(?:[. ][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}", re.IGNORECASE)
_LABEL = re.compile(r"(?:- ?|>> ?)?([^:]{1,100}?): (.*)")


def recognise(text: str) -> bool:
    """Timings that follow somebody's turn are part of labelled text."""
    first = _TIMES.search(text[:100_000])
    above = text[: first.start()].strip().split("\n") if first else []
    return bool(above) and (
        any(line.startswith("WEBVTT") for line in above[:6])
        or (len(above) < 6 and not any(exact_role(read_line("", line).label) for line in above))
    )


def read(lines: list[Placed], reading: Reading) -> Iterator[Dialogue]:
    name = lines[0][0].rpartition(":")[0]
    cues = list(_cues(lines, name))
    voiced = any(_VOICE.search(text) for _, text in cues)
    labels = Counter(found[1] for _, text in cues if (found := _LABEL.match(_unstyled(text))))
    always = labels.total() == len(cues)  # each cue has a label, as in the transcript of a meeting

    def line_of(place: str, said: str, *, first: bool) -> Line:
        line, found = read_line(place, said.removeprefix(">> ")), _LABEL.match(said)
        if voiced:
            return Line(Kind.TEXT, place, said) if line.label else line
        recurs = found and labels[found[1]] > 1 and not found[1][0].islower()
        if found and (plain(found[1]) in reading.flagged or (not line.label and (recurs or (always and first)))):
            return Line(Kind.LABELLED, place, said, found[1], found[2], marked=True)
        return line._replace(marked=True) if always and first else line

    result = []
    for place, text in cues:
        spans = ["", *_VOICE.split(text)]
        for voice, said in zip(spans[::2], spans[1::2], strict=True):
            first, *rest = _unstyled(said).split("\n")
            if voice:
                result.append(Line(Kind.LABELLED, place, first, html.unescape(voice).strip(), first, marked=True))
            elif first:
                result.append(line_of(place, first, first=True))
            result += [line_of(place, line, first=False) for line in rest]
    return read_lines(result, name, reading)


def _cues(lines: list[Placed], name: str) -> Iterator[Placed]:
    """SRT is WebVTT with commas and no header. Where the clock starts again, a rule starts a new conversation."""
    import webvtt

    places = (place for place, line in lines if re.match(_TIMING, line))
    text = _TIMES.sub(lambda times: times[0].replace(",", "."), "\n".join(line.strip() for _, line in lines))
    try:
        cues = webvtt.from_buffer(io.StringIO("WEBVTT\n\n" + _SLIPS.sub("\n", text))).captions
    except webvtt.errors.MalformedCaptionError as error:
        raise TranscriptError(f"{name}: a cue is faulty: {error}") from error
    for cue, above in zip(cues, cues[:1] + cues, strict=False):
        if cue.start <= cues[0].start < above.start:
            yield name, "---"
        yield next(places, name), cue.raw_text


def _unstyled(text: str) -> str:
    return re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), _STYLE.sub("", text)).strip()
