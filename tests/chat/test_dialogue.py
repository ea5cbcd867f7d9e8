"""Dialogue forms and cues in the chat, on a terminal and through a pipe."""

import json
import re

import pytest

from eliza.corpus import Exchange, load_saved, save_transcript

DESK = """\
(@settings (version 1) (threshold 10) (offer 4) (slips 5) (cued-rank 50) (farewell "Cheerio!") (quit "bye"))
(Hello.)
(@locked ((hurt myself)) (@set worried) (@expect stay) (@event alarm) (Please call someone.))
(stay ((0) (Do call them.)))
(book ((0) (@unless name) (@expect ask-name) (Name?))
    ((0) (@when-all name worried) (Take care.))
    ((0) (@after START) (Never.))
    ((0) (@event book) (Booked. (@break) Thanks, (@recall name).)))
(ask-name ((call me 1) (@store name 3) (=book)))
(lost-card (@question "Lost card?") (@cues (9 lost stolen) (4 card-) (-6 pin)) ((0) (Freeze it.)))
(card-arrival (@cues (9 arrive-) (4 card-)) ((0 when 0) (A week.)))
(fire 90 ((0) (Get out.)))
(hat ((0) (@remember Your hat?)) ((0) (Nice.)))
(NONE ((0) (This? (@offers)))
    ((0) (Go on.)))
"""


@pytest.fixture
def bot(tmp_path):
    (tmp_path / "bot.eliza").write_text(DESK, encoding="utf-8")
    return tmp_path / "bot.eliza"


def test_a_terminal_shows_breaks_flags_and_memories(chat):
    assert "No flag" in chat.type("/flags")
    assert "No memory" in chat.type("/memory")
    chat.type("book")
    assert chat.type("/flags") == "expecting ASK-NAME"
    assert chat.type("call me Zoë") == "Booked.\nThanks, Zoë."
    assert chat.type("/flags") == 'slot      name = "Zoë"\n  events    book'
    chat.type("hat")
    assert chat.type("/memory") == 'memory 1  Your hat?\n  slot      name = "Zoë"'


def test_a_pipe_gets_one_line_and_json_keeps_the_break(cli, bot):
    lines = "book\ncall me \x1b[31mAl\x1b[0m\nmy card\n"
    assert cli("chat", bot, input=lines).stdout == "Name?\nBooked. Thanks, Al.\nThis? 1. Lost card?\n"
    done = cli("chat", bot, "--json", "--trace", input=lines)
    _, booked, offered = map(json.loads, done.stdout.splitlines())
    assert booked == {
        "reply": "Booked.\nThanks, Al.",
        "source": {"kind": "keyword", "keyword": "book", "rule": 3, "action": 0, "line": 8, "file": ""},
        "slots": {"name": "Al"},
        "events": ["book"],
        "offers": [],
    }
    assert (offered["events"], offered["offers"]) == ([], ["Lost card?"])
    for row in ("expected  ASK-NAME sees the input first", "effects   stores part 3 in name", "events    book"):
        assert f"  {row}\n" in done.stderr


def test_trace_shows_the_sum_from_the_first_turn(bot, terminal):
    shown = terminal(bot.name, "--trace").type("my cards were stolne")
    assert "  cues      lost-card 13 = stolen 9 + card- 4; next: card-arrival 4\n  needed    10\n" in shown
    assert "  slips     stolne for stolen\n" in shown


def test_why_explains_cues(chat):
    for line, word, says in [
        ("I lost my card", "", "lost-card 13 = lost 9 + card- 4; next: card-arrival 4"),
        ("I lost my card", "card-arrival", "it fell 6 short."),
        ("I lost my card", "card", "is a cue of lost-card (4), card-arrival (4)"),
        ("I lost my card pin", "lost-card", "lost-card 7 = lost 9 + card- 4 + pin -6; it needed 10."),
        ("I lost my card pin", "lost-card", "so its question was offered"),
        ("my card", "", "10, which no entry reached"),
        ("1", "", "chose"),
        ("hm", "", "none was found"),
        ("hm", "lost-card", "none of its cues was found"),
        ("hm", "none", "there was no question to offer"),
        ("did the card arrive", "", "no match, since the text has no when"),
        ("lost card, arrived", "card-arrival", "LOST-CARD has the same total, and is written first"),
        ("lost card, and a fire", "lost-card", "FIRE (rank 90) stands above the cued rank of 50"),
        ("lost card and hat", "hat", "cued entries come before ranks of 50 or less"),
        ("hat, fire", "hat", "at rank 0 it comes after FIRE (rank 90)"),
    ]:
        chat.type(line)
        assert says in chat.type(f"/why {word}"), line


