import json

import openpyxl
import pytest

from eliza.corpus import ReadOptions, TranscriptError, looks_like_faq, read_faq

ANSWER = "Call 0800 123.\n\nOr see <b>https://a.example/?x=1&amp;y</b>"
ROWS = [("Open?", ANSWER), ("When?", ANSWER), ("A joke?", "")]
BODY = f'Open?,"{ANSWER}"\nWhen?,"{ANSWER}"\nA joke?,\n'


@pytest.fixture
def faq(tmp_path):
    def run(name, content=None, **options):
        if content is not None:
            (tmp_path / name).write_text(content, encoding="utf-8")
        return [(row.user, row.reply) for row in read_faq(tmp_path / name, ReadOptions(**options))]

    return run


@pytest.mark.parametrize(
    "header",
    [
        "question,answer", "Q,A", "Pytanie,Odpowiedź", "Cwestiwn,Ateb", "user,reply", "Questions,Answers",
        "Customer question,Our answer", "Our FAQ\n\nQUESTION:,ANSWER:", "Our FAQ,\nPytania,Odpowiedzi",
    ],
)  # fmt: skip
def test_headers_as_owners_write_them(faq, header):
    assert faq("a.csv", f"{header}\n{BODY}") == ROWS


def test_other_layouts(faq):
    turned = "".join(f'{n};"{answer}";Shop;{question};Ann\n' for n, (question, answer) in enumerate(ROWS))
    assert faq("a.csv", "No;Answer;Topic;Question;Author\n" + turned) == ROWS
    assert faq("a.json", json.dumps({"faq": [{"q": q, "a": a or None} for q, a in ROWS]})) == ROWS
    assert faq("a.jsonl", "\n".join(map(json.dumps, ROWS))) == ROWS
    assert faq("a.json", json.dumps([["Hours", "9 to 5"], ["Price", "5"]] * 2))[1] == ("Price", "5")
    assert faq("a.csv", BODY, no_header=True) == ROWS
    assert faq("a.csv", "question,answer\n'=1?,'+44 1\n'Tis?,'Tis\nBad?,#NAME?\n") == [
        ("=1?", "+44 1"),
        ("'Tis?", "'Tis"),
    ]


def test_merged_cells_carry_their_answer_and_headings_are_no_questions(faq, tmp_path):
    book = openpyxl.Workbook()
    for row in [("Question", "Answer"), ("Hours",), ROWS[0], ("When?",), ("A joke?",)]:
        book.active.append(row)
    book.active.merge_cells("A2:B2")
    book.active.merge_cells("B3:B4")
    book.save(tmp_path / "a.xlsx")
    assert faq("a.xlsx") == ROWS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", BODY, "--no-header"),
        ("a.csv", "speaker,text\nuser,a\nbot,b\n", "a speaker on each row"),
        ("a.txt", "Q: a\nA: b\n", "an FAQ is a table"),
        ("a.csv", "question,answer\n", "has no questions"),
        ("a.csv", "question,answer\nOpen?,Yes, daily\n", "a.csv:2: this row has 3 cells"),
    ],
)
def test_what_is_no_faq_is_refused(faq, name, content, message):
    with pytest.raises(TranscriptError, match=message):
        faq(name, content)


@pytest.mark.parametrize(
    ("content", "looks"),
    [
        ("Pytanie,Odpowiedź,Uwagi\na,b,c\n", True),
        ("user,reply\na,b\nc,b\n", True),
        ("user,reply\na,b\nc,d\n", False),
        ("conversation,question,answer\n1,a,b\n1,c,b\n", False),
        ("speaker,text\nuser,a\nbot,a\n", False),
        ('"', False),
        (None, False),
    ],
)
def test_a_sheet_looks_like_an_faq(tmp_path, content, looks):
    if content:
        (tmp_path / "a.csv").write_text(content, encoding="utf-8")
    assert looks_like_faq(tmp_path / "a.csv") is looks
