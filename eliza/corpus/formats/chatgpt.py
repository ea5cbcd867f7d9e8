"""ChatGPT's conversations.json: a tree of messages, which branches wherever one was edited or made again."""

import re
from collections.abc import Iterator
from typing import Any

from eliza.corpus.formats.apps import Said, turns_of
from eliza.corpus.formats.values import as_text, at
from eliza.corpus.model import Dialogue, Placed
from eliza.corpus.reading import Reading
from eliza.corpus.turns import dialogue_of

_CITATION = re.compile(" ?(\ue200[^\ue200\ue201]*\ue201|【[^【】†]*†[^【】]*】)|[\ue203-\ue206]")


def read(trees: list[Placed], reading: Reading) -> Iterator[Dialogue]:
    for place, tree in trees:
        unread, branch = dict(nodes) if isinstance(nodes := at(tree, "mapping"), dict) else {}, []
        last = str(at(tree, "current_node") or next(reversed(unread), ""))
        while node := unread.pop(last, None):
            if at(node, "message"):
                branch.append((f"{place}.mapping.{last}", node["message"]))
            last = str(at(node, "parent"))
        for name in unread:
            reading.skip("messages on abandoned branches", f"{place}.mapping.{name}")
        label = as_text(at(tree, "conversation_id") or at(tree, "id"))
        yield dialogue_of(list(turns_of(branch[::-1], _said, reading)), reading, label)


def _said(message: Any) -> Said | str:
    content = at(message, "content")
    if (
        at(message, "metadata", "is_visually_hidden_from_conversation")
        or at(message, "recipient") not in (None, "all")
        or at(message, "channel") not in (None, "final")
        or at(content, "content_type") not in (None, "text", "multimodal_text")
    ):
        return "hidden messages, reasoning and calls to tools"
    parts = parts if isinstance(parts := at(content, "parts"), list) else [content]
    texts = [part if isinstance(part, str) else at(part, "text") for part in parts]
    text = _CITATION.sub("", " ".join(as_text(text).strip() for text in texts if text))
    return Said([at(message, "author", "role"), at(message, "role"), at(message, "author")], text, None in texts)
