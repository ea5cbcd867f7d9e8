"""The chat for programs: exactly one line out for each line in."""

import codecs
import io
import json
import re
from collections.abc import Iterator

from eliza.chat.limits import MAX_INPUT, Watch, within_limit
from eliza.chat.screen import aside, notice, plain, say
from eliza.engine.conversation import Conversation
from eliza.script.model import Script
from eliza.script.note import file_of
from eliza.terminal import printable, without_escapes

# A byte-order mark alone may be two stray bytes, so two letters must follow it.
_UTF_16 = rb"(?s)\xff\xfe(?:[ -~]\0|[^\n][\1-\4]){2}|\xfe\xff(?:\0[ -~]|[\1-\4][^\n]){2}"
_UNDECODED = "[\udc80-\udcff]"


def answer(
    script: Script, stream: io.BufferedReader, *, encoding: str | None, teletype: bool, tracing: bool, as_json: bool
) -> None:
    """Reply to each line as it arrives. No line is a command or a quit word. Traces go to stderr."""
    conversation, watch = Conversation(script), Watch()
    for line in _decoded(_lines(stream, encoding), encoding):
        text = without_escapes(within_limit(line))
        trace = conversation.trace(text) if tracing else None
        reply = trace.reply if trace else conversation.reply(text)
        watch.after_turn(conversation)
        if as_json:
            print(_record(reply, conversation), flush=True)
        else:
            say(" ".join(filter(None, reply.split("\n"))), teletype=teletype)
        if trace:
            from eliza.chat.explain import explain  # it needs the printer, and a plain chat starts without that

            aside(explain(trace, script, len(conversation.memories)))


def _record(reply: str, conversation: Conversation) -> str:
    source = conversation.source
    record = {
        "reply": plain(reply),
        "source": source and source._asdict() | {"file": file_of(source.line)},
        "slots": {name: printable(words) for name, words in conversation.slots.items()},
        "events": conversation.events,
        "offers": conversation.offers,
    }
    return printable(json.dumps(record, ensure_ascii=False))


def _lines(stream: io.BufferedReader, named: str | None) -> Iterator[str]:
    """Only a line feed ends a line. Of one that is too long, only as much is held as `within_limit` will use."""
    start = stream.peek(6)
    encoding, errors = "utf-8", "surrogateescape"
    if named and (name := codecs.lookup(named).name).startswith(("utf-16", "utf-32")):
        order = "-be" if start.startswith((b"\0", b"\xfe\xff")) else "-le"
        encoding, errors = name if name.endswith("e") else name + order, "replace"
    elif re.match(_UTF_16, start):
        encoding, errors = "utf-16", "replace"
    text = io.TextIOWrapper(stream, encoding, errors, newline="\n")
    while line := text.readline(MAX_INPUT):
        end = ""
        while not (end or line).endswith("\n") and (more := text.readline(MAX_INPUT)):
            end = (end + more)[-MAX_INPUT:]
        yield (line + end).removesuffix("\n").rstrip("\r").removeprefix("\ufeff")


def _decoded(lines: Iterator[str], code_page: str | None) -> Iterator[str]:
    """Lines that were not UTF-8 are read in the code page, or else lose their stray bytes."""
    told = False
    for number, line in enumerate(lines, 1):
        if line.isascii() or not re.search(_UNDECODED, line):
            yield line
        elif code_page:
            yield codecs.decode(line.encode(errors="surrogateescape"), code_page, "replace")
        else:
            if not told:
                notice(f"line {number} is not UTF-8, so some of its bytes were replaced; --encoding names a code page.")
            told = True
            yield re.sub(_UNDECODED, "\ufffd", line)
