"""The review page's routes. The page itself holds nothing: all that it shows needs the owner's token."""

import hmac
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import TypeVar

import sqlalchemy as sql
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from eliza.serving import HEADERS, Refusal, bearer, json_response
from eliza.terminal import printable
from eliza.web.fields import Fields, fields_of, optional, required
from eliza.web.live import LiveScript
from eliza.web.pages import static
from eliza.web.review import sheet
from eliza.web.review.log import DAY, Log
from eliza.web.review.missed import MAX_QUESTIONS, missed
from eliza.web.review.tables import TURNS, delete_turns

MAX_BODY = 1_000_000  # bytes
MAX_DAYS = 36_500

T = TypeVar("T")


def review_routes(live: LiveScript, log: Log, token: str) -> list[Route]:
    def admit(request: Request) -> None:
        if not hmac.compare_digest(bearer(request).encode(), token.encode()):
            raise Refusal("bad_token", "this needs the token that the server printed when it started")

    async def in_log(work: Callable[[sql.Connection], T]) -> T:
        def run() -> T:
            with log.transaction() as connection:
                return work(connection)

        return await run_in_threadpool(run)

    def overview(connection: sql.Connection) -> Fields:
        turns, oldest = connection.execute(sql.select(sql.func.count(), sql.func.min(TURNS.c.at))).one()
        decided, groups = sheet.decisions(connection), missed(connection)
        written = [answer for _, answer in decided if answer]
        return {
            "script": printable(live.name),
            "script_fault": printable(live.fault),
            "turns": turns,
            "oldest": oldest,
            "lost": log.lost,
            "groups": [list(map(asdict, members)) for members in groups],
            "decided": [{"question": question, "answer": answer} for question, answer in decided],
            "answers": list(dict.fromkeys(sheet.answers_in(live.script) + written)),
        }

    async def show(request: Request) -> Response:
        admit(request)
        return json_response(await in_log(overview))

    async def decide(request: Request) -> Response:
        admit(request)
        fields = await fields_of(request, MAX_BODY)
        answer = optional(fields, "answer", str)
        await in_log(partial(sheet.decide, questions=_questions(fields), answer=answer and printable(answer).strip()))
        return json_response({})

    async def undo(request: Request) -> Response:
        admit(request)
        await in_log(partial(sheet.undo, questions=_questions(await fields_of(request, MAX_BODY))))
        return json_response({})

    async def delete(request: Request) -> Response:
        admit(request)
        if not 0 <= (days := required(await fields_of(request, MAX_BODY), "days", int)) <= MAX_DAYS:
            raise Refusal("bad_request", f'"days" must be from 0 to {MAX_DAYS:,}')
        return json_response({"deleted": await in_log(partial(delete_turns, until=time.time() - days * DAY))})

    async def download(request: Request) -> Response:
        admit(request)
        headers = HEADERS | {"Content-Disposition": 'attachment; filename="review.csv"'}
        return Response(sheet.as_csv(await in_log(sheet.decisions)), media_type="text/csv", headers=headers)

    return [
        Route("/api/review", show),
        Route("/api/review/decide", decide, methods=["POST"]),
        Route("/api/review/undo", undo, methods=["POST"]),
        Route("/api/review/delete", delete, methods=["POST"]),
        Route("/api/review/sheet", download),
        *static("review.html", "review.js"),
    ]


def _questions(fields: Fields) -> list[str]:
    questions = required(fields, "questions", list)
    if not 0 < len(questions) <= MAX_QUESTIONS or not all(isinstance(each, str) for each in questions):
        raise Refusal("bad_request", f'"questions" must hold from 1 to {MAX_QUESTIONS:,} strings')
    return list(dict.fromkeys(printable(each).strip() for each in questions))
