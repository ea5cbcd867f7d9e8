"""Tables that change the beginning or the ending of a word, such as the Welsh mutations."""

from eliza.engine.alike import Alike
from eliza.script.language import Table
from eliza.script.rules import Affix
from eliza.script.settings import Settings


class Tables:
    def __init__(self, tables: tuple[Table, ...], settings: Settings) -> None:
        self._settings, self._alike = settings, Alike(settings.alike)
        self._tables = {settings.key(table.name): table for table in tables}
        self._rows: dict[str, dict[str | Affix, str]] = {}

    def apply(self, names: tuple[str, ...], word: str) -> str:
        """The word, passed through each table in turn. It keeps its capital."""
        for name in map(self._settings.key, names):
            has_capital = self._settings.spelling.keeps_case and word[:1].isupper()
            if not (has_capital and self._tables[name].spare_names):
                changed = self._change(
                    self._rows_of(name), self._settings.lowered(word[0]) + word[1:] if has_capital else word
                )
                word = (
                    changed.upper()
                    if word[1:].isupper()
                    else self._settings.capitalised(changed)
                    if has_capital
                    else changed
                )
        return word

    def _change(self, rows: dict[str | Affix, str], word: str) -> str:
        """A whole word first, then the longest beginning or ending."""
        key = self._plain(word)
        if key in rows:
            return word if self._plain(rows[key]) == key else rows[key]
        for length in range(min(len(key) - 1, _LONGEST), 0, -1):
            for affix in (Affix(key[:length], ending=False), Affix(key[-length:], ending=True)):
                if affix in rows:
                    return self._alike.swap(word, affix, rows[affix])
        return word

    def _rows_of(self, name: str) -> dict[str | Affix, str]:
        if name not in self._rows:
            rows: dict[str | Affix, str] = {}
            for change in self._tables[name].changes:
                old = change.old
                key = self._plain(old) if isinstance(old, str) else old._replace(text=self._plain(old.text))
                rows.setdefault(key, change.new)
            self._rows[name] = rows
        return self._rows[name]

    def _plain(self, word: str) -> str:
        return self._alike.plain(self._settings.spelling.fold(self._settings.spelling.normalise(word)))


_LONGEST = 40  # letters in a beginning or an ending
