"""A script made of several files."""

import pytest

import eliza

MAIN = """(@settings (version 1))
(Hi.)
(a ((0) (=b)))
; About cards.
(@include "desk/cards.eliza")
(z ((0) (Z.)))
"""
CARDS = """; The cards.
(b ((0) (B, (1 t).)))
(@table t (a = x))
(@include "end.eliza")
(@rewrite (@include "desk/words.tsv" 1 2))
; The end.
"""


@pytest.fixture
def load(tmp_path):
    def load(main=MAIN, cards=CARDS, end="(NONE ((0) (No 1.)))\n"):
        (tmp_path / "desk").mkdir(exist_ok=True)
        files = {"main.eliza": main, "desk/cards.eliza": cards, "end.eliza": end, "desk/words.tsv": "p\tq\n"}
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        return eliza.load(tmp_path / "main.eliza")

    return load


def test_included_forms_stand_where_the_include_does(load):
    script = load()
    conversation = eliza.Conversation(script)
    assert [entry.word for entry in script.entries] == ["a", "b", "z"]
    assert [conversation.reply("p"), conversation.reply("a")] == ["No q.", "B, x."]
    assert (conversation.source.line, conversation.source.line.file) == (2, "desk/cards.eliza")


def test_it_prints_as_one_text_or_file_by_file(load):
    script = load()
    whole = eliza.format_script(script)
    assert eliza.parse(whole) == script
    assert all(comment in whole for comment in ("; About cards.", "; The cards.", "; The end."))
    assert eliza.format_script(script, embed_lists=False) == MAIN
    assert eliza.format_script(script, embed_lists=False, part="desk/cards.eliza") == CARDS


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"end": "(NONE ((0) (No.)))\n(y (=nowhere))"}, r"end.eliza:2:4: nowhere is not a keyword"),
        ({"end": "\n(NONE ((0) (No.))"}, r"end.eliza:2:1: this \( is never closed"),
        ({"main": MAIN + "(b = c)"}, r"main.eliza:7:1: b already has an entry on line 2 of desk/cards.eliza"),
        ({"end": '(@include "desk/cards.eliza")'}, "end.eliza:1:1: desk/cards.eliza is already included on line 5"),
        ({"end": '(@include "gone.eliza")'}, "there is no file gone.eliza"),
        ({"end": '(@include "../out.eliza")'}, "not in or below the script's folder"),
        ({"end": '(@include "desk/words.tsv")'}, "inside @rewrite"),
        ({"end": "(@settings)"}, "@settings must be the first form"),
    ],
)
def test_fault_names_its_file(load, files, message):
    with pytest.raises(eliza.ScriptError, match=message):
        load(**files)


def test_text_that_is_no_file_includes_nothing():
    with pytest.raises(eliza.ScriptError, match="not read from a file"):
        eliza.parse(MAIN)
