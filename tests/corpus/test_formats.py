"""The formats that are known by their own marks, help desks' records, and zips."""

import io
import json
import zipfile
from pathlib import Path

import pytest

from eliza.corpus import Exchange, TranscriptError, load_saved, read_transcripts, save_transcript

TALK = [[("a", "b")]]


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, str | bytes) else json.dumps(content))
    return data.getvalue()


def cues(*texts):
    return "WEBVTT\n\n" + "".join(
        f"cue {n}\n0:0:{n}.5 --> 0:0:{n}.9 line:0\n{text}\n\n" for n, text in enumerate(texts)
    )


@pytest.mark.parametrize("name", ["Dr Jo Fox | Acme Ltd", "Jo Fox (she/her)", "Jo Fox, MSc, BACP", "Jo - Acme", "4Jo"])
def test_a_meeting_may_show_any_name(read, name):
    assert read("a.vtt", cues("Ann: a", f"{name}: b"), bot=name) == TALK
    assert read("a.vtt", cues("Ann: a", f"{name}: b"), user="Ann") == TALK
    assert read("a.vtt", cues(f"<v.loud Ann>a</v><v {name}>b"), bot=name) == TALK


def test_where_there_are_voices_a_colon_names_nobody(read):
    text = cues("<v Ann>Look", "Doctor: that is\nhis name", "[music]", "<v Bot>Note: b")
    assert read("a.vtt", text) == [[("Look Doctor: that is his name", "Note: b")]]


def test_subtitles_may_be_double_spaced_or_joined(read):
    srt = "1\n00:00:01,000 --> 00:00:02,000\nUser: a\n\n2\n00:00:03,000 --> 00:00:04,000\nBot: b\n"
    assert read("a.srt", srt.replace("\n", "\n\n")) == TALK
    assert read("a.srt", srt * 2) == read("a.vtt", cues("<v User>a", "<v Bot>b") * 2) == TALK * 2


@pytest.mark.parametrize("bot", ["INV", "Investigator", "Jo"])
def test_chat_codes_are_not_speech(read, bot):
    text = (
        "@UTF8\n@Begin\n@Participants:\tPAR Participant,\n\tINV Jo Investigator\n"
        "*PAR:\t&-um (be)cause (.) it's [: it is] a\n\tchoo_choo@o &=laughs xxx +... \x1512_99\x15\n%com:\tpoints\n"
        "@Comment:\tlater\n*INV:\t+< <is it> [>] ? [+ bch]\n@End\n"
    )
    assert read("a.cha", text, bot=bot) == [[("um because it's a choo choo .", "is it ?")]]


@pytest.mark.parametrize("stamp", ["09-Mar-25 02:14 PM", "09.03.2025 14:14", "2025/03/09 14:14", "9.3.2025 14.14"])
def test_discord_text(read, stamp):
    rule = "=" * 62
    text = (
        f"{rule}\nGuild: Direct Messages\nChannel: Private / jo\nTopic: a: b\n{rule}\n\n[{stamp}] ann#0001\na\n\n"
        f"{{Embed}}\nTitle: x\n\n\n[{stamp}] jo#0002\nPinned a message.\n\n\n[{stamp}] jo#0002\nb\n\nP.S.: c\n\n\n"
        f"{rule}\nExported 3 message(s)\n{rule}\n"
    )
    assert read("a.txt", text, bot="jo") == [[("a", "b P.S.: c")]]


def slack(user, ts, text, **more):
    return {"type": "message", "user": user, "ts": f"170000000{ts}.0001", "text": text, **more}


def test_a_slack_export_with_a_thread_that_is_answered_next_day(read):
    thread, jo = {"thread_ts": "1700000002.0001"}, {"user_profile": {"real_name": "Jo Fox", "name": "jo"}}
    files = {
        "users.json": [{"id": "U9", "name": "jo", "text": "x"}],
        "channels.json": [{"name": "help"}],
        "help/2024-01-01.json": [
            slack("U1", 1, "<@U1> has joined the channel", subtype="channel_join"),
            slack("U1", 2, "a", **thread),
            slack("U2", 3, "<@U9> tea &amp; cake?"),
            slack("U9", 4, "See <https://a.example|the menu> in <#C1|food>", **jo),
            slack("U1", 5, "Lunch?", thread_ts="5"),
            slack("U2", 6, "Yes", thread_ts="5"),
        ],
        "help/2024-01-02.json": [slack("U9", 7, "b", **thread, **jo)],
    }
    for bot in ("jo", "U9", "Jo Fox"):
        found = read("a.zip", zipped(files), bot=bot)
        assert found == [[("@Jo Fox tea & cake?", "See the menu in #food")], *TALK]


