"""The chat page and the widget, in the script's language."""

import json
import re
import tomllib
from collections.abc import Sequence
from html import escape
from pathlib import Path
from string import Template

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from eliza.serving import HEADERS, file_route
from eliza.terminal import printable
from eliza.web.fields import MAX_TEXT
from eliza.web.live import LiveScript

_STATIC = Path(__file__).parent / "static"
_WORDING: dict[str, dict[str, str]] = tomllib.loads((_STATIC.parent / "wording.toml").read_text(encoding="utf-8"))


def static(*names: str) -> list[Route]:
    """Each file under its own name, and a page under its name less `.html`."""
    return [file_route("/" + name.removesuffix(".html"), _STATIC / name) for name in names]


def page_routes(live: LiveScript, origins: Sequence[str], *, logged: bool) -> list[Route]:
    page, widget = (Template((_STATIC / name).read_text(encoding="utf-8")) for name in ("chat.html", "widget.js"))
    policy = HEADERS["Content-Security-Policy"].replace(
        "frame-ancestors 'none'", " ".join(["frame-ancestors 'self'", *origins])
    )

    def language() -> str:
        code = re.split("[-_]", live.script.settings.language.lower())[0]
        return code if code in _WORDING else "en"

    async def chat_page(request: Request) -> Response:
        script, words = live.script, _WORDING[language()]
        setup = {"greeting": printable(script.greeting), "logged": logged, "limit": MAX_TEXT, "words": words}
        values = words | {
            "language": language(),
            "script_language": script.settings.language,
            "notice": f"{words['program']} {words['kept']}" if logged else words["program"],
            "setup": json.dumps(setup),
        }
        text = page.substitute({name: escape(value) for name, value in values.items()})
        return HTMLResponse(text, headers=HEADERS | {"Content-Security-Policy": policy})

    async def widget_script(request: Request) -> Response:
        words = {key: _WORDING[language()][key] for key in ("title", "open", "close")}
        setup = json.dumps({"origins": origins, "language": language(), "words": words})
        return Response(widget.substitute(setup=setup), media_type="text/javascript", headers=HEADERS)

    return [
        Route("/", chat_page),
        Route("/widget.js", widget_script),
        *static("style.css", "common.js", "links.js", "chat.js"),
    ]
