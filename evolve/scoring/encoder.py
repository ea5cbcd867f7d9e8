"""Sentence embeddings from a sentence-transformers model, by the fastest route that gives the same vectors."""

import logging
import os
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np

from evolve.errors import EvolveError
from evolve.scoring.scorers import ENGLISH_MODEL, Vectors, unit

Encode = Callable[[Sequence[str]], Vectors]

# Mean-pooled models with a published ONNX export of the same weights: its repository, and the model's token limit.
ONNX_EXPORTS = {ENGLISH_MODEL: ("Xenova/all-MiniLM-L6-v2", 256)}
_ADVICE = "Check its name and the network, or use --model ngram, which needs no download."
_BATCH = 32
_LONGEST = 4_000  # characters; no model here reads so far


@dataclass(frozen=True)
class SentenceEncoder:
    """A sentence-transformers name or folder."""

    name: str
    literal = False

    @property
    def cache_key(self) -> str:
        folder = Path(self.name)
        if not folder.is_dir():
            return self.name
        files = sorted(file for file in folder.rglob("*") if file.is_file())
        return repr([(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files])

    def embed(self, texts: Sequence[str]) -> Vectors:
        return unit(_load(self.name)([text[:_LONGEST] for text in texts]))


@cache
def _load(name: str) -> Encode:
    """The first route that works. Those that need no network come first, unless that would forgo ONNX for good."""
    if name.startswith((".", "/")) and not Path(name).is_dir():
        raise EvolveError(f"cannot load the model {name}: there is no such folder\n{_ADVICE}")
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    routes = [(load_torch, True), (load_torch, False)]
    if (name in ONNX_EXPORTS or f"sentence-transformers/{name}" in ONNX_EXPORTS) and not has_gpu():
        routes = [(load_onnx, True), (load_onnx, False), *routes]
    for load, offline in routes:
        try:
            return load(name, offline)
        except Exception as error:  # the hub, its HTTP client and three model libraries each have errors of their own
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
    raise EvolveError(f"cannot load the model {name}: {cause}\n{_ADVICE}")


def load_torch(name: str, offline: bool) -> Encode:
    """The plain model, on a GPU where torch finds one."""
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging as transformers_logging

    transformers_logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    model = SentenceTransformer(name, local_files_only=offline)
    return lambda texts: np.asarray(model.encode(list(texts), batch_size=_BATCH, show_progress_bar=False), np.float32)


def load_onnx(name: str, offline: bool) -> Encode:
    """The model's ONNX export, which also saves the seconds that importing torch takes."""
    import onnxruntime  # type: ignore[import-untyped]
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    repository, limit = ONNX_EXPORTS.get(name) or ONNX_EXPORTS[f"sentence-transformers/{name}"]
    tokenizer = Tokenizer.from_file(hf_hub_download(repository, "tokenizer.json", local_files_only=offline))
    tokenizer.no_padding()
    tokenizer.enable_truncation(limit)
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # idle threads must leave the cores free
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    weights = hf_hub_download(repository, "onnx/model.onnx", local_files_only=offline)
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

    return encode


def has_gpu() -> bool:
    if not (shutil.which("nvidia-smi") or shutil.which("rocm-smi")):  # spares the import where there can be none
        return False
    import torch

    return torch.cuda.is_available()
