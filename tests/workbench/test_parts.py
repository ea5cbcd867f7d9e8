"""The workbench on a script of several files."""

import json

import pytest

import eliza

MAIN = '(@settings\n    (version 1))\n(Hi.)\n(@include "pets.eliza")\n(NONE ((0) (Go on.)))\n'
PETS = '; Pets\n(dog   ((0) (Woof.)))\n(@include "more/cats.eliza")\n'
CATS = "(cat\n((0) (Purr.)))  ; by Ann\n"


@pytest.fixture(autouse=True)
def files(save):
    return [save(f"bot/{name}.eliza", text) for name, text in {"main": MAIN, "pets": PETS, "more/cats": CATS}.items()]


def test_check_names_and_shows_the_file_of_each_finding(run, save):
    slips = "\n(a ((0) (@when f) (@when g) (@set f g) (A)) ((0 b) (@unless h) (B)))\n"
    save("bot/pets.eliza", slips + '(@include "more/cats.eliza") (b (=nobody))')
    save("bot/more/cats.eliza", slips.replace("(a ", "(c "))
    found = json.loads(run("check", "--json", "bot/main.eliza").stdout)
    assert [(each["file"], each["line"], each["column"]) for each in found] == [
        ("bot/more/cats.eliza", 2, 19),
        ("bot/more/cats.eliza", 2, 61),
        ("bot/pets.eliza", 2, 19),
        ("bot/pets.eliza", 2, 61),
        ("bot/pets.eliza", 3, 33),
    ]
    assert (
        "bot/pets.eliza:3:33: error: nobody is not a keyword\n  3 | (@include" in run("check", "bot/main.eliza").stdout
    )


def test_a_part_that_is_given_with_its_script_is_not_taken_for_one(run, files):
    assert run("check", *files).stdout == f"{files[0]}: no faults\n"
    assert run("fmt", *reversed(files)).exit_code == 0
    assert "If another script includes this file" in run("check", files[2]).stdout


def test_fmt_formats_each_file_and_keeps_them_apart(run, files):
    done = run("fmt", "--diff", "bot/main.eliza")
    assert (done.exit_code, "--- bot/more/cats.eliza" in done.stdout, files[2].read_text()) == (1, True, CATS)
    assert run("fmt", "bot/main.eliza").exit_code == 0
    tidy = [MAIN, PETS.replace("   ", " "), "(cat\n    ((0) (Purr.)))  ; by Ann\n"]
    assert [file.read_text() for file in files] == tidy
    assert run("fmt", "--check", "bot/main.eliza").exit_code == 0


def test_the_parts_of_a_1966_text_keep_their_spelling_and_are_checked(run, save, files):
    save("bot/main.eliza", MAIN.replace("(version 1)", "(version 1) (text 1966)"))
    save("bot/more/cats.eliza", "(cat   ((0) (Purr?)))")
    assert (run("fmt", files[0]).exit_code, files[2].read_text()) == (0, "(cat ((0) (Purr?)))\n")
    assert "cats.eliza:1:12: warning: ? is printed" in run("check", files[0]).stdout


def test_a_copy_is_one_file_that_loads_anywhere(run, files, tmp_path):
    assert run("new", "copy.eliza", "--from", files[0]).exit_code == 0
    assert eliza.load(tmp_path / "copy.eliza") == eliza.load(files[0])
    assert "; by Ann" in (tmp_path / "copy.eliza").read_text()


def test_test_names_the_file_of_each_rule(run, save):
    save("talk.txt", "User: dog\nBot: Grr.\nUser: hm\nBot: Go on.\n")
    shown = run("test", "bot/main.eliza", "talk.txt").stdout
    assert "the keyword dog, at bot/pets.eliza:2\n\nNever reached:\n  bot/more/cats.eliza:2: cat (0)\n" in shown
