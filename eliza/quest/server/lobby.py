"""Who waits, who plays with whom, and whose move it is. It knows nothing of HTTP, and is handed the time."""

import logging
import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from eliza.quest.errors import QuestError
from eliza.quest.game import SCRIPT, Game, Mode, MoveError, new_game, new_id
from eliza.quest.informant import Informant
from eliza.quest.log import decode
from eliza.quest.server.store import Pair, Store
from eliza.quest.server.visitor import Offer, Visitor
from eliza.quest.story import Story

MAX_VISITORS = 5_000
HERE_SECONDS = 3  # a waiting visitor who has been away for longer is not paired
AWAY_SECONDS = 30  # then the script stands in for an informant, and the partner is offered a way on
SLOW_SECONDS = 60  # the same offer, to one who has been ready for the next story for so long
FORGET_SECONDS = 6 * 3600
CLOCK_SECONDS = 1  # how often the clocks are saved, and so the most that a crash can give back to a game

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Rules:
    """What the host has chosen."""

    stories: Sequence[Story]
    informants: Mapping[str, Informant]  # by story
    mode: Mode = Mode.COMPETITIVE
    seconds: float | None = None  # in place of each story's own limit
    offer_after: float = 15


class Lobby:
    def __init__(self, rules: Rules, store: Store, rng: random.Random, now: float) -> None:
        self.rules, self._store, self._rng = rules, store, rng
        self.stories = {story.name: story for story in rules.stories}
        self.visitors: dict[str, Visitor] = {}
        self.shelved: set[str] = set()  # players whose game waits for its story to be served again
        self.on_change: Callable[[str], None] = lambda visitor: None
        self._pairs: dict[str, Pair] = {}
        self._games: dict[str, Game] = {}  # the current one, by pair
        self._clocks_saved = now
        self._restore(now)

    def seat(self, visitor: Visitor) -> tuple[Pair, Game] | None:
        return (self._pairs[visitor.pair], self._games[visitor.pair]) if visitor.pair else None

    def next_story(self, pair: Pair) -> Story | None:
        return next((story for story in self.rules.stories if story.name not in (*pair.played, *pair.skipped)), None)

    def offer(self, visitor: Visitor, now: float) -> Offer | None:
        if (seat := self.seat(visitor)) is None:
            return Offer.NOBODY if now - visitor.since >= self.rules.offer_after else None
        pair, game = seat
        if game.ending and self.next_story(pair) is None:
            return Offer.FINISHED
        if pair.informant == SCRIPT:
            return Offer.SCRIPT
        if pair.left:
            return Offer.LEFT
        if not self._is_present(pair.informant if visitor.id == pair.detective else pair.detective, pair, now):
            return Offer.AWAY
        return Offer.SLOW if visitor.id in pair.ready and now - visitor.since >= SLOW_SECONDS else None

    def join(self, name: str, now: float) -> Visitor:
        if len(self.visitors) >= MAX_VISITORS:
            absent = [each for each in self.visitors.values() if each.pair is None and each.away(now) > AWAY_SECONDS]
            if not absent:
                raise MoveError("full")
            self.leave(min(absent, key=lambda each: each.seen), now)
        visitor = self.visitors[name] = Visitor(name, now, now)
        self._match(now)
        return visitor

    def accept_script(self, visitor: Visitor, game_id: str, now: float) -> None:
        """A detective goes on through the pair's stories. Anyone else becomes a detective."""
        seat, offer = self.seat(visitor), self.offer(visitor, now)
        if seat is None:
            if offer is None:
                raise MoveError("not_yours")
            self._pair_up(visitor, SCRIPT, now)
        elif seat[1].id != game_id or offer is None:
            return  # a partner came, or came back, while the request was on its way
        elif visitor.id == seat[0].informant or offer is Offer.FINISHED:
            self._unseat(visitor, now)
            self._pair_up(visitor, SCRIPT, now)
        elif seat[1].ending:
            self._start_next(seat[0], now, alone=True)

    def seek_partner(self, visitor: Visitor, game_id: str, now: float) -> None:
        if (seat := self.seat(visitor)) and seat[1].id == game_id and self.offer(visitor, now):
            self._unseat(visitor, now)
            self._match(now)

    def ask(self, visitor: Visitor, game_id: str, turn: int | None, text: str, now: float) -> None:
        """A question that is sent again under its turn's number, because the response was lost, is asked once."""
        pair, game = self._own(visitor, game_id, "detective")
        if not any(number == turn and each.text == text for number, each in enumerate(game.turns)):
            self._commit(pair, self._stand_in(pair, game.ask(text, now), now))

    def reply(self, visitor: Visitor, game_id: str, turn: int, reading: str, yes: bool | None, now: float) -> None:
        pair, game = self._own(visitor, game_id, "informant")
        if turn != len(game.turns) - 1:
            raise MoveError("nothing_asked")
        game = game.reply(self.stories[game.story], reading, now, by=visitor.id, yes=yes)
        self._commit(pair, game.review(self.rules.informants[game.story].read(game.turns[-1].text)))

    def dispute(self, visitor: Visitor, game_id: str, turn: int, disputed: bool) -> None:
        pair, game = self._own(visitor, game_id, "detective")
        self._commit(pair, game.dispute(turn, disputed))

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
        visitor.since = now
        self._advance(self._pairs[pair.id], now)

    def leave(self, visitor: Visitor, now: float) -> None:
        self._unseat(visitor, now)
        del self.visitors[visitor.id]

    def tick(self, now: float) -> None:
        """Everything that the passing of time brings about."""
        for pair in list(self._pairs.values()):
            self._advance(pair, now)
        for visitor in list(self.visitors.values()):
            playing = (seat := self.seat(visitor)) and not seat[1].ending
            if not playing and visitor.away(now) > FORGET_SECONDS:
                self.leave(visitor, now)
            elif (offer := self.offer(visitor, now)) != visitor.offered:
                visitor.offered = offer
                self.on_change(visitor.id)
        self._match(now)
        if now - self._clocks_saved >= CLOCK_SECONDS:
            self._store.save_clocks({game.id: game.elapsed(now) for game in self._games.values() if not game.ending})
            self._clocks_saved = now

    def excuse(self, since: float, now: float) -> None:
        """Nobody could play in this spell, so it counts neither on a clock nor as absence."""
        self._games = {pair: game.resume(game.elapsed(since), now) for pair, game in self._games.items()}
        for visitor in self.visitors.values():
            visitor.seen = min(visitor.seen + now - since, now)
            self.on_change(visitor.id)

    def _restore(self, now: float) -> None:
        """A pair whose story is not served is left in the database as it is, with its clock stopped."""
        for pair, record, elapsed in self._store.pairs():
            try:
                _, game = decode(record, f"game {pair.game}", self.stories.get)
            except QuestError:
                self.shelved.update(pair.players)
                continue
            self._pairs[pair.id], self._games[pair.id] = pair, game.resume(elapsed, now)
            self.visitors |= {player: Visitor(player, now, now, pair.id) for player in pair.players}
        for record in self._store.games_of_seated():
            with suppress(QuestError):
                self._remember(decode(record, "", self.stories.get)[1])
        if self.shelved:
            _log.warning("Players whose game is kept until its story is served again, unchanged: %d", len(self.shelved))

    def _match(self, now: float) -> None:
        waiting = [each for each in self.visitors.values() if each.pair is None and each.away(now) <= HERE_SECONDS]
        self._rng.shuffle(waiting)
        for detective, informant in zip(waiting[::2], waiting[1::2], strict=False):
            self._pair_up(detective, informant.id, now)

    def _pair_up(self, detective: Visitor, informant: str, now: float) -> None:
        """A detective meets no story twice, until there is no other left."""
        known = tuple(detective.games) if len(detective.games) < len(self.stories) else ()
        self._start(Pair(new_id(), detective.id, informant, "", skipped=known), now)

    def _unseat(self, visitor: Visitor, now: float) -> None:
        """The script takes over from an informant. Without its detective, the game is over."""
        if seat := self.seat(visitor):
            pair, game = replace(seat[0], left=(*seat[0].left, visitor.id)), seat[1]
            if not game.ending:
                if visitor.id == pair.informant:
                    game = replace(game, deserted=self._is_present(pair.detective, pair, now))
                else:
                    vanished = pair.informant in pair.players and not self._is_present(pair.informant, pair, now)
                    game = replace(game, deserted=game.deserted or vanished).stop(now)
            self._commit(pair, self._stand_in(pair, game, now))
        visitor.pair, visitor.since = None, now
        self.on_change(visitor.id)

    def _advance(self, pair: Pair, now: float) -> None:
        game = self._games[pair.id]
        if not game.ending:
            later = game.stop(now) if game.remaining(now) <= 0 else self._stand_in(pair, game, now)
            if later is not game:
                self._commit(pair, later)
        elif pair.detective in pair.ready and pair.detective in pair.players and self.next_story(pair):
            alone = not self._is_present(pair.informant, pair, now)
            if alone or pair.informant in pair.ready:
                self._start_next(pair, now, alone=alone)

    def _start_next(self, pair: Pair, now: float, *, alone: bool) -> None:
        """An informant who is left behind keeps the last result before them, in a pair of their own."""
        game = self._games[pair.id]
        following = replace(pair, points=total_points(pair, game), ready=(), left=())
        self._start(replace(following, informant=SCRIPT) if alone else following, now)
        if alone and pair.informant in pair.players:
            self.visitors[pair.informant].pair = None  # in case their seat cannot be saved
            self._commit(replace(pair, id=new_id(), ready=(), left=(pair.detective,)), game)

    def _start(self, pair: Pair, now: float) -> None:
        story = self.next_story(pair)
        assert story is not None
        game = new_game(story, pair.id, pair.detective, pair.informant, self.rules.mode, self.rules.seconds, now)
        game = replace(game, replay=story.name in self.visitors[pair.detective].games)
        self._commit(replace(pair, game=game.id, played=(*pair.played, story.name)), game)

    def _is_present(self, player: str, pair: Pair, now: float) -> bool:
        return player in pair.players and self.visitors[player].away(now) <= AWAY_SECONDS

    def _stand_in(self, pair: Pair, game: Game, now: float) -> Game:
        if game.pending is None or game.remaining(now) <= 0 or self._is_present(pair.informant, pair, now):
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
        self._remember(game)
        if pair.players:
            self._pairs[pair.id], self._games[pair.id] = pair, game
        else:
            del self._pairs[pair.id], self._games[pair.id]
        for player in pair.players:
            self.visitors[player].pair = pair.id
            self.on_change(player)

    def _remember(self, game: Game) -> None:
        for player in (game.detective, game.informant):
            if visitor := self.visitors.get(player):
                visitor.remember(game)


def role_of(visitor: Visitor, pair: Pair) -> str:
    return "detective" if visitor.id == pair.detective else "informant"


def total_points(pair: Pair, game: Game) -> tuple[tuple[str, int], ...]:
    points = Counter(dict(pair.points))
    points.update(game.points)
    return tuple(points.items())
