"""Labelled text: `Client: …` and `Therapist: …`, among titles, timestamps and wrapped lines."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile
from statistics import median, mode
from typing import NamedTuple

from eliza.corpus import names
from eliza.corpus.lines import Kind, Line, is_name, read_line
from eliza.corpus.model import Dialogue, NoDialogueError, Placed, Turn
from eliza.corpus.names import Role, exact_role, plain, unnumbered
from eliza.corpus.reading import Reading
from eliza.corpus.turns import dialogue_of

_LINE_NUMBER = re.compile(r"^\s*([0-9]{1,6})(?:\s+|$)")


class _Speech(NamedTuple):
    """A turn while its lines are gathered."""

    speaker: str
    parts: list[str]
    place: str
    gap: int  # the blank lines before it


def read_labelled(placed: list[Placed], name: str, reading: Reading) -> Iterator[Dialogue]:
    """Where nearly every line starts with the next number, as in a transcript made for citing, the numbers go."""
    filled = [text for _, text in placed[:200] if text.strip()]
    numbers = [int(found[1]) for found in map(_LINE_NUMBER.match, filled) if found]
    if (steps := sum(number == above + 1 for above, number in pairwise(numbers))) > 2 and 3 * steps >= 2 * len(filled):
        placed = [(place, _LINE_NUMBER.sub("", text)) for place, text in placed]
    return read_lines(_without_cast_lists(_in_usual_form([read_line(*line) for line in placed])), name, reading)


def read_lines(lines: list[Line], name: str, reading: Reading) -> Iterator[Dialogue]:
    sections = _sections(lines, _speakers(lines, reading), reading)
    turns = [speech for section in sections for speech in section]
    if not turns:
        raise NoDialogueError(f'{name}: found no conversation. A turn starts with its speaker, as in "User: hi".')
    counts = Counter(unnumbered(turn.speaker) for turn in turns)
    usual = {exact_role(label) for label, count in counts.items() if count > 2} & {Role.USER, Role.BOT}
    for turn in turns:  # a lone `Doctor:` among many a `Therapist:` may be a wrapped line
        if counts[unnumbered(turn.speaker)] == 1 and exact_role(turn.speaker) in usual:
            reading.assume("labels that stand only once, read as speakers", turn.place)
    if len(sections) == len(turns):  # the rules stand between turns
        sections = [turns]
    for talk in sections if len(sections) > 1 and not reading.options.blank_lines else _blocks(sections, reading):
        yield dialogue_of([Turn(s.speaker, " ".join(filter(None, s.parts)), s.place) for s in talk], reading)


def _in_usual_form(lines: list[Line]) -> list[Line]:
    """A file keeps to one way of writing labels. A rare line in another, such as `About 10:30`, is wrapped speech."""
    labelled = [line for line in lines if line.label]
    firm = {line.label for line in labelled if not line.loose}
    if 4 * sum(line.marked for line in labelled) < len(labelled):
        lines = [line._replace(marked=False) if line.marked else line for line in lines]
    slips: set[Line] = set()
    if 4 * sum(line.loose for line in labelled) < len(labelled):
        slips = {line for line in labelled if line.loose and not (line.speech and line.label in firm)}
    unlisted = Counter(line.label for line in labelled if not line.listed and not _is_title_field(line))
    if sum(count > 1 or exact_role(label) is not None for label, count in unlisted.items()) > 1:
        slips |= {line for line in labelled if line.listed and line.label not in unlisted}  # a list inside a turn
    return [line._replace(kind=Kind.TEXT, label="") if line in slips else line for line in lines] if slips else lines


def _without_cast_lists(lines: list[Line]) -> list[Line]:
    """In a block such as `Client: Ann Lee`, `Therapist: Dr Fox`, `Date: 3 May`, nobody is speaking yet."""
    result: list[Line] = []
    for _, group in groupby(lines, key=lambda line: line.kind in (Kind.BLANK, Kind.DIVIDER)):
        block = list(group)
        header = list(takewhile(_may_be_in_header, block[:30]))
        if len(header) < len(block):  # speech follows at once, so only a field such as the date can end the header
            while header and not _is_title_field(header[-1]):
                header.pop()
        cast = [line for line in header if line.label and not _is_title_field(line)]
        titled, end = any(map(_is_title_field, header)), len(result) + len(header)
        if (
            (any(" " in line.speech for line in cast) or (titled and _is_title_field(header[-1])))
            and (titled or (len(cast) > 1 and not any(line.label for line in result[-30:])))
            and len({line.label for line in cast}) == len(cast)
            and any(line.label for line in lines[end : end + 30])
        ):
            block = [line._replace(label="title") if line in cast else line for line in block]
        result += block
    return result


def _may_be_in_header(line: Line) -> bool:
    """A label may name somebody there, such as `Dr van Dijk`, but not `Hello Anna`, `I am Anna` or `I SEE`."""
    name = re.sub(" (van|von|de|der|ap)(?= )", "", line.speech)
    named = is_name(name) and name[0].isalpha() and name[-1] not in ".?!" and not (name.isupper() or "'" in name[1:3])
    in_capitals = named and not any(map(str.islower, name.split())) and plain(name.split()[0]) not in names.GREETINGS
    return not line.label or _is_title_field(line) or in_capitals


def _is_title_field(line: Line) -> bool:
    return plain(line.label) in names.TITLE_FIELDS


def _speakers(lines: list[Line], reading: Reading) -> set[str]:
    """The labels that are speakers, and not words that happen to stand before a colon on a wrapped line."""
    labelled = [line for line in lines if line.label]
    likely = [
        line for line in labelled if not _is_title_field(line) and unnumbered(line.label) not in names.NOT_SPEAKERS
    ]
    counts = Counter(line.label for line in likely)
    stems = Counter(unnumbered(line.label) for line in likely)
    capitalised = 2 * sum(not line.label[0].islower() for line in likely) > len(likely)
    margin = 2 * sum(not line.indented for line in likely) > len(likely)
    often = max(2, max(counts.values(), default=0) // 4)

    def is_speaker(line: Line) -> bool:
        if line.marked or (exact_role(line.label) and counts[line.label] >= often):
            return True
        if (margin and line.indented and not exact_role(line.label)) or (capitalised and line.label[0].islower()):
            return counts[line.label] >= max(3, often)
        repeated = stems[unnumbered(line.label)] >= (2 if is_name(line.label) else often)
        return repeated or exact_role(line.label) is not None

    speakers = {plain(line.label) for line in likely if is_speaker(line)}
    speakers |= {plain(line.label) for line in labelled} & reading.flagged
    if len(speakers) < 2 or names.roles_of_initials(list(counts)):  # too short for anyone to speak twice
        labels = [label for label in counts if is_name(label) or not capitalised]
        if len(labels) > 2 and counts[lines[0].label] == 1 and lines[1].kind is Kind.BLANK:  # a title with a colon
            labels = [label for label in labels if label != lines[0].label]
        speakers |= set(map(plain, labels))
    return speakers


def _sections(lines: list[Line], speakers: set[str], reading: Reading) -> list[list[_Speech]]:
    """The turns of the file, parted at each rule, heading or new title."""
    sections: list[list[_Speech]] = [[]]
    titles: set[str] = set()
    gap = 0
    for index, line in enumerate(lines):
        place, section = line.place, sections[-1]
        if line.kind is Kind.BLANK:
            gap += 1
            continue
        if line.kind is Kind.TIME:
            continue
        if line.label and plain(line.label) in speakers:
            section.append(_Speech(line.label, [line.speech], place, gap))
        elif line.kind is Kind.COMMENT:
            (reading.skipped if section and not gap else reading.routine)["comment lines"].append(place)
            continue
        elif line.kind is Kind.DIVIDER or (gap and _shape(line) in titles):
            reading.routine["headings and rules, each of which starts a conversation"].append(place)
            sections.append([])
        elif not section or (titles and gap and _is_new_title(line, lines[index + 1 : index + 3], section)):
            reading.skip("title lines", place)
            titles.add(_shape(line))
            sections.append([])
        elif line.kind is Kind.ASIDE and any(section[-1].parts) and (gap or not line.indented):
            reading.skip("asides on a line of their own, such as [pause]", place)
        else:
            if line.label and is_name(line.label) and not line.indented:
                reading.assume("rare labels read as speech (--user or --bot makes one a speaker)", place)
            elif gap and any(section[-1].parts):
                reading.assume("paragraphs with no speaker, read as part of the turn above", place)
            section[-1].parts.append(line.text)
        gap = 0
    return [section for section in sections if section]


def _is_new_title(line: Line, below: list[Line], section: list[_Speech]) -> bool:
    """Whether a short line stands alone, unpunctuated, above a turn of whoever opened the last conversation."""
    opens = [(each.kind, each.label) for each in below] == [(Kind.BLANK, ""), (Kind.LABELLED, section[0].speaker)]
    return opens and len(section) > 1 and any(section[-1].parts) and len(line.text) <= 60 and line.text[-1].isalnum()


def _shape(line: Line) -> str:
    """What the titles of two conversations in one file have in common."""
    return "".join(c for c in plain(line.label or line.text) if not c.isdigit())


def _blocks(sections: list[list[_Speech]], reading: Reading) -> Iterator[list[_Speech]]:
    """The sections, parted at gaps wider than the usual one between turns, if those part conversations."""
    for section in sections:
        usual = mode(speech.gap for speech in section[1:] or section)
        blocks = [[section[0]]]
        for speech in section[1:]:
            if speech.gap > usual:
                blocks.append([])
            blocks[-1].append(speech)
        split = reading.options.blank_lines == "split"
        if not reading.options.blank_lines and len(blocks) > 1 and median(map(len, blocks)) > 2:
            split = min(map(len, blocks)) > 2 and len({plain(block[0].speaker) for block in blocks}) == 1
            taken, other = ("taken", "ignore") if split else ("not taken", "split")
            reading.assume(
                f"files where blank lines were {taken} to part conversations (else give --blank-lines {other})",
                blocks[1][0].place,
            )
        yield from blocks if split else [section]
