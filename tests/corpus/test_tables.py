import io
import sys
import zipfile

import openpyxl
import pytest

from eliza.corpus import TranscriptError

TALK = [("Well, no.", "Why not?"), ("Too tired; sorry", "I see.")]
ROWS = 'client,"Well, no."\ntherapist,Why not?\nclient,Too tired; sorry\ntherapist,I see.\n'
PAIRS = '"Well, no.",Why not?\nToo tired; sorry,I see.\n'


@pytest.mark.parametrize(
    "content",
    [
        "speaker,text\n" + ROWS,
        " ROLE , Utterance Text \n" + ROWS,
        "Mówca,Wypowiedź\n" + ROWS,
        "Pwy,Beth\n" + ROWS,
        "user,message\n" + ROWS,
        "speakerName,messageText\n" + ROWS,
        ROWS,
        "Week two\n\n" + ROWS,
        "Export, week two\nDate,3 May\n,\n\nspeaker,text\n,\n" + ROWS + ",\n\n",
        "Client,Ann Lee\nTherapist,Dr Fox\n\nspeaker,text\n" + ROWS,
        "speaker,text\n" + ROWS + "Total: 4 rows\n",
        "speaker,text\n" + ROWS + "Total,4\n",
        "speaker,text,,\n" + ROWS.replace("\n", ",,\n"),
        'sep=;\nspeaker;text\nclient;Well, no.\ntherapist;Why not?\nclient;"Too tired; sorry"\ntherapist;I see.\n',
        'speaker;text\nclient;Well, no.\ntherapist;Why not?\nclient;"Too tired; sorry"\ntherapist;I see.\n',
        "speaker\ttext\nclient\tWell, no.\ntherapist\tWhy not?\nclient\tToo tired; sorry\ntherapist\tI see.\n",
        'speaker, text\nclient, "Well, no."\ntherapist, Why not?\nclient, Too tired; sorry\ntherapist, I see.\n',
        '"speaker" , "text"\n"client" , "Well, no." \n"bot" , "Why not?"\nclient,Too tired; sorry\nbot,I see.\n',
        "user,reply\n" + PAIRS,
        "Prompt,Completion\n" + PAIRS,
        "Question,Answer\n" + PAIRS,
        "Client,Therapist\n" + PAIRS,
        "user_message,bot_response\n" + PAIRS,
        "Pacjent,Terapeuta\n" + PAIRS,
        "Context,Response\n" + PAIRS,
        'Therapist,Client\nWhy not?,"Well, no."\nI see.,Too tired; sorry\n',
        'Client,Therapist\n"Well, no.",\n,Why not?\nToo tired; sorry,\n,I see.\n',
        'name,role,text\nAnn,user,"Well, no."\nJo,bot,Why not?\nAnn,user,Too tired; sorry\nJo,bot,I see.\n',
        'id,who,text\n1,C,"Well, no."\n2,T,Why not?\n3,C,Too tired; sorry\n4,T,I see.\n',
        'turn,who,text\n10,T,I see.\n1,C,"Well, no."\n9,C,Too tired; sorry\n2,T,Why not?\n',
        "time,user,reply\n2024-05-03 10:01,Too tired; sorry,I see.\n2024-05-03 10:00,\"Well, no.\",Why not?\n",
        "| Speaker | Text |\n|---|---|\n| Client | Well, no. |\n| Bot | Why not? |\n"
        "| Client | Too tired; sorry |\n| Bot | I see. |\n",
    ],
)  # fmt: skip
@pytest.mark.parametrize("name", ["a.csv", "A.TSV"])
def test_tables_as_people_save_them(read, name, content):
    assert read(name, content) == [TALK]


def test_the_content_outweighs_the_suffix(read):
    assert read("a.txt", "Export\n\nspeaker,text\n" + ROWS) == [TALK]
    assert read("a.csv", "User: Well, no.\nBot: Why not?\nUser: Too tired; sorry\nBot: I see.\n") == [TALK]


@pytest.mark.parametrize(
    "content",
    [
        "Conversation ID,user,reply\n7,a,b\n7,c,d\n8,e,f\n",
        "session,user,reply\n7,a,b\n8,e,f\n7,c,d\n",
        "dialogue,user,reply\n7,a,b\n,c,d\n8,e,f\n",
        "turn,user,reply\n1,a,b\n2,c,d\n1,e,f\n",
        "user,reply\na,b\nc,d\nUSER,REPLY\ne,f\n",
        "id,who,text\n1,user,a\n1,bot,b\n1,user,c\n1,bot,d\n2,user,e\n2,bot,f\n",
        "user_id,user,reply\n7,a,b\n8,e,f\n7,c,d\n",
    ],
)
def test_conversations_are_told_apart(read, content):
    assert read("a.csv", content) == [[("a", "b"), ("c", "d")], [("e", "f")]]


def test_quotes_and_line_breaks_in_cells(read):
    assert read("a.csv", 'user,reply\r\n"He said ""no""\r\ntwice",NA\r\n') == [[('He said "no"\ntwice', "NA")]]
    assert read("a.tsv", 'user\treply\n"No," he said\tWhy?\n"Stop\tGo\n') == [
        [('"No," he said', "Why?"), ('"Stop', "Go")]
    ]


