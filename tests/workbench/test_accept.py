"""`eliza test --accept`."""

import json

import pytest

from eliza.corpus import Exchange, load_saved, save_transcript

SCRIPT = '(@settings) (Hi) (a ((0) (Say "\\"a\\"", é.))) (b ((0) (One (@break) two))) (NONE ((0) (Same.)))'
NEW = 'Say "a", é.'


@pytest.fixture(autouse=True)
def bot(save):
    save("bot.eliza", SCRIPT)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        (
            "talk.txt",
            "# Same.\r\nUser: Same.\r\nBot: Same.\r\nUser: a\r\nBot: Same.\r\n---\r\nUser: b\r\nBot: Old\r\n  one\r\n",
            f"# Same.\r\nUser: Same.\r\nBot: Same.\r\nUser: a\r\nBot: {NEW}\r\n---\r\nUser: b\r\nBot: One two\r\n",
        ),
        ("talk.md", "**User:** a ?\n\n**Bot:** ?\n", f"**User:** a ?\n\n**Bot:** {NEW}\n"),
        (
            "talk.csv",
            '\ufeffuser;reply;note\nx;Same.;a\na;"Old; ""so""";b\nb;b;b\n',
            '\ufeffuser;reply;note\nx;Same.;a\na;"Say ""a"", é.";b\nb;"One\ntwo";b\n',
        ),
        ("turned.csv", "reply,user\n?,b\n?,x\n", 'reply,user\n"One\ntwo",b\n"Same.",x\n'),
        (
            "talk.json",
            '[{"role": "user", "content": "b"},\n {"role": "assistant", "content": "caf\\u00e9"}]',
            '[{"role": "user", "content": "b"},\n {"role": "assistant", "content": "One\\ntwo"}]',
        ),
    ],
)
def test_only_the_replies_change(run, save, name, before, after):
    path = save(f"talks/{name}", before)
    assert (run("test", "bot.eliza", "talks").exit_code, path.read_bytes().decode()) == (1, before)
    assert (run("test", "bot.eliza", "talks", "--accept").exit_code, path.read_bytes().decode()) == (0, after)
    assert run("test", "bot.eliza", "talks").exit_code == 0


def test_a_saved_chat_keeps_its_state_and_its_corrections(run, tmp_path):
    state, lesson = {"memories": ["a", "Old"]}, Exchange("b", "Better.", taught=True)
    save_transcript(path := tmp_path / "chat.jsonl", [Exchange("a", "Old"), lesson], state=state)
    done = run("test", "bot.eliza", path, "--accept")
    assert (done.exit_code, "1 correction made with /teach" in done.stderr) == (1, True)
    assert (load_saved(path).exchanges, load_saved(path).state) == ((Exchange("a", NEW), lesson), state)


def test_a_file_that_would_not_read_back_is_left_and_the_others_are_changed(run, save):
    joined = save("joined.txt", text := "User: a\nBot: One.\nBot: Two.\n")
    plain = save("plain.json", json.dumps([["a", "Old"]]))
    done = run("test", "bot.eliza", joined, plain, "--accept")
    assert (done.exit_code, joined.read_text(), json.loads(plain.read_text())) == (1, text, [["a", NEW]])
    assert "joined.txt: is left as it is" in done.stderr


def test_bundled_transcripts_are_never_changed(run):
    done = run("test", "bot.eliza", "welsh", "--accept")
    assert (done.exit_code, "is not a file of yours" in done.stderr, "accepted" in done.stdout) == (1, True, False)
