"""What one line of labelled text looks like, taken alone. `labelled` decides what it is."""

import re
from enum import Enum, auto
from typing import NamedTuple

from eliza.corpus.names import HEADINGS, exact_role, plain


class Kind(Enum):
    BLANK = auto()
    TEXT = auto()
    LABELLED = auto()  # perhaps a turn, perhaps a wrapped line with a colon in it
    COMMENT = auto()
    DIVIDER = auto()  # a rule or a heading
    ASIDE = auto()  # [pause], a page number, an event in a chat log
    TIME = auto()


class Line(NamedTuple):
    kind: Kind
    place: str
    text: str
    label: str = ""
    speech: str = ""
    marked: bool = False  # a timestamp or mark-up shows the label to be a speaker
    indented: bool = False
    listed: bool = False  # a bullet or a number stands before the label
    loose: bool = False  # the label has no colon, so it counts only in a file that is written that way


DIRECTION = re.compile("[\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069]")
_CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,9})?(?: ?[ap]\.?m\b\.?)?(?:Z|[+-]\d\d:?\d\d| UTC| GMT)?"
_DATE = r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|(?:\d\d? [a-z]{3,9}\.?|[a-z]{3,9}\.? \d\d?),? \d{4})"
_TIME = rf"(?:{_DATE}(?:,? |T| at ))?{_CLOCK}(?: ?(?:-->|[-–]) ?{_CLOCK})?"
_BRACKETED = rf"(?:[\[(<] ?(?:{_TIME}|{_DATE}) ?[\])>]|#\d\d:\d\d:\d\d-\d#)"
_STAMP = rf"(?:{_BRACKETED}|{_TIME})"
_NAME = r"(?P<name>(?:[^\W\d_]{2,20}, )??[^\W\d_][^:：\[\]()<>*,;!?\"“”|\t]{0,39}?)"
_MANNER = r"(?: ?[(\[](?P<manner>[^()\[\]]{1,60})[)\]])?"
_BOLD = r"(?:\*\*|__|\*)?"


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_LEAD = _pattern(
    rf"(?:[-*•>] |\d{{1,5}}[.)]? )??(?P<stamp>{_BOLD}{_STAMP}{_BOLD}(?: ?[-–—|:])? ?)|[-*•>] |\d{{1,5}}[.)]? "
)
_LABEL = _pattern(
    rf"{_BOLD}{_NAME}{_BOLD}(?:,? ?(?:[-–] )?(?P<stamp>{_STAMP}))?{_MANNER}{_BOLD}"
    r" ?(?:(?<!\d):|:(?!\d\d)|：)(?!//)(?:\*\*|__)?"
)
_CONTACT_LABEL = _pattern(r"(?:~ ?)?(?P<name>[^\s:<>\[(*][^:]{0,39}):(?= |$)")  # after a timestamp only
_MARKED_LABELS = (
    _pattern(r"<(?:v )?[ @+]?(?P<name>[^\W\d][^<>/]{0,39})>(?!.*</(?!v>))"),  # IRC
    _pattern(  # the speech follows on the next line
        rf"\[?{_BOLD}{_NAME}{_BOLD}\]?,? (?:[-–—] )?(?:(?:today|yesterday) at )?(?P<stamp>{_STAMP})$"
    ),
)
_BARE_LABEL = _pattern(rf"{_BOLD}{_NAME}{_BOLD}(?<!\.)$")  # after a timestamp only
_ROLE_LABELS = (  # forms too loose for any name but a known one
    _pattern(rf"(?:#{{1,6}} )?{_BOLD}{_NAME}:?{_BOLD}:?$"),
    _pattern(r"\[(?P<name>[^\[\]]{1,40})\]:?"),
    _pattern(rf"(?:#{{2,6}} )?{_NAME}(?: ?>| [-–—] |(?<=[^\W\d]): )"),
    re.compile(r"(?P<name>[^\W\d_a-z]{3,20})\. "),  # as in a play
)
_STAMP_IN_SPEECH = _pattern(rf"^(?:{_BRACKETED}|\d\d:\d\d:\d\d(?= ))|(?<= ){_BRACKETED}$|</v>$")
_ONLY_TIME = _pattern(rf"{_BRACKETED}|{_CLOCK} --> {_CLOCK}.*|(?=.*:.*:|{_DATE}|0){_TIME}")
_EVENT = _pattern(rf"\[?{_DATE},? {_CLOCK}(?:\]| -) .*")
_ASIDE = _pattern(r"\[[^\[\]]*\]|\([^() ]+(?: [^() ]+){0,2}\)|page \d+(?: of \d+)?|- ?\d+ ?-|(?:the )?end of \w+\.?")
_RULE = re.compile(r"[-=*_~#—–]{3}[-=*_~#—– ]*|(?:[-*] ){2,}[-*]|[-=*]{3,} .{1,100} [-=*]{3,}|#{2,6} .*")
_HEADING = re.compile(r"[#*\[ ]*(\w+) (?:#|no\.? ?|nr\.? ?)?\d{1,6}(?:[\]*]*|(?: ?[:(]| [-–—]|\. ).{0,100})", re.I)


