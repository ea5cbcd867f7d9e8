import json
import os
import subprocess
import sys

import pytest

from eliza.chat.limits import MAX_INPUT
from eliza.chat.screen import MAX_REPLY

C_LOCALE = {"LANG": "C", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def start(bot):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    env = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    return subprocess.Popen([sys.executable, "-m", "eliza", "chat", bot], env=env, **pipes)


def test_no_greeting_command_or_quit_word(cli, bot, tmp_path):
    done = cli("chat", bot, input="/save a.jsonl\nEDIT\nbye\n/quit\n\nI am sad")
    assert (done.returncode, done.stdout, done.stderr) == (0, "Go on.\n" * 5 + "Why are you sad?\n", "")
    assert list(tmp_path.iterdir()) == [bot]


def test_no_input_gives_no_output(cli, bot):
    done = cli("chat", bot)
    assert (done.returncode, done.stdout) == (0, "")


def test_a_reply_comes_before_the_next_line_is_sent(bot):
    with start(bot) as chat:
        for line, reply in ((b"\n", b"Go on.\n"), (b"I am here\n", b"Why are you here?\n")):
            chat.stdin.write(line)
            chat.stdin.flush()
            assert chat.stdout.readline() == reply


def test_a_reader_that_leaves_ends_the_chat_quietly(bot):
    with start(bot) as chat:
        chat.stdout.close()
        assert chat.communicate(b"hello\n" * 100)[1] == b""


def test_any_bytes_give_one_plain_line_each(cli, bot):
    odd = [b"\x1b[2J\x1b[31mred", b"\x1b]0;title\x07", "a\u2028b\x85c\u202ed\x9b".encode(), b"\xed\xa0\x80", b"\xc3"]
    lines = [b"\xff\xfe bad", *(b"I am a%sb" % each for each in odd + [bytes([n]) for n in range(256) if n != 10])]
    done = cli("chat", bot, input=b"\n".join(lines))
    assert done.returncode == 0
    assert len(done.stdout.splitlines()) == done.stdout.count("\n") == len(lines)
    assert done.stdout.replace("\n", "").isprintable()
    assert done.stderr.count("Note:") == 1
    assert "line 1 is not UTF-8" in done.stderr


@pytest.mark.parametrize("env", [{}, C_LOCALE], ids=["utf-8", "C"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1250"])
def test_input_as_it_is_really_saved(cli, bot, encoding, env):
    flags = ["--encoding", encoding] * (encoding == "cp1250")
    done = cli("chat", bot, *flags, input="I am w Łodzi\r\nI am żółty\r\n".encode(encoding), env=env)
    assert (done.stdout, done.stderr) == ("Why are you w Łodzi?\nSince when are you żółty?\n", "")


@pytest.mark.parametrize("size", [1_000_000, MAX_INPUT, 3 * MAX_INPUT + 5])
def test_a_locked_phrase_is_found_at_the_end_of_a_huge_line(cli, bot, size):
    line = ("x" * 49 + " ") * (size // 50 + 1) + "so I hurt myself"
    done = cli("chat", bot, input=line[-size:] + "\nI am back\n")
    assert done.stdout == "Please call someone.\nWhy are you back?\n"
    assert (f"limit of {MAX_INPUT:,}" in done.stderr) == (size > MAX_INPUT)


def test_a_long_reply_is_cut(cli, bot):
    done = cli("chat", bot, input="I am " + "very " * 2000)
    assert len(done.stdout) == MAX_REPLY + 1
    assert done.stdout.endswith("...\n")
    assert "cut at the limit of 4,000" in done.stderr


def test_a_loop_gets_a_notice_and_the_talk_goes_on(cli, bot):
    done = cli("chat", bot, input="loop\nI am back\n")
    assert done.stdout == "Hmmm.\nWhy are you back?\n"
    assert "budget" in done.stderr


def test_a_full_memory_queue_gets_one_notice(cli, bot):
    assert cli("chat", bot, input="my hat\n" * 9_999).stderr == ""
    done = cli("chat", bot, input="my hat\n" * 10_050)
    assert done.stdout == "Your hat?\n" * 10_050
    assert done.stderr.count("memory queue is at its limit of 10,000") == 1


def test_a_faulty_script_is_shown_with_its_line(cli, tmp_path):
    (tmp_path / "a.eliza").write_text("(HI)\n(A (=B))\n(NONE ((0) (GO ON)))")
    done = cli("chat", "a.eliza", input="hello")
    assert (done.returncode, done.stdout) == (1, "")
    assert "a.eliza:2:4" in done.stderr
    assert "(A (=B))" in done.stderr


@pytest.mark.parametrize(("arguments", "cause"), [(["blnk"], "blank"), (["blank", "--encoding", "x"], "encoding 'x'")])
def test_a_wrong_argument_is_refused(cli, arguments, cause):
    done = cli("chat", *arguments, input="hello")
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr


def test_a_pipe_imports_nothing_heavy(cli, bot):
    imported = cli("chat", bot, input="hello", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "eliza.chat.pipe" in imported
    assert not [name for name in ("prompt_toolkit", "eliza.corpus", "numpy", "torch") if name in imported]


@pytest.mark.parametrize("name", ["cacm-1966", "edge-cases"])
def test_published_conversations_replay_through_the_pipe(cli, shared, name):
    header, *turns = map(json.loads, shared(f"conformance/conversations/{name}.jsonl").read_bytes().splitlines())
    script = shared("conformance/scripts") / header["script"].rpartition("/")[2]
    done = cli("chat", script, input="".join(turn["user"] + "\n" for turn in turns))
    assert done.stdout.splitlines() == [turn["reply"] for turn in turns]


@pytest.mark.parametrize(
    ("written", "named"), [("utf-16-le", "utf-16le"), ("utf-16-be", "utf-16"), ("utf-32", "utf-32")]
)
def test_a_wide_encoding_can_be_named(bot, written, named):
    command = [sys.executable, "-m", "eliza", "chat", bot, "--encoding", named]
    done = subprocess.run(command, input="I am sad\n".encode(written), capture_output=True, check=True)
    assert done.stdout == b"Why are you sad?\n"
