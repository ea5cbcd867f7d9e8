"""The chat in a real pseudo-terminal."""

import json
import os

import pytest

from eliza.chat.commands import COMMANDS
from eliza.corpus import Exchange, read_transcripts, save_transcript

UP, CTRL_C, CTRL_D = "\x1b[A", "\x03", "\x04"


def test_a_talk_leaves_nothing_on_disk(bot, terminal, tmp_path):
    chat = terminal(bot.name, HOME=str(tmp_path), ELIZA_HOME=str(tmp_path))
    assert "Hello there." in chat.opening
    assert chat.type("I am tired") == "Why are you tired?"
    assert chat.type("") == ""
    assert chat.type("/usr/bin is where I am now") == "Since when are you now?"
    assert "So long." in chat.leave("See you!\r")
    assert list(tmp_path.iterdir()) == [bot]


def test_ctrl_c_drops_the_line_and_ctrl_d_leaves(chat):
    assert chat.press("I am half" + CTRL_C) == ""
    assert chat.press("I am whole" + CTRL_D + "\r") == "Why are you whole?"
    assert "So long." in chat.leave(CTRL_D)


def test_history_completion_and_paste(chat):
    chat.type("I am tired")
    assert chat.type(UP) == "Since when are you tired?"
    assert chat.type("\x1b[200~I am\npasted\x1b[201~") == "Why are you pasted?"
    assert chat.type("/wh\tpu\t").startswith("PUSS")
    assert chat.type("/scr\tbot\t") == "Hello there."


def test_help_and_slips(chat):
    shown = chat.type("/help")
    assert all(f"/{name}" in shown for name in COMMANDS)
    assert "did you mean /trace?" in chat.type("/trce")
    assert "Usage: /teach BETTER REPLY" in chat.type("/teach")
    assert "Usage: /undo" in chat.type("/undo 3")
    assert "no turn" in chat.type("/undo")
    assert "Say something first" in chat.type("/teach Hello")
    assert "Say something first" in chat.type("/why cat")
    assert "no such file or script" in chat.type("/script nowhere")
    assert "cannot be written" in chat.type("/save no/such/folder.jsonl")
    assert "cannot be written" in chat.type("/save " + "x" * 300)
    assert "is a folder" in chat.type("/save .")
    assert "not a chat that /save wrote" in chat.type("/resume bot.eliza")
    assert chat.type("I am still here") == "Why are you still here?"


