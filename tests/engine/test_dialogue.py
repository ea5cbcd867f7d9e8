"""Slots, guards, expectations, events, and a NONE of several rules."""

import json

import pytest

import eliza


def script(forms, none="", settings=""):
    written = eliza.parse(f"(@settings {settings}) (Hi.) (NONE {none} ((0) (None.)))\n{forms}")
    assert eliza.parse(eliza.format_script(written)) == written
    return written


def talk(script, *lines):
    """The replies, which are the same when the conversation is traced, and saved after each turn."""
    replies = list(map(eliza.Conversation(script).reply, lines))
    saved = eliza.Conversation(script).to_json()
    for line, reply in zip(lines, replies, strict=True):
        conversation = eliza.Conversation.from_json(script, saved)
        assert conversation.trace(line).reply == reply
        saved = conversation.to_json()
    return replies


NAMES = """(my = your) (@echo (me = you))
    (call ((call me 0) (@store Name 3) (Noted.))) (forget ((0) (@clear name) (Gone.)))
    (who ((0) (@when name) ((@recall name)? Yes, (@recall NAME).)) ((0) (Nobody.)))"""


def test_slot_keeps_an_echo_until_it_is_emptied():
    lines = ["who", "call me my lord of me!", "who", "forget", "who", "call me Al", "call me", "who"]
    replies = talk(script(NAMES), *lines)
    assert replies[::2] == ["Nobody.", "Your lord of you? Yes, your lord of you.", "Nobody.", "Noted."]
    assert replies[-1] == "Nobody."


def test_host_reads_slots_and_the_last_turns_events():
    conversation = eliza.Conversation(script(NAMES + "(go ((0) (@event Book log) (=who)))"))
    conversation.reply("call me Anna")
    trace, copy = conversation.trace("go"), conversation.copy()
    assert (conversation.slots, conversation.events, conversation.flags) == (
        {"Name": "Anna"},
        ("Book", "log"),
        {"NAME"},
    )
    assert (trace.slots, trace.events) == (conversation.slots, conversation.events)
    conversation.reply("forget")
    assert (conversation.slots, conversation.events, copy.slots) == ({}, (), {"Name": "Anna"})


def test_guards():
    guarded = script(
        """(a ((0) (@set a) (A.))) (b ((0) (@set b) (B.)))
        (k ((0) (@after k) (Again.)) ((0) (@when-all a b) (Both.)) ((0) (@unless a b) (Neither.)) ((0) (One.)))"""
    )
    assert talk(guarded, "k", "k", "a", "k", "b", "k")[:6] == ["Neither.", "Again.", "A.", "One.", "B.", "Both."]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Yes.", "Done."),
        ("yes!! 👍", "Done."),
        ("Sure?", "Quite."),
        ("at 12 High St, Leeds.", "To 12 High St, Leeds."),
        ("at the top", "To the top."),
        ("top", "Top."),
        ("help", "Help."),
    ],
)
def test_expected_keyword_sees_the_whole_input_first_for_one_turn(answer, expected):
    desk = script(
        """(@locked ((help)) (Help.)) (top 99 ((0) (Top.))) (ask ((0) (@expect answer) (Well?)))
        (answer ((yes) (Done.)) ((1 "?") (Quite.)) ((at 0) (To 2.)) ((help) (No.)))"""
    )
    assert talk(desk, "ask", answer, "yes") == ["Well?", expected, "None."]


def test_expectation_of_a_keyword_that_an_edit_removed_is_dropped():
    conversation = eliza.Conversation(script("(ask ((0) (@expect b) (Well?))) (b ((0) (B.)))"))
    conversation.reply("ask")
    assert conversation.copy(script("")).reply("x") == "None."


def test_locked_entry_has_effects():
    locked = script(
        "(my = your) (@locked ((i am 1 1)) (@set x) (@store who 3) (@event alarm) (@expect k) (Help, (@recall who).))"
        "(k ((0) (@when x) (Then.)))"
    )
    assert talk(locked, "oh, I am... my own", "so") == ["Help, your.", "Then."]
    assert eliza.Conversation(locked).trace("i am a b").events == ("alarm",)


def test_none_tries_its_rules_in_order():
    none = "((why 0) (Why 2?) (NEWKEY)) ((0) (@after NONE) (@event person) (Ring us.))"
    several = script("(k ((0) (K.)))", none)
    assert talk(several, "why me", "why me", "k", "x") == ["Why me?", "Ring us.", "K.", "None."]
    assert eliza.Conversation(several).trace("x").source[:3] == ("none", "", 2)


def test_line_breaks():
    assert talk(script('(k ((k 0) (One. (@break) 2 (@break) (@break) """\nthree\n four""")))'), "k two") == [
        "One.\nTwo\n\nthree\n four"
    ]


@pytest.mark.parametrize(
    ("forms", "none", "message"),
    [
        ("(k ((0) (@store a 2) (K.)))", "", "no part 2"),
        ("(k ((0) (@store a) (K.)))", "", "name and the number"),
        ("(k ((0) (@expect j) (K.)))", "", "j is not a keyword"),
        ("(k ((0) (@evnet j) (K.)))", "", "did you mean @event"),
        ("(k ((0) (@recall j)))", "", "inside a reply"),
        ("(k ((0) (PRE ((@recall j)) (=k))))", "", "only words and part numbers"),
        ("(@locked ((a)) (@when x) (A.))", "", "always replies"),
        ("(@locked ((a b) (c)) (@store x 2) (A.))", "", "no part 2"),
        ("", "((0) (@when x) (A.))) (x", "last rule of NONE"),
    ],
)
def test_faults(forms, none, message):
    with pytest.raises(eliza.ScriptError, match=message):
        script(forms, none)


@pytest.mark.parametrize(("name", "value"), [("slots", {"A": 1}), ("expect", 3), ("said", "x"), ("offered", [None])])
def test_damaged_state_is_refused(name, value):
    saved = json.loads(eliza.Conversation(script("")).to_json())
    with pytest.raises(eliza.ElizaError, match=name):
        eliza.Conversation.from_json(script(""), json.dumps(saved | {name: value}))
