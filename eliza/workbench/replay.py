"""Replays transcripts against a script: which replies differ, and which rules no turn reached."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from eliza.corpus import Exchange, Transcript
from eliza.engine.conversation import Conversation
from eliza.engine.trace import Source, Trace
from eliza.files import normalise
from eliza.notation.printer import format_node
from eliza.script.model import Script
from eliza.script.note import file_of
from eliza.script.rules import Link, Rule


class Difference(NamedTuple):
    conversation: str
    turn: int
    exchange: Exchange
    reply: str
    source: Source


class Target(NamedTuple):
    """Something that a test should reach: a rule, a closing link, a locked entry or a rule of NONE."""

    line: int
    description: str


class Replay:
    """Each transcript is a fresh conversation. With `loose`, letter case and spacing make no difference."""

    def __init__(self, script: Script, transcripts: Iterable[Transcript], *, loose: bool = False) -> None:
        self.turns = 0
        self.differences: list[Difference] = []
        self._script, self._loose = script, loose
        self._reached: set[tuple[str, str, int | None]] = set()
        for transcript in transcripts:
            self._replay(transcript)
        targets = dict(self._targets())
        self.rules = len(targets)
        unreached = (target for name, target in targets.items() if name not in self._reached)
        self.unreached = sorted(unreached, key=lambda target: (file_of(target.line), target))

    def _replay(self, transcript: Transcript) -> None:
        conversation = Conversation(self._script)
        for turn, exchange in enumerate(transcript.exchanges, 1):
            self.turns += 1
            trace = conversation.trace(exchange.user)
            self._note_reached(trace)
            farewell = self._script.settings.farewell[:1] if conversation.is_quit(exchange.user) else ()
            if self._compared(exchange.reply) not in map(self._compared, (trace.reply, *farewell)):
                self.differences.append(Difference(transcript.name, turn, exchange, trace.reply, trace.source))

    def _compared(self, reply: str) -> str:
        """Transcripts keep no runs of spaces, so those never count."""
        words = normalise(reply).split()
        return "".join(words).casefold() if self._loose else " ".join(words)

    def _note_reached(self, trace: Trace) -> None:
        source = trace.source
        if source.kind in ("keyword", "locked", "none"):  # a long turn's last steps are not in its trace
            self._reached.add((source.kind, source.keyword * (source.kind == "keyword"), source.rule))
        for step in trace.steps:
            in_none = any(step.rule is rule for rule in self._script.none_rules)
            kind, word = ("none", "") if in_none else ("keyword", step.keyword)
            self._reached.add((kind, word, step.number))

    def _targets(self) -> Iterator[tuple[tuple[str, str, int | None], Target]]:
        script = self._script

        def spelled(node: Rule | Link) -> str:
            return format_node(node.pattern if isinstance(node, Rule) else node, script.settings)

        for number, locked in enumerate(script.locked):
            phrase = format_node(locked.phrases[0], script.settings)
            yield ("locked", "", number), Target(locked.note.line, f"@locked {phrase}")
        for entry in script.entries:
            for number, rule in enumerate(entry.rules):
                yield ("keyword", entry.word, number), Target(rule.note.line, f"{entry.word} {spelled(rule)}")
            if entry.link:
                yield ("keyword", entry.word, None), Target(entry.link.note.line, f"{entry.word} {spelled(entry.link)}")
        for number, rule in enumerate(script.before_none):
            yield ("none", "", number), Target(rule.note.line, f"NONE {spelled(rule)}")
        yield ("none", "", len(script.before_none)), Target(script.none.note.line, "NONE")