def test_a_c_locale_and_stray_bytes(bot, terminal):
    chat = terminal(bot.name, LANG="C", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert chat.type("I am w Łodzi") == "Why are you w Łodzi?"
    chat.child.codec_errors = "replace"
    os.write(chat.child.child_fd, b"I am x\xffy")
    assert chat.type("").startswith("Since when are you x")


def test_trace_shows_every_step(chat):
    chat.type("/trace")
    assert chat.type("Well, I am sure my kitten purrs. Yes.").split("\n") == [
        "Cats are fine.",
        "  rewrite   I am -> you are (line 4)",
        "  rewrite   my -> your (line 8)",
        "  clause    you are sure your kitten purrs",
        "  keystack  CAT (rank 5), MY (rank 2), AM (rank 0)",
        "  rule      CAT 1: (0) (line 13)",
        '  parts     1="you are sure your kitten purrs"',
        "  action    (Cats are fine.) (line 13)",
        "  reply     from rule 1 of CAT (line 13)",
        "  memory    0 waiting",
        "  flags     OWNER",
    ]
    shown = chat.type("my puss")
    assert "rule      MY 3: (0 your 0) (line 11)" in shown
    assert "stored: Earlier you spoke of your puss." in shown
    assert "from the oldest memory" in chat.type("hm")
    assert "from a locked entry (line 3)" in chat.type("I hurt myself")
    looped = chat.type("loop")
    assert "ran out of budget" in looped
    assert looped.count("\n") < 50
    assert chat.type("/trace") == "Tracing is off."
    assert chat.type("hm") == "Go on."


def test_why_names_each_way_to_lose(chat):
    chat.type("I am sure my foot hurts, puss")
    assert chat.type("/why my").split("\n") == [
        'MY (line 8) was tried on "you are sure your foot hurts":',
        "  1. (0 your dog 0) (line 9): no match, since the text has no dog",
        "  2. (0 your 1 hurts) (line 10): passed over, since the flag owner is not set",
        "  3. (0 your 0) (line 11): matched, and gave the reply",
        "  4. (0) (line 12): not reached, since rule 3 matched first",
        "The reply came from rule 3 of MY (line 11).",
    ]
    assert "at rank 0 it lay below MY (rank 2)" in chat.type("/why am")
    assert "its clause was dropped" in chat.type("/why puss")
    assert "no word of the input raises it" in chat.type("/why cat")
    assert '"kitten" raises CAT' in chat.type("/why kitten")
    assert "its entry has no rule" in chat.type("/why i")
    assert "did you mean LOOP?" in chat.type("/why lop")
    for line, word, cause in [
        ("a cat nap", "cat", 'the rewrite of "cat nap" on line 4'),
        ("my cat made me hurt myself", "cat", "locked phrase"),
        ("I am a puss", "puss", "AM (rank 0) has the same rank and came earlier"),
        ("puss", "puss", "closing link went on to CAT"),
        ("my kitten", "cat", "the turn of its NEWKEY"),
        ("my left foot hurts", "my", "(line 10): no match, since the words do not stand as the pattern asks"),
    ]:
        chat.type(line)
        assert cause in chat.type(f"/why {word}")


def test_undo_restores_rotation_and_memory(chat):
    assert chat.type("I am a") == "Why are you a?"
    chat.type("my hat")
    assert chat.type("/undo") == 'Took back "my hat".'
    chat.type("/undo")
    assert [chat.type(line) for line in ("I am b", "hm", "hm")] == ["Why are you b?", "Go on.", "Go on."]


def test_reset_and_script_start_afresh(chat, tmp_path):
    chat.type("I am a")
    assert "Hello there." in chat.type("/reset")
    assert chat.type("I am b") == "Why are you b?"
    assert "blank" in chat.type("/script")
    (tmp_path / "old one.txt").write_text("(@settings (text 1966)) (HOW DO YOU DO) (NONE ((0) (I SEE)))")
    assert chat.type("/script 'old one.txt'").endswith("\nHOW DO YOU DO")
    assert chat.type("bye") == "I SEE"


def test_a_saved_talk_resumes_with_its_script_and_memories(chat, terminal):
    chat.type("I am a")
    chat.type("my hat")
    assert "Saved 2 turns to chat.jsonl" in chat.type("/save")
    later = terminal("blank")
    assert "Resumed 2 turns" in later.type("/resume chat.jsonl")
    assert later.type("hm") == "Earlier you spoke of your hat."
    assert "Saved 3 turns to chat.jsonl" in later.type("/save")
    later.type("/undo")
    later.type("/undo")
    assert [later.type("I am b"), later.type("hm")] == ["Since when are you b?", "Go on."]


def test_resuming_what_is_incomplete_or_damaged(chat, tmp_path):
    save_transcript(tmp_path / "bare.jsonl", [Exchange("I am a", "Oh.")], state={"script": "gone.eliza"})
    assert "gone.eliza, which is gone" in chat.type("/resume bare.jsonl")
    save_transcript(tmp_path / "bad.jsonl", [], state={"conversation": {"limit": 9}})
    assert "bad.jsonl: this is not a saved conversation" in chat.type("/resume bad.jsonl")
    assert chat.type("I am b") == "Since when are you b?"


def test_save_asks_before_it_replaces_a_file(chat, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    chat.type("hm")
    chat.type("/save notes.txt")
    assert chat.type("") == "Nothing was saved."
    assert (tmp_path / "notes.txt").read_text() == "mine"
    chat.type("/save notes.txt")
    assert "Saved 1 turn" in chat.type("y")
    assert read_transcripts(tmp_path / "notes.txt")[0].exchanges == (Exchange("hm", "Go on."),)


def test_a_correction_is_saved_and_not_dropped_unasked(chat, tmp_path):
    chat.type("I am cold")
    chat.type("/teach Shall I shut the window?")
    chat.type("/reset")
    assert chat.type("n") == ""
    assert "eliza evolve a.jsonl --from bot.eliza" in chat.type("/save a.jsonl")
    saved = json.loads((tmp_path / "a.jsonl").read_text().splitlines()[1])
    assert saved == {"user": "I am cold", "reply": "Shall I shut the window?", "taught": True}
    chat.type("/teach Have a blanket.")
    assert "1 correction not saved" in chat.leave(CTRL_D)


def test_the_teletype_can_be_interrupted(tmp_path, terminal):
    (tmp_path / "a.eliza").write_text(f"(@settings) (HI) (OK ((0) (FINE))) (NONE ((0) (SLOW {'WORD ' * 700} END)))")
    chat = terminal("a.eliza", "--teletype")
    chat.child.send("x\r")
    chat.wait("SLOW")
    chat.child.send(CTRL_C)
    assert "END" not in chat.wait()
    assert chat.type("ok") == "FINE"


@pytest.mark.parametrize("command", ["/quit", "/exit"])
def test_a_command_leaves(chat, command):
    assert "So long." in chat.leave(command + "\r")
