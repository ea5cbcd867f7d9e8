"""The rows of an included list, looked up by their first cell. A row becomes a rule only when its word is typed."""

from eliza.script.language import Include, Rewrite, WordList, word_or_affix
from eliza.script.settings import Settings

_BETWEEN = "\udfff"  # half a character, which no text holds


class Column:
    """A word that heads a row carries `mark`. Phrases, stems and endings are few, and are rules from the start."""

    def __init__(self, include: Include, word_list: WordList, settings: Settings) -> None:
        self.mark = f"list:{include.name} {include.columns}"
        self._rewrites = len(include.columns) > 1
        self._old, self._new = old, new = include.columns[0] - 1, include.columns[-1] - 1
        rows = [row for row in word_list.rows if len(row) > old and len(row) > new and row[old] and row[new]]
        rows.reverse()  # so that the first of two rows for one word is kept
        cells = _BETWEEN.join([row[old] for row in rows])  # one long text is folded far faster than many short ones
        keys = settings.spelling.fold(settings.spelling.normalise(cells)).split(_BETWEEN)
        self.words = dict(zip(keys, rows, strict=False))
        is_one_word = settings.spelling.is_one_word
        unusual = [key for key in self.words if not is_one_word(key)]
        self.unusual = [self._rule(self.words.pop(key)) for key in reversed(unusual)]

    def rule_for(self, key: str) -> Rewrite:
        return self._rule(self.words[key])

    def _rule(self, row: list[str]) -> Rewrite:
        phrase, becomes = (tuple(map(word_or_affix, row[column].split())) for column in (self._old, self._new))
        return Rewrite(phrase, becomes if self._rewrites else None)
