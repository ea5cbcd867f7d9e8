"""`eliza fmt`, `new`, `test` and `directory`."""

import re
import stat

import pytest

import eliza
from eliza.library import BUNDLED

UNTIDY = """\
; About this script
(@settings (language en) ; the only one so far
  (quit "bye"
        ; rarer
        "farewell"))
  (Hello.)
(@locked ((help me) (save me) ; urgent
   ; less so
   (i give up))
   (Call someone.))


(@words (@key pet)   cat dog
  ; birds
  parrot (@include "lists/pets.tsv" 1))
(pet   2 ( (0 my 0)   (Your 3?) ; an echo
 (Go on.) )
      ((0) (NEWKEY)) ; last
)
(NONE
((0) (Yes?) (And?)))
; The end"""
TIDY = """\
; About this script
(@settings  ; the only one so far
    (version 1)
    (language en)
    (quit "bye"
        ; rarer
        "farewell"))
(Hello.)
(@locked  ; urgent
    ((help me) (save me)
     ; less so
     (i give up))
    (Call someone.))

(@words (@key pet) cat dog
    ; birds
    parrot (@include "lists/pets.tsv" 1))
(pet 2  ; an echo
    ((0 my 0)
        (Your 3?)
        (Go on.))
    ((0) (NEWKEY)))  ; last
(NONE
    ((0) (Yes?) (And?)))
; The end
"""


@pytest.fixture
def pets(save):
    save("lists/pets.tsv", "hamster\n")
    return save("pets.eliza", UNTIDY)


def test_fmt_tidies_and_keeps_comments_lines_and_includes(run, pets):
    before = eliza.load(pets)
    assert (run("fmt", "--check", pets).exit_code, pets.read_text()) == (1, UNTIDY)
    assert "+    (version 1)" in run("fmt", "--diff", pets).stdout
    assert (run("fmt", pets).exit_code, pets.read_text()) == (0, TIDY)
    assert run("fmt", "--check", pets).exit_code == 0
    assert eliza.load(pets) == before


def test_fmt_keeps_the_mode_a_link_and_windows_line_ends(run, save, pets, tmp_path):
    save("pets.eliza", UNTIDY.replace("\n", "\r\n")).chmod(0o640)
    (link := tmp_path / "link.eliza").symlink_to(pets)
    assert run("fmt", link).exit_code == 0
    assert link.is_symlink()
    assert stat.S_IMODE(pets.stat().st_mode) == 0o640
    assert pets.read_bytes() == TIDY.replace("\n", "\r\n").encode()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link.eliza", "lists", "pets.eliza"]


def test_fmt_keeps_the_spelling_of_a_1966_script(run, save):
    path = save("old.txt", "(Ça va?) (a  ((0) (Dites « oui »!))) (NONE ((0) (b))) (MEMORY a" + " (0 = c)" * 4 + ")")
    assert run("fmt", path).exit_code == 0
    assert "(Ça va?)" in path.read_text()
    assert "(a ((0) (Dites « oui »!)))" in path.read_text()


def test_fmt_leaves_a_faulty_script_and_goes_on(run, save, pets):
    faulty = save("faulty.eliza", UNTIDY + "\n(oops")
    done = run("fmt", "faulty.eliza", pets)
    assert (done.exit_code, faulty.read_text(), pets.read_text()) == (1, UNTIDY + "\n(oops", TIDY)
    assert "faulty.eliza:23:1: error: this ( is never closed" in done.stderr


def test_fmt_does_not_rewrite_a_bundled_script(run):
    done = run("fmt", "blank")
    assert done.exit_code == 1
    assert "eliza new" in done.stderr


def test_new_starts_from_the_blank_script_and_never_overwrites_unasked(run, tmp_path):
    assert run("new", "bot.eliza").exit_code == 0
    assert run("new", "bot.eliza", "--from", "english").exit_code == 1
    assert (tmp_path / "bot.eliza").read_bytes() == (BUNDLED / "scripts/blank.eliza").read_bytes()
    assert run("new", "bot.eliza", "--from", "english", "--force").exit_code == 0
    assert eliza.load(tmp_path / "bot.eliza") == eliza.load("english")


def test_a_copy_holds_its_lists_and_comments(run, pets, tmp_path):
    (tmp_path / "far").mkdir()
    assert run("new", copy := tmp_path / "far/copy.eliza", "--from", pets).exit_code == 0
    assert eliza.Conversation(eliza.load(copy)).reply("my hamster") == "Your hamster?"
    assert "; birds" in copy.read_text()
    assert run("fmt", "--check", copy).exit_code == 0


