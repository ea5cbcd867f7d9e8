"""Transcripts: one reader for every format that people keep conversations in, and the chat's own format."""

from eliza.corpus.faq import looks_like_faq, read_faq
from eliza.corpus.model import Exchange, ReadOptions, Transcript, TranscriptError
from eliza.corpus.reader import read_transcripts
from eliza.corpus.saved import Saved, load_saved, save_transcript

__all__ = [
    "Exchange",
    "ReadOptions",
    "Saved",
    "Transcript",
    "TranscriptError",
    "load_saved",
    "looks_like_faq",
    "read_faq",
    "read_transcripts",
    "save_transcript",
]