def test_why_names_the_guard_that_failed(chat):
    chat.type("book")
    assert "it was not expected" in chat.type("/why ask-name")
    chat.type("call me hat")
    assert chat.type("/why book").split("\n")[1:5] == [
        "  1. (0) (line 5): passed over, since the flag name is set",
        "  2. (0) (line 6): passed over, since the flag worried is not set",
        "  3. (0) (line 7): passed over, since it waits for START, and the last reply came from BOOK",
        "  4. (0) (line 8): matched, and gave the reply",
    ]
    assert "ASK-NAME was expected, so it saw the input first" in chat.type("/why hat")


@pytest.mark.parametrize(("line", "last"), [("I hurt myself", "Do call them."), ("book", "Cheerio!")])
def test_a_script_that_waits_for_an_answer_has_the_last_word(chat, line, last):
    chat.type(line)
    assert re.findall("Do call them.|Cheerio!", chat.leave("bye\r")) == [last]


def test_resume_says_when_the_script_has_changed_and_goes_on(chat, bot):
    chat.type("book")
    chat.type("/save a.jsonl")
    bot.write_text("; A comment.\n" + DESK.replace("(Hello.)", "\n(Hello.) ; another"))
    assert "changed" not in chat.type("/resume a.jsonl")
    bot.write_text(DESK.replace("Booked.", "Done."))
    assert "bot.eliza has changed since this talk was saved" in chat.type("/resume a.jsonl")
    assert chat.type("call me Al") == "Done.\nThanks, Al."


@pytest.mark.parametrize(("reply", "has_changed"), [("Nice.", False), ("Once upon a time.", True)])
def test_a_talk_saved_with_no_digest_is_judged_by_its_replies(chat, bot, tmp_path, reply, has_changed):
    exchanges = [Exchange("hm", "Better.", taught=True), Exchange("hat", reply)]
    save_transcript(tmp_path / "old.jsonl", exchanges, state={"script": str(bot)})
    shown = chat.type("/resume old.jsonl")
    assert ("Resumed 2 turns" in shown, "has changed" in shown) == (True, has_changed)


@pytest.mark.parametrize("paste", ["\x1b[200~{}\x1b[201~", "{}"], ids=["marked", "bare"])
def test_escape_codes_in_a_taught_reply_leave_no_debris(chat, tmp_path, paste):
    chat.type("hm")
    chat.type("/teach " + paste.format("\x1b[1;31mRed\x1b(B\x1b[m \x1b]0;title\x07and \x1b]8;;x\x1b\\plain."))
    chat.type("/save a.jsonl")
    assert load_saved(tmp_path / "a.jsonl").exchanges[0].reply == "Red and plain."


@pytest.mark.parametrize(
    "text",
    [
        "(HI) (A ((0) (B))) (NONE ((0) (GO ON))) (MEMORY A" + " (0 = C)" * 4 + ")",
        "key: xnone\ndecomp: *\nreasmb: Go on",
    ],
)
def test_a_historical_script_is_said_once_to_have_no_safeguards(cli, terminal, bot, tmp_path, text):
    (tmp_path / "old.txt").write_text(text)
    chat = terminal("old.txt")
    assert chat.opening.count("no safeguards") == 1
    assert "safeguards" not in chat.type("hm") + chat.type("/reset")
    assert cli("chat", "old.txt", input="hm").stderr == ""
    modern = terminal(bot.name)
    assert ("safeguards" in modern.opening, "safeguards" in modern.type("/script old.txt")) == (False, True)
