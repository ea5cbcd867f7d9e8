"""Who waits, who plays with whom, and whose move it is. It knows nothing of HTTP, and is handed the time."""

import logging
import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from eliza.quest.errors import QuestError
from eliza.quest.game import SCRIPT, Game, Mode, MoveError, new_game, new_id
from eliza.quest.informant import Informant
from eliza.quest.log import decode
from eliza.quest.server.store import Pair, Store
from eliza.quest.story import REFUSALS, Story

MAX_VISITORS = 5_000
HERE_SECONDS = 3  # a waiting visitor who has been away for longer is not paired
AWAY_SECONDS = 30  # then the script stands in for an informant, and a partner is no longer waited for
FORGET_WAITING_SECONDS = 600
FORGET_PLAYER_SECONDS = 6 * 3600

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Rules:
    """What the host has chosen."""

    stories: Sequence[Story]
    informants: Mapping[str, Informant]  # by story
    mode: Mode = Mode.COMPETITIVE
    seconds: float | None = None  # in place of each story's own limit
    offer_after: float = 15


@dataclass
class Visitor:
    id: str
    joined: float
    seen: float
    pair: str | None = None
    watching: int = 0  # requests that are waiting for news

    def away(self, now: float) -> float:
        return 0 if self.watching else now - self.seen


