"""The genome: a prompt in four sections, its text form, and the messages that a model is sent."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import NamedTuple

from eliza.files import Warn, read_text
from evolve.errors import EvolveError

MAX_BYTES = 1_000_000
SECTIONS = {"frame": "Frame", "instructions": "Instructions", "examples": "Examples", "format": "Output format"}

_HEADING = re.compile(r"#+ *(frame|instructions|examples|(?:output )?format) *:?", re.IGNORECASE)
_BULLET = re.compile(r"(?:[-*•]|\d+[.)]) +")
_SPEAKER = re.compile(r"(user|assistant) *: ?", re.IGNORECASE)
_INDENT = "  "  # of the further lines of an instruction or an example

Line = tuple[int, str]  # after its number


class Message(NamedTuple):
    role: str
    content: str


class Example(NamedTuple):
    user: str
    reply: str


@dataclass(frozen=True)
class Prompt:
    """`str` gives the text of best.prompt.md."""

    frame: str = ""
    instructions: tuple[str, ...] = ()
    examples: tuple[Example, ...] = ()
    format: str = ""

    def messages(self) -> list[dict[str, str]]:
        """The beginning of a chat, to which a program appends the user's turns."""
        return [each._asdict() for each in self.opening]

    @property
    def opening(self) -> tuple[Message, ...]:
        system = "\n\n".join(filter(None, (self.frame, _listed(self.instructions), self.format)))
        return (*([Message("system", system)] if system else []), *dialogue(self.examples))

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(astuple(self)).encode()).hexdigest()[:24]

    def __str__(self) -> str:
        examples = (f"User: {_hung(user)}\nAssistant: {_hung(reply)}" for user, reply in self.examples)
        bodies = (self.frame, _listed(self.instructions), "\n\n".join(examples), self.format)
        sections = (f"# {title}\n{body}".rstrip() for title, body in zip(SECTIONS.values(), bodies, strict=True))
        return "\n\n".join(sections) + "\n"


FOR_TRANSCRIPTS = Prompt(
    "You are talking with someone who has come to you for help.",
    ("Respond to what they have just said.", "Use their language."),
    format="Give a short reply, in plain text.",
)
FOR_A_SHEET = Prompt(
    "You answer questions from a fixed list of answers.",
    ("Give the answer that fits the question.", "If none fits, say that you do not know."),
    format="Write the answer word for word, and nothing else.",
)


def dialogue(exchanges: Sequence[tuple[str, str]]) -> list[Message]:
    return [each for user, reply in exchanges for each in (Message("user", user), Message("assistant", reply))]


def read_prompt(path: str | Path, encoding: str | None = None, warn: Warn | None = None) -> Prompt:
    text = read_text(path, limit=MAX_BYTES, encoding=encoding, warn=warn)
    if Path(path).suffix in (".json", ".eliza"):
        raise EvolveError(f"{path}: a prompt is plain text, as in best.prompt.md. (A script goes with --script.)")
    if (prompt := parse_prompt(text, str(path))) == Prompt():
        raise EvolveError(f"{path}: the prompt is empty")
    return prompt


def parse_prompt(text: str, name: str = "the prompt") -> Prompt:
    """What stands before any heading is the frame, so a prompt with no headings is sent as it is."""
    sections: dict[str, list[Line]] = {section: [] for section in SECTIONS}
    section = "frame"
    for number, line in enumerate(text.split("\n"), 1):
        if heading := _HEADING.fullmatch(line.rstrip()):
            section = heading[1].lower().split()[-1]
        else:
            sections[section].append((number, line))
    frame, form = ("\n".join(line for _, line in sections[each]).strip() for each in ("frame", "format"))
    return Prompt(frame, _instructions(sections["instructions"]), tuple(_examples(sections["examples"], name)), form)


def _instructions(lines: Sequence[Line]) -> tuple[str, ...]:
    """One for each item of a list; or, where there is no list, for each line."""
    is_list = any(_BULLET.match(line) for _, line in lines)
    found: list[str] = []
    for _, line in lines:
        if bullet := _BULLET.match(line):
            found.append(line[bullet.end() :])
        elif found and is_list:
            found[-1] += "\n" + line.removeprefix(_INDENT)
        else:
            found.append(line)
    return tuple(filter(None, map(str.strip, found)))


def _examples(lines: Sequence[Line], name: str) -> Iterator[Example]:
    said: list[Line] = []
    for number, line in lines:
        speaker, due = _SPEAKER.match(line), ("User", "Assistant")[len(said) % 2]
        if speaker and speaker[1].title() == due:
            said.append((number, line[speaker.end() :]))
        elif speaker or (line.strip() and not said):
            raise EvolveError(f'{name}:{number}: expected "{due}:". An example is a "User:" line, then "Assistant:"')
        elif said:
            said[-1] = said[-1][0], said[-1][1] + "\n" + line.removeprefix(_INDENT)
    if len(said) % 2:
        raise EvolveError(f'{name}:{said[-1][0]}: this example has no "Assistant:" line')
    texts = [text.strip() for _, text in said]
    return map(Example, texts[::2], texts[1::2])


def _listed(instructions: Sequence[str]) -> str:
    return "\n".join(f"- {_hung(each)}" for each in instructions)


def _hung(text: str) -> str:
    return text.replace("\n", "\n" + _INDENT)
