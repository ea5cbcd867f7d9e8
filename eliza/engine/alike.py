"""Letters that match alike: a plain letter may be typed for an accented one, but not the other way round."""

from collections.abc import Iterable


class Alike:
    """Works on keys, which are in capitals."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._plain = {accented.upper(): plain.upper() for accented, plain in pairs}
        self._spares_ascii = not any(map(str.isascii, self._plain))

    def __bool__(self) -> bool:
        return bool(self._plain)

    def plain(self, text: str) -> str:
        if self._spares_ascii and text.isascii():
            return text
        for accented, plain in self._plain.items():
            text = text.replace(accented, plain)
        return text

    def is_plain(self, text: str) -> bool:
        return self._plain.keys().isdisjoint(text)

    def stands_for(self, typed: str, written: str) -> bool:
        return all(mine in (its, self._plain.get(its)) for mine, its in zip(typed, written, strict=True))


class Spellings:
    """A set of keys, searched by what may have been typed for them."""

    def __init__(self, alike: Alike, keys: Iterable[str]) -> None:
        self._alike = alike
        self._accented: dict[str, str] = {}  # the keys for each plain spelling, a line each
        if alike:
            text = "\n".join(keys)
            for plain, key in zip(alike.plain(text).split("\n"), text.split("\n"), strict=True):
                if plain != key:
                    self._accented[plain] = f"{self._accented[plain]}\n{key}" if plain in self._accented else key

    def others(self, typed: str) -> list[str]:
        """The keys, other than itself, for which this one may stand."""
        if found := self._accented and self._accented.get(self._alike.plain(typed)):
            return [key for key in found.split("\n") if key != typed and self._alike.stands_for(typed, key)]
        return []
