"""The script that is being served, taken up afresh whenever one of its files changes."""

import asyncio
from pathlib import Path

from eliza import Conversation, ElizaError, Script, parse
from eliza.library import locate, open_script
from eliza.web.notices import tell

POLL_SECONDS = 0.5

Stamp = tuple[int, int, int] | None


class LiveScript:
    """`fault` says why the files as they stand are not the script being served, and is empty if they are."""

    def __init__(self, name: str, encoding: str | None = None) -> None:
        self.path, self.encoding = locate(name).absolute(), encoding
        self.name, self.fault = self.path.stem, ""
        self._read_at: dict[Path, Stamp] = {}
        self.script = self._read()

    async def watch(self) -> None:
        """A change is taken up once the files have stood still between two looks, so none is read half-written."""
        before = self._read_at
        while True:
            await asyncio.sleep(POLL_SECONDS)
            now = {path: _stamp(path) for path in self._read_at}
            if now == before != self._read_at:
                await asyncio.to_thread(self._reload)
            before = now

    def _reload(self) -> None:
        try:
            self.script, self.fault = self._read(), ""
            tell(f"{self.path.name} has changed, and the new script now answers.")
        except ElizaError as error:
            self.fault = str(error)
            tell(f"{self.path.name} has changed, but is faulty, so the old script still answers. {error}")

    def _read(self) -> Script:
        self._read_at = {self.path: _stamp(self.path)}
        file = open_script(self.path, encoding=self.encoding, warn=tell)

        def read_included(name: str) -> str:
            path = self.path.resolve().parent / name
            self._read_at[path] = _stamp(path)
            return file.read_list(name)

        script = parse(file.text, str(self.path), read_list=read_included, warn=tell)
        Conversation(script).reply("")  # so that no visitor waits while its tables are built
        return script


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
