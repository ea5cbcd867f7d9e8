"""How a request is turned down. Every route uses OpenAI's shape, so that a client needs to know only one."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from eliza.serving import Refusal, json_response
from eliza.terminal import printable

STATUS = {
    "bad_request": 400, "bad_state": 400, "bad_token": 401, "not_found": 404, "wrong_method": 405, "too_long": 413,
    "state_too_long": 413, "too_slow": 422, "too_fast": 429, "busy": 503, "log_down": 503,
}  # fmt: skip
_TYPES = {401: "authentication_error", 429: "rate_limit_error", 503: "server_error"}


def refused(refusal: Refusal) -> Response:
    status = STATUS[refusal.key]
    kind = _TYPES.get(status, "invalid_request_error")
    error = {"message": printable(str(refusal)), "type": kind, "param": None, "code": refusal.key}
    response = json_response({"error": error}, status)
    if status == 429:
        response.headers["Retry-After"] = "1"
    return response


async def on_refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, Refusal):
        return refused(error)
    if isinstance(error, HTTPException) and error.status_code == 405:
        response = refused(Refusal("wrong_method", f"this route does not take {request.method}"))
        response.headers.update(error.headers or {})
        return response
    return refused(Refusal("not_found", "there is no such route; /openapi.json lists them"))
