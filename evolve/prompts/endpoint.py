"""A model behind an OpenAI-compatible endpoint. The `openai` library does the retrying, and honours Retry-After."""

import os
import re
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from textwrap import shorten
from typing import Any
from urllib.parse import urlsplit

from evolve.errors import EvolveError
from evolve.prompts.calls import EMPTY, REFUSED, TOO_LONG, Completion, Keep, Request

RETRIES, TIMEOUT = 5, 300  # seconds, for one reply
_RESUME = "The same command with --resume goes on, and pays for no reply twice."
_TOO_LONG = re.compile(r"context[ _](length|size|window)|too (long|many tokens)|maximum.{0,30}(length|tokens)", re.I)
_FILTERED = re.compile(r"content[ _](filter|policy|management)|invalid_prompt", re.I)


class Endpoint:
    """`variable` names the environment variable that holds the key. A local server may need none."""

    def __init__(self, name: str, url: str, parallel: int, variable: str = "OPENAI_API_KEY") -> None:
        self.name, self._url, self._parallel, self._variable = name, url, parallel, variable
        self._key = os.environ.get(variable, "").strip()
        self._unsupported: set[str] = set()
        try:
            parts = urlsplit(url)
            is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_address = False
        if not is_address:
            raise EvolveError("an endpoint is a whole address, such as http://localhost:8080/v1")
        if not (self._key.isascii() and self._key.isprintable()):
            raise EvolveError(f"{variable} holds a character that no key has: copy the key again")
        self.place = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"  # without any password

    def fetch(self) -> float:
        _ = self._client
        return 0.0

    def complete(self, requests: Sequence[Request], keep: Keep) -> None:
        """After a failure or Ctrl-C nothing more is sent, and what is under way is waited for, since it is paid for."""
        failed = threading.Event()

        def send(request: Request) -> None:
            try:
                if not failed.is_set():
                    keep(request, self._send(request))
            except Exception:
                failed.set()
                raise

        with ThreadPoolExecutor(self._parallel) as pool:
            list(pool.map(send, requests))

    @cached_property
    def _client(self) -> Any:
        try:
            from openai import OpenAI
        except ImportError as error:
            raise EvolveError(
                "--endpoint needs openai: in the project's folder, run pip install '.[prompts]'"
            ) from error
        return OpenAI(base_url=self._url, api_key=self._key or "none", max_retries=RETRIES, timeout=TIMEOUT)

    def _send(self, request: Request) -> Completion:
        import openai

        # OpenAI's reasoning models take no temperature and have another name for the limit, which some servers ignore.
        limit = "max_completion_tokens" if "max_tokens" in self._unsupported else "max_tokens"
        settings = {limit: request.max_tokens} | ({} if "temperature" in self._unsupported else {"temperature": 0})
        began = time.monotonic()
        try:
            answer = self._client.chat.completions.create(model=self.name, messages=request.messages, **settings)
            return _completion(answer, time.monotonic() - began)
        except openai.APIStatusError as error:
            if error.status_code == 413 or (error.status_code in (400, 422, 500) and _TOO_LONG.search(error.message)):
                return Completion("", TOO_LONG)
            if error.status_code == 400 and _FILTERED.search(error.message):
                return Completion("", REFUSED)
            if error.status_code == 400 and error.param in settings.keys() & {"max_tokens", "temperature"}:
                self._unsupported.add(str(error.param))
                return self._send(request)
            raise EvolveError(self._explained(error.status_code, error.body)) from None
        except openai.APIConnectionError as error:
            cause = self._quoted(error.__cause__ or error)
            raise EvolveError(f"cannot reach {self.place} ({cause}). {_RESUME}") from None
        except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError):
            raise EvolveError(
                f"{self.place} did not answer as an OpenAI-compatible endpoint does. Such an address often ends in /v1."
            ) from None

    def _explained(self, status: int, body: object) -> str:
        said = f"{status}: {self._quoted(body.get('message', body) if isinstance(body, dict) else body)}"
        if status in (401, 403):
            problem = f"refused the key in {self._variable}" if self._key else f"wants a key: set {self._variable}"
            return f"{self.place} {problem} ({said})"
        if status == 404:
            return (
                f"{self.place} has no model {self.name}, or is not the whole address, which often ends in /v1 ({said})"
            )
        if status == 429:
            return f"{self.place} is limiting calls ({said}). Check your quota, or lower --parallel. {_RESUME}"
        return f"{self.place} {'is out of order' if status >= 500 else 'rejected a request'} ({said}). {_RESUME}"

    def _quoted(self, said: object) -> str:
        """Servers quote a wrong key back."""
        return shorten(str(said).replace(self._key, "…") if self._key else str(said), 200)


def _completion(answer: Any, seconds: float) -> Completion:
    choice, usage = answer.choices[0], answer.usage
    text = re.sub(r"(?s)^\s*<think>.*?(</think>|$)", "", choice.message.content or "").strip()
    is_refused = choice.finish_reason == "content_filter" or getattr(choice.message, "refusal", None)
    fault = REFUSED if is_refused else "" if text else EMPTY
    tokens_in, tokens_out = (int(getattr(usage, each, 0) or 0) for each in ("prompt_tokens", "completion_tokens"))
    text = "" if fault else text.encode(errors="replace").decode()
    return Completion(text, fault, choice.finish_reason == "length", tokens_in, tokens_out, round(seconds, 4))
