"""The rules of the server, on a clock that the tests move."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from eliza.quest.game import Mode
from eliza.quest.server.store import Store
from eliza.quest.story import load_story


def test_roles_fall_at_random(room):
    firsts = [[room.join(), room.join()][0].state["role"] for _ in range(12)]
    assert set(firsts) == {"detective", "informant"}


def test_one_left_waiting_is_offered_the_script(room):
    alone = room.join()
    assert not alone.state["offer"] and alone.move("script").status_code == 403
    room.wait(15)
    assert alone.state["offer"] and alone.move("script").json()["with_script"]
    assert alone.move("ask", text="By rail?").json()["turns"][0]["reply"] == "No. He did not take a train."


def test_one_who_has_gone_is_not_paired(room):
    gone = room.join()
    room.wait(10)
    here = room.join()
    assert here.state["stage"] == "waiting"
    assert gone.state["stage"] == "waiting"
    room.wait(0)
    assert here.state["game"] == gone.state["game"]


def test_the_detective_sees_the_same_whatever_the_sheet_says(room):
    def seen(sheet):
        story = replace(load_story("arsen"), sheet=sheet)
        detective, informant = room.open([story]).pair()
        states = [detective.state, detective.move("ask", text="Morning?").json()]
        informant.move("reply", turn=0, reading="t", yes=True)
        states += [detective.state, detective.move("accuse", answer="r").json()]
        return informant.state["secrets"], [{**state, "game": "", "version": ""} for state in states]

    london, paris = (seen({"t": True, "u": False, "w": train}) for train in (False, True))
    assert (london[0]["solution"], paris[0]["solution"]) == ("The solution: London.", "The solution: Paris.")
    assert london[1] == paris[1]


def test_nobody_acts_out_of_role_or_in_another_game(room):
    (detective, informant), (other, other_informant) = room.pair(), room.pair()
    detective.move("ask", text="Morning?")
    before = detective.state
    refused = [
        informant.move("ask", text="Train?"),
        informant.move("accuse", answer="q"),
        detective.move("reply", turn=0, reading="t", yes=True),
        other.move("accuse", game=before["game"], answer="p"),
        other_informant.move("reply", game=before["game"], turn=0, reading="t", yes=False),
    ]
    assert [each.status_code for each in refused] == [403] * 5
    assert informant.move("reply", turn=1, reading="t", yes=True).json()["error"] == "nothing_asked"
    assert detective.move("ask", text="Again?").json()["error"] == "wait_for_reply"
    assert detective.state == before
    assert room.client.post("/api/accuse", json={"game": before["game"], "answer": "p"}).status_code == 401


@pytest.mark.parametrize(
    ("mode", "reply", "answer", "score"),
    [
        (Mode.COMPETITIVE, {"reading": "~w", "yes": True}, "q", "Detective 1, Informant 0"),
        (Mode.COMPETITIVE, {"reading": "w", "yes": False}, "s", "Detective 0, Informant 1"),
        (Mode.COMPETITIVE, {"reading": "w", "yes": True}, "p", "Detective 0, Informant 0"),
        (Mode.COMPETITIVE, {"reading": "unclear"}, "p", "Detective 0, Informant 0"),
        (Mode.COOPERATIVE, {"reading": "w", "yes": False}, "q", "Your pair 1, The game 0"),
        (Mode.COOPERATIVE, {"reading": "w", "yes": False}, "s", "Your pair 0, The game 1"),
    ],
)
def test_scoring(mode, reply, answer, score, room):
    detective, informant = room.open(mode=mode).pair()
    detective.move("ask", text="Train?")
    informant.move("reply", turn=0, **reply)
    assert detective.move("accuse", answer=answer).json()["result"]["score"] == f"Points: {score}"


@pytest.mark.parametrize(
    ("questions", "points"),
    [(["Is it London?"], 1), (["Was he tall?", "Morning or evening?"], 1), (["London?", "Paris?", "Train?"], 0)],
)
def test_only_refusing_a_fair_question_costs_the_informant(questions, points, room):
    detective, informant = room.pair()
    for turn, text in enumerate(questions):
        detective.move("ask", text=text)
        informant.move("reply", turn=turn, reading="solution")
    assert detective.move("accuse", answer="p").json()["result"]["score"].endswith(f"Informant {points}")


def test_a_false_reply_is_flagged_and_the_detective_learns_of_it_afterwards(room):
    detective, informant = room.pair()
    detective.move("ask", text="Train?")
    assert informant.move("reply", turn=0, reading="w", yes=True).json()["turns"][0]["flagged"]
    assert not detective.state["turns"][0]["flagged"]
    assert detective.move("accuse", answer="p").json()["turns"][0]["flagged"]


def test_the_server_keeps_the_time(room):
    detective, _ = room.pair()
    room.now += 240
    assert detective.move("accuse", answer="q").json()["error"] == "game_over"
    room.wait(0)
    assert detective.state["result"]["outcome"][0] == "Time is up."


def test_stalling_does_not_pay(room):
    detective, informant = room.pair()
    detective.move("ask", text="Train?")
    for _ in range(12):
        assert informant.state["pending"]
        room.wait(20)
    assert informant.state["result"]["score"] == "Points: Detective 0, Informant 0"


@pytest.mark.parametrize("politely", [True, False])
def test_the_script_stands_in_for_an_informant_who_goes(politely, room):
    detective, informant = room.pair()
    detective.move("ask", text="Train?")
    informant.move("leave") if politely else room.wait(31)
    assert detective.state["turns"][0]["by_script"]
    detective.move("accuse", answer="q")
    assert detective.move("next").json()["with_script"]


def test_a_pair_goes_through_the_stories_and_the_database_is_a_log(room, quest):
    detective, informant = room.pair()
    assert detective.move("explain", text="Early").json()["error"] == "not_over"
    detective.move("accuse", answer="q")
    informant.move("explain", text="A lucky guess.")
    assert detective.move("next").json()["stage"] == "over"
    assert informant.move("next").json()["story"]["title"] == "The birthday cake"
    result = detective.move("accuse", answer="rex").json()["result"]
    assert (result["score"], result["last"]) == ("Points: Detective 1, Informant 1", True)
    detective.move("leave"), informant.move("leave")
    totals = json.loads(quest("analyse", room.path, "--json", "--csv", "games.csv").stdout)["totals"]
    assert (totals["pairs"], totals["games"], totals["solved"]) == (1, 2, 1)
    assert "A lucky guess." in (room.path.parent / "games.csv").read_text()


def test_size_rate_and_form_are_limited(room):
    detective, _ = room.pair()
    assert [detective.move("ask", text=text).status_code for text in ("x" * 301, "x" * 40_000, " ", 7)] == [
        413,
        413,
        400,
        400,
    ]
    assert detective.move("accuse", answer="z").status_code == detective.move("dance").status_code == 400
    for content, kind in (("{", "application/json"), ("[" * 30_000, "application/json"), ("{}", "text/plain")):
        assert room.client.post("/api/join", content=content, headers={"Content-Type": kind}).status_code == 400
    assert detective.move("ask", text="a\ud800\x1b[2J\0b").json()["turns"][0]["text"] == "ab"
    assert [detective.state.get("error") for _ in range(60)][-1] == "too_fast"
    room.wait(1)
    assert detective.state["stage"] == "playing"


def test_reading_a_closed_database_leaves_nothing_beside_it(quest, tmp_path):
    Store(tmp_path / "closed.db").close()
    assert "no finished game" in quest("analyse", "closed.db").stderr
    assert [path.name for path in tmp_path.glob("closed*")] == ["closed.db"]


def test_a_database_that_is_not_ours_to_use_is_refused(room, quest, tmp_path):
    (tmp_path / "notes.txt").write_text("Notes, and long enough to be taken for a header. " * 9)
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE t (x)")
    for name, cause in (
        ("notes.txt", "not a database"),
        ("other.db", "another program's"),
        ("quest.db", "another server"),
    ):
        before = (tmp_path / name).stat().st_mtime_ns
        assert cause in quest("serve", "cake", "--port", 0, "--database", name).stderr
        assert (tmp_path / name).stat().st_mtime_ns == before
