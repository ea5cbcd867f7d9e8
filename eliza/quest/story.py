"""Stories: reading one from its file, and refusing one that could not be played fairly."""

import hashlib
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from eliza.quest.errors import QuestError
from eliza.quest.formula import ATOM, Formula, parse
from eliza.quest.language import STORIES, Language, Words, load_language, read_toml, read_words
from eliza.quest.puzzle import Literal, Puzzle
from eliza.quest.solver import Solver
from eliza.quest.table import Table, suggest

MAX_FACTS = 24
MAX_ANSWERS = 32
MAX_PREMISES = 500
MAX_SECONDS = 86_400
DEFAULT_SECONDS = 240
REFUSALS = ("solution", "compound", "unclear")  # what an informant can say in place of a fact

_KEYS = ("format", "language", "title", "text", "question", "question_words", "ignore", "informant", "answers", "facts",
         "hidden", "premises", "sheet", "solution", "seconds")  # fmt: skip


@dataclass(frozen=True)
class Answer:
    text: str
    words: Words


@dataclass(frozen=True)
class Fact:
    question: str
    yes: str
    no: str
    about: Words
    says: Words
    denies: Words
    unless: Words


@dataclass(frozen=True)
class Premise:
    formula: Formula
    text: str


@dataclass(frozen=True)
class Story:
    path: Path
    language: Language
    title: str
    text: str
    question: str
    question_words: Words
    ignore: Words
    answers: Mapping[str, Answer]
    facts: Mapping[str, Fact]
    premises: tuple[Premise, ...]
    sheet: Mapping[str, bool]
    seconds: float
    informant: Path | None

    @property
    def name(self) -> str:
        return self.path.stem

    @cached_property
    def puzzle(self) -> Puzzle:
        return Puzzle(self.answers, self.facts, [premise.formula for premise in self.premises])

    @cached_property
    def solver(self) -> Solver:
        return Solver(self.puzzle)

    @cached_property
    def depth(self) -> int:
        return self.solver.depth(self.puzzle.start)

    @cached_property
    def solution(self) -> str:
        return self.puzzle.open_answers(self.puzzle.after(self.sheet))[0]

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the logic or the sheet, but not with the wording. Logs keep it, so it must stay as it is."""
        formulas = sorted(str(premise.formula) for premise in self.premises)
        sheet = sorted(str(Literal(*entry)) for entry in self.sheet.items())
        return hashlib.sha256("\n".join([*sorted(self.answers), *formulas, *sheet]).encode()).hexdigest()[:12]

    @property
    def impossible(self) -> list[str]:
        """The answers that the premises rule out before any question is asked."""
        return [name for name in self.answers if name not in self.puzzle.open_answers(self.puzzle.start)]

    @property
    def literals(self) -> list[str]:
        """All that may be asked."""
        return [sign + fact for fact in self.facts for sign in ("", "~")]

    @property
    def rules(self) -> list[str]:
        """The premises in words, as both players see them."""
        return [self.language.say("exactly_one"), *(premise.text for premise in self.premises)]

    def statement(self, literal: Literal) -> str:
        fact = self.facts[literal.fact]
        return fact.yes if literal.value else fact.no


def bundled_stories() -> list[Story]:
    """By language, the easiest first."""
    stories = [load_story(path) for path in STORIES.glob("*.toml")]
    return sorted(stories, key=lambda story: (story.language.code, story.depth, story.name))


def stories_to_serve(names: Sequence[str], language: str, encoding: str | None = None) -> list[Story]:
    """The stories named, or else the bundled ones in that language."""
    stories = [load_story(name, encoding) for name in names] or bundled_stories()
    codes = dict.fromkeys(story.language.code for story in stories)
    if not names:
        if language not in codes:
            raise QuestError(f"no bundled story is in {language!r}. {suggest(language, codes)}")
        return [story for story in stories if story.language.code == language]
    if len(codes) > 1:
        raise QuestError(f"a server speaks one language, but these stories are in {' and '.join(codes)}")
    if len({story.name for story in stories}) < len(stories):
        raise QuestError("two of these stories have the same name, and the log could not tell them apart")
    return stories


def load_story(name_or_path: str | Path, encoding: str | None = None) -> Story:
    """The bundled story of that name, or the story in that file. It is consistent and can be solved."""
    bundled = {path.stem: path for path in sorted(STORIES.glob("*.toml"))}
    path = bundled.get(str(name_or_path), Path(name_or_path))
    if not path.suffix and not path.is_file():
        hint = f"Did you mean {path}.toml?" if Path(f"{path}.toml").is_file() else suggest(str(path), bundled)
        raise QuestError(f"{path}: no such file or bundled story. {hint}")
    table = read_toml(path, encoding)
    story = _read(table, path)
    stated_solution = table.choice("solution", story.answers) if "solution" in table else ""
    try:
        _check(story, stated_solution)
    except QuestError as error:
        table.refuse("", str(error))
    return story


def _read(table: Table, path: Path) -> Story:
    table.expect_format(1)
    table.allow(_KEYS)
    language = _language(table, path.parent)
    answers = {name: _answer(entry, language) for name, entry in _entries(table, "answers", 2, MAX_ANSWERS).items()}
    facts = {name: _fact(entry, language) for name, entry in _entries(table, "facts", 1, MAX_FACTS).items()}
    _require_distinct(table, {f"answers.{name}.text": answer.text for name, answer in answers.items()})
    _require_distinct(table, {f"facts.{name}.question": fact.question for name, fact in facts.items()})
    for name, fact in facts.items():
        _require_distinct(table, {f"facts.{name}.yes": fact.yes, f"facts.{name}.no": fact.no})
    atoms = [*answers, *facts, *read_words(table, "hidden", {})]
    if twice := [atom for atom in atoms if atoms.count(atom) > 1]:
        table.refuse("", f"the name {twice[0]} is used twice among the answers, facts and hidden atoms")
    premises = table.tables("premises")
    if not 1 <= len(premises) <= MAX_PREMISES:
        table.refuse("premises", f"a story has from 1 to {MAX_PREMISES}, not {len(premises)}")
    sheet = _allow(table.table("sheet"), facts)
    informant = table.get("informant", str, "")
    return Story(
        path=path,
        language=language,
        title=table.text("title"),
        text=table.text("text"),
        question=table.text("question"),
        question_words=read_words(table, "question_words", language.families),
        ignore=read_words(table, "ignore", language.families),
        answers=answers,
        facts=facts,
        premises=tuple(_premise(entry, atoms) for entry in premises),
        sheet={fact: sheet.get(fact, bool) for fact in facts},
        seconds=table.number("seconds", DEFAULT_SECONDS, 1, MAX_SECONDS),
        informant=path.parent / informant if informant else None,
    )


def _language(table: Table, folder: Path) -> Language:
    code = table.matching("language", r"[A-Za-z-]{2,20}", "a code such as en or pl", "en")
    try:
        return load_language(code.lower(), folder)
    except QuestError as error:
        table.refuse("language", str(error))


def _entries(table: Table, key: str, least: int, most: int) -> dict[str, Table]:
    section = table.table(key)
    _refuse_strays(section, [name for name in section if not section.is_table(name)])
    entries = {name: section.table(name) for name in section}
    if not least <= len(entries) <= most:
        table.refuse(key, f"a story has from {least} to {most}, not {len(entries)}")
    for name in entries:
        if not re.fullmatch(ATOM, name) or name in REFUSALS:
            section.refuse(name, f"a name is made of a to z, then digits or _, and is none of {', '.join(REFUSALS)}")
    return entries


def _allow(section: Table, keys: Collection[str]) -> Table:
    _refuse_strays(section, [key for key in section if key not in keys])
    return section.allow(keys)


def _refuse_strays(section: Table, unexpected: Iterable[str]) -> None:
    """A line added at the end of a file falls into the last [section]."""
    for key in unexpected:
        if key in _KEYS:
            section.refuse(key, "belongs to the whole story: move it above the first [section]")


def _require_distinct(table: Table, texts: Mapping[str, str]) -> None:
    first: dict[str, str] = {}
    for place, text in texts.items():
        if (other := first.setdefault(text.casefold(), place)) != place:
            table.refuse(place, f"the same as {other}, so a player could not tell them apart")


def _answer(entry: Table, language: Language) -> Answer:
    _allow(entry, ["text", "words"])
    return Answer(entry.text("text"), read_words(entry, "words", language.families))


def _fact(entry: Table, language: Language) -> Fact:
    lists = "about", "says", "denies", "unless"
    _allow(entry, ["question", "yes", "no", *lists])
    about, says, denies, unless = (read_words(entry, key, language.families) for key in lists)
    if both := set(says) & set(denies):
        entry.refuse("denies", f"{min(both)!r} is in says as well")
    return Fact(entry.text("question"), entry.text("yes"), entry.text("no"), about, says, denies, unless)


def _premise(entry: Table, atoms: list[str]) -> Premise:
    source = _allow(entry, ["formula", "text"]).text("formula")
    try:
        formula = parse(source)
    except QuestError as error:
        entry.refuse("formula", str(error))
    for atom in formula.atoms():
        if atom not in atoms:
            entry.refuse("formula", f"{atom} is not an answer, a fact or hidden. {suggest(atom, atoms)}")
    return Premise(formula, entry.text("text"))


def _check(story: Story, stated_solution: str) -> None:
    puzzle = story.puzzle
    possible = puzzle.open_answers(puzzle.start)
    if not possible:
        raise QuestError("inconsistent: the premises contradict each other, given that exactly one answer is true")
    if len(possible) == 1:
        raise QuestError(f"nothing to ask: the premises alone entail {possible[0]}")
    if not puzzle.open_answers(puzzle.after(story.sheet)):
        raise QuestError(f"inconsistent: the sheet contradicts the premises, which rule out {_show(_clash(story))}")
    for world in (story.sheet, puzzle.dead_end()):
        if world and len(left := puzzle.open_answers(puzzle.after(world))) > 1:
            raise QuestError(f"cannot be solved: the replies {_show(world)} leave {' and '.join(left)} open")
    if stated_solution and stated_solution != story.solution:
        raise QuestError(f"inconsistent: the solution is given as {stated_solution}, but {story.solution} follows")
    story.solver.model(puzzle.start)  # a story too hard for the solver is refused now, and not after a game


def _clash(story: Story) -> Mapping[str, bool]:
    """A part of a contradictory sheet that is contradictory still, and has nothing to spare."""
    clash = story.sheet
    for spare in story.sheet:
        rest = {fact: value for fact, value in clash.items() if fact != spare}
        if not any(story.puzzle.after(rest)):
            clash = rest
    return clash


def _show(world: Mapping[str, bool]) -> str:
    return ", ".join(str(Literal(fact, value)) for fact, value in world.items())
