"""What the chat does with a typed line: a command, a quit word, or a turn."""

import os
import re
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from eliza.chat import editor, faults
from eliza.chat.explain import clipped, explain, state_rows, table
from eliza.chat.limits import Watch, within_limit
from eliza.chat.safeguards import NO_SAFEGUARDS, is_historical
from eliza.chat.screen import notice, say, show
from eliza.chat.session import ChatError, Session
from eliza.chat.why import why
from eliza.corpus import load_saved
from eliza.engine.state import StateError
from eliza.errors import ElizaError
from eliza.library import load, locate, names
from eliza.script.faults import ScriptError, nearest, shown
from eliza.script.note import file_of
from eliza.terminal import printable
from eliza.workbench.options import counted
from eliza.workbench.parts import path_of

MAX_LISTED = 20  # memories


class Chat:
    """`ask` puts a yes-or-no question to the user. `finished` turns true when the user has left."""

    def __init__(
        self, session: Session, ask: Callable[[str], bool], *, encoding: str | None, teletype: bool, tracing: bool
    ) -> None:
        self.session, self.finished = session, False
        self._ask, self._encoding, self._teletype = ask, encoding, teletype
        self._watch, self._tracing = Watch(), tracing
        self._warned = False

    def greet(self) -> None:
        self._warn_once()
        if greeting := self.session.script.greeting:
            say(greeting, teletype=self._teletype)

    def handle(self, line: str) -> None:
        try:
            if found := re.fullmatch(r"(?s)\s*/([^\W\d]+|\?)(?:\s+(.*))?", line):
                self._command(found[1].lower(), (found[2] or "").strip())
            elif self.session.script.settings.spelling.normalise(line).strip() == "EDIT":
                self.edit()
            elif self.session.conversation.is_quit(line):
                self._part(line)
            elif line.strip():
                self._turn(line)
        except ScriptError as error:
            show(faults.describe(error, self._encoding))
        except ElizaError as error:
            show(str(error))

    def leave(self) -> None:
        self.finished = True
        for farewell in self.session.script.settings.farewell[:1]:
            say(farewell, teletype=self._teletype)

    def _warn_once(self) -> None:
        if not self._warned and is_historical(self.session.script, self.session.path, self._encoding):
            self._warned = True
            notice(NO_SAFEGUARDS)

    def _part(self, line: str) -> None:
        """Leave on a quit word. A script that was waiting for an answer, and has a reply to this, says that last."""
        trace = self.session.conversation.copy().trace(line)
        is_awaited = trace.source.kind == "keyword" and trace.keystack == (trace.expected,)
        if not is_awaited and trace.source.kind != "locked":
            self.quit()
        elif self._may_drop_talk():
            self.finished = True
            self._turn(line)

    def _command(self, name: str, argument: str) -> None:
        command = COMMANDS.get(_ALIASES.get(name, name))
        if command is None:
            hint = nearest(f"/{name}", (f"/{each}" for each in COMMANDS))
            raise ChatError(f"There is no command /{shown(name)}; {hint or '/help lists them.'}")
        needed = command.argument and not command.argument.startswith("[")
        if (needed and not argument) or (argument and not command.argument):
            raise ChatError(f"Usage: /{name} {command.argument}".rstrip() + f"  ({command.summary})")
        command.run(self, *[argument] * bool(command.argument))

    def _turn(self, line: str) -> None:
        trace = self.session.take_turn(within_limit(line))
        self._watch.after_turn(self.session.conversation)
        say(trace.reply, teletype=self._teletype)
        if self._tracing:
            self._show_trace()

    def _show_trace(self) -> None:
        if last := self.session.last_traced():
            show(explain(last[0], last[1].script, len(self.session.conversation.memories)))

    def _may_drop_talk(self) -> bool:
        unsaved = self.session.unsaved_corrections
        return not unsaved or self._ask(
            f"{counted(unsaved, 'correction')} not saved; /save would keep the work. Go on?"
        )

    def _open(self, name: str | Path) -> Session:
        return Session(load(name, encoding=self._encoding, warn=notice), locate(name))

    def _begin(self, session: Session) -> bool:
        if agreed := self._may_drop_talk():
            self.session, self._watch = session, Watch()
        return agreed

    def help(self) -> None:
        for name, command in COMMANDS.items():
            show(f"  {f'/{name} {command.argument}':<21} {command.summary}")
        show("Tab completes, the arrow keys recall lines, Ctrl-C drops a line and Ctrl-D leaves.")
        show("Nothing that you type is written to disk unless you /save it.")

    def trace(self, setting: str) -> None:
        if setting.lower() not in ("", "on", "off"):
            raise ChatError("Usage: /trace [on|off]")
        self._tracing = setting.lower() == "on" if setting else not self._tracing
        if self._tracing:
            self._show_trace()
        show("Tracing is on; /trace again turns it off." if self._tracing else "Tracing is off.")

    def why(self, word: str) -> None:
        if not (last := self.session.last_traced()):
            raise ChatError("There is no reply to explain yet. Say something first.")
        show(why(word, last[0], last[1].script))

    def flags(self) -> None:
        talk = self.session.conversation
        rows = state_rows(talk.script, talk.flags, talk.slots, talk.events, self.session.expecting)
        show(table(rows) or "No flag is set, and no slot is filled.")

    def memory(self) -> None:
        talk = self.session.conversation
        rows = [(f"memory {number}", memory) for number, memory in enumerate(talk.memories[:MAX_LISTED], 1)]
        if (more := len(talk.memories) - MAX_LISTED) > 0:
            rows.append(("...", f"{more:,} more"))
        rows += state_rows(talk.script, frozenset(), talk.slots, (), "")
        show(table(rows) or "No memory is waiting, and no slot is filled.")

    def undo(self) -> None:
        exchange = self.session.undo()
        show(f'Took back "{clipped(exchange.user)}"{" and its correction" * exchange.taught}.')

    def teach(self, reply: str) -> None:
        if not (reply := printable(reply).strip()):
            raise ChatError("The reply holds no text, so nothing was noted.")
        exchange = self.session.teach(reply)
        show(f'Noted as the reply to "{clipped(exchange.user)}". /save keeps it for `eliza evolve`.')

    def save(self, name: str) -> None:
        session = self.session
        file = _path(name) if name else session.file or editor.free_name("chat", ".jsonl")
        own = session.file is not None and os.path.realpath(file) == os.path.realpath(session.file)
        if os.path.isdir(file):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
            raise ChatError(f"{file} is a folder. Name a file, such as {file / 'chat.jsonl'}.")
        taken = os.path.lexists(file)
        if taken and not own and not self._ask(f"{file} already exists. Replace it?"):
            raise ChatError("Nothing was saved.")
        session.save(file, overwrite=taken)
        show(f"Saved {counted(len(session.turns), 'turn')} to {file}.")
        if any(turn.exchange.taught for turn in session.turns):
            script = session.bundled_name or str(session.path)
            show(
                "To learn from it: " + shlex.join(["eliza", "evolve", str(file), "--from", script, "--out", "evolved"])
            )

    def resume(self, name: str) -> None:
        file = _path(name)
        saved = load_saved(file)
        state = saved.state if isinstance(saved.state, dict) else {}
        own = self._saved_script(state.get("script"))
        session = own or Session(self.session.script, self.session.path)
        try:
            session.restore(file, saved.exchanges, state.get("conversation"))
        except StateError as error:
            raise ChatError(f"{file}: {error}") from error
        if self._begin(session):
            script = session.bundled_name or session.path
            if own and session.differs_from_saved(state.get("digest")):
                notice(f"the script {script} has changed since this talk was saved. The talk goes on with the new one.")
            show(f"Resumed {counted(len(session.turns), 'turn')} with {script}.")
            self._warn_once()
            for exchange in saved.exchanges[-1:]:
                show(f"> {clipped(exchange.user)}")
                say(exchange.reply)

    def _saved_script(self, name: object) -> Session | None:
        """A new talk with the script that a saved one names, if that still loads."""
        if not isinstance(name, str):
            return None
        path = names().get(name, name)
        try:
            if os.path.isfile(path):  # noqa: PTH113
                return self._open(path)
        except ScriptError:
            pass
        notice(f"the talk was saved with {clipped(name)}, which is gone or faulty, so the present script goes on.")
        return None

    def reset(self) -> None:
        if self._begin(Session(self.session.script, self.session.path)):
            show("Starting afresh.")
            self.greet()

    def script(self, name: str) -> None:
        if not name:
            show(f"This is {self.session.bundled_name or self.session.path}. By name: {', '.join(names())}.")
        elif self._begin(self._open(_path(name))):
            self.greet()

    def edit(self) -> None:
        program, session = editor.find_editor(), self.session
        if name := session.bundled_name:
            session.path = editor.private_copy(session.path, self._encoding)
            show(f"{name} stays as it is: you are editing a copy, {session.path}.")
        last = session.last_traced()
        try:
            line = editor.line_of(last[0].source if last else None, load(session.path, encoding=self._encoding))
        except ScriptError as error:
            line = error.line or 1
        if status := editor.run_editor(program, Path(path_of(session.path, file_of(line))), line):
            notice(f"the editor ended with status {status}.")
        self.reload()

    def reload(self) -> None:
        path = self.session.path
        try:
            self.session.use(load(path, encoding=self._encoding, warn=notice))
        except ScriptError as error:
            show(faults.describe(error, self._encoding))
            show(f"{path} is left as you saved it, and the talk goes on with the script as it was. /edit mends it.")
        else:
            show(f"START ({path} is read in, and memories are kept)")  # the paper's ELIZA types START after EDIT

    def quit(self) -> None:
        if self._may_drop_talk():
            self.leave()


