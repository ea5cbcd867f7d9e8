import os
import stat
import unicodedata

import pytest

from eliza.files import FileError, decode, home, read_text, write_text

TEXT = "(Dzień dobry)\n(Zażółć gęślą jaźń)\n"


@pytest.fixture
def read(tmp_path):
    def run(data, **options):
        (tmp_path / "a.txt").write_bytes(data)
        return read_text(tmp_path / "a.txt", limit=1000, **options)

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_unicode_reads_alike_however_it_was_saved(read, encoding, line_end):
    data = unicodedata.normalize("NFD", TEXT).replace(" ", "\xa0").replace("\n", line_end).encode(encoding)
    assert read(data) == read(data, encoding="cp1250") == TEXT


@pytest.mark.parametrize(
    ("encoding", "word"), [("cp1250", "śpię"), ("iso8859-2", "śpię"), ("cp1252", "“Süß”"), ("iso8859-14", "dŵr")]
)
def test_a_code_page_is_named_or_refused(read, encoding, word):
    data = f"one\r\n{word}".encode(encoding)
    assert read(data, encoding=encoding) == f"one\n{word}"
    with pytest.raises(FileError, match=r"a\.txt:2: not utf-8 text.*--encoding"):
        read(data)


def test_a_fallback_warns_only_when_it_is_used(read):
    notes = []
    assert read("Süß".encode(), fallback="cp1252", warn=notes.append) == "Süß"
    assert not notes
    assert read("Süß".encode("cp1252"), fallback="cp1252", warn=notes.append) == "Süß"
    assert "read as cp1252" in notes[0]


@pytest.mark.parametrize(
    ("data", "encoding", "message"),
    [
        ("śpię".encode("cp1250"), "iso8859-2", "a.txt:1: not iso8859-2"),
        (TEXT.encode("utf-8-sig") + b"\xff", "cp1250", "a.txt:3: not utf-8"),
        (TEXT.encode("utf-16")[:-1], None, "damaged"),
        (b"\x89PNG\0\0\0\r", None, "not a text file"),
        (b"one\ntwo\0 and more.", None, "not a text file"),
        (b"a", "klingon", "unknown encoding"),
        (b"a", "hex", "unknown encoding"),
        (b"a" * 1001, None, "the limit of 1,000 bytes"),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_says_why(read, data, encoding, message):
    with pytest.raises(FileError, match=message):
        read(data, encoding=encoding)


def test_a_folder_and_a_missing_file_are_refused(tmp_path):
    for path in (tmp_path, tmp_path / "none"):
        with pytest.raises(FileError, match="cannot be read"):
            read_text(path, limit=1)


def test_a_file_is_replaced_only_when_asked_and_keeps_its_mode_and_links(tmp_path):
    file, link = tmp_path / "a", tmp_path / "link"
    write_text(file, "one")
    file.chmod(0o600)
    link.symlink_to(file)
    with pytest.raises(FileError, match="already exists"):
        write_text(link, "two")
    assert file.read_text() == "one"
    write_text(link, TEXT, overwrite=True)
    assert (file.read_bytes(), stat.S_IMODE(file.stat().st_mode), link.is_symlink()) == (TEXT.encode(), 0o600, True)
    assert set(tmp_path.iterdir()) == {file, link}


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    write_text(tmp_path / "a", "one")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(FileError, match="a: cannot be written: no space left"):
        write_text(tmp_path / "a", "two", overwrite=True)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["one"]


def test_plain_ascii_ignores_a_wide_encoding():
    assert decode(b"User: a\n", "a.txt", encoding="utf-16") == "User: a\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize(
    "text", ["1\n", "用户：你好\n助手：你好吗\n", "Клиент: привет\n", "मरीज: पानी\n", "😢 ÷÷§¶ ¿¡!?\n"]
)
def test_any_alphabet_is_unicode_whatever_the_flag(text, encoding):
    assert decode(text.encode(encoding), "a.txt", encoding="cp1250") == text


def test_the_data_folder_stays_where_it_was(tmp_path, monkeypatch):
    monkeypatch.delenv("ELIZA_HOME")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    assert home() == tmp_path / "data/eliza-evolve"
    (mac := tmp_path / "Library/Application Support/eliza-evolve").mkdir(parents=True)
    assert home() == mac


@pytest.mark.parametrize("locale", ["cp1252", "ascii"])
def test_piped_output_is_utf_8(cli, tmp_path, locale):
    (tmp_path / "a.eliza").write_text("(@settings) (Hi.) (NONE ((0) (Źle.)))", encoding="utf-8")
    assert cli("chat", "a.eliza", input="a", env={"PYTHONIOENCODING": locale}).stdout == "Źle.\n"
