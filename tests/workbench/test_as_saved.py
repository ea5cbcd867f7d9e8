"""Scripts and word lists as people really save them, and the limits on what is read."""

import unicodedata

import pytest

import eliza

SCRIPT = """\
; Żal
(@settings (language pl))
(Cześć, słucham.)
(@rewrite (@include "słowa.tsv" 1 2))
(żal ((żal 0) (Żałujesz, że 2?)))
(NONE ((0) (Mów dalej.)))
"""
WORDS = "# słowa\nmówię\tmówisz\nze mną\tz tobą\n"
HAYDEN = "# Żal\ninitial: Cześć, słucham.\nkey: xnone\n  decomp: *\n    reasmb: Mów dalej.\n"
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be without a mark": lambda text: text.encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "combining accents": lambda text: unicodedata.normalize("NFD", text).encode(),
    "non-breaking spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "other wide spaces": lambda text: text.replace(" ", "\u2003").encode(),
    "spaces at line ends": lambda text: text.replace("\n", " \n\n").encode(),
    "an old end-of-file mark": lambda text: text.encode() + b"\x1a",
}
COMMANDS = [
    ["check", "a.eliza"],
    ["fmt", "a.eliza"],
    ["directory", "a.eliza"],
    ["test", "a.eliza", "talk.txt"],
    ["convert", "a.eliza", "b.eliza"],
    ["new", "b.eliza", "--from", "a.eliza"],
]


@pytest.mark.parametrize("way", SAVED)
def test_a_script_and_its_list_read_the_same(save, way):
    save("słowa.tsv", SAVED[way](WORDS))
    script = eliza.load(save("a.eliza", SAVED[way](SCRIPT)), warn=pytest.fail)
    assert script.greeting == "Cześć, słucham."
    assert eliza.Conversation(script).reply("Żal mówię ze mną") == "Żałujesz, że mówisz z tobą?"


@pytest.mark.parametrize("way", SAVED)
def test_a_hayden_script_reads_the_same(save, way):
    assert eliza.load(save("a.txt", SAVED[way](HAYDEN)), warn=pytest.fail) == eliza.parse(HAYDEN)


@pytest.mark.parametrize("row", ["{};{}", "{},{}", "{}, {}", '"{}"\t"{}"', '"{}","{}"', "{};{};a, b"])
def test_a_list_reads_the_same_from_a_spreadsheet(save, row):
    save("słowa.tsv", f"# a, b; c\n{row.format('mówię', 'mówisz')}\n;\n{row.format('ze mną', 'z tobą')}\n")
    assert eliza.load(save("a.eliza", SCRIPT)).reflect("mówię ze mną") == "mówisz z tobą"


@pytest.mark.parametrize("words", [", że\n, bo\n", 'no, tak\n"\nale\n', '"\tcudzysłów\n'])
def test_punctuation_in_a_list_is_otherwise_kept(save, words):
    save("słowa.tsv", words)
    assert eliza.load(save("a.eliza", SCRIPT)).lists[0].text == words


def test_parse_takes_a_text_that_kept_its_mark_and_line_ends():
    text = SCRIPT + f'(@list "słowa.tsv" """\n{WORDS}""")'
    assert eliza.parse("\ufeff" + text.replace("\n", "\r\n")) == eliza.parse(text)


@pytest.mark.parametrize(("setting", "says"), [("quit “see you”", "curly"), ("farewell See you", '"quotes"')])
def test_a_sentence_without_straight_quotes_is_not_taken_for_several(setting, says):
    with pytest.raises(eliza.ScriptError, match=says):
        eliza.parse(f"(@settings ({setting})) (Hi) (NONE ((0) (A)))")


def test_a_list_is_found_whose_name_has_combining_accents(save):
    save(unicodedata.normalize("NFD", "mówić.tsv"), WORDS)
    script = eliza.load(save("a.eliza", SCRIPT.replace("słowa", "mówić")))
    assert script.reflect("mówię") == "mówisz"


@pytest.mark.parametrize("legacy", ["a.eliza", "słowa.tsv"])
@pytest.mark.parametrize("arguments", COMMANDS, ids=lambda arguments: arguments[0])
def test_a_code_page_is_refused_with_a_hint_and_read_once_named(run, save, arguments, legacy):
    for name, text in {"a.eliza": SCRIPT, "słowa.tsv": WORDS}.items():
        save(name, text.encode("cp1250" if name == legacy else "utf-8"))
    save("talk.txt", "User: żal mówię\nBot: Żałujesz, że mówisz?\n")
    done = run(*arguments)
    assert done.exit_code == 1
    assert f"{legacy}:1:" in done.output
    assert "--encoding" in done.output
    assert run(*arguments, "--encoding", "cp1250").exit_code == 0


@pytest.mark.parametrize("name", ["../outside.tsv", "absent.tsv", "link.tsv", "."])
def test_a_list_must_be_a_file_in_the_scripts_folder(save, name):
    outside = save("outside.tsv", WORDS)
    path = save("bot/a.eliza", SCRIPT.replace("słowa.tsv", name))
    path.with_name("link.tsv").symlink_to(outside)
    with pytest.raises(eliza.ScriptError, match=r"a\.eliza:4:11: .*folder"):
        eliza.load(path)


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("(" * 100_000, "nest more than 32 deep"),
        ("(" * 2000 + ")" * 2000, "nest more than 32 deep"),
        ("# A title\n" + SCRIPT, "start a comment with ;"),
        ("Dear diary", "starts with a bracket"),
        ("", "there is no script here"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        (b";" * 16_000_001, "larger than the limit of 16,000,000 bytes"),
        (SCRIPT.replace("(żal (", "(żal " + "9" * 5000 + " ("), "at most 999,999,999"),
    ],
    ids=["open brackets", "nested brackets", "title", "prose", "empty", "picture", "too large", "long number"],
)
def test_what_is_no_script_or_is_past_a_limit_gets_one_clear_error(run, save, content, says):
    save("słowa.tsv", WORDS)
    done = run("check", save("a.eliza", content))
    assert done.exit_code == 1
    assert says in done.stdout
    assert done.stdout.endswith(": 1 error\n")
    assert len(done.stdout) < 1000
