"""`eliza quest`: QuestGen, the detective game of yes/no questions."""

import json
import random
import time
from collections.abc import Iterable
from contextlib import closing
from itertools import islice
from pathlib import Path

import click

from eliza.errors import ElizaError
from eliza.files import write_text
from eliza.quest import analysis, narration, terminal
from eliza.quest.cues import without_cues
from eliza.quest.errors import QuestError
from eliza.quest.export import transcripts
from eliza.quest.game import SCRIPT, Mode, new_game, new_id
from eliza.quest.informant import informant_for, misreadings, write_script
from eliza.quest.log import Played, append_game, prepare_log, read_logs
from eliza.quest.server.lobby import Lobby, Rules
from eliza.quest.server.store import Store
from eliza.quest.story import MAX_SECONDS, bundled_stories, load_story, stories_to_serve
from eliza.terminal import printable

_FILE = click.Path(dir_okay=False, path_type=Path)
_encoding = click.option("--encoding", help="The code page of files that are not Unicode, such as cp1250.")
_force = click.option("--force", is_flag=True, help="Replace files that exist.")
_seconds = click.option("--seconds", type=click.IntRange(1, MAX_SECONDS), help="A time limit in place of the story's.")
_mode = click.option(
    "--mode", type=click.Choice(Mode, case_sensitive=False), default="competitive", show_default=True, help="Scoring."
)
_logs = click.argument("logs", metavar="LOG...", nargs=-1, required=True, type=_FILE)
_own_stories = click.option("--story", "own", metavar="FILE", multiple=True, help="A story that is not bundled.")


@click.group()
def command() -> None:
    """Play and study QuestGen, the detective game of yes/no questions.

    A STORY is a file, or a name from `eliza quest stories`.
    """


@command.command()
def stories() -> None:
    """List the bundled stories."""
    rows = [(each.name, each.language.code, each.depth, len(each.facts), each.title) for each in bundled_stories()]
    _echo(analysis.columns([("Name", "Language", "Depth", "Facts", "Title"), *rows]))


@command.command()
@click.argument("names", metavar="STORY...", nargs=-1, required=True)
@_encoding
def check(names: tuple[str, ...], encoding: str | None) -> None:
    """Refuse a story that is inconsistent or cannot be solved."""
    faulty = False
    for name in names:
        try:
            story = load_story(name, encoding)
            for answer in story.impossible:
                _warn(f"{name}: answers.{answer}: the premises alone rule it out")
            for misreading in misreadings(story, informant_for(story)):
                _warn(f"{name}: {misreading}. Add words to its about, says or denies")
            if keys := story.language.untranslated:
                _warn(f"{name}: {story.language.code}.toml lacks wording, so English is shown for: {', '.join(keys)}")
            _echo([f"{name}: consistent, and solved at depth {story.depth}"])
        except ElizaError as error:
            click.ClickException(printable(str(error))).show()
            faulty = True
    if faulty:
        raise SystemExit(1)


@command.command()
@click.argument("name", metavar="STORY")
@click.option("--all", "every", is_flag=True, help="Print every optimal scenario.")
@click.option("--limit", type=click.IntRange(1, 10**9), default=100, show_default=True, help="The most for --all.")
@_encoding
def solve(name: str, every: bool, limit: int, encoding: str | None) -> None:
    """Print an optimal e-scenario as a tree."""
    story = load_story(name, encoding)
    say = story.language.say
    _echo([f"{story.question}  [?{{{', '.join(story.answers)}}}]", say("depth", depth=story.depth)])
    scenarios = story.solver.scenarios(story.puzzle.start)
    number = 0
    for number, scenario in enumerate(islice(scenarios, limit if every else 1), start=1):
        _echo(["", say("scenario", number=number)] if every else [""])
        _echo(narration.tree(story, scenario))
    if every:
        _echo(["", say("more_scenarios" if next(scenarios, None) else "scenarios", count=number)])


@command.command()
@click.argument("name", metavar="[STORY]", default="arsen")
@click.option("--informant", "script", metavar="SCRIPT", help="An edited or evolved informant.")
@click.option("--log", type=_FILE, help="Add the game to this file.")
@click.option("--player", default="", help="A name for the log, which groups one player's games.")
@_seconds
@_mode
@_encoding
def play(
    name: str, script: str | None, log: Path | None, player: str, seconds: int | None, mode: Mode, encoding: str | None
) -> None:
    """Be the detective, with a script as the informant. STORY is arsen by default."""
    story = load_story(name, encoding)
    informant, console = informant_for(story, script), terminal.Console()
    if log:
        prepare_log(log)
    game = new_game(story, player or new_id(), player, SCRIPT, mode, seconds, time.time())
    game = terminal.play(story, informant, game, console)
    if log:
        try:
            game = terminal.explain(story, game, console) if game.turns else game
        finally:
            append_game(log, game)


@command.command()
@click.argument("name", metavar="STORY")
@click.option("--out", "-o", type=_FILE, help="Write it here, and not to standard output.")
@click.option("--plain", is_flag=True, help="Use the facts' wordings alone, and not the story's lists of words.")
@_force
@_encoding
def informant(name: str, out: Path | None, plain: bool, force: bool, encoding: str | None) -> None:
    """Write a story's informant, an ELIZA script to edit or evolve."""
    story = load_story(name, encoding)
    text = write_script(without_cues(story) if plain else story)
    if out:
        write_text(out, text, overwrite=force)
    else:
        click.echo(printable(text), nl=False)


