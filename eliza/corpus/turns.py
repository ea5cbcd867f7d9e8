"""From speakers' turns to exchanges: decides who the bot is, joins a speaker's consecutive turns, and pairs them."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from eliza.corpus.account import Account, listed
from eliza.corpus.model import Exchange, ReadOptions, TranscriptError
from eliza.corpus.names import Role, plain, role_of, roles_of_initials


class Turn(NamedTuple):
    speaker: str
    text: str
    place: str


class Dialogue(NamedTuple):
    """A conversation as a format gives it, with the label that it has in its file, if any."""

    label: str
    exchanges: list[Exchange]


def exchanges_of(turns: list[Turn], options: ReadOptions, account: Account) -> list[Exchange]:
    """Each stretch of the user's speech, with the stretch of the bot's that follows it."""
    roles = _cast(turns, options, account)
    exchanges: list[Exchange] = []
    asked: Turn | None = None
    for role, group in groupby(_spoken(turns, roles, account), key=lambda turn: roles[plain(turn.speaker)]):
        run = list(group)
        said = run[0]._replace(text=" ".join(turn.text for turn in run if turn.text))
        if role is Role.USER:
            asked = said
        elif asked is None:
            account.skip_routinely("opening turns of the bot, which answer nothing", said.place)
        else:
            exchanges += whole([(Exchange(asked.text, said.text), asked.place)], account)
            asked = None
    if asked:
        account.skip("closing turns of the user, which have no reply", asked.place)
    return exchanges


def whole(placed: Iterable[tuple[Exchange, str]], account: Account) -> Iterator[Exchange]:
    """The exchanges that have both sides."""
    for exchange, place in placed:
        if exchange.user and exchange.reply:
            yield exchange
        else:
            account.skip("exchanges with an empty side", place)


def _spoken(turns: list[Turn], roles: dict[str, Role], account: Account) -> Iterator[Turn]:
    for turn in turns:
        role = roles.get(plain(turn.speaker))
        if role is None:
            account.skip("turns of speakers who are neither --user nor --bot", turn.place)
        elif role is Role.SYSTEM:
            account.skip("system and tool turns", turn.place)
        else:
            (account.users if role is Role.USER else account.bots)[turn.speaker] += 1
            yield turn


def _system_answers(turns: list[Turn]) -> bool:
    """Some sets call their bot `System`."""
    runs = groupby(role_of(turn.speaker) is Role.SYSTEM for turn in turns)
    return len(list(runs)) > 3


def _cast(turns: list[Turn], options: ReadOptions, account: Account) -> dict[str, Role]:
    """The role of each speaker, by plain name. One who has none is left out on the user's orders."""
    spellings = {plain(turn.speaker): turn.speaker for turn in turns}
    flagged = {plain(name): Role.USER for name in options.user} | {plain(name): Role.BOT for name in options.bot}
    named = {name: flagged[name] for name in spellings if name in flagged}
    known = {name: role for name in spellings if name not in named and (role := role_of(name))}
    system = {name: role for name, role in known.items() if role is Role.SYSTEM}
    others = [name for name in spellings if name not in named and name not in system]

    if len(set(named.values())) == 2:
        return named | system
    if named:
        opposite = Role.USER if Role.BOT in named.values() else Role.BOT
        if options.user and options.bot and len(others) > 1:
            return known | named
        # Naming the client as the bot turns the therapist into the user.
        return dict.fromkeys(others, opposite) | (known if opposite in known.values() else system) | named

    roles = known | roles_of_initials(others)
    if not roles and len(others) == 2 and "t" in others and max(map(len, others)) > 1:
        account.assume("conversations where T was taken for the therapist (else give --bot NAME)", turns[0].place)
        roles = {"t": Role.BOT}
    unknown = [name for name in others if name not in roles]
    missing = {Role.USER, Role.BOT} - set(roles.values())
    if len(unknown) == len(missing) == 1:
        return roles | {unknown[0]: missing.pop()}
    if len(others) <= 1 and not (system and _system_answers(turns)):  # a monologue has no exchange
        return dict.fromkeys(others, Role.USER) | roles
    if missing:
        raise TranscriptError(
            f"{turns[0].place}: cannot tell who the bot is. The speakers are {listed(spellings.values())}. "
            "Name the one whose replies count with --bot NAME."
        )
    if unknown:
        place = next(turn.place for turn in turns if plain(turn.speaker) == unknown[0])
        raise TranscriptError(
            f"{place}: cannot tell whose side {listed([spellings[unknown[0]]])} is on. The speakers are "
            f"{listed(spellings.values())}. Give --bot NAME to make everyone else the user, or both --bot NAME and "
            "--user NAME to leave everyone else out. Each flag can be repeated."
        )
    return roles
