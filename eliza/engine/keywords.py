"""An entry's rules, made ready to run when it is first taken off the keystack."""

from collections.abc import Sequence

from eliza.engine.decomposition import Decomposition
from eliza.engine.directory import Directory
from eliza.engine.trace import Kind, Source
from eliza.script.model import Script
from eliza.script.rules import Link, Rule
from eliza.script.settings import Settings

NONE_KEY = "\0none"  # which no word can be


class Transformation:
    """A rule, and where it stands. A conversation keeps its cursor under `name`."""

    def __init__(self, rule: Rule, settings: Settings, kind: Kind, word: str, index: int) -> None:
        self.rule, self.actions, self._settings, self._source = rule, rule.actions, settings, (kind, word, index)
        self.name = f"{kind} {index} {settings.key(word)}".rstrip()
        self.sources: list[Source | None] = [None] * len(rule.actions)  # each is filled by `locate`
        self.decomposition: Decomposition | None = None  # until `compile`

    def compile(self) -> Decomposition:
        self.decomposition = Decomposition(self.rule.pattern, self._settings)
        return self.decomposition

    def locate(self, action: int) -> Source:
        source = self.sources[action] = Source(*self._source, action, self.actions[action].note.line)
        return source


class Keyword:
    __slots__ = ("is_memory", "link", "rules", "word")

    def __init__(self, word: str, rules: Sequence[Transformation], link: Link | None = None) -> None:
        self.word, self.rules, self.link, self.is_memory = word, rules, link, False


class Keywords(dict[str, Keyword]):
    """By key, or by a link's spelling of it. It holds nothing that belongs to a conversation."""

    def __init__(self, script: Script, directory: Directory) -> None:
        self._settings, self._directory = script.settings, directory
        self[NONE_KEY] = Keyword("NONE", [Transformation(script.none, self._settings, "none", "", 0)])
        pairs = script.memory.rules if script.memory else ()
        self.memory = [Transformation(rule, self._settings, "memory", "", index) for index, rule in enumerate(pairs)]
        if script.memory:
            self[script.memory.word].is_memory = True

    def __missing__(self, word: str) -> Keyword:
        key = self._settings.key(word)
        if key not in self:
            entry = self._directory.find(key)
            if entry is None:
                raise KeyError(f"{key} is not a keyword: a script that was built in code must pass eliza.validate")
            rules = [Transformation(it, self._settings, "keyword", entry.word, at) for at, it in enumerate(entry.rules)]
            self[key] = Keyword(entry.word, rules, entry.link)
        return self.setdefault(word, self[key])
