"""What a worker does with a visitor's script: checks it, and takes a turn."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from eliza import Conversation, ElizaError, Script
from eliza.notation.reader import read
from eliza.terminal import printable
from eliza.web.classroom.steps import clipped, steps_of
from eliza.web.fields import MAX_TEXT, Fields
from eliza.web.state import MAX_SAVED, saved
from eliza.workbench.lint import lint

MAX_FAULTS = 50


class Job(NamedTuple):
    """With no `text`, the script is only checked. `state` is a saved conversation: it holds no secret here."""

    source: str
    text: str | None
    state: str | None


def perform(job: Job) -> Fields:
    script, faults = _checked(job.source)
    if script is None:
        return {"faults": faults}
    result: Fields = {
        "faults": faults,
        "greeting": clipped(script.greeting, MAX_TEXT),
        "language": clipped(script.settings.language),
        "teletype": script.settings.text == "1966",
    }
    if job.text is None:
        return result
    conversation = Conversation(script)
    with suppress(ElizaError):  # a damaged state starts afresh
        conversation = Conversation.from_json(script, job.state) if job.state else conversation
    trace = conversation.trace(job.text)
    state = saved(conversation)
    return result | {
        "reply": clipped(trace.reply, MAX_TEXT),
        "steps": [step._asdict() for step in steps_of(trace, script)],
        "state": state if len(state) <= MAX_SAVED else None,
    }


@lru_cache(maxsize=40)  # a class's worth
def _checked(source: str) -> tuple[Script | None, list[Fields]]:
    """The script, if it has no errors, and its faults."""
    script, errors, warnings = read(source, _no_file)
    if script and not errors:
        warnings = [*warnings, *lint(script, source)]
    found = [("error", each) for each in sorted(errors)] + [("warning", each) for each in sorted(warnings)]
    faults = [
        {"severity": severity, "line": each.line, "message": printable(each.message), "fix": printable(each.fix)}
        for severity, each in found[:MAX_FAULTS]
    ]
    return None if errors else script, faults


def _no_file(name: str) -> str:
    raise ElizaError("a script in the classroom can read no file, so put this text in the script itself")
