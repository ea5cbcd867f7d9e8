"""Sentence embeddings from a sentence-transformers model. The default English one runs without torch."""

import os
import re
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from evolve.scoring.hub import fetched
from evolve.scoring.scorers import ENGLISH_MODEL, Vectors, unit

ONNX_EXPORT, _ONNX_TOKENS = "Xenova/all-MiniLM-L6-v2", 256  # the English model's own weights, and its limit
_ADVICE = "Check its name and the network, or use --model ngram, which needs no download."
_BATCH = 32
_LONGEST = 4_000  # characters; no model here reads so far


class Loaded(NamedTuple):
    encode: Callable[[Sequence[str]], Vectors]
    vocabulary: dict[str, int]


class SentenceEncoder:
    """A sentence-transformers name or folder."""

    literal = False

    def __init__(self, name: str) -> None:
        self.name = name
        self._prefix = "query: " if re.search(r"(?<![a-z\d])e5(?![a-z\d])", Path(name).name.lower()) else ""

    @property
    def cache_key(self) -> str:
        folder = Path(self.name)
        if not folder.is_dir():
            return self._prefix + self.name
        files = sorted(file for file in folder.rglob("*") if file.is_file())
        return repr([(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files])

    def fetch(self) -> float:
        return self._model[1]

    def embed(self, texts: Sequence[str]) -> Vectors:
        return unit(self._model[0].encode([self._prefix + text[:_LONGEST] for text in texts]))

    def vocabulary(self) -> list[str]:
        pieces = self._model[0].vocabulary
        marker = "▁" if "▁the" in pieces else ""  # of a word's start; other tokenisers mark the rest with ##
        whole = re.compile(marker + "[a-z]{2,}")
        return [each.removeprefix(marker) for each in sorted(pieces, key=pieces.__getitem__) if whole.fullmatch(each)]

    @cached_property
    def _model(self) -> tuple[Loaded, float]:
        name = self.name if "/" in self.name or Path(self.name).is_dir() else f"sentence-transformers/{self.name}"
        if name == ENGLISH_MODEL:
            return fetched(ONNX_EXPORT, load_onnx, _ADVICE)
        return fetched(name, partial(load_torch, self.name), _ADVICE)


def load_torch(name: str, offline: bool) -> Loaded:
    """The plain model, on a GPU where torch finds one."""
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging as transformers_logging

    transformers_logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    model = SentenceTransformer(name, local_files_only=offline)
    return Loaded(
        lambda texts: np.asarray(model.encode(list(texts), batch_size=_BATCH, show_progress_bar=False), np.float32),
        model.tokenizer.get_vocab(),
    )


def load_onnx(offline: bool) -> Loaded:
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(ONNX_EXPORT, "tokenizer.json", local_files_only=offline))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_ONNX_TOKENS)
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # idle threads must leave the cores free
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    weights = hf_hub_download(ONNX_EXPORT, "onnx/model.onnx", local_files_only=offline)
    session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])

    def encode(texts: Sequence[str]) -> Vectors:
        tokens = [tokenizer.encode(text).ids for text in texts]
        vectors: dict[int, Vectors] = {}
        # A batch holds texts of one length: no time goes on padding, and no vector depends on its neighbours.
        by_length = sorted(range(len(texts)), key=lambda at: len(tokens[at]))
        for _, group in groupby(by_length, key=lambda at: len(tokens[at])):
            places = list(group)
            for batch in (places[start : start + _BATCH] for start in range(0, len(places), _BATCH)):
                ids = np.array([tokens[at] for at in batch], np.int64)
                feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
                vectors.update(zip(batch, session.run(None, feed)[0].mean(axis=1), strict=True))
        return np.array([vectors[at] for at in range(len(texts))])

    return Loaded(encode, tokenizer.get_vocab())
