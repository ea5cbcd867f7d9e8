"""The chat's own API. schema.py describes it."""

from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from eliza.serving import Refusal, json_response
from eliza.terminal import printable
from eliza.web.fields import fields_of, optional, required, typed
from eliza.web.live import LiveScript
from eliza.web.state import Seal, Talk
from eliza.workbench.turns import reply_to, take_turn

if TYPE_CHECKING:
    from eliza.web.review.log import Log

MAX_BODY = 200_000  # bytes: the longest state, and the longest text with every character escaped


def respond(talk: Talk, text: str, log: "Log | None") -> str:
    """Take the turn that `talk` already counts, and log it."""
    if not log:
        return printable(reply_to(talk.conversation, text))
    turn = take_turn(talk.conversation, text)
    log.add(talk.id, talk.turns, text, turn)
    return printable(turn.reply)


def chat_routes(live: LiveScript, seal: Seal, log: "Log | None") -> list[Route]:
    async def chat(request: Request) -> Response:
        fields = await fields_of(request, MAX_BODY)
        text, state = typed(required(fields, "text", str)), optional(fields, "state", str)
        name, turns, conversation = Talk.start(live.script) if state is None else seal.open(state, live.script)
        talk = Talk(name, turns + 1, conversation)
        answer = {
            "reply": respond(talk, text, log),
            "state": seal.close(talk),
            "events": conversation.events,
            "slots": {slot: printable(words) for slot, words in conversation.slots.items()},
        }
        if offers := conversation.offers:
            answer["offers"] = list(map(printable, offers))
        return json_response(answer, headers=None)  # no browser caches or renders the answer to a JSON POST

    async def unhelpful(request: Request) -> Response:
        """Only the holder of a talk's state can mark its replies."""
        if not log:
            raise Refusal("not_found", "this server keeps no log")
        fields = await fields_of(request, MAX_BODY)
        talk, turn = seal.open(required(fields, "state", str), live.script), optional(fields, "turn", int)
        if turn is not None and not 1 <= turn <= talk.turns:
            raise Refusal("bad_request", f'"turn" must be from 1 to {talk.turns}')
        log.mark(talk.id, turn or talk.turns)
        return json_response({})

    async def about(request: Request) -> Response:
        greeting, language = printable(live.script.greeting), live.script.settings.language
        return json_response({"greeting": greeting, "language": language, "logged": log is not None})

    return [
        Route("/api/chat", chat, methods=["POST"]),
        Route("/api/unhelpful", unhelpful, methods=["POST"]),
        Route("/api/bot", about),
    ]