@command.command()
@click.argument("names", metavar="[STORY]...", nargs=-1)
@click.option("--language", default="en", show_default=True, help="With no STORY, serve all the bundled ones in it.")
@click.option("--database", type=_FILE, default="quest.db", show_default=True, help="Where the games are kept.")
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 opens the game to your network.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free one.")
@click.option("--informant", "scripts", metavar="STORY=SCRIPT", multiple=True, help="An edited or evolved informant.")
@click.option(
    "--wait", type=click.IntRange(0), default=15, show_default=True, help="Seconds before a script is offered."
)
@_seconds
@_mode
@_encoding
def serve(
    names: tuple[str, ...],
    language: str,
    database: Path,
    host: str,
    port: int,
    scripts: tuple[str, ...],
    wait: int,
    seconds: int | None,
    mode: Mode,
    encoding: str | None,
) -> None:
    """Start the two-player game in a browser. Each pair plays the stories in order."""
    try:
        from eliza import serving
        from eliza.quest.server.app import Site
    except ModuleNotFoundError as error:
        raise QuestError(f'the server needs {error.name}. In the project\'s folder: pip install ".[quest]"') from error
    served = stories_to_serve(names, language, encoding)
    chosen = _scripts_by_story(scripts, [story.name for story in served])
    informants = {story.name: informant_for(story, chosen.get(story.name)) for story in served}
    with serving.listen(host, port) as listener, closing(Store(database)) as store:
        lobby = Lobby(Rules(served, informants, mode, seconds, wait), store, random.SystemRandom(), time.time())
        site, address = Site(lobby), serving.address(host, listener)
        _echo([f"QuestGen is at {address} and keeps its games in {database}. Ctrl-C stops it."])
        serving.run(site.app, listener, before_shutdown=site.release_polls)


@command.command()
@_logs
@click.option("--csv", "games_file", type=_FILE, help="Write a table with a row for each game.")
@click.option("--questions-csv", "questions_file", type=_FILE, help="Write a table with a row for each question.")
@click.option("--json", "as_json", is_flag=True, help="Print the statistics as JSON.")
@_own_stories
@_force
@_encoding
def analyse(
    logs: tuple[Path, ...],
    games_file: Path | None,
    questions_file: Path | None,
    as_json: bool,
    own: tuple[str, ...],
    force: bool,
    encoding: str | None,
) -> None:
    """Classify each game's path and verdict, and print the statistics.

    A LOG comes from `play --log`, or is the server's database.
    """
    games = analysis.judge_all(_read(logs, own, encoding))
    tables = ((games_file, analysis.game_rows), (questions_file, analysis.question_rows))
    _write([(path, analysis.as_csv(rows(games))) for path, rows in tables if path], logs, force)
    _echo([json.dumps(analysis.summary(games), indent=2)] if as_json else analysis.report(games))


@command.command()
@_logs
@click.option(
    "--out", "-o", type=click.Path(path_type=Path), help="A folder for one STORY.jsonl each, or a .jsonl file."
)
@click.option("--only", metavar="NAME", help="Export this story's games alone.")
@click.option("--rewordings", is_flag=True, help="Give a question that the script missed the fact of the next one.")
@_own_stories
@_force
@_encoding
def export(
    logs: tuple[Path, ...],
    out: Path | None,
    only: str | None,
    rewordings: bool,
    own: tuple[str, ...],
    force: bool,
    encoding: str | None,
) -> None:
    """Write the questions and their facts as transcripts for `eliza evolve`."""
    texts = transcripts(_read(logs, own, encoding, only), rewordings=rewordings)
    if not texts:
        raise QuestError(f"no question{f' about {only}' if only else ''} is labelled in {', '.join(map(str, logs))}")
    if out and out.suffix.lower() != ".jsonl":
        out.mkdir(parents=True, exist_ok=True)
        _write([(out / f"{name}.jsonl", text) for name, text in texts.items()], logs, force)
    elif len(texts) > 1:
        raise QuestError(f"each story has its own informant: give --out FOLDER, or --only one of {', '.join(texts)}")
    elif out:
        _write([(out, "".join(texts.values()))], logs, force)
    else:
        click.echo(printable("".join(texts.values())), nl=False)


def _scripts_by_story(options: Iterable[str], names: list[str]) -> dict[str, str]:
    chosen = {}
    for option in options:
        name, _, script = option.partition("=") if "=" in option or len(names) > 1 else (names[0], "", option)
        if name not in names or not script:
            raise QuestError(f"--informant {option}: expected STORY=SCRIPT, where STORY is one of {', '.join(names)}")
        chosen[name] = script
    return chosen


def _read(logs: tuple[Path, ...], own: Iterable[str], encoding: str | None, only: str | None = None) -> list[Played]:
    return read_logs(logs, [load_story(path, encoding) for path in own], _warn, encoding, only)


def _write(files: list[tuple[Path, str]], logs: Iterable[Path], force: bool) -> None:
    """All of the files or none, and never over a log."""
    taken = {log.resolve() for log in logs}
    for path, _ in files:
        if path.resolve() in taken:
            raise QuestError(f"{path}: is named twice, so nothing is written")
        if path.exists() and not force:
            raise QuestError(f"{path}: already exists. Give --force to replace it")
        taken.add(path.resolve())
    for path, text in files:
        write_text(path, text, overwrite=force)
        click.echo(printable(f"Wrote {path}"), err=True)


def _echo(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(printable(line))


def _warn(message: str) -> None:
    click.echo(f"Warning: {printable(message)}", err=True)