class Lobby:
    def __init__(self, rules: Rules, store: Store, rng: random.Random, now: float) -> None:
        self.rules, self._store, self._rng = rules, store, rng
        self.stories = {story.name: story for story in rules.stories}
        self.visitors: dict[str, Visitor] = {}
        self.on_change: Callable[[str], None] = lambda visitor: None
        self._pairs: dict[str, Pair] = {}
        self._games: dict[str, Game] = {}  # the current one, by pair
        for pair, record in store.pairs():
            self._resume(pair, record, now)

    def seat(self, visitor: Visitor) -> tuple[Pair, Game] | None:
        return (self._pairs[visitor.pair], self._games[visitor.pair]) if visitor.pair else None

    def is_offered_script(self, visitor: Visitor, now: float) -> bool:
        return visitor.pair is None and now - visitor.joined >= self.rules.offer_after

    def next_story(self, pair: Pair) -> Story | None:
        return next((story for story in self.rules.stories if story.name not in pair.played), None)

    def join(self, name: str, now: float) -> Visitor:
        if len(self.visitors) >= MAX_VISITORS:
            raise MoveError("full")
        visitor = self.visitors[name] = Visitor(name, now, now)
        self._match(now)
        return visitor

    def accept_script(self, visitor: Visitor, now: float) -> None:
        if visitor.pair is None:  # a partner may have come while the request was on its way
            if not self.is_offered_script(visitor, now):
                raise MoveError("not_yours")
            self._start(Pair(new_id(), visitor.id, SCRIPT, ""), now)

    def ask(self, visitor: Visitor, game_id: str, text: str, now: float) -> None:
        pair, game = self._own(visitor, game_id, "detective")
        self._commit(pair, self._stand_in(pair, game.ask(text, now), now))

    def reply(self, visitor: Visitor, game_id: str, turn: int, reading: str, yes: bool | None, now: float) -> None:
        pair, game = self._own(visitor, game_id, "informant")
        if turn != len(game.turns) - 1:
            raise MoveError("nothing_asked")
        game = game.reply(self.stories[game.story], reading, now, by=visitor.id, yes=yes)
        if reading in REFUSALS and self.rules.informants[game.story].read(game.turns[-1].text) not in REFUSALS:
            game = game.evade()
        self._commit(pair, game)

    def accuse(self, visitor: Visitor, game_id: str, answer: str, now: float) -> None:
        pair, game = self._own(visitor, game_id, "detective")
        self._commit(pair, game.accuse(self.stories[game.story], answer, now))

    def explain(self, visitor: Visitor, game_id: str, text: str) -> None:
        pair, game = self._own(visitor, game_id)
        self._commit(pair, game.explain(role_of(visitor, pair), text))

    def go_on(self, visitor: Visitor, game_id: str, now: float) -> None:
        pair, game = self._own(visitor, game_id)
        if not game.ending:
            raise MoveError("not_over")
        self._commit(replace(pair, ready=tuple({*pair.ready, visitor.id})), game)
        self._advance(self._pairs[pair.id], now)

    def leave(self, visitor: Visitor, now: float) -> None:
        """The script takes over from an informant. Without its detective, the game is over."""
        if seat := self.seat(visitor):
            pair, game = replace(seat[0], left=(*seat[0].left, visitor.id)), seat[1]
            if visitor.id == pair.detective and not game.ending:
                game = game.stop(now)
            self._commit(pair, self._stand_in(pair, game, now))
        del self.visitors[visitor.id]
        self.on_change(visitor.id)

    def tick(self, now: float) -> None:
        """Everything that the passing of time brings about."""
        for pair in list(self._pairs.values()):
            self._advance(pair, now)
        for visitor in list(self.visitors.values()):
            playing = (seat := self.seat(visitor)) and not seat[1].ending
            if not playing and visitor.away(now) > (FORGET_PLAYER_SECONDS if seat else FORGET_WAITING_SECONDS):
                self.leave(visitor, now)
        self._match(now)

    def _resume(self, pair: Pair, record: str, now: float) -> None:
        try:
            _, game = decode(record, f"{self._store.path}: game {pair.game}", self.stories.get)
        except QuestError:
            _log.warning("Game %s is kept but not resumed: its story has changed or is no longer served", pair.game)
            self._store.save(replace(pair, left=(pair.detective, pair.informant)))
            return
        self._pairs[pair.id], self._games[pair.id] = pair, game
        self.visitors |= {player: Visitor(player, now, now, pair.id) for player in pair.players}

    def _match(self, now: float) -> None:
        waiting = [each for each in self.visitors.values() if each.pair is None and each.away(now) <= HERE_SECONDS]
        self._rng.shuffle(waiting)
        for detective, informant in zip(waiting[::2], waiting[1::2], strict=False):
            self._start(Pair(new_id(), detective.id, informant.id, ""), now)

    def _advance(self, pair: Pair, now: float) -> None:
        game = self._games[pair.id]
        if not game.ending:
            later = game.stop(now) if game.remaining(now) <= 0 else self._stand_in(pair, game, now)
            if later is not game:
                self._commit(pair, later)
        elif pair.detective in pair.ready and pair.detective in pair.players and self.next_story(pair):
            if pair.informant in pair.players and pair.informant not in pair.ready:
                if self._has_informant(pair, now):
                    return
                self.leave(self.visitors[pair.informant], now)
            informant = pair.informant if pair.informant in self._pairs[pair.id].players else SCRIPT
            self._start(replace(pair, informant=informant, points=total_points(pair, game), ready=(), left=()), now)

    def _start(self, pair: Pair, now: float) -> None:
        story = self.next_story(pair)
        assert story is not None
        game = new_game(story, pair.id, pair.detective, pair.informant, self.rules.mode, self.rules.seconds, now)
        self._commit(replace(pair, game=game.id, played=(*pair.played, story.name)), game)

    def _has_informant(self, pair: Pair, now: float) -> bool:
        return pair.informant in pair.players and self.visitors[pair.informant].away(now) <= AWAY_SECONDS

    def _stand_in(self, pair: Pair, game: Game, now: float) -> Game:
        if game.pending is None or game.remaining(now) <= 0 or self._has_informant(pair, now):
            return game
        return game.reply(self.stories[game.story], self.rules.informants[game.story].read(game.pending.text), now)

    def _own(self, visitor: Visitor, game_id: str, role: str | None = None) -> tuple[Pair, Game]:
        """The game is found from who the visitor is. Its id only guards against a page that has fallen behind."""
        seat = self.seat(visitor)
        if seat is None or seat[1].id != game_id or role not in (None, role_of(visitor, seat[0])):
            raise MoveError("not_yours")
        return seat

    def _commit(self, pair: Pair, game: Game) -> None:
        self._store.save(pair, game)
        if pair.players:
            self._pairs[pair.id], self._games[pair.id] = pair, game
        else:
            del self._pairs[pair.id], self._games[pair.id]
        for player in pair.players:
            self.visitors[player].pair = pair.id
            self.on_change(player)


def role_of(visitor: Visitor, pair: Pair) -> str:
    return "detective" if visitor.id == pair.detective else "informant"


def total_points(pair: Pair, game: Game) -> tuple[tuple[str, int], ...]:
    points = Counter(dict(pair.points))
    points.update(game.points)
    return tuple(points.items())