def node(parent, role, content, **more):
    return {"parent": parent, "message": {"author": {"role": role}, "content": content, **more}}


TELEGRAM = [
    {"type": "service", "date": "", "actor": "Ann", "actor_id": 1, "action": "pin_message", "text": ""},
    {"type": "message", "date": "", "from": None, "from_id": "user1", "text": [{"type": "link", "text": "a"}, ""]},
    {"type": "message", "date": "", "from": "Agent", "from_id": "user2", "text": "b", "photo": "1.jpg"},
]
ROWS = [("customer", "a", False), ("agent", "No refund.", True), ("agent", "b", False)]


@pytest.mark.parametrize(
    "value",
    [
        {"contacts": {"list": [{"first_name": "A"}]}, "chats": {"list": [{"id": 1, "messages": TELEGRAM}]}},
        {"current_node": "4", "mapping": {
            "1": node(None, "user", {"content_type": "user_editable_context", "user_profile": "x"}),
            "2": node("1", "user", {"content_type": "multimodal_text", "parts": [{"asset_pointer": "x"}, "a"]}),
            "3": node("2", "assistant", {"content_type": "text", "parts": ["Likes tea."]}, recipient="bio"),
            "4": node("3", "assistant", {"content_type": "text", "parts": ["b \ue200cite\ue202turn0\ue201"]}),
        }},
        {"guild": {"name": "x"}, "messages": [
            {"type": kind, "isPinned": False, "author": {"name": who}, "content": text}
            for kind, who, text in [("Default", "ann", "a"), ("Call", "bot", "Started a call."), ("Reply", "bot", "b")]
        ]},
        {"source": {"body": "<p>a</p>", "author": {"type": "lead"}}, "conversation_parts": {"conversation_parts": [
            {"part_type": kind, "body": body, "author": {"type": "admin", "name": "Jo"}}
            for kind, body in [("assignment", None), ("note", "<p>No refund.</p>"), ("comment", "<p>b</p>")]
        ]}},
        {"description_text": "a", "conversations": [
            {"incoming": False, "private": hidden, "body_text": text, "body": "<p/>"} for _, text, hidden in ROWS[1:]
        ]},
        {"comments": [{"author": {"role": who}, "body": text, "public": not hidden} for who, text, hidden in ROWS]},
        [{"sender": {"type": who}, "content": text, "private": hidden} for who, text, hidden in ROWS],
        [{"from": who, "text": text, "type": "Internal Note" if hidden else "chat"} for who, text, hidden in ROWS],
        [{"from": who, "text": text, "isInternal": int(hidden)} for who, text, hidden in ROWS],
        [{"from": who, "text": text, "metadata": {"private": hidden}} for who, text, hidden in ROWS],
    ],
)  # fmt: skip
def test_what_the_user_never_saw_is_left_out_and_reported(read, notes, value):
    assert read("a.json", json.dumps(value)) == TALK
    assert notes[0].startswith("skipped")


@pytest.mark.parametrize(("column", "seen", "unseen"), [("Public", "TRUE", "FALSE"), ("Private note", "", "Yes")])
def test_a_private_note_in_a_table(read, column, seen, unseen):
    rows = "".join(f"{who},{text},{unseen if hidden else seen},Jo\n" for who, text, hidden in ROWS)
    assert read("a.csv", f"Author,Text,{column},Agent\n{rows}") == TALK


def test_html_is_text_unless_the_talk_is_about_it(read):
    html = "<div>Mail <a@b.example> &amp; <b>w</b>ait<br>here<blockquote>old</blockquote><style>p{}</style></div>"
    assert read("a.csv", f"from,message\nuser,x &lt; y\nagent,{html}\n") == [
        [("x < y", "Mail <a@b.example> & wait here")]
    ]
    messages = [{"role": "user", "content": "A box?"}, {"role": "assistant", "content": "<div></div>"}]
    assert read("a.json", json.dumps(messages)) == [[("A box?", "<div></div>")]]
    assert read("a.csv", "user,reply\nA break?,Type <br> for one\n") == [[("A break?", "Type <br> for one")]]


def test_names_are_never_taken_for_speech(read):
    turns = [["Ann", "a"], ["Jo", "b"], ["Ann", "c"], ["Jo", "d"]]
    for value in (turns, [{"agent": who, "message": text} for who, text in turns]):
        with pytest.raises(TranscriptError, match=r'"Ann", "Jo".*--bot'):
            read("a.json", json.dumps(value))
        assert read("a.json", bot="Jo") == [[("a", "b"), ("c", "d")]]


