"""Models that read a reference and a reply together and give one number: BLEURT, and cross-encoders."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from evolve.errors import EvolveError
from evolve.scoring.cache import Embeddings
from evolve.scoring.fitness import Floats, semantic
from evolve.scoring.hub import fetched

OTHERS = 3  # references of other turns, against which a reply is also judged
_ADVICE = "A model of pairs is a transformers sequence classifier with one output, such as Elron/bleurt-base-512."
_BATCH, _TOKENS = 16, 512
_LONGEST = 4_000  # characters


class PairModel:
    """A scorer that has no vectors."""

    literal, cache_key = False, None

    def __init__(self, name: str) -> None:
        self.name = name
        self._known: dict[tuple[str, str], float] = {}

    def fetch(self) -> float:
        return self._loaded[1]

    def embed(self, texts: Sequence[str]) -> NoReturn:
        self.vocabulary()

    def vocabulary(self) -> NoReturn:
        raise EvolveError(
            f"{self.name} judges pairs of texts, and evolving a script needs a vector for each text. "
            "Evolve with another --model, then give this one to eliza score."
        )

    def judge(self, references: Sequence[str], replies: Sequence[str]) -> Floats:
        """The model's own number for each pair. The reference goes first, as BLEURT expects."""
        (tokenizer, model), pairs = self._loaded[0], list(zip(references, replies, strict=True))
        new = sorted(set(pairs).difference(self._known), key=lambda pair: (len(pair[0]) + len(pair[1]), pair))
        most = min(_TOKENS, tokenizer.model_max_length, model.config.max_position_embeddings)
        for batch in (new[start : start + _BATCH] for start in range(0, len(new), _BATCH)):
            sides = ([text[:_LONGEST] for text in side] for side in zip(*batch, strict=True))
            tokens = tokenizer(*sides, padding=True, truncation=True, max_length=most, return_tensors="pt")
            self._known.update(zip(batch, model(**tokens.to(model.device)).logits[:, 0].tolist(), strict=True))
        return np.array([self._known[pair] for pair in pairs]).round(4)  # coarser than the noise that batching adds

    def lift(self, references: Sequence[str], replies: Sequence[str]) -> Floats:
        """Each reply's number with its own reference, less its mean with a few of the others, evenly spaced.

        So a reply that is the same at every turn earns nothing. There may be replies to the first turns only.
        """
        count = len(references)
        shifts = sorted({count * step // (OTHERS + 1) for step in range(OTHERS + 1)})
        own, *others = (
            self.judge([references[(at + shift) % count] for at in range(len(replies))], replies) for shift in shifts
        )
        return np.asarray(own - np.mean(others or [own], axis=0))

    @cached_property
    def _loaded(self) -> tuple[tuple[Any, Any], float]:
        return fetched(self.name, self._load, _ADVICE)

    def _load(self, offline: bool) -> tuple[Any, Any]:
        import torch
        from transformers import AutoModelForSequenceClassification, AutoTokenizer
        from transformers.utils import logging

        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        settings: dict[str, Any] = {"local_files_only": offline, "trust_remote_code": False}
        model = AutoModelForSequenceClassification.from_pretrained(self.name, **settings).requires_grad_(False)
        if model.config.num_labels != 1:
            raise ValueError(f"it sorts texts into {model.config.num_labels} classes, and gives no score")
        tokenizer = AutoTokenizer.from_pretrained(self.name, **settings)
        return tokenizer, model.cuda() if torch.cuda.is_available() else model


def judges_pairs(name: str) -> bool:
    """Whether a model's configuration is that of a sequence classifier. If there is none, the encoder will say why."""

    def configuration(offline: bool) -> Any:
        from huggingface_hub import hf_hub_download

        folder = Path(name)
        file = (
            folder / "config.json"
            if folder.is_dir()
            else hf_hub_download(name, "config.json", local_files_only=offline)
        )
        return json.loads(Path(file).read_bytes()).get("architectures") or ()

    try:
        return any(str(each).endswith("ForSequenceClassification") for each in fetched(name, configuration, "")[0])
    except EvolveError:
        return False


def lift_against(references: Sequence[str], embed: Embeddings) -> Callable[[Sequence[str]], Floats]:
    """What gives the lift of each reply to these references, or to the first few, by either kind of model."""
    if isinstance(embed.scorer, PairModel):
        return partial(embed.scorer.lift, references)
    vectors = embed(references)
    targets = vectors - vectors.mean(axis=0)
    return lambda replies: semantic(replies, targets[: len(replies)], embed)