@pytest.mark.parametrize("name", [path.stem for path in sorted((BUNDLED / "scripts").glob("*.eliza"))])
def test_a_copy_of_a_bundled_script_is_equal_to_it(run, tmp_path, name):
    assert run("new", "copy.eliza", "--from", name).exit_code == 0
    assert eliza.load(tmp_path / "copy.eliza") == eliza.load(name)


def test_a_copy_of_the_polish_script_carries_its_lists_notices(run, tmp_path):
    run("new", "copy.eliza", "--from", "polish")
    copy = (tmp_path / "copy.eliza").read_text(encoding="utf-8")
    assert all(words in copy for words in ("Woliński", "Redistribution and use", "THIS SOFTWARE IS", "CC BY-SA 4.0"))


@pytest.mark.parametrize(
    ("arguments", "says"), [(["a.eliza", "--from", "englsh"], "did you mean english?"), (["no/a.eliza"], "no/a.eliza")]
)
def test_new_explains_a_failure_and_writes_nothing(run, tmp_path, arguments, says):
    done = run("new", *arguments)
    assert (done.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert says in done.stderr


def test_test_shows_each_difference_and_the_rules_never_reached(run, save, pets):
    save("talk.txt", "User: my cat\nBot: Your cat?\nUser: my dog\nBot: Your dog?\n")
    done = run("test", "pets.eliza", "talk.txt")
    assert done.exit_code == 1
    assert done.stdout == (
        "talk.txt, turn 2\n"
        "  user:     my dog\n"
        "  expected: Your dog?\n"
        "  got:      Go on.\n"
        "  from:     the keyword pet, at pets.eliza:17\n\n"
        "Never reached:\n"
        "  pets.eliza:7: @locked (help me)\n"
        "  pets.eliza:18: pet (0)\n"
        "  pets.eliza:20: NONE\n\n"
        "Replies as expected: 1 of 2. Reached: 1 of 4 rules.\n"
    )


def test_test_starts_each_conversation_afresh(run, save, pets):
    save("talks/1.txt", "User: my cat\nBot: Your cat?\n")
    save("talks/2.txt", "User: my dog\nBot: Your dog?\n")
    assert (run("test", pets, "talks").exit_code, run("test", "--strict", pets, "talks").exit_code) == (0, 1)
    save("talks/3.txt", "User: a cat\nBot: Yes?\nUser: save me\nBot: Call someone.\n")
    assert run("test", "--strict", pets, "talks").stdout == "Replies as expected: 4 of 4. Reached: 4 of 4 rules.\n"


def test_test_counts_each_rule_of_none(run, save):
    save("a.eliza", "(@settings) (Hi)\n(NONE ((a) (A))\n((b) (B))\n((0) (C)))")
    save("talk.txt", "User: a\nBot: A\nUser: c\nBot: C\n")
    assert run("test", "a.eliza", "talk.txt").stdout.startswith("Never reached:\n  a.eliza:3: NONE (b)\n\n")


def test_test_ignores_case_and_spacing_only_when_told(run, save, pets):
    save("talk.csv", "user,reply\nmy cat,YOUR CAT ?\n")
    assert (run("test", pets, "talk.csv").exit_code, run("test", pets, "talk.csv", "--loose").exit_code) == (1, 0)


def test_directory_lists_each_entry_in_its_bucket(run, save):
    words = ["always", "computer", "computers"]
    path = save("a.eliza", "(@settings) (Hi) (NONE ((0) (A)))" + "".join(f"({word} ((0) (A)))" for word in words))
    listing = run("directory", path).stdout
    assert " 14  always\n" in listing  # the paper's own example
    assert "  computer, computers\n" in listing
    assert "entries: 3\nbuckets: 128, by a 7-bit mid-square hash; 2 in use\nlongest chain: 2\n" in listing
    assert len(re.findall(r"^ *\d+", run("directory", "--all", path).stdout, re.MULTILINE)) == 128
    always, computed = run("directory", path, "Always", "computed").stdout.splitlines()
    assert always == "ALWAYS: bucket 14, 1 comparison (always): a keyword of rank 0"
    assert computed.endswith("2 comparisons (computer, computers): no entry")
