"""The classroom's routes. A visitor's script comes with each request, so the server keeps none."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from eliza import ElizaError
from eliza.files import normalise
from eliza.library import names
from eliza.serving import Refusal, client_of, json_response
from eliza.web.classroom.pool import Pool
from eliza.web.classroom.work import Job
from eliza.web.fields import fields_of, optional, required, typed
from eliza.web.live import LiveScript
from eliza.web.notices import tell
from eliza.web.pages import static
from eliza.workbench.copying import copy_of

MAX_SCRIPT = 450_000  # characters: about twice the largest bundled script
MAX_BODY = 1_000_000  # bytes


def classroom_routes(live: LiveScript) -> list[Route]:
    pool = Pool()
    copies: dict[str, tuple[object, str]] = {}  # each text, with the served script or the file's time when it was made

    def offered() -> dict[str, Path]:
        """The served script comes first, and hides another of its name."""
        return {live.name: live.path} | {name: path for name, path in names().items() if name != live.name}

    async def listing(request: Request) -> Response:
        return json_response({"scripts": list(offered())})

    def original(request: Request) -> Response:
        if not (path := offered().get(name := request.path_params["name"])):
            raise Refusal("not_found", "there is no such script here")
        served = path == live.path
        version = live.script if served else path.stat().st_mtime_ns
        if name not in copies or copies[name][0] != version:
            try:
                copies[name] = version, copy_of(str(path), live.encoding if served else None, tell)
            except ElizaError as error:
                tell(f"The classroom cannot offer {name}: {error}")
                raise Refusal("not_found", f"{name} is faulty; the server's terminal says how") from error
        return json_response({"script": copies[name][1]})

    async def run(request: Request) -> Response:
        fields = await fields_of(request, MAX_BODY)
        source, text = required(fields, "script", str), optional(fields, "text", str)
        if len(source) > MAX_SCRIPT:
            raise Refusal("too_long", f"the script is longer than the classroom's limit of {MAX_SCRIPT:,} characters")
        source = normalise(source.encode(errors="replace").decode())
        job = Job(source, None if text is None else typed(text), optional(fields, "state", str))
        return json_response(await pool.run(client_of(request), job))

    return [
        Route("/api/classroom/run", run, methods=["POST"]),
        Route("/api/classroom/scripts", listing),
        Route("/api/classroom/scripts/{name}", original),
        *static("classroom.html", "classroom.css", "classroom.js", "editor.js"),
    ]