def read_line(place: str, raw: str) -> Line:
    text = DIRECTION.sub("", raw).strip()
    line = Line(Kind.TEXT, place, text, indented=raw[:1] in (" ", "\t"))
    if not text:
        return line._replace(kind=Kind.BLANK)
    head = re.sub(r"\s+", " ", text[:400])
    if _ONLY_TIME.fullmatch(head):
        return line._replace(kind=Kind.TIME)
    if (heading := _HEADING.fullmatch(head)) and plain(heading[1]) in HEADINGS and not heading[1].islower():
        return line._replace(kind=Kind.DIVIDER)
    if labelled := _labelled(line, head):
        return labelled
    if _RULE.fullmatch(head):
        return line._replace(kind=Kind.DIVIDER)
    if head == "#" or head.startswith("# "):
        return line._replace(kind=Kind.COMMENT)
    if _ASIDE.fullmatch(head) or _EVENT.fullmatch(head):
        return line._replace(kind=Kind.ASIDE)
    return line._replace(text=_STAMP_IN_SPEECH.sub("", text).strip())


def _labelled(line: Line, head: str) -> Line | None:
    lead = _LEAD.match(head)
    start = lead.end() if lead else 0
    stamped = bool(lead and lead["stamp"])
    for pattern in (*_MARKED_LABELS, _LABEL, *_ROLE_LABELS, *(_CONTACT_LABEL, _BARE_LABEL) * stamped):
        if not (found := pattern.match(head, start)):
            continue
        name, parts = found["name"].strip(), found.groupdict()
        if len(name.split()) > 4 or (pattern in _ROLE_LABELS and (name.islower() or not exact_role(name))):
            continue
        if ("," in name or pattern is _BARE_LABEL) and not is_name(name):
            continue
        if exact_role(parts.get("manner") or ""):
            name = f"{name} ({parts['manner']})"
        if re.fullmatch("(internal|private)( note)?|note", plain(parts.get("manner") or "")):
            name = "Private note"
        words = head[: found.end()].split()  # the label was matched with its spaces squeezed
        speech = _STAMP_IN_SPEECH.sub("", line.text.split(None, len(words) - 1)[-1][len(words[-1]) :].strip()).strip()
        marked = (stamped and pattern is not _BARE_LABEL) or bool(parts.get("stamp") and is_name(name))
        return line._replace(
            kind=Kind.LABELLED,
            label=name,
            speech=speech,
            marked=marked or head[start] == "<",
            listed=bool(lead) and not stamped,
            loose=pattern not in (_LABEL, _CONTACT_LABEL) and not found[0].rstrip("*_ ").endswith(":"),
        )
    return None


def is_name(label: str) -> bool:
    """Whether it starts and ends as a name does: `Dr van Dijk` and `Speaker 1`, but not `She said`."""
    words = label.split()
    return 0 < len(words) <= 4 and not words[0][0].islower() and not words[-1][0].islower()
