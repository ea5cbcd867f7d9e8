"""Transcripts as subtitle editors, chat apps and databases export them."""

import json

import pytest

TALK = [[("I feel low & tired", "Since when?"), ("Monday", "Go on.")]]


@pytest.mark.parametrize(
    "text",
    [
        "WEBVTT\nKind: captions\n\n3f/1-0\n00:01.000 --> 00:03.000\n<v Anna>I feel <b>low</b> &amp;\ntired</v>\n\n"
        "NOTE check\nthis\n\n00:04.000 --> 00:05.000\n<v Dr Fox>Since <00:00:04.500><c>when?</c></v>\n\n"
        "00:06.000 --> 00:07.000\n<v Anna><i>Monday</i></v>\n\n00:08.000 --> 00:09.000\n<v Dr Fox>Go on.</v>\n",
        "1\n00:00:01,000 --> 00:00:03,000\n{\\an8}<i>Anna: I feel low & tired</i>\n\n"
        "2\n00:00:04,000 --> 00:00:05,000\n- Dr Fox: Since when?\n- Anna: Monday\n\n"
        '3\n00:00:06,000 --> 00:00:07,000\nDr Fox: <font color="red">Go on.</font>\n',
        "10:02:11 From Anna to Everyone:\n\tI feel low & tired\n10:02:30 From Dr Fox to Anna(Direct Message):\n"
        "\tSince when?\n10:02:41 From Anna To Everyone:\n\tMonday\n10:02:50 From Dr Fox to Everyone:\n\tGo on.\n",
        "10:02:11\t From  Anna : I feel low & tired\n10:02:30\t From  Dr Fox : Since when?\n"
        "10:02:41\t From  Anna : Monday\n10:02:50\t From  Dr Fox : Go on.\n",
        "1  Anna: I feel low\n2  & tired\n3  Dr Fox: Since\n4  when?\n5  Anna: Monday\n6  Dr Fox: Go on.\n",
        "\u200fAnna: I feel low & tired\n\u200fDr Fox: Since when?\n\u200fAnna: Monday\n\u200fDr Fox: Go on.\n",
        *(
            f"[12/03/2024, 10:02:01] {name}: I feel low & tired\n[12/03/2024, 10:03:00] Dr Fox: Since when?\n"
            f"[12/03/2024, 10:04:00] {name}: Monday\n[12/03/2024, 10:05:00] Dr Fox: Go on.\n"
            for name in ("🌸 Anna", "~\u202fAnna", "@anna", "\u202a+44 7700 900123\u202c")
        ),
    ],
)
def test_what_a_program_adds_is_not_speech(read, notes, text):
    assert read("a.txt", text, bot=("Dr Fox",)) == TALK
    assert notes == []


def test_a_play_has_full_stops_after_its_names(read):
    assert read("a.txt", "CLIENT. I feel low & tired\nDOCTOR. Since when?\nCLIENT. Monday\nDOCTOR. Go on.\n") == TALK
    assert read("a.txt", "Ann: I saw the\nDOCTOR. He left.\nBot: Oh?\nAnn: Yes\nBot: I see\n")[0][0] == (
        "I saw the DOCTOR. He left.",
        "Oh?",
    )


def test_placeholders_are_skipped_and_reported(read, notes):
    said = ["Anna: <Media omitted>", "Anna: I feel low & tired <This message was edited>", "Dr Fox: Since when?"]
    said += ["Anna: This message was deleted", "Anna: Monday", "Anna: \u200eimage omitted", "Dr Fox: Go on."]
    assert read("a.txt", "".join(f"12/03/2024, 10:02 - {line}\n" for line in said)) == TALK
    assert notes == ["skipped attachments and placeholders, such as <Media omitted>: 4 (first at a.txt:1)"]


def _timed(times, step):
    turns = [(side, text) for exchange in TALK[0] for side, text in zip(("user", "bot"), exchange, strict=True)]
    rows = [f"{time};{side};{text}\n" for time, (side, text) in zip(times, turns, strict=True)]
    return "time;speaker;text\n" + "".join(rows[::step])


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    "times",
    [
        ["1700000001", "1700000002", "1700000003.5", "1700000004"],
        ["31.01.2024 23:58", "31.01.2024 23:59", "01.02.2024 00:00", "01.02.2024 00:00"],
        ["1/13/24, 11:58 AM", "1/13/24, 11:59 AM", "1/13/24, 12:00 PM", "1/13/24, 1:00 PM"],
        ["9:58", "9:59", "10:00", "10:01"],
    ],
)
def test_the_newest_row_may_come_first(read, notes, times, step):
    assert read("a.csv", _timed(times, step)) == TALK
    assert len(notes) == (step < 0)


@pytest.mark.parametrize("times", [["23:58", "23:59", "0:00", "0:01"], ["23:59", "23:59", "0:00", "0:00"]])
def test_a_talk_may_pass_midnight(read, times):
    assert read("a.csv", _timed(times, 1)) == TALK


def test_messenger_spells_bytes_as_letters_and_puts_the_newest_first(read):
    said = [("Dr Fox", "Od kiedy?"), ("Anna", "Źle śpię 😢")]
    messages = [
        {"sender_name": name, "timestamp_ms": 1700000009000 - index, "content": text.encode().decode("latin-1")}
        for index, (name, text) in enumerate(said)
    ]
    assert read("a.json", json.dumps({"messages": messages})) == [[("Źle śpię 😢", "Od kiedy?")]]


def test_garbled_letters_are_reported(read, notes):
    read("a.txt", "User: NÃO, São Paulo, Åsa, ÄITI\nBot: Oh?\n")
    assert notes == []
    read("a.txt", "User: I can’t\nBot: Oh?\n".encode().decode("cp1252"))
    assert "garbled letters" in notes[0]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '[{"user": "a", "reply": NaN}, {"user": "nan", "reply": "b"}]'),
        ("a.csv", "user,reply\nNULL,a\nc,NaN\nnan,b\n"),
    ],
)
def test_a_missing_value_is_not_speech(read, notes, name, text):
    assert read(name, text) == [[("nan", "b")]]
    assert any("empty side" in note for note in notes)


def test_a_column_that_may_part_conversations_is_pointed_out(read, notes):
    text = "file,speaker,text\na,user,hi\na,bot,hello\nb,user,sad\nb,bot,why\n"
    assert len(read("a.csv", text)) == 1
    assert len(read("a.csv", text, conversation_column="file")) == 2
    assert len(read("a.csv", text.replace("file", "chat_session"))) == 2
    assert notes == ['tables read as one conversation (else give --conversation-column "file"): 1 (first at a.csv:1)']
