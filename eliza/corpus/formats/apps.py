"""Apps and help desks whose JSON is a list of messages. Each has a function that reads one, or says why it will not."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from eliza.corpus.formats.values import as_text, at, items
from eliza.corpus.markup import text_of_html
from eliza.corpus.model import Dialogue, Placed, Turn
from eliza.corpus.reading import Reading
from eliza.corpus.turns import dialogue_of

NOTICE, NOTE = "notices of the app", "private notes"


class Said(NamedTuple):
    names: list[Any]  # the speaker's, any of which a flag may give
    text: Any
    attached: Any = None


def turns_of(messages: list[Placed], read: Callable[[Any], Said | str], reading: Reading) -> Iterator[Turn]:
    for place, message in messages:
        if isinstance(said := read(message), str):
            reading.skip(said, place)
            continue
        if said.attached or not said.text:
            reading.skip("attachments", place)
        yield Turn(as_text(reading.called(*said.names)), as_text(said.text), place)


def each_by(read: Callable[[Any], Said | str]) -> Callable[[list[Placed], Reading], Iterator[Dialogue]]:
    return lambda messages, reading: iter([dialogue_of(list(turns_of(messages, read, reading)), reading)])


def is_telegram(first: Any) -> bool:
    return at(first, "type") in ("message", "service") and bool(first.keys() & {"from_id", "actor_id", "text_entities"})


def telegram(message: Any) -> Said | str:
    if at(message, "type") != "message":
        return NOTICE
    spans = message["text"] if isinstance(message.get("text"), list) else [message.get("text")]
    text = "".join(as_text(span.get("text") if isinstance(span, dict) else span) for span in spans)
    return Said([message.get("from"), message.get("from_id")], text, message.keys() & {"photo", "file"})


def discord(message: Any) -> Said | str:
    if at(message, "type") not in (None, "Default", "Reply", "20"):  # 20 answers a slash command
        return NOTICE
    names = [at(message, "author", key) for key in ("name", "nickname", "id")]
    return Said(names, at(message, "content"), at(message, "attachments"))


def read_messenger(messages: list[Placed], reading: Reading) -> Iterator[Dialogue]:
    """The newest message comes first, and each byte of UTF-8 is spelled as a letter of its own."""

    def read(message: Any) -> Said | str:
        name, text = as_text(at(message, "sender_name")), as_text(at(message, "content"))
        with suppress(UnicodeError):
            name, text = name.encode("latin-1").decode(), text.encode("latin-1").decode()
        is_notice = at(message, "call_duration") is not None or at(message, "type") not in (None, "Generic", "Share")
        return NOTICE if is_notice else Said([name], text)

    newest_first = sorted(messages, key=lambda each: as_text(at(each[1], "timestamp_ms")), reverse=True)
    return each_by(read)(newest_first[::-1], reading)


def freshdesk(message: Any) -> Said | str:
    names = ["customer" if at(message, "incoming") else "agent", at(message, "user_id")]
    return NOTE if at(message, "private") else Said(names, at(message, "body_text"), at(message, "attachments"))


def read_freshdesk(tickets: list[Placed], reading: Reading) -> Iterator[Dialogue]:
    for place, ticket in tickets:
        opening = (place, {"incoming": True, "body_text": at(ticket, "description_text")})
        yield from each_by(freshdesk)([opening, *items(f"{place}.conversations", at(ticket, "conversations"))], reading)


def read_intercom(conversations: list[Placed], reading: Reading) -> Iterator[Dialogue]:
    def read(part: Any) -> Said | str:
        if not at(part, "body") or "note" in as_text(at(part, "part_type")):
            return NOTE if at(part, "body") else NOTICE
        side = "customer" if at(part, "author", "type") in ("user", "lead", "contact") else "agent"
        return Said([side, at(part, "author", "type"), at(part, "author", "name")], text_of_html(as_text(part["body"])))

    for place, talk in conversations:
        parts = items(f"{place}.conversation_parts", at(talk, "conversation_parts", "conversation_parts"))
        yield from each_by(read)([(f"{place}.source", at(talk, "source")), *parts], reading)


def is_chatterbot(value: Any) -> bool:
    """Elsewhere, `conversations` may hold turns such as ["user", "Hi"], or exchanges."""
    lengths = {len(talk) for _, talk in items("", at(value, "conversations")) if isinstance(talk, list)}
    return isinstance(at(value, "conversations", 0, 0), str) and ("categories" in value or len(lengths) > 1)


def read_chatterbot(corpora: list[Placed], reading: Reading) -> Iterator[Dialogue]:
    """Each conversation is a list of turns, the user's first. YAML takes one with a bare colon for a mapping."""
    for place, corpus in corpora:
        for where, talk in items(f"{place}.conversations", at(corpus, "conversations")):
            turns = []
            for number, (there, said) in enumerate(items(where, talk if isinstance(talk, list) else [talk])):
                text = " ".join(f"{key}: {rest}" for key, rest in said.items()) if isinstance(said, dict) else said
                turns.append(Turn(("user", "bot")[number % 2], as_text(text), there))
            yield dialogue_of(turns, reading)
