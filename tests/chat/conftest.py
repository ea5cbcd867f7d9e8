import os
import re
import signal
import sys

import pexpect
import pytest

SCRIPT = """\
(@settings (version 1) (farewell "So long.") (quit "bye" "see you") (no-match next-key))
(Hello there.)
(@locked ((hurt myself)) (Please call someone.))
(@rewrite (i am = you are (@key am)) (cat nap = nap (@quiet)))
(@words (@key cat) (@set owner) kitten)
(i = you)
(am ((0 you are 0) (Why are you 4?) (Since when are you 4?)))
(my = your 2
    ((0 your dog 0) (What is its name?))
    ((0 your 1 hurts) (@when owner) (Did the cat bite your 3?))
    ((0 your 0) (Your 3?))
    ((0) (Never said.)))
(cat 5 ((0) (Cats are fine.) (NEWKEY)))
(puss (=cat))
(loop ((0) (=again)))
(again ((0) (PRE (1) (=loop))))
(MEMORY my
    (0 your 0 = Earlier you spoke of your 3.) (0 your 0 = Earlier you spoke of your 3.)
    (0 your 0 = Earlier you spoke of your 3.) (0 your 0 = Earlier you spoke of your 3.))
(NONE ((0) (Go on.)))
"""

_CONTROL = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\r")
_READING = "\x1b[?2004h"  # a prompt switches bracketed paste on


@pytest.fixture
def bot(tmp_path):
    (tmp_path / "bot.eliza").write_text(SCRIPT, encoding="utf-8")
    return tmp_path / "bot.eliza"


class Terminal:
    """`eliza chat` in a pseudo-terminal. Each method waits for the next prompt, and gives what was printed."""

    def __init__(self, arguments, folder, env):
        self.child = pexpect.spawn(
            sys.executable,
            ["-m", "eliza", "chat", *map(str, arguments)],
            cwd=folder,
            env={**os.environ, "TERM": "xterm", **env},
            encoding="utf-8",
            timeout=60,
            dimensions=(40, 200),
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
        )
        self.child.delaybeforesend = None
        self.opening = self.wait()

    def wait(self, until=_READING):
        self.child.expect_exact(until)
        self.raw = self.child.before
        assert "Traceback" not in self.raw, self.raw
        return _CONTROL.sub("", self.raw)

    def press(self, keys):
        self.child.send(keys)
        self.wait("\x1b[?2004l")
        return self.wait().strip()

    def type(self, line):
        return self.press(line + "\r")

    def leave(self, keys):
        self.child.send(keys)
        printed = self.wait(pexpect.EOF)
        assert self.child.wait() == 0
        return printed


@pytest.fixture
def terminal(tmp_path):
    """terminal("bot.eliza", EDITOR="…") starts a chat in tmp_path."""
    started = []

    def start(*arguments, **env):
        started.append(Terminal(arguments, tmp_path, env))
        return started[-1]

    yield start
    for each in started:
        each.child.close(force=True)


@pytest.fixture
def chat(bot, terminal):
    return terminal(bot.name)
