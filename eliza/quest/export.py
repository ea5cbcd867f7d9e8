"""Turns played games into transcripts, from which `eliza evolve` teaches an informant."""

import json
from collections.abc import Iterable, Iterator

from eliza.quest.game import SCRIPT, Game
from eliza.quest.informant import label
from eliza.quest.log import Played


def labelled(game: Game, *, rewordings: bool = False) -> Iterator[tuple[str, str]]:
    """Each question with what it was taken for, unless that is in doubt.

    A question that the script could not read is left out, or its successor would learn to miss it too. With
    `rewordings` it takes the fact of the next question, which is usually the same one in other words.
    """
    for turn, following in zip(game.turns, (*game.turns[1:], None), strict=False):
        reading = turn.formula or turn.reply
        if reading == "unclear" and turn.by == SCRIPT:
            reading = following.formula if rewordings and following and not following.in_doubt else None
        if reading and turn.text.strip() and not turn.in_doubt:
            yield turn.text, label(reading)


def transcripts(played: Iterable[Played], *, rewordings: bool = False) -> dict[str, str]:
    """JSON Lines for each story, since each has its own informant. A game is a conversation."""
    lines: dict[str, list[str]] = {}
    for story, game in played:
        for question, reply in labelled(game, rewordings=rewordings):
            record = {"conversation": game.id, "user": question, "reply": reply}
            lines.setdefault(story.name, []).append(json.dumps(record, ensure_ascii=False) + "\n")
    return {name: "".join(each) for name, each in lines.items()}
