"""A Hugging Face chat model, run on this machine. A prompt's tokens are computed once, for all the turns put to it."""

import copy
import inspect
import time
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby, takewhile
from typing import Any

from evolve.errors import EvolveError
from evolve.prompts.calls import EMPTY, TOO_LONG, Completion, Keep, Request
from evolve.scoring.hub import fetched

_ADVICE = "With no --endpoint, a model is a Hugging Face name or a folder, such as HuggingFaceTB/SmolLM2-360M-Instruct."
_BATCH = 12


class Local:
    place = "this machine"

    def __init__(self, name: str) -> None:
        self.name = name
        self._shared: tuple[list[int] | None, Any] = None, None  # the last opening's tokens, and their keys and values

    def fetch(self) -> float:
        return self._loaded[1]

    def complete(self, requests: Sequence[Request], keep: Keep) -> None:
        room = getattr(self._loaded[0][1].config, "max_position_embeddings", float("inf"))
        tokens = {each: self._tokens(each.messages) for each in requests}
        for request in requests:
            if len(tokens[request]) + request.max_tokens > room:
                keep(request, Completion("", TOO_LONG))
                del tokens[request]
        for (opening, most), group in groupby(tokens, lambda each: (each.opening, each.max_tokens)):
            alike = sorted(group, key=lambda each: len(tokens[each]))
            bare = self._tokens([*(each._asdict() for each in opening), {"role": "user", "content": ""}])
            for batch in (alike[start : start + _BATCH] for start in range(0, len(alike), _BATCH)):
                rows = [tokens[each] for each in batch]
                columns = zip(bare[:-1], *rows, strict=False)
                shared = [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
                for request, completion in zip(batch, self._generate(shared, rows, most), strict=True):
                    keep(request, completion)

    def _generate(self, shared: list[int], rows: list[list[int]], most: int) -> list[Completion]:
        """The padding goes between the shared tokens and each row's own, so that all rows use one cache of those."""
        import torch
        from transformers import DynamicCache

        (tokenizer, model), began = self._loaded[0], time.monotonic()
        ends = torch.tensor(model.generation_config.eos_token_id or tokenizer.eos_token_id).flatten().tolist()
        width, size = max(map(len, rows)), len(shared)
        ids = [shared + ends[:1] * (width - len(row)) + row[size:] for row in rows]
        mask = [[1] * size + [0] * (width - len(row)) + [1] * (len(row) - size) for row in rows]
        name = (
            "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"
        )  # it was renamed
        with torch.inference_mode():
            if shared != self._shared[0]:
                self._shared = shared, DynamicCache()
                if shared:
                    model.base_model(torch.tensor([shared], device=model.device), **{name: self._shared[1]})
            cache = copy.deepcopy(self._shared[1])
            cache.batch_repeat_interleave(len(rows))
            written = model.generate(
                torch.tensor(ids, device=model.device),
                attention_mask=torch.tensor(mask, device=model.device),
                max_new_tokens=most,
                do_sample=False,
                pad_token_id=ends[0],
                **{name: cache},
            )[:, width:].tolist()
        seconds, completions = round((time.monotonic() - began) / len(rows), 4), []
        for row, new in zip(rows, written, strict=True):
            length = next((at for at, token in enumerate(new) if token in ends), len(new))
            text = tokenizer.decode(new[:length], skip_special_tokens=True).strip()
            completions.append(Completion(text, "" if text else EMPTY, length == most, len(row), length, seconds))
        return completions

    def _tokens(self, messages: list[dict[str, str]]) -> list[int]:
        from jinja2 import TemplateError

        tokenizer = self._loaded[0][0]
        try:
            text = tokenizer.apply_chat_template(
                messages, add_generation_prompt=True, tokenize=False, enable_thinking=False
            )
        except TemplateError as error:
            raise EvolveError(f"the chat template of {self.name} rejects the prompt: {error}") from error
        return list(tokenizer.encode(text, add_special_tokens=False))

    @cached_property
    def _loaded(self) -> tuple[tuple[Any, Any], float]:
        loaded = fetched(self.name, self._load, _ADVICE)
        if not loaded[0][0].chat_template:
            raise EvolveError(f"{self.name} is no chat model: it has no chat template.\n{_ADVICE}")
        return loaded

    def _load(self, offline: bool) -> tuple[Any, Any]:
        import torch
        from transformers import AutoModelForCausalLM, AutoTokenizer
        from transformers.utils import logging

        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        settings: dict[str, Any] = {"local_files_only": offline, "trust_remote_code": False}
        tokenizer = AutoTokenizer.from_pretrained(self.name, **settings)
        model: Any = AutoModelForCausalLM.from_pretrained(self.name, **settings)
        return tokenizer, model.cuda() if torch.cuda.is_available() else model.float()  # few CPUs are quick at 16 bits
