"""Transcripts laid end to end, so that a turn is an index into arrays."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from eliza.corpus import Transcript

Indices = NDArray[np.intp]

GIST = 16  # words


class Turns:
    """Every exchange of some conversations, in order."""

    def __init__(self, transcripts: Sequence[Transcript]) -> None:
        self.transcripts = [transcript for transcript in transcripts if transcript.exchanges]
        exchanges = [exchange for transcript in self.transcripts for exchange in transcript.exchanges]
        self.inputs = [exchange.user for exchange in exchanges]
        self.references = [exchange.reply for exchange in exchanges]
        self.taught = np.array([exchange.taught for exchange in exchanges], bool)
        self.last_marks = np.array([text[-1:] * (not text[-1:].isalnum()) for text in self.inputs], str)
        lengths = [len(transcript.exchanges) for transcript in self.transcripts]
        self.conversation = np.repeat(np.arange(len(lengths)), lengths)
        self.opens = np.diff(self.conversation, prepend=-1) > 0  # whether each turn is its conversation's first

    def __len__(self) -> int:
        return len(self.inputs)

    @property
    def dialogues(self) -> list[list[str]]:
        """What the user said in each conversation."""
        return [[exchange.user for exchange in transcript.exchanges] for transcript in self.transcripts]

    @cached_property
    def gists(self) -> list[str]:
        """The inputs, long ones cut to their two ends. They only steer the search, and are dear to embed whole."""
        cut = (text.split() for text in self.inputs)
        return [" ".join(said[:GIST] + said[GIST:][-GIST:]) for said in cut]

    def spread(self, turns: Indices) -> int:
        """In how many conversations these turns lie."""
        return len(np.unique(self.conversation[turns]))

    def since(self, events: Sequence[int]) -> Indices:
        """For each turn, how many turns ago its conversation last had one of these; `len(self)` if it has had none."""
        latest = np.full(len(self), -1)
        latest[list(events)] = events
        latest = np.maximum.accumulate(latest)
        own = (latest >= 0) & (self.conversation[latest] == self.conversation)
        return np.where(own, np.arange(len(self)) - latest, len(self))
