"""TalkBank's CHAT transcripts, DiscordChatExporter's text, and Zoom's saved chat."""

import re
from collections.abc import Callable, Iterator

from eliza.corpus.labelled import read_lines
from eliza.corpus.lines import Kind, Line, read_line
from eliza.corpus.model import Dialogue, Placed, Turn
from eliza.corpus.reading import Reading
from eliza.corpus.turns import dialogue_of

# Times, [codes], pauses, &=events, 0omitted and unclear words, +/. links, word@forms, and the marks within words.
_CHAT_CODE = re.compile(
    r"\x15[^\x15]*\x15|\[[^\[\]]*\]|\([\d:.]+\)|(?<![^\s<])(?:&[=*{}][^\s>]*|0[^\s>]*|xxx|yyy|www|&[-+~]?|\+[^\w\s.?!]*(?:\.\.)?)"
    r"|@[\w:$]+|(?<=\w)[:^]|[<>()‡„↑↓⌈⌉⌊⌋]"
)
_DISCORD_HEAD = re.compile(r"\[[^\[\]]{4,40}\d[:.]\d\d[^\[\]]{0,20}\] (.{1,80}?)(?: \(pinned\))?\s*")
_DISCORD_EXTRA = re.compile(r"\s(?:\{(?:Attachments|Embed|Stickers|Reactions|Forwarded Message)\}|={20,} Exported).*")
_DISCORD_NOTICE = re.compile(
    r"(Pinned a message|Joined the server|Started a (thread|call that lasted .*)|(Added|Removed) .* the group"
    r"|Left the group|Changed the channel (icon|name: .*))\.?"
)
CHAT = re.compile(r"\s*@(UTF8|Begin|Font|PID|Languages|Participants)\b")
DISCORD = re.compile(r"\s*={20,}\s+Guild: ")
_ZOOM_NOTICE = re.compile(r'Reacted to ".*" with \S+|Removed an? \S+ reaction from ".*"|Replying to ".*"')
ZOOM = re.compile(r"(?m)^ *[\d :-]{7,18}\d\s+From\s+(\S[^:\n]{0,79}?)(?:\s+[Tt]o\s[^:\n]{1,80}|\s?):")


def entries(lines: list[Placed], start: Callable[[str], re.Match[str] | None], reading: Reading) -> list[Turn]:
    """Each line that starts an entry, whose group 1 names it, with the lines that follow it."""
    found: list[tuple[str, list[str], str]] = []
    for place, line in lines:
        if head := start(line):
            found.append((head[1] or "", [line[head.end() :]], place))
        elif found:
            found[-1][1].append(line)
        elif line.strip():
            reading.skip("title lines", place)
    return [Turn(name, "\n".join(filter(None, map(str.strip, text))), place) for name, text, place in found]


def read_chat(lines: list[Placed], reading: Reading) -> Iterator[Dialogue]:
    """A speaker may be named by code, name or role."""
    turns, cast = [], dict[str, list[str]]()
    for tier, text, place in entries(lines, re.compile(r"([@%*][^:\t]*):?").match, reading):
        if tier == "@Participants":
            cast = {names[0]: names[1:] for names in map(str.split, text.split(",")) if names}
        elif tier.startswith("*"):
            speaker = reading.called(tier[1:], *cast.get(tier[1:], ()))
            said = " ".join(_CHAT_CODE.sub("", text).replace("_", " ").split())
            turns.append(Turn(speaker, said if re.search(r"\w", said) else "", place))
        elif tier.startswith("%"):
            reading.skip("dependent tiers, such as %mor", place)
    yield dialogue_of(turns, reading)


def read_discord(lines: list[Placed], reading: Reading) -> Iterator[Dialogue]:
    turns = []
    for speaker, text, place in entries(lines, _DISCORD_HEAD.fullmatch, Reading(None)):
        said = " " + text.replace("\n", " ")
        if extra := _DISCORD_EXTRA.search(said):
            said = said[: extra.start()]
            if "=" not in extra[0][:2]:
                reading.skip("attachments, embeds and reactions", place)
        if _DISCORD_NOTICE.fullmatch(said.strip()):
            reading.skip("notices of the app", place)
        else:
            turns.append(Turn(reading.called(speaker, speaker.partition("#")[0]), said, place))
    yield dialogue_of(turns, reading)


def read_zoom(lines: list[Placed], reading: Reading) -> Iterator[Dialogue]:
    """A message follows its header, or stands below it after a tab."""
    result = []
    for place, line in lines:
        said = line[head.end() :].strip() if (head := ZOOM.match(line)) else line.strip()
        if _ZOOM_NOTICE.fullmatch(said):
            reading.skip("notices of the app", place)
        elif head:
            speaker = reading.called(head[1].partition(" (")[0], head[1])
            result.append(Line(Kind.LABELLED, place, line, speaker, said, marked=True))
        else:
            result.append(Line(Kind.TEXT, place, said) if said and line[0] == "\t" else read_line(place, line))
    return read_lines(result, lines[0][0].rpartition(":")[0], reading)
