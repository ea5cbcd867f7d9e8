"""The neural baseline, and lift as an outsider would measure it: by plain replay, apart from the search's own code."""

from collections.abc import Sequence

import numpy as np

import eliza
from eliza.corpus import Transcript
from evolve.scoring.cache import Embeddings
from evolve.scoring.scorers import Embed, Vectors, choose_scorer


def embedder(model: str | None, language: str = "en") -> Embed:
    return Embeddings(choose_scorer(model, language, ()))


def retrieved(train: Sequence[Transcript], test: Sequence[Transcript], embed: Embed) -> list[str]:
    """Ridge regression from an input's embedding to its reply's, and then the best training reply."""
    exchanges = [exchange for each in train for exchange in each.exchanges]
    inputs, replies = embed([each.user for each in exchanges]), embed([each.reply for each in exchanges])
    centred = inputs - inputs.mean(axis=0)
    slopes = np.linalg.solve(
        centred.T @ centred + np.eye(inputs.shape[1]), centred.T @ (replies - replies.mean(axis=0))
    )
    asked = embed([exchange.user for each in test for exchange in each.exchanges]) - inputs.mean(axis=0)
    return [exchanges[best].reply for best in (asked @ slopes @ replies.T).argmax(axis=1)]


def answered(script: eliza.Script, test: Sequence[Transcript]) -> list[str]:
    replies = []
    for transcript in test:
        conversation = eliza.Conversation(script)
        replies += [conversation.reply(exchange.user) for exchange in transcript.exchanges]
    return replies


def lifts(replies: Sequence[str], test: Sequence[Transcript], embed: Embed) -> Vectors:
    """By turn."""
    references = embed([exchange.reply for each in test for exchange in each.exchanges])
    return np.asarray((embed(replies) * (references - references.mean(axis=0))).sum(axis=1), np.float32)
