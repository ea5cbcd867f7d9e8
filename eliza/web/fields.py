"""Reads the fields of a request."""

from typing import Any, TypeVar

from starlette.requests import Request

from eliza.serving import Refusal, json_body

MAX_TEXT = 4_000  # characters in a turn

T = TypeVar("T")
Fields = dict[str, Any]
_KINDS = {str: "a string", int: "a whole number", bool: "true or false", list: "an array", dict: "an object"}


async def fields_of(request: Request, limit: int) -> Fields:
    if not isinstance(body := await json_body(request, limit), dict):
        raise Refusal("bad_request", "the body must be a JSON object")
    return body


def required(fields: Fields, name: str, kind: type[T]) -> T:
    if type(value := fields.get(name)) is not kind:
        raise Refusal("bad_request", f'"{name}" must be {_KINDS[kind]}')
    return value


def optional(fields: Fields, name: str, kind: type[T]) -> T | None:
    return None if fields.get(name) is None else required(fields, name, kind)


def typed(text: str) -> str:
    """A visitor's text as one input, as lines pasted into the terminal are. Half a surrogate pair becomes `?`."""
    if len(text) > MAX_TEXT:
        raise Refusal("too_long", f"the text is longer than the limit of {MAX_TEXT:,} characters")
    return text.replace("\r", "").replace("\n", " ").encode(errors="replace").decode()