def test_a_missing_reply_never_pairs_the_wrong_turns(read, notes):
    assert read("a.csv", "who,text\nuser,a\nbot,#NAME?\nuser,c\nbot,d\n") == [[("c", "d")]]
    assert any("#NAME?: 1 (first at a.csv:3)" in note for note in notes)
    assert read("b.csv", "user,reply\na,\nc,d\n") == [[("c", "d")]]
    assert notes[-1] == "skipped exchanges with an empty side: 1 (first at b.csv:2)"


@pytest.mark.parametrize(
    ("content", "message", "flags"),
    [
        ("who,text,message\nuser,x,a\nbot,y,b\n", '"text", "message". Choose one with --text-column',
         {"text_column": "Message"}),
        ("who,pl,en\nuser,tak,a\nbot,nie,b\nuser,no,ok\n", '"pl", "en". Choose one with --text-column',
         {"text_column": "en"}),
        ("instruction,input,output\nx,a,b\n", '"instruction", "input". Choose one with --user-column',
         {"user_column": "input"}),
        ("left,right\na,b\n", '"left", "right". For one utterance', {"user_column": "left", "reply_column": "2"}),
        ("a,b\n", "--no-header", {"user_column": "1", "reply_column": "2", "no_header": True}),
        ("who,text,reply\nAnn,a,b\n", "one utterance or one exchange", {"user_column": "text"}),
        ("who,text\nAnn,a\nJo,b\n", '"Ann", "Jo".*--bot', {"bot": ("jo",)}),
        ("Ann,Jo\na,b\n", '"Ann", "Jo"', {"bot": ("jo",), "user": ("ann",)}),
    ],
)  # fmt: skip
def test_what_is_unclear_names_the_candidates_and_the_flag(read, content, message, flags):
    with pytest.raises(TranscriptError, match=message):
        read("a.csv", content)
    assert read("a.csv", **flags) == [[("a", "b")]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('user,reply\na,b\n"c,d\ne,f\n', "a.csv:3: a double quote is not closed"),
        ("user,reply\na,b\nWell, no,d\n", "a.csv:3: this row has 3 cells, and the table has 2 columns"),
        ("user,hi\nbot,ho\n" * 150 + "user,Well, no\n", "a.csv:301: this row has 3 cells"),
        ("user,reply\n" + "x" * 140_000 + ",b\n", "a.csv:2: a cell is longer than the limit of 131,072"),
        ("user,reply" + ",x" * 999 + "\na,b\n", "a.csv:1: the table has more than the limit of 1,000 columns"),
        ("user,reply\n", "a.csv: found no exchange"),
    ],
    ids=range(6),
)
def test_a_broken_table_is_refused_at_its_line(read, content, message):
    with pytest.raises(TranscriptError, match=message):
        read("a.csv", content)


def test_a_missing_column_lists_those_there_are(read):
    with pytest.raises(TranscriptError, match=r'no column "chat".*"user", "reply"'):
        read("a.csv", "user,reply\na,b\n", conversation_column="chat")


def workbook(hidden=(), **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_every_visible_sheet_is_read(read, notes):
    data = workbook(
        About=[["Collected in May"], ["by the desk"]],
        Ann=[["Week two"], [], [None, "Speaker", "Text"], [None, "Client", 42.0], [None, "Therapist", "Why\xa042?"]],
        Bob=[["Question", "Answer"], ["a", "b"]],
        Old=[["Question", "Answer"], ["c", "d"]],
        hidden=["Old"],
    )
    assert read("a.xlsx", data) == [[("42", "Why 42?")], [("a", "b")]]
    assert "hidden sheets" in notes[0]
    assert "a.xlsx[About]" in notes[-1]
    assert read("a.xlsx", sheet=("old",)) == [[("c", "d")]]
    with pytest.raises(TranscriptError, match=r'no sheet "Cy".*"Ann", "Bob"'):
        read("a.xlsx", sheet=("Cy",))


def test_text_pasted_into_one_column(read):
    said = [f"{who}: {text}" for pair in TALK for who, text in zip(("Client", "Therapist"), pair, strict=True)]
    assert read("a.xlsx", workbook(A=[[line] for line in said])) == [TALK]
    assert read("a.csv", "".join(f'"{line}"\n' if "," in line else line + "\n" for line in said)) == [TALK]


def test_a_formula_with_no_value_is_reported(read, notes):
    assert read("a.xlsx", workbook(A=[["user", "reply"], ["=x", "b"], ["c", "d"]])) == [[("c", "d")]]
    assert "a.xlsx[A]:2" in notes[0]


def test_a_damaged_or_swollen_workbook_is_refused(read, monkeypatch):
    data = workbook(A=[["user", "reply"], ["a", "b"]])
    with pytest.raises(TranscriptError, match=r"a\.xlsx: damaged"):
        read("a.xlsx", data[:-40])
    monkeypatch.setattr("eliza.corpus.workbook.MAX_BYTES", 1000)
    with pytest.raises(TranscriptError, match="the limit of 1,000 bytes, once unpacked"):
        read("a.xlsx", data)


def test_another_office_file_says_what_to_do(read):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", "<a/>")
    with pytest.raises(TranscriptError, match="Save it as text or CSV"):
        read("a.ods", file.getvalue())


def test_without_openpyxl_the_extra_is_named(read, monkeypatch):
    data = workbook(A=[["user", "reply"]])
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(TranscriptError, match=r"eliza-evolve\[xlsx\]"):
        read("a.xlsx", data)
