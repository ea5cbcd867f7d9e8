"""Puts the routes together. A part that was not asked for has no routes at all, and is not even imported."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from eliza.serving import Refusal, Throttle, client_of
from eliza.web.chat import chat_routes
from eliza.web.completions import completion_routes
from eliza.web.errors import on_refusal, refused
from eliza.web.live import LiveScript
from eliza.web.pages import page_routes
from eliza.web.schema import schema_route
from eliza.web.state import Seal

if TYPE_CHECKING:
    from eliza.web.review.log import Log

BURST_SECONDS = 3  # a client may spend this much of its rate at once


def build(
    live: LiveScript, seal: Seal, *, log: "Log | None", classroom: bool, origins: Sequence[str], rate: float
) -> Starlette:
    routes = [
        *chat_routes(live, seal, log),
        *completion_routes(live, log),
        *page_routes(live, origins, logged=log is not None),
        schema_route(),
    ]
    if log:
        from eliza.web.review.routes import review_routes

        routes += review_routes(live, log, seal.owner_token)
    if classroom:
        from eliza.web.classroom.routes import classroom_routes

        routes += classroom_routes(live)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        watching = asyncio.create_task(live.watch())
        yield
        watching.cancel()

    layers = [Middleware(_throttled, rate)] if rate else []
    if origins:
        layers.insert(0, Middleware(CORSMiddleware, origins, allow_methods=["GET", "POST"], allow_headers=["*"]))
    handlers = dict.fromkeys((Refusal, HTTPException), on_refusal)
    return Starlette(routes=routes, middleware=layers, exception_handlers=handlers, lifespan=lifespan)


def _throttled(app: ASGIApp, rate: float) -> ASGIApp:
    """The pages and their files are exempt, so that a page always loads and can say what is wrong."""
    throttle = Throttle(max(rate * BURST_SECONDS, 1), rate)

    async def gate(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"].startswith(("/api/", "/v1/")):
            try:
                throttle.spend(client_of(Request(scope)), time.monotonic())
            except Refusal as refusal:
                return await refused(refusal)(scope, receive, send)
        await app(scope, receive, send)

    return gate
