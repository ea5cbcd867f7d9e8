"""The formats that are known by their own marks: what each is called, how it is recognised, and its reader."""

from collections.abc import Callable, Iterator
from typing import Any

from eliza.corpus.formats import apps, chatgpt, logs, slack, subtitles, whatsapp
from eliza.corpus.model import Dialogue, Placed
from eliza.corpus.reading import Reading

Format = tuple[str, Callable[[Any], object], Callable[[list[Placed], Reading], Iterator[Dialogue]]]


def _has(*keys: str) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, dict) and value.keys() >= set(keys)


TEXT_FORMATS: list[Format] = [  # known by their text, and given its lines
    ("subtitles", subtitles.recognise, subtitles.read),
    ("a CHAT transcript", logs.CHAT.match, logs.read_chat),
    ("a Discord export", logs.DISCORD.match, logs.read_discord),
    ("a Zoom chat", lambda text: logs.ZOOM.search(text[:500]), logs.read_zoom),
    ("a WhatsApp export", whatsapp.recognise, whatsapp.read),
]
JSON_FORMATS: list[Format] = [  # known by the first item of a list, and given them all
    ("a ChatGPT export", _has("mapping", "current_node"), chatgpt.read),
    ("a Slack export", slack.recognise, slack.read),
    ("a Telegram export", apps.is_telegram, apps.each_by(apps.telegram)),
    ("a Discord export", _has("isPinned", "author", "content"), apps.each_by(apps.discord)),
    ("a Messenger export", _has("sender_name", "timestamp_ms"), apps.read_messenger),
    ("a Freshdesk ticket", _has("incoming", "body_text"), apps.each_by(apps.freshdesk)),
    ("a Freshdesk ticket", _has("description_text", "conversations"), apps.read_freshdesk),
    ("an Intercom conversation", _has("conversation_parts", "source"), apps.read_intercom),
    ("a ChatterBot corpus", apps.is_chatterbot, apps.read_chatterbot),
]
