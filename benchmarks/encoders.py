"""Replies embedded a second by ONNX Runtime and by torch, and how far their vectors agree."""

from functools import partial

from benchmarks.timing import best_seconds, show
from eliza.corpus import read_transcripts
from evolve.scoring.encoder import load_onnx, load_torch
from evolve.scoring.scorers import ENGLISH_MODEL, unit


def main() -> None:
    texts = [exchange.reply for each in read_transcripts("english")[:10] for exchange in each.exchanges]
    encoders = {"torch": load_torch(ENGLISH_MODEL, False).encode, "onnx": load_onnx(False).encode}
    times = best_seconds({name: partial(encode, texts) for name, encode in encoders.items()}, rounds=3)
    for name, seconds in times.items():
        show(f"{name}: replies a CPU-second", f"{len(texts) / seconds:.0f}", times["torch"] / seconds)
    plain, fast = (unit(encode(texts)) for encode in encoders.values())
    print(f"least cosine between the two: {(plain * fast).sum(axis=1).min():.6f}")


if __name__ == "__main__":
    main()
