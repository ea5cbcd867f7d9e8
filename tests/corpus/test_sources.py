"""Folders, names, limits, the chat's own format, and the `eliza transcripts` command."""

import json
from pathlib import Path

import pytest

from eliza.corpus import Exchange, Saved, TranscriptError, load_saved, read_transcripts, save_transcript

TEXT = "Pacjent: Źle śpię.\nTerapeuta: Od kiedy?\nPacjent: Dość.\n"


def test_a_folder_is_read_in_natural_order_and_the_rest_is_reported(read, notes):
    Path("all/more").mkdir(parents=True)
    for name in ("10.txt", "2.txt", "more/1.TXT", "README.md", ".hidden.txt", "a.docx"):
        Path("all", name).write_text(f"User: {name}\nBot: ok\n")
    Path("all/notes.txt").write_text("Collected in May.\n")
    Path("all/more/loop").symlink_to("..")
    assert [talk[0][0] for talk in read("all")] == ["2.txt", "10.txt", "more/1.TXT"]
    assert "all/notes.txt" in notes[0]
    assert "all/a.docx" in notes[1]


def test_a_file_given_twice_is_read_once(read, notes):
    read("a.txt", "User: a\nBot: b\n")
    assert len(read_transcripts(["a.txt", "./a.txt", "."], warn=notes.append)) == 1
    assert "given twice: 2" in notes[-1]


def test_what_is_not_there_is_refused(read):
    Path("empty").mkdir()
    for name, message in [("empty", "holds no transcript"), ("englsh", "english"), ("annomi", "eliza get annomi")]:
        with pytest.raises(TranscriptError, match=message):
            read(name)
    with pytest.raises(TranscriptError, match="this file is a PDF"):
        read("a.txt", "%PDF-1.7")


@pytest.mark.parametrize(("limit", "value"), [("reading.MAX_BYTES", 20), ("reading.MAX_EXCHANGES", 1)])
def test_the_limits_hold_for_all_files_together(read, monkeypatch, limit, value):
    monkeypatch.setattr(f"eliza.corpus.{limit}", value)
    assert read("a.txt", "User: a\nBot: b\n") == read("b.txt", "User: a\nBot: b\n")
    with pytest.raises(TranscriptError, match=f"b.txt: .*the limit of {value} "):
        read(".")


@pytest.mark.parametrize(
    ("name", "top", "exchange"),
    [
        ("a.jsonl", "", '{"user": "a", "reply": "b"}\n'),
        ("a.jsonl", "", '{"messages":[{"role":"user","content":"a"},{"role":"assistant","content":"b"}]}\n'),
        ("a.jsonl", "", '["a", "b"]\n'),
        ("a.csv", "Title,\nuser,reply\n", "a,b\n"),
    ],
)
def test_too_many_exchanges_are_refused(read, monkeypatch, name, top, exchange):
    monkeypatch.setattr("eliza.corpus.reading.MAX_EXCHANGES", 300)
    assert sum(map(len, read(name, top + exchange * 300))) == 300
    with pytest.raises(TranscriptError, match="the limit of 300 exchanges"):
        read(name, top + exchange * 301)


def test_too_many_lines_are_refused_before_any_is_read(read):
    with pytest.raises(TranscriptError, match="the limit of 2,000,000 lines"):
        read("a.txt", "a\n" * 2_000_001)


def test_a_saved_chat_is_exact(tmp_path):
    exchanges = (Exchange(" e\u0301\xa0\u2028\x1b\ufeff\r", "", taught=True), Exchange("", "b"))
    save_transcript(tmp_path / "a", exchanges, state={"n": 1})
    assert load_saved(tmp_path / "a") == Saved(exchanges, {"n": 1})
    assert read_transcripts(tmp_path / "a")[0].exchanges == exchanges


def test_a_later_version_is_refused(read):
    with pytest.raises(TranscriptError, match=r"version 2 .*Upgrade"):
        read("a.jsonl", '{"format": "eliza-transcript", "version": 2}\n')


def test_the_command_prints_what_reads_back_the_same(cli, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT, encoding="utf-8")
    done = cli("transcripts", "a.txt", env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"})
    assert json.loads(done.stdout) == {"conversation": "a.txt", "user": "Źle śpię.", "reply": "Od kiedy?"}
    assert "no reply: 1 (first at a.txt:3)" in done.stderr
    (tmp_path / "b.jsonl").write_text(done.stdout, encoding="utf-8")
    assert cli("transcripts", "b.jsonl").stdout == done.stdout.replace("a.txt", "b.jsonl")


def test_a_code_page_is_refused_until_it_is_named(cli, tmp_path):
    (tmp_path / "a.txt").write_text("Sesja\n" + TEXT, encoding="cp1250")
    done = cli("transcripts", "a.txt")
    assert (done.returncode, done.stdout) == (1, "")
    assert "a.txt:2" in done.stderr
    assert "--encoding" in done.stderr
    assert cli("transcripts", "a.txt", "--summary", "--encoding", "cp1250").stdout.splitlines() == [
        "files: 1",
        "conversations: 1",
        "exchanges: 1",
        'user: "Pacjent"',
        'bot: "Terapeuta"',
        "skipped:",
        "  title lines: 1 (first at a.txt:1)",
        "  closing turns of the user, which have no reply: 1 (first at a.txt:4)",
    ]


def test_options_take_one_name_and_refuse_an_unknown_choice(read):
    assert read("a.txt", "Ann: a\nBob: b\n", bot="Bob") == [[("a", "b")]]
    with pytest.raises(TranscriptError, match='"split" or "ignore"'):
        read("a.txt", blank_lines="yes")
