"""The published description of the chat's API, served at /openapi.json."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from eliza.serving import json_response
from eliza.web.chat import MAX_BODY
from eliza.web.errors import STATUS
from eliza.web.fields import MAX_TEXT, Fields
from eliza.web.state import MAX_STATE


def _string(description: str, **more: object) -> Fields:
    return {"type": "string", "description": description, **more}


def _object(properties: Fields, optional: str = "") -> Fields:
    return {"type": "object", "properties": properties, "required": [name for name in properties if name != optional]}


def _json(schema: Fields) -> Fields:
    return {"content": {"application/json": {"schema": schema}}}


_ERROR = _object({"error": _object({"code": {"enum": list(STATUS)}, "message": _string("The cause, in English.")})})


def _operation(summary: str, takes: Fields | None, gives: Fields) -> Fields:
    responses = {"200": {"description": "Done.", **_json(gives)}, "4XX": {"description": "Refused.", **_json(_ERROR)}}
    body = {"required": True, "description": f"At most {MAX_BODY:,} bytes."}
    return {"summary": summary, "responses": responses} | ({"requestBody": body | _json(takes)} if takes else {})


_STATE = _string("Opaque and signed. Send the latest one back unchanged.", maxLength=MAX_STATE)
_SAID = {
    "text": _string("What the visitor says.", maxLength=MAX_TEXT),
    "state": _STATE | {"type": ["string", "null"], "description": "From the last reply. Absent or null starts a talk."},
}
_ANSWERED = {
    "reply": _string("Plain text, never markup. It may hold line feeds."),
    "state": _STATE,
    "events": {"type": "array", "items": _string("An event that this turn raised.")},
    "slots": {"type": "object", "additionalProperties": _string("The words in a filled slot.")},
    "offers": {"type": "array", "items": _string("A question that the reply lists. Its number, from 1, chooses it.")},
}
_MARK = {
    "state": _STATE,
    "turn": {"type": ["integer", "null"], "minimum": 1, "description": "Counted from 1. The last by default."},
}
_BOT = {
    "greeting": _string("What the script says before the first turn."),
    "language": _string("The script's language code."),
    "logged": {"type": "boolean", "description": "Whether turns are kept. If so, tell the visitor."},
}
SCHEMA = {
    "openapi": "3.1.0",
    "info": {
        "title": "eliza serve",
        "version": "1",
        "description": "GET /v1/models and POST /v1/chat/completions are served too, as OpenAI describes them.",
    },
    "servers": [{"url": "."}],
    "paths": {
        "/api/chat": {"post": _operation("Take a turn.", _object(_SAID, "state"), _object(_ANSWERED, "offers"))},
        "/api/unhelpful": {"post": _operation("Mark a reply. Needs --log.", _object(_MARK, "turn"), _object({}))},
        "/api/bot": {"get": _operation("What to show before the first turn.", None, _object(_BOT))},
    },
}


def schema_route() -> Route:
    async def schema(request: Request) -> Response:
        return json_response(SCHEMA)

    return Route("/openapi.json", schema)
