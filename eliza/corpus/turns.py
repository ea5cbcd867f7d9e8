"""From speakers' turns to exchanges: decides who the bot is, joins a speaker's consecutive turns, and pairs them."""

from collections.abc import Iterator
from itertools import groupby

from eliza.corpus.model import Dialogue, Exchange, TranscriptError, Turn
from eliza.corpus.names import NOTES, Role, plain, role_of, roles_of_initials
from eliza.corpus.reading import Reading, listed
from eliza.files import normalise
from eliza.terminal import without_escapes


def dialogue_of(turns: list[Turn], reading: Reading, label: str = "", roles: dict[str, Role] | None = None) -> Dialogue:
    """Each stretch of the user's speech, with the stretch of the bot's that follows it."""
    roles = roles or _cast(turns, reading)
    exchanges: list[Exchange] = []
    asked: Turn | None = None
    for role, group in groupby(_spoken(turns, roles, reading), key=lambda turn: roles[plain(turn.speaker)]):
        run = list(group)
        said = run[0]._replace(text=" ".join(filter(None, (tidy(turn.text) for turn in run))))
        if role is Role.USER:
            asked = said
        elif asked is None:
            reading.routine["opening turns of the bot, which answer nothing"].append(said.place)
        elif asked.text and said.text:
            exchanges.append(Exchange(asked.text, said.text))
        else:
            reading.skip("exchanges with an empty side", asked.place)
        asked = asked if role is Role.USER else None
    if asked:
        reading.skip("closing turns of the user, which have no reply", asked.place)
    return Dialogue(label, exchanges)


def tidy(text: str) -> str:
    return normalise(without_escapes(text)).strip()


def _spoken(turns: list[Turn], roles: dict[str, Role], reading: Reading) -> Iterator[Turn]:
    for turn in turns:
        role = roles.get(plain(turn.speaker))
        if role is None:
            reading.skip("turns of speakers who are neither --user nor --bot", turn.place)
        elif role is Role.SYSTEM:
            reading.skip("private notes" if plain(turn.speaker) in NOTES else "system and tool turns", turn.place)
        else:
            reading.speakers[role.value][turn.speaker] += 1
            if role is Role.BOT:
                reading.replying[turn.speaker] = None
            yield turn


def _cast(turns: list[Turn], reading: Reading) -> dict[str, Role]:
    """The role of each speaker, by plain name. One who has none is left out on the user's orders."""
    options, spellings = reading.options, {plain(turn.speaker): turn.speaker for turn in turns}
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
        reading.assume("conversations where T was taken for the therapist (else give --bot NAME)", turns[0].place)
        roles = {"t": Role.BOT}
    unknown = [name for name in others if name not in roles]
    missing = {Role.USER, Role.BOT} - set(roles.values())
    if len(unknown) == len(missing) == 1:
        return roles | {unknown[0]: missing.pop()}
    system_answers = len(list(groupby(plain(turn.speaker) in system for turn in turns))) > 3  # some call their bot so
    if (len(others) <= 1 and not system_answers) or (options.bot and not roles):  # a monologue, or a talk with no bot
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
