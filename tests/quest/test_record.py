"""What a study gets from the server: fair points, true labels, honest times, and nothing lost."""

import csv
import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from eliza.quest.game import Mode
from eliza.quest.story import load_story


def table(quest, room, flag):
    quest("analyse", room.path, flag, "table.csv", "--force")
    with (room.path.parent / "table.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def labels(quest, room, *flags):
    lines = quest("export", room.path, *flags).stdout.splitlines()
    return [(each["user"], each["reply"]) for each in map(json.loads, lines)]


def dump(room):
    with closing(sqlite3.connect(room.path)) as database:
        return list(database.iterdump())


def converse(detective, informant, *turns):
    for number, (text, reading, yes) in enumerate(turns):
        detective.move("ask", text=text)
        assert informant.move("reply", turn=number, reading=reading, yes=yes).status_code == 200


def test_a_dodge_is_noted_costs_the_point_and_is_no_label(room, quest):
    detective, informant = room.pair()
    converse(detective, informant, ("Did he take a train?", "t", True), ("By puffer?", "w", False))
    assert [(turn["dodged"], turn["flagged"]) for turn in informant.state["turns"]] == [(True, False), (False, False)]
    assert detective.move("accuse", answer="p").json()["result"]["score"] == "Points: Detective 0, Informant 0"
    assert labels(quest, room) == [("By puffer?", "fact w")]
    assert [row["dodged"] for row in table(quest, room, "--questions-csv")] == ["True", "False"]
    assert [(row["dodged"], row["fouls"]) for row in table(quest, room, "--csv")] == [("1", "dodged")]
    assert "Dodged questions 1" in " ".join(quest("analyse", room.path).stdout.split())


def test_to_differ_from_the_script_on_the_sign_is_no_dodge(room, quest):
    detective, informant = room.pair()
    converse(detective, informant, ("Didn't he take the train?", "w", False))
    assert detective.move("accuse", answer="p").json()["result"]["score"].endswith("Informant 1")
    assert labels(quest, room) == [("Didn't he take the train?", "fact w")]


def test_a_refused_fair_question_and_a_disputed_reply_are_no_labels(room, quest):
    detective, informant = room.pair()
    turns = ("Train?", "unclear", None), ("By puffer?", "t", True), ("By iron horse?", "w", False)
    converse(detective, informant, *turns)
    assert informant.move("dispute", turn=1, disputed=True).status_code == 403
    assert {detective.move("dispute", turn=turn, disputed=True).status_code for turn in (-1, 0, 3)} == {400}
    for turn, disputed in ((1, True), (2, True), (2, False)):
        detective.move("dispute", turn=turn, disputed=disputed)
    assert detective.move("accuse", answer="p").json()["result"]["score"].endswith("Informant 1")
    assert labels(quest, room) == [("By iron horse?", "fact w")]


def test_a_rewording_is_not_taken_from_a_dodge(quest, tmp_path):
    turns = [
        {"text": "By puffer?", "reply": "unclear", "by": "script"},
        {"text": "By train?", "formula": "t", "reply": "yes", "dodged": True},
        {"text": "At dawn?", "formula": "t", "reply": "yes"},
    ]
    (tmp_path / "log").write_text(json.dumps({"story": "arsen", "turns": turns, "answer": "q"}))
    assert json.loads(quest("export", "log", "--rewordings").stdout)["user"] == "At dawn?"


def test_the_clock_stops_while_the_server_is_down(room, quest):
    detective, informant = room.pair()
    detective.move("ask", text="Train?")
    for down in (200, 86_400):
        room.wait(10, detective, informant)
        room.now += down
        room.open().wait(0)
    assert detective.state["remaining"] == 220
    informant.move("reply", turn=0, reading="w", yes=False)
    assert detective.move("accuse", answer="p").json()["result"]["score"].endswith("Informant 1")
    assert [(float(row["seconds"]), float(row["paused"])) for row in table(quest, room, "--csv")] == [(20, 86_600)]


def test_a_database_of_format_1_goes_on_from_its_last_move(room):
    detective, informant = room.pair()
    room.wait(7, informant)
    detective.move("ask", text="Train?")
    room.stack.close()
    with closing(sqlite3.connect(room.path)) as database:
        database.executescript("""
            DROP TABLE clocks;
            PRAGMA user_version = 1;
            UPDATE pairs SET record = json_remove(record, '$.skipped');
            UPDATE games SET record = json_remove(
                record, '$.paused', '$.deserted', '$.replay', '$.turns[0].dodged', '$.turns[0].disputed');""")
    room.now += 9000
    room.open().wait(1)
    assert (detective.state["remaining"], informant.state["pending"]) == (232, True)


@pytest.mark.parametrize("change", ["language", "stories", "sheet"])
def test_no_change_of_flags_deletes_anything(change, room):
    detective, informant = room.pair()
    detective.move("ask", text="Train?")
    room.wait(5)
    before, stored = detective.state, dump(room)
    other = load_story({"language": "arsen-pl", "stories": "cake", "sheet": "arsen"}[change])
    room.open([replace(other, sheet={**other.sheet, "w": True}) if change == "sheet" else other]).wait(86_400)
    assert detective.state["shelved"] and dump(room) == stored
    room.open().wait(0)
    assert detective.state == before
    assert informant.move("reply", turn=0, reading="w", yes=False).status_code == 200


def test_an_explanation_can_be_taken_back(room, quest):
    detective, _ = room.pair()
    detective.move("accuse", answer="q")
    detective.move("explain", text="Too personal.")
    assert detective.move("explain", text=" ").json()["result"]["explanation"] == ""
    assert table(quest, room, "--csv")[0]["detective_explanation"] == ""


@pytest.mark.parametrize(
    ("mode", "turn", "answer", "award"),
    [
        ("competitive", ("w", True), "q", "The point goes to the detective: the answer was right."),
        ("competitive", ("w", False), "s", "The point goes to the informant, who played fair: the answer was wrong."),
        ("competitive", ("w", False), None, "who played fair: no answer was given in time."),
        ("competitive", ("w", True), "s", "the answer was wrong, but the informant contradicted the sheet."),
        ("competitive", ("t", False), "s", "the sheet and answered about another fact than the one asked."),
        ("competitive", ("unclear", None), "s", "but the informant refused most of the fair questions."),
        ("competitive", None, None, "but the informant kept the detective waiting for over half of the time."),
        ("cooperative", ("w", False), "q", "The point goes to your pair: the answer was right."),
        ("cooperative", ("w", False), None, "The point goes to the game: no answer was given in time."),
    ],
)
def test_the_verdict_says_why_the_point_went_where_it_did(mode, turn, answer, award, room):
    detective, informant = room.open(mode=Mode(mode)).pair()
    converse(detective, informant, ("Train?", *turn)) if turn else detective.move("ask", text="Train?")
    detective.move("accuse", answer=answer) if answer else room.wait(240)
    assert detective.state["result"]["award"] == informant.state["result"]["award"]
    assert detective.state["result"]["award"].endswith(award)


@pytest.mark.parametrize("politely", [True, False])
def test_an_informant_who_walks_out_wins_nothing(politely, room, quest):
    detective, informant = room.pair()
    informant.move("leave") if politely else room.wait(31, detective)
    detective.move("partner")
    assert [(row["informant_points"], row["fouls"]) for row in table(quest, room, "--csv")] == [("0", "deserted")]


def test_a_question_that_is_sent_again_is_asked_once(room):
    alone = room.join()
    room.wait(15)
    alone.move("script")
    assert [len(alone.move("ask", turn=turn, text="Train?").json()["turns"]) for turn in (0, 0, 1)] == [1, 1, 2]
