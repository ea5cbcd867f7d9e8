"""One person at the server: whether they are there, what they have played, and what they are offered."""

from dataclasses import dataclass, field
from enum import StrEnum

from eliza.quest.game import Game


class Offer(StrEnum):
    """Why a visitor is offered the script or a new partner."""

    NOBODY = "nobody"  # has come to be paired with
    LEFT = "left"
    AWAY = "away"
    SLOW = "slow"  # the partner is there, but does not go on to the next story
    SCRIPT = "script"  # the informant is the script, and a person may have come since
    FINISHED = "finished"


@dataclass
class Visitor:
    id: str
    since: float  # when they began to wait, for a partner or for the next story
    seen: float
    pair: str | None = None
    watching: int = 0  # requests that are waiting for news
    offered: Offer | None = None  # as of the last tick
    games: dict[str, Game] = field(default_factory=dict)  # their latest of each story, with any partner

    def away(self, now: float) -> float:
        return 0 if self.watching else now - self.seen

    def remember(self, game: Game) -> None:
        """Keep them in the order of play. A game that they walked out of does not displace a later one."""
        kept = self.games.get(game.story, game)
        if kept.id == game.id:
            self.games[game.story] = game
        elif kept.started <= game.started:
            del self.games[game.story]
            self.games[game.story] = game
