"""The HTTP side: tokens, limits on size and rate, and long polling. Every handler runs on the one event loop."""

import asyncio
import hashlib
import json
import logging
import secrets
import sqlite3
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from html import escape
from pathlib import Path
from string import Template

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from eliza.files import normalise
from eliza.quest.errors import QuestError
from eliza.quest.game import MAX_EXPLANATION, MAX_QUESTION, MoveError
from eliza.quest.server.lobby import Lobby
from eliza.quest.server.views import View, view
from eliza.quest.server.visitor import Visitor
from eliza.quest.story import REFUSALS
from eliza.quest.table import Table
from eliza.serving import HEADERS, Refusal, Throttle, bearer, client_of, file_route, json_body, json_response
from eliza.terminal import printable

MAX_BODY = 32_768
REQUESTS = (60, 10.0)  # a visitor's burst, and then so many a second
JOINS = (400, 2.0)  # the same for new visitors from one address, which a whole class may share
POLL_SECONDS = 20
TICK_SECONDS = 0.25
OUTAGE_SECONDS = 2  # a longer gap between ticks is not the players' time

_STATIC = Path(__file__).parent / "static"
_FILES = ("quest.css", "quest.js", "connection.js", "page.js")
_STATUS = {
    "bad_request": 400, "empty_question": 400, "unknown_visitor": 401, "not_yours": 403, "too_long": 413,
    "too_fast": 429, "full": 503, "not_saved": 503,
}  # fmt: skip

_log = logging.getLogger(__name__)


class Site:
    def __init__(self, lobby: Lobby, clock: Callable[[], float] = time.time) -> None:
        self._lobby, self._clock = lobby, clock
        self._language = lobby.rules.stories[0].language
        self._requests, self._joins = Throttle(*REQUESTS), Throttle(*JOINS)
        self._news: dict[str, asyncio.Event] = {}
        self._closing = False
        self._ticked: float | None = None
        lobby.on_change = self._wake
        routes = [
            Route("/", self._page),
            *(file_route(f"/{name}", _STATIC / name) for name in _FILES),
            Route("/api/settings", self._settings),
            Route("/api/state", self._state),
            Route("/api/join", self._join, methods=["POST"]),
            Route("/api/{move}", self._move, methods=["POST"]),
        ]
        handlers = dict.fromkeys((QuestError, Refusal, sqlite3.Error), self._refuse)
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
            self._ticked = self._now()
            try:
                self._lobby.tick(self._ticked)
            except sqlite3.Error as error:
                _log.error("The database cannot be written: %s", error)
                await asyncio.sleep(OUTAGE_SECONDS)
            await asyncio.sleep(TICK_SECONDS)

    def _now(self) -> float:
        """The time, once the games have been let off any spell in which the machine slept or could not save."""
        now = self._clock()
        if self._ticked is not None and now - self._ticked > OUTAGE_SECONDS:
            self._lobby.excuse(self._ticked, now)
            self._ticked = now
        return now

    async def _page(self, request: Request) -> Response:
        """It brings the few words that it needs until the settings have loaded."""
        words = {key: escape(self._language.say(key)) for key in ("loading", "offline")}
        page = Template((_STATIC / "index.html").read_text(encoding="utf-8"))
        return HTMLResponse(page.substitute(words, language=self._language.code), headers=HEADERS)

    async def _settings(self, request: Request) -> Response:
        limits = {"question": MAX_QUESTION, "explanation": MAX_EXPLANATION}
        return json_response({"language": self._language.code, "wording": self._language.wording, "limits": limits})

    async def _join(self, request: Request) -> Response:
        await _body(request)
        now, token = self._now(), secrets.token_urlsafe(24)
        self._joins.spend(client_of(request), now)
        return json_response({"token": token, **self._view(self._lobby.join(_name(token), now))})

    async def _state(self, request: Request) -> Response:
        """If the browser names the version that it has, wait until there is another."""
        visitor = self._visitor(request)
        shown = self._view(visitor)
        if shown["version"] == request.query_params.get("seen") and not self._closing:
            await self._watch(request, visitor)
            if visitor.id not in self._lobby.visitors:
                raise MoveError("unknown_visitor")
            shown = self._view(visitor)
        return json_response(shown)

    async def _watch(self, request: Request, visitor: Visitor) -> None:
        news = self._news.setdefault(visitor.id, asyncio.Event())
        tasks = [asyncio.create_task(news.wait()), asyncio.create_task(_disconnection(request))]
        visitor.watching += 1
        try:
            await asyncio.wait(tasks, timeout=POLL_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        finally:
            visitor.watching -= 1
            visitor.seen = self._now()
            for task in tasks:
                task.cancel()

    async def _move(self, request: Request) -> Response:
        body = await _body(request)
        visitor, lobby, now = self._visitor(request), self._lobby, self._now()
        match request.path_params["move"]:
            case "script":
                lobby.accept_script(visitor, body.get("game", str, ""), now)
            case "partner":
                lobby.seek_partner(visitor, body.get("game", str, ""), now)
            case "ask":
                turn = body.get("turn", int) if "turn" in body else None
                lobby.ask(visitor, body.text("game"), turn, " ".join(_typed(body).split()), now)
            case "reply":
                reading = body.text("reading")
                yes = None if reading in REFUSALS else body.get("yes", bool)
                lobby.reply(visitor, body.text("game"), body.get("turn", int), reading, yes, now)
            case "dispute":
                lobby.dispute(visitor, body.text("game"), body.get("turn", int), body.get("disputed", bool))
            case "accuse":
                lobby.accuse(visitor, body.text("game"), body.text("answer"), now)
            case "explain":
                lobby.explain(visitor, body.text("game"), _typed(body))
            case "next":
                lobby.go_on(visitor, body.text("game"), now)
            case "leave":
                lobby.leave(visitor, now)
                return json_response({})
            case _:
                raise MoveError("bad_request")
        return json_response(self._view(visitor))

    async def _refuse(self, request: Request, error: Exception) -> Response:
        key = error.key if isinstance(error, MoveError | Refusal) else "bad_request"
        if isinstance(error, sqlite3.Error):
            _log.error("The database cannot be written: %s", error)
            key = "not_saved"
        refusal: View = {"error": key, "message": self._language.say(key)}
        if key == "unknown_visitor" and _name(bearer(request)) in self._lobby.shelved:
            refusal |= {"message": self._language.say("shelved"), "shelved": True}
        return json_response(refusal, _STATUS.get(key, 409))

    def _visitor(self, request: Request) -> Visitor:
        if (visitor := self._lobby.visitors.get(_name(bearer(request)))) is None:
            raise MoveError("unknown_visitor")
        visitor.seen = self._now()
        self._requests.spend(visitor.id, visitor.seen)
        return visitor

    def _view(self, visitor: Visitor) -> View:
        now, seat = self._now(), self._lobby.seat(visitor)
        shown = view(self._lobby, visitor, now)
        version = hashlib.sha256(json.dumps(shown).encode()).hexdigest()[:16]
        return shown | {"version": version, "remaining": seat[1].remaining(now) if seat else None}

    def _wake(self, visitor: str) -> None:
        if news := self._news.pop(visitor, None):
            news.set()


async def _body(request: Request) -> Table:
    return Table(await json_body(request, MAX_BODY), "request")


async def _disconnection(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


def _typed(body: Table) -> str:
    return normalise(printable(body.get("text", str))).strip()


def _name(token: str) -> str:
    """What the logs call a visitor. The token cannot be worked out from it."""
    return hashlib.sha256(token.encode()).hexdigest()[:24]
