"""OpenAI's protocol. It has no state, so the user's messages are replayed to find where the talk stands."""

import asyncio
import json
import re
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from eliza.serving import HEADERS, Refusal, json_response
from eliza.terminal import printable
from eliza.web.chat import respond
from eliza.web.fields import MAX_TEXT, Fields, fields_of, optional, required, typed
from eliza.web.live import LiveScript
from eliza.web.state import Talk

if TYPE_CHECKING:
    from eliza.web.review.log import Log

MAX_BODY = 1_000_000  # bytes
MAX_MESSAGES = 4_000


def completion_routes(live: LiveScript, log: "Log | None") -> list[Route]:
    model = {"id": printable(live.name), "object": "model", "created": int(time.time()), "owned_by": "eliza-evolve"}

    async def models(request: Request) -> Response:
        return json_response({"object": "list", "data": [model]})

    async def one_model(request: Request) -> Response:
        if request.path_params["name"] != model["id"]:
            raise Refusal("not_found", f"the only model here is {model['id']}")
        return json_response(model)

    async def complete(request: Request) -> Response:
        """Any model's name is taken, since many front ends send one of their own."""
        fields = await fields_of(request, MAX_BODY)
        inputs, streamed = _inputs(required(fields, "messages", list)), optional(fields, "stream", bool)
        counted = (optional(fields, "stream_options", dict) or {}).get("include_usage")
        talk = Talk.start(live.script)._replace(turns=len(inputs))
        for text in inputs[:-1]:
            talk.conversation.reply(text)
            await asyncio.sleep(0)  # a long history must not hold up other visitors
        reply = respond(talk, inputs[-1], log) if inputs else printable(live.script.greeting)
        head = {"id": f"chatcmpl-{talk.id}", "created": int(time.time()), "model": model["id"]}
        if streamed:
            chunks = _chunks(head, reply, _usage(inputs, reply) if counted else None)
            events = "".join(f"data: {data}\n\n" for data in (*map(json.dumps, chunks), "[DONE]"))
            return Response(events, media_type="text/event-stream", headers=HEADERS)
        choice = {"index": 0, "message": {"role": "assistant", "content": reply}, "finish_reason": "stop"}
        return json_response(head | {"object": "chat.completion", "choices": [choice], "usage": _usage(inputs, reply)})

    return [
        Route("/v1/chat/completions", complete, methods=["POST"]),
        Route("/v1/models", models),
        Route("/v1/models/{name}", one_model),
    ]


def _inputs(messages: list[object]) -> list[str]:
    """What the user said. Front ends keep a refused message in the history, where it counts as no turn."""
    if not messages:
        raise Refusal("bad_request", '"messages" is empty')
    if len(messages) > MAX_MESSAGES:
        raise Refusal("too_long", f"there are more messages than the limit of {MAX_MESSAGES:,}")
    texts = [_text(each.get("content")) for each in map(_object, messages) if required(each, "role", str) == "user"]
    if texts and texts[-1] is None:
        raise Refusal("bad_request", "the last user message has no text, which is all that this bot reads")
    earlier = [text for text in texts[:-1] if text is not None and len(text) <= MAX_TEXT]
    return [typed(text or "") for text in earlier + texts[-1:]]


def _text(content: object) -> str | None:
    if isinstance(content, str):
        return content
    if not isinstance(content, list):
        raise Refusal("bad_request", 'the "content" of a user message must be a string or an array of parts')
    texts = [required(part, "text", str) for part in map(_object, content) if part.get("type") == "text"]
    return " ".join(texts) if texts else None


def _object(value: object) -> Fields:
    if not isinstance(value, dict):
        raise Refusal("bad_request", "each message, and each part of one, must be an object")
    return value


def _usage(inputs: list[str], reply: str) -> Fields:
    """Words stand for tokens."""
    heard, said = sum(len(text.split()) for text in inputs), len(reply.split())
    return {"prompt_tokens": heard, "completion_tokens": said, "total_tokens": heard + said}


def _chunks(head: Fields, reply: str, usage: Fields | None) -> Iterator[Fields]:
    head = head | {"object": "chat.completion.chunk"}
    words = ({"content": word} for word in re.findall(r"\S+\s*|\s+", reply))
    for delta in ({"role": "assistant", "content": ""}, *words, {}):
        yield head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None if delta else "stop"}]}
    if usage:
        yield head | {"choices": [], "usage": usage}
