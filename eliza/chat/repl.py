"""The chat on a terminal: line editing, history and completion. History is kept in memory alone."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.shortcuts import CompleteStyle

from eliza.chat.commands import COMMANDS, Chat
from eliza.chat.screen import notice, show
from eliza.chat.session import Session
from eliza.library import names
from eliza.terminal import printable, without_escapes
from eliza.workbench.options import counted


def converse(session: Session, *, encoding: str | None, teletype: bool, tracing: bool) -> None:
    """Talk until the user leaves. As in a shell, Ctrl-C drops the line or stops the work, and Ctrl-D leaves."""
    os.environ.setdefault("PROMPT_TOOLKIT_NO_CPR", "1")  # no menu is drawn, so the cursor's row need not be asked for
    if isinstance(sys.stdin, io.TextIOWrapper) and sys.stdin.encoding == "ascii":
        sys.stdin.reconfigure(encoding="utf-8")
    chat = Chat(session, _ask, encoding=encoding, teletype=teletype, tracing=tracing)
    prompt: PromptSession[str] = PromptSession(
        "> ",
        completer=_Completer(chat),
        complete_style=CompleteStyle.READLINE_LIKE,
        complete_while_typing=False,
        enable_suspend=True,
        key_bindings=_whole_escapes(),
    )
    show("(/help lists the commands, and Ctrl-D leaves.)")
    try:
        chat.greet()
    except KeyboardInterrupt:
        show("")
    while not chat.finished:
        try:
            _read_and_handle(prompt, chat)
        except KeyboardInterrupt:
            show("")


def _read_and_handle(prompt: PromptSession[str], chat: Chat) -> None:
    try:
        line = prompt.prompt()
    except KeyboardInterrupt:
        return
    except EOFError:
        with suppress(OSError):  # the terminal may have been closed
            if unsaved := chat.session.unsaved_corrections:
                notice(f"{counted(unsaved, 'correction')} not saved.")
            chat.leave()
        chat.finished = True
    else:  # pasted lines make one input, and bytes that were not text become replacement marks
        chat.handle(without_escapes(line).encode(errors="surrogateescape").decode(errors="replace").replace("\n", " "))


def _whole_escapes() -> KeyBindings:
    """In a paste that the terminal does not mark, the prompt would take ESC for a key and keep the rest of a code."""

    def insert(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("".join(press.data for press in event.key_sequence))

    bindings = KeyBindings()
    for keys in (*(("escape", mark) for mark in "[](\\"), ("c-g",), ("<vt100-mouse-event>",)):  # as colours are read
        bindings.add(*keys)(insert)
    return bindings


def _ask(question: str) -> bool:
    try:
        return PromptSession[str]().prompt(printable(f"{question} [y/N] ")).strip().lower() in ("y", "yes")
    except EOFError:
        return False


class _Completer(Completer):
    """Completes a command, and then its file, script or keyword."""

    def __init__(self, chat: Chat) -> None:
        self._chat = chat

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        name, space, argument = document.text_before_cursor.partition(" ")
        if not name.startswith("/"):
            return
        if not space:
            yield from _starting(name, (f"/{each}{' ' * bool(it.argument)}" for each, it in COMMANDS.items()))
            return
        kind = COMMANDS[name[1:]].completes if name[1:] in COMMANDS else ""
        if kind == "keyword":
            entries = self._chat.session.script.entries
            yield from _starting(argument, ["none", *(it.word.lower() for it in entries if it.is_keyword)])
        if kind == "script":
            yield from _starting(argument, names())
        if kind in ("script", "file"):
            for found in PathCompleter(expanduser=True).get_completions(Document(argument), complete_event):
                if printable(found.display_text) == found.display_text:
                    yield Completion(found.text + "/" * found.display_text.endswith("/"), display=found.display)


def _starting(typed: str, words: Iterable[str]) -> Iterator[Completion]:
    return (Completion(printable(word), -len(typed)) for word in words if word.startswith(typed.lower()))
