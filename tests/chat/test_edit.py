"""EDIT and /edit, with a small program for an editor."""

import json
import shlex
import sys

import pytest

import eliza

EDITOR = """
import json, pathlib, sys
line, file = int(sys.argv[1]), pathlib.Path(sys.argv[2])
text = file.read_text(encoding="utf-8")
print("opened", file.name, "at", text.split("\\n")[line - 1].strip())
file.write_text(text.replace(*json.loads(pathlib.Path(__file__).with_name("change").read_text())), encoding="utf-8")
"""


@pytest.fixture
def editor(tmp_path_factory):
    """editor(old, new) sets what the next edit changes, and gives the value for $EDITOR."""
    folder = tmp_path_factory.mktemp("an editor")
    (folder / "editor.py").write_text(EDITOR)

    def will_change(old, new):
        (folder / "change").write_text(json.dumps([old, new]))
        return shlex.join([sys.executable, str(folder / "editor.py")])

    return will_change


def test_edit_opens_the_rule_that_fired_and_keeps_memories(bot, terminal, editor):
    chat = terminal(bot.name, EDITOR=editor("(Hello there.)", "(Hello there.)\n\n\n(hat 9 ((0) (Nice hat.)))"))
    chat.type("my hat")
    for command in ("EDIT", "/edit"):  # by the second time, the rule has moved
        shown = chat.type(command)
        assert "opened bot.eliza at ((0 your 0) (Your 3?))" in shown
        assert "START" in shown
        editor("", "")
    assert chat.type("my hat") == "Nice hat."
    assert chat.type("edit") == "Earlier you spoke of your hat."
    chat.type("/undo")
    chat.type("/undo")
    assert chat.type("my hat") == "Nice hat."


def test_a_faulty_edit_loses_neither_the_edit_nor_the_chat(bot, terminal, editor):
    chat = terminal(bot.name, EDITOR=editor("(puss (=cat))", "(puss (=cta)) (dog 9 ((0) (Woof.)))"))
    chat.type("I am a")
    shown = chat.type("/edit")
    assert "bot.eliza:14:7: error" in shown
    assert "^" in shown
    assert "Woof." in bot.read_text()
    assert chat.type("I am a dog") == "Since when are you a dog?"
    editor("=cta", "=cat")
    assert "at (puss (=cta))" in chat.type("/edit")
    assert chat.type("I am a dog") == "Woof."


def test_a_named_script_is_edited_as_a_copy_with_its_lists(terminal, editor, tmp_path, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "scripts/words").mkdir(parents=True)
    (home / "scripts/words/pairs.tsv").write_text("hot\tcold\n")
    original = '(@settings) (Hi.) (@rewrite (@include "words/pairs.tsv" 1 2)) (so ((so 0) (Very 2.))) (NONE ((0) (Oh)))'
    (home / "scripts/pet.eliza").write_text(original)
    (tmp_path / "my-pet.eliza").write_text("taken")
    chat = terminal("pet", EDITOR=editor("Very", "Rather"), ELIZA_HOME=str(home))
    assert chat.type("so hot") == "Very cold."
    assert "opened my-pet-2.eliza at" in chat.type("/edit")
    assert chat.type("so hot") == "Rather cold."
    assert "opened my-pet-2.eliza at" in chat.type("/edit")
    assert eliza.Conversation(eliza.load(tmp_path / "my-pet-2.eliza")).reply("so hot") == "Rather cold."
    assert (home / "scripts/pet.eliza").read_text() == original
    assert (tmp_path / "my-pet.eliza").read_text() == "taken"


def test_edit_opens_the_included_file_that_holds_the_rule_or_the_fault(bot, terminal, editor, tmp_path):
    bot.write_text(bot.read_text() + '(@include "parts/pets.eliza")')
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/pets.eliza").write_text("; Pets\n(dog ((0) (Woof.)))\n(pup (=dog))")
    chat = terminal(bot.name, EDITOR=editor("=dog", "=dgo"))
    chat.type("dog")
    assert "DOG (line 2 of parts/pets.eliza)" in chat.type("/why dog")
    shown = chat.type("/edit")
    assert "opened pets.eliza at (dog" in shown
    assert "parts/pets.eliza:3:6: error: dgo is not a keyword\n  3 | (pup (=dgo))" in shown
    editor("(=dgo)", "((0) (Yap.))")
    assert "opened pets.eliza at (pup" in chat.type("/edit")
    assert chat.type("pup") == "Yap."


def test_without_an_editor_nothing_is_copied(terminal, tmp_path):
    chat = terminal("blank", EDITOR="no-such-editor")
    assert "no-such-editor was not found" in chat.type("EDIT")
    assert list(tmp_path.iterdir()) == []


def test_reload_takes_a_change_made_elsewhere(chat, bot):
    bot.write_text(bot.read_text().replace("Go on.", "And then?"))
    chat.type("/reload")
    assert chat.type("hm") == "And then?"
    bot.unlink()
    assert "no such file" in chat.type("/reload")
    assert chat.type("hm") == "And then?"
