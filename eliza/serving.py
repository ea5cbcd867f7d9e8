"""What `eliza serve` and `eliza quest serve` share: the socket, the server, and the limits on a request."""

import json
import signal
import socket
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import uvicorn
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from eliza.errors import ElizaError

_DATA_HEADERS = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}
HEADERS = _DATA_HEADERS | {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
}
_IDLE_SECONDS = 75  # longer than a proxy keeps a connection, so that none is closed just as it is used again
_to_json = json.JSONEncoder(separators=(",", ":")).encode
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".json": "application/json"}


class Refusal(ElizaError):
    """A request that is turned down. Programs go by `key`; `detail`, if any, gives the cause in English."""

    def __init__(self, key: str, detail: str = "") -> None:
        super().__init__(detail or key)
        self.key, self.detail = key, detail


class Throttle:
    """A token bucket for each client, kept as the time at which it will be full again. A rate of 0 is no limit."""

    def __init__(self, burst: float, rate: float) -> None:
        self._burst, self._rate = burst, rate
        self._full_at: dict[str, float] = {}
        self._sweep_at = 0

    def spend(self, client: str, now: float) -> None:
        if not self._rate:
            return
        full_at = max(self._full_at.get(client, now), now)
        if (full_at - now) * self._rate > self._burst - 0.5:  # half a token allows for rounding
            raise Refusal("too_fast", f"the limit is {self._rate:g} requests a second")
        self._full_at[client] = full_at + 1 / self._rate
        if len(self._full_at) > self._sweep_at:  # full buckets are forgotten whenever the table has doubled
            self._full_at = {key: at for key, at in self._full_at.items() if at > now}
            self._sweep_at = 2 * len(self._full_at)


def client_of(request: Request) -> str:
    """The client's address. uvicorn takes it from X-Forwarded-For if the proxy is local or in $FORWARDED_ALLOW_IPS."""
    return request.client.host if request.client else ""


def bearer(request: Request) -> str:
    """A token travels in a header, so no other site can make a browser send it."""
    return request.headers.get("authorization", "").removeprefix("Bearer ")


async def json_body(request: Request, limit: int) -> object:
    """A body of at most `limit` bytes. Only JSON is taken, which a page of another site cannot send without leave."""
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise Refusal("bad_request", "the Content-Type must be application/json")
    data = bytearray()
    try:
        async for chunk in request.stream():
            data += chunk
            if len(data) > limit:
                raise Refusal("too_long", f"the request is larger than the limit of {limit:,} bytes")
        return json.loads(data)
    except (ValueError, RecursionError, ClientDisconnect) as error:
        raise Refusal("bad_request", f"the body is not JSON: {error}") from error


def json_response(content: object, status: int = 200, headers: Mapping[str, str] | None = _DATA_HEADERS) -> Response:
    return Response(_to_json(content), status, headers, "application/json")


def file_route(url: str, file: Path, headers: Mapping[str, str] = HEADERS) -> Route:
    """A route that gives one of the package's own files."""
    content = file.read_bytes()

    async def send(request: Request) -> Response:
        return Response(content, media_type=_MEDIA_TYPES[file.suffix], headers=headers)

    return Route(url, send)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        raise ElizaError(f"cannot listen on {host}, port {port}: {error}. Choose another --host or --port") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or every reply waits 40 ms for an acknowledgement
    return listener


def address(host: str, listener: socket.socket) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"


def run(app: ASGIApp, listener: socket.socket, before_shutdown: Callable[[], None] = lambda: None) -> None:
    """Serve until Ctrl-C or a request to terminate, and then return, so that the caller can close its database."""

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            before_shutdown()
            await super().shutdown(sockets)

    config = uvicorn.Config(
        app, log_level="warning", server_header=False, timeout_graceful_shutdown=3, timeout_keep_alive=_IDLE_SECONDS
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        Server(config).run([listener])
