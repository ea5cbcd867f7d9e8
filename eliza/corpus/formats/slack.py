"""A day of a Slack channel. Each thread is a conversation, and so is all that was said outside the threads."""

import html
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from eliza.corpus.formats.apps import NOTICE, Said, turns_of
from eliza.corpus.formats.values import as_text, at
from eliza.corpus.model import Dialogue, Placed
from eliza.corpus.reading import Reading
from eliza.corpus.turns import dialogue_of

_SPOKEN = (None, "bot_message", "thread_broadcast", "reply_broadcast", "file_share", "me_message")
_LINK = re.compile(r"<(?:([@#])|(!)|mailto:|(?=\w+:))([^<>|\s]+)(?:\|[@#]?([^<>]*))?>")


def recognise(first: Any) -> bool:
    stamp = as_text(at(first, "ts"))
    is_slacks = re.fullmatch(r"\d{10}\.\d{6}", stamp) or (stamp and at(first, "type") == "message")
    return bool(is_slacks and first.keys() & {"user", "subtype", "bot_id"} and "text" in first)


def read(messages: list[Placed], reading: Reading) -> Iterator[Dialogue]:
    profiles = {str(at(each, "user")): profile for _, each in messages if (profile := at(each, "user_profile"))}

    def shown(link: re.Match[str]) -> str:
        return (link[1] or "@" * bool(link[2])) + as_text(link[4] or at(profiles, link[3], "real_name") or link[3])

    def said(message: Any) -> Said | str:
        names = [at(profiles, str(at(message, "user")), key) for key in ("real_name", "display_name", "name")]
        names += [at(message, key) for key in ("user", "username", "bot_id")] + [at(message, "bot_profile", "name")]
        text = html.unescape(_LINK.sub(shown, as_text(at(message, "text"))))
        return Said(names, text, at(message, "files")) if at(message, "subtype") in _SPOKEN else NOTICE

    threads: dict[str, list[Placed]] = {}
    for place, message in sorted(messages, key=lambda each: as_text(at(each[1], "ts"))):
        threads.setdefault(as_text(at(message, "thread_ts")), []).append((place, message))
    for thread, inside in threads.items():
        turns = [*reading.threads.get(thread, ()), *turns_of(inside, said, reading)]
        for _, run in groupby(turns if thread else (), key=lambda turn: turn.speaker):
            reading.threads[thread] = list(run)  # whoever spoke last may be answered in a later day's file
        yield dialogue_of(turns, reading, thread)
