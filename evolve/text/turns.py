"""Transcripts laid end to end, so that a turn is an index into arrays."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from eliza.corpus import Transcript

Indices = NDArray[np.intp]


class Turns:
    """Every exchange of some conversations, in order."""

    def __init__(self, transcripts: Sequence[Transcript]) -> None:
        self.transcripts = [transcript for transcript in transcripts if transcript.exchanges]
        exchanges = [exchange for transcript in self.transcripts for exchange in transcript.exchanges]
        self.inputs = [exchange.user for exchange in exchanges]
        self.references = [exchange.reply for exchange in exchanges]
        lengths = np.array([len(transcript.exchanges) for transcript in self.transcripts], np.intp)
        self.conversation: Indices = np.repeat(np.arange(len(lengths)), lengths)
        self.depth: Indices = np.arange(len(exchanges)) - np.repeat(lengths.cumsum() - lengths, lengths)  # from 0

    def __len__(self) -> int:
        return len(self.inputs)

    @property
    def dialogues(self) -> list[list[str]]:
        """What the user said in each conversation."""
        return [[exchange.user for exchange in transcript.exchanges] for transcript in self.transcripts]
