"""The HTTP side: tokens, limits on size and rate, and long polling. Every handler runs on the one event loop."""

import asyncio
import hashlib
import json
import logging
import secrets
import signal
import socket
import sqlite3
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from eliza.files import normalise
from eliza.quest.errors import QuestError
from eliza.quest.game import MAX_EXPLANATION, MAX_QUESTION, MoveError
from eliza.quest.server.lobby import Lobby, Visitor
from eliza.quest.server.views import View, view
from eliza.quest.story import REFUSALS
from eliza.quest.table import Table
from eliza.terminal import printable

MAX_BODY = 32_768
REQUESTS = (60, 10.0)  # a visitor's burst, and then so many a second
JOINS = (400, 2.0)  # the same for new visitors from one address, which a whole class may share
POLL_SECONDS = 20
TICK_SECONDS = 0.25

_STATIC = Path(__file__).parent / "static"
_FILES = {
    "/": ("index.html", "text/html"),
    "/quest.js": ("quest.js", "text/javascript"),
    "/quest.css": ("quest.css", "text/css"),
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
_STATUS = {
    "bad_request": 400, "empty_question": 400, "unknown_visitor": 401, "not_yours": 403, "too_long": 413,
    "too_fast": 429, "full": 503, "not_saved": 503,
}  # fmt: skip

_log = logging.getLogger(__name__)


class Throttle:
    """A token bucket for each key, kept as the time at which it will be full again."""

    def __init__(self, burst: int, rate: float) -> None:
        self._burst, self._rate = burst, rate
        self._full_at: dict[str, float] = {}

    def spend(self, key: str, now: float) -> None:
        full_at = max(self._full_at.get(key, now), now) + 1 / self._rate
        if (full_at - now) * self._rate > self._burst:
            raise MoveError("too_fast")
        self._full_at[key] = full_at

    def sweep(self, now: float) -> None:
        self._full_at = {key: full_at for key, full_at in self._full_at.items() if full_at > now}


class Site:
    def __init__(self, lobby: Lobby, clock: Callable[[], float] = time.time) -> None:
        self._lobby, self._clock = lobby, clock
        self._language = lobby.rules.stories[0].language
        self._requests, self._joins = Throttle(*REQUESTS), Throttle(*JOINS)
        self._news: dict[str, asyncio.Event] = {}
        self._closing = False
        lobby.on_change = self._wake
        routes = [
            *(Route(path, self._file) for path in _FILES),
            Route("/api/settings", self._settings),
            Route("/api/state", self._state),
            Route("/api/join", self._join, methods=["POST"]),
            Route("/api/{move}", self._move, methods=["POST"]),
        ]
        handlers = dict.fromkeys((QuestError, ClientDisconnect, sqlite3.Error), self._refuse)
        self.app = Starlette(routes=routes, exception_handlers=handlers, lifespan=self._lifespan)

    def release_polls(self) -> None:
        self._closing = True
        for visitor in list(self._news):
            self._wake(visitor)

    @asynccontextmanager
    async def _lifespan(self, app: Starlette) -> AsyncIterator[None]:
        clock = asyncio.create_task(self._keep_time())
        yield
        clock.cancel()

    async def _keep_time(self) -> None:
        while True:
            now = self._clock()
            try:
                self._lobby.tick(now)
            except sqlite3.Error as error:
                _log.error("The database cannot be written: %s", error)
                await asyncio.sleep(5)
            self._requests.sweep(now)
            self._joins.sweep(now)
            await asyncio.sleep(TICK_SECONDS)

    async def _file(self, request: Request) -> Response:
        name, kind = _FILES[request.url.path]
        return Response((_STATIC / name).read_bytes(), media_type=kind, headers=_HEADERS)

    async def _settings(self, request: Request) -> Response:
        limits = {"question": MAX_QUESTION, "explanation": MAX_EXPLANATION}
        return _json({"language": self._language.code, "wording": self._language.wording, "limits": limits})

    async def _join(self, request: Request) -> Response:
        await _body(request)
        now, token = self._clock(), secrets.token_urlsafe(24)
        self._joins.spend(request.client.host if request.client else "", now)
        return _json({"token": token, **self._view(self._lobby.join(_name(token), now))})

    async def _state(self, request: Request) -> Response:
        """If the browser names the version that it has, wait until there is another."""
        visitor = self._visitor(request)
        shown = self._view(visitor)
        if shown["version"] == request.query_params.get("seen") and not self._closing:
            await self._watch(request, visitor)
            if visitor.id not in self._lobby.visitors:
                raise MoveError("unknown_visitor")
            shown = self._view(visitor)
        return _json(shown)

    async def _watch(self, request: Request, visitor: Visitor) -> None:
        seconds: float = POLL_SECONDS
        if visitor.pair is None and (until_offer := visitor.joined + self._lobby.rules.offer_after - self._clock()) > 0:
            seconds = min(seconds, until_offer)
        news = self._news.setdefault(visitor.id, asyncio.Event())
        tasks = [asyncio.create_task(news.wait()), asyncio.create_task(_disconnection(request))]
        visitor.watching += 1
        try:
            await asyncio.wait(tasks, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        finally:
            visitor.watching -= 1
            visitor.seen = self._clock()
            for task in tasks:
                task.cancel()

    async def _move(self, request: Request) -> Response:
        body = await _body(request)
        visitor, lobby, now = self._visitor(request), self._lobby, self._clock()
        match request.path_params["move"]:
            case "script":
                lobby.accept_script(visitor, now)
            case "ask":
                lobby.ask(visitor, body.text("game"), " ".join(_typed(body).split()), now)
            case "reply":
                reading = body.text("reading")
                yes = None if reading in REFUSALS else body.get("yes", bool)
                lobby.reply(visitor, body.text("game"), body.get("turn", int), reading, yes, now)
            case "accuse":
                lobby.accuse(visitor, body.text("game"), body.text("answer"), now)
            case "explain":
                lobby.explain(visitor, body.text("game"), _typed(body))
            case "next":
                lobby.go_on(visitor, body.text("game"), now)
            case "leave":
                lobby.leave(visitor, now)
                return _json({})
            case _:
                raise MoveError("bad_request")
        return _json(self._view(visitor))

    async def _refuse(self, request: Request, error: Exception) -> Response:
        key = error.key if isinstance(error, MoveError) else "bad_request"
        if isinstance(error, sqlite3.Error):
            _log.error("The database cannot be written: %s", error)
            key = "not_saved"
        return _json({"error": key, "message": self._language.say(key)}, _STATUS.get(key, 409))

    def _visitor(self, request: Request) -> Visitor:
        """The token travels in a header, so no other site can make a browser send it."""
        token = request.headers.get("authorization", "").removeprefix("Bearer ")
        if (visitor := self._lobby.visitors.get(_name(token))) is None:
            raise MoveError("unknown_visitor")
        visitor.seen = self._clock()
        self._requests.spend(visitor.id, visitor.seen)
        return visitor

    def _view(self, visitor: Visitor) -> View:
        now, seat = self._clock(), self._lobby.seat(visitor)
        shown = view(self._lobby, visitor, now)
        version = hashlib.sha256(json.dumps(shown).encode()).hexdigest()[:16]
        return shown | {"version": version, "remaining": seat[1].remaining(now) if seat else None}

    def _wake(self, visitor: str) -> None:
        if news := self._news.pop(visitor, None):
            news.set()


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        raise QuestError(f"cannot listen on {host}, port {port}: {error}. Choose another --host or --port") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or every reply waits 40 ms for an acknowledgement
    return listener


def serve(lobby: Lobby, listener: socket.socket) -> None:
    """Run until Ctrl-C or a request to terminate."""
    site = Site(lobby)

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            site.release_polls()
            await super().shutdown(sockets)

    config = uvicorn.Config(site.app, log_level="warning", server_header=False, timeout_graceful_shutdown=3)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the database is closed, and is one file
    with suppress(KeyboardInterrupt):
        Server(config).run([listener])


async def _body(request: Request) -> Table:
    """Only JSON is taken, which a page of another site cannot send without asking leave."""
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise MoveError("bad_request")
    data = b""
    async for chunk in request.stream():
        data += chunk
        if len(data) > MAX_BODY:
            raise MoveError("too_long")
    try:
        return Table(json.loads(data), "request")
    except (ValueError, RecursionError) as error:
        raise MoveError("bad_request") from error


async def _disconnection(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


def _typed(body: Table) -> str:
    return normalise(printable(body.get("text", str))).strip()


def _name(token: str) -> str:
    """What the logs call a visitor. The token cannot be worked out from it."""
    return hashlib.sha256(token.encode()).hexdigest()[:24]


def _json(content: View, status: int = 200) -> Response:
    return JSONResponse(content, status, _HEADERS)