def test_a_flag_points_at_the_messages(read):
    talk = {"id": 1, "raw": [["user", "a"], ["bot", "b"]], "masked": [["user", "*"], ["bot", "*"]]}
    with pytest.raises(TranscriptError, match=r'"raw", "masked".*--messages'):
        read("a.json", json.dumps({"data": [talk, talk]}))
    assert read("a.json", messages="data.raw") == read("a.json", messages="$.data[*].raw") == TALK * 2
    assert read("a.json", messages="data[1].raw") == TALK
    with pytest.raises(TranscriptError, match='no "rwa"'):
        read("a.json", messages="data.rwa")


def test_yaml(read):
    text = "---\ncategories: [x]\nconversations:\n  - - Open?\n    - No\n    - When?\n    - Monday: 10:30\n"
    assert read("a.yaml", text) == read("a.txt", text) == [[("Open?", "No"), ("When?", "Monday: 10:30")]]
    assert read("a.yml", "conversations:\n- [a, b]\n- [a, b, c]\n") == TALK * 2
    assert read("a.yml", "- question: a\n  answer: >\n    b\n") == TALK
    for text, cause in [("- &a x\n- *a\n", "alias"), ("- a: b\n  a: c\n", "twice"), ("- a\n- [b\n", r"a\.yml:3")]:
        with pytest.raises(TranscriptError, match=cause):
            read("a.yml", text)


def test_a_zip_is_read_as_a_folder_and_leaves_nothing_on_disk(read, notes):
    files = {"x/10.txt": "User: c\nBot: d", "../2.csv": "user,reply\na,b", "__MACOSX/x/._a.txt": "\0", "1.jpg": "\0"}
    assert read("a.zip", zipped(files | {"2.txt": "User: a\nBot: b"})) == [*TALK, [("c", "d")]]
    assert ".jpg files: 1 (first at a.zip/1.jpg)" in notes[0]
    assert [path.name for path in Path().iterdir()] == ["a.zip"]


def test_a_zip_keeps_to_the_limit(read, monkeypatch):
    monkeypatch.setattr("eliza.corpus.sources.MAX_BYTES", 1000)
    assert read("a.zip", zipped({"a.txt": "User: a\nBot: b", "a.mp4": " " * 5000})) == TALK
    with pytest.raises(TranscriptError, match="the limit of 1,000 bytes, once unpacked"):
        read("a.zip", zipped({"a.txt": " " * 600, "b.txt": " " * 600}))


def test_escape_codes_leave_no_debris(read):
    assert read("a.csv", "user,reply\n\x1b[1ma,\x1b]0;x\x07\x1b[31mb\x1b[0m\n") == TALK
    save_transcript("a.jsonl", [taught := Exchange("a", "\x1b[31mb\x1b[0m", taught=True)])
    assert read("a.jsonl") == TALK
    assert load_saved("a.jsonl").exchanges == (taught,)


def test_the_csv_that_excel_saves_is_read_with_a_notice(read, notes):
    assert read("a.csv", "user;reply\nCafé?;£5\n".encode("cp1252")) == [[("Café?", "£5")]]
    assert "read as cp1252" in notes[0]


def test_each_file_is_accounted_for(read):
    told = []
    read("a.txt", "1/2/24, 10:00 - Ann left\n1/2/24, 10:01 - Ann: a\n1/2/24, 10:02 - Support: b\n")
    read("b.csv", "Question,Answer\na,b\n")
    read_transcripts(["a.txt", "b.csv"], warn=told.append)
    assert told == [
        'a.txt: read as a WhatsApp export, with the replies of "Support"',
        'b.csv: read as a table, with the replies of "Answer"',
        "skipped notices of the app: 1 (first at a.txt:1)",
    ]


@pytest.mark.parametrize("label", ["Agent (internal note)", "Agent [private]", "Internal note"])
def test_a_private_note_in_labelled_text(read, notes, label):
    assert read("a.txt", f"Customer: a\n{label}: No refund.\nAgent: b\n") == TALK
    assert notes == ["skipped private notes: 1 (first at a.txt:2)"]


def test_a_mark_means_nothing_in_another_place(read):
    assert read("a.csv", "type,question,answer,internal note\nprivate,a,b,ask Jo\n") == TALK
    turns = [{"from": "human", "value": "a", "weight": 0}, {"from": "gpt", "value": "b", "weight": 1}]
    assert read("a.json", json.dumps(turns)) == TALK
    assert read("a.txt", "User: a\nBot: b\nUser: See\n00:01.000 --> 00:02.000\nBot: Yes\n")[0][0] == TALK[0][0]


def test_a_desk_may_know_its_authors_only_by_number(read):
    comments = [{"author_id": len(who), "body": text, "public": not hidden} for who, text, hidden in ROWS]
    assert read("a.json", json.dumps({"comments": comments}), bot="5") == TALK