class Command(NamedTuple):
    """An argument in square brackets is optional. `completes` says what Tab offers for it."""

    run: Callable[..., None]
    argument: str
    summary: str
    completes: Literal["", "file", "script", "keyword"] = ""


COMMANDS = {
    "help": Command(Chat.help, "", "list the commands"),
    "trace": Command(Chat.trace, "[on|off]", "show why each reply came"),
    "why": Command(Chat.why, "[WORD]", "say why that keyword or cued entry won or lost the last turn", "keyword"),
    "flags": Command(Chat.flags, "", "show the flags and slots, the last events, and what is expected"),
    "memory": Command(Chat.memory, "", "show the memories that wait, and the slots"),
    "undo": Command(Chat.undo, "", "take the last turn back"),
    "teach": Command(Chat.teach, "BETTER REPLY", "record what the last reply should have been"),
    "save": Command(Chat.save, "[FILE]", "write the talk, for /resume or `eliza evolve`", "file"),
    "resume": Command(Chat.resume, "FILE", "go on with a saved talk", "file"),
    "reset": Command(Chat.reset, "", "start afresh"),
    "script": Command(Chat.script, "[NAME]", "start afresh with another script, or list them", "script"),
    "edit": Command(Chat.edit, "", "open the script at the rule that last fired; also EDIT"),
    "reload": Command(Chat.reload, "", "read the script's file again, and go on"),
    "quit": Command(Chat.quit, "", "leave"),
}
_ALIASES = {"?": "help", "exit": "quit"}


def _path(typed: str) -> Path:
    """A name may hold spaces as it stands, or be quoted as a terminal quotes a file that is dropped on it."""
    quoted = len(typed) > 2 and typed[0] == typed[-1] and typed[0] in "'\""
    return Path(os.path.expanduser(typed[1:-1] if quoted else typed))  # noqa: PTH111 - Path raises on an unknown user
