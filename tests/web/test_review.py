"""The owner's loop, on SQLite and on a real PostgreSQL."""

import csv
import runpy
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from eliza.corpus import read_faq

HOURS, REPAIRS = "We are open from 9 to 5.", "Book at https://example.com/repairs.\nOr call 555 0100."


@pytest.fixture
def postgres():
    pytest.importorskip("psycopg")
    module = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "postgres.py"))
    if not (programs := module["programs"]()):
        pytest.skip("there is no PostgreSQL server: pg_ctl is neither on PATH nor in /usr/lib/postgresql")
    with module["Postgres"](programs) as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def place(request):
    return request.getfixturevalue("postgres").url if request.param == "postgres" else "turns.db"


def waiting(server):
    return [[(each["question"], each["count"]) for each in group] for group in server.review()["groups"]]


def change(file, statement):
    with closing(sqlite3.connect(file)) as database, database:
        database.execute(statement)


def test_from_missed_questions_to_a_sheet(serve, place, tmp_path):
    server, copy = serve("shop.eliza", "--log", place), serve("shop.eliza", "--log", place)
    server.say("Do you sell helmets?", "hours", "=1+1", "Czy macie parking?", "Do you  sell helmets?", "HELMETS", "bye")
    state = server.say("open a repair account", "hours")["state"]
    for _ in range(2):
        assert copy.post("api/unhelpful", state=state, turn=1).status_code == 200
    copy.stop()
    groups = waiting(server)
    assert groups[0] == [("Do you sell helmets?", 2), ("HELMETS", 1)]
    assert sorted(groups[1:]) == [[("=1+1", 1)], [("Czy macie parking?", 1)], [("open a repair account", 1)]]
    assert server.review()["answers"] == [REPAIRS, HOURS]

    helmets = '-20% on "helmets", in sizes\nS to Ł.'
    server.post("api/review/decide", questions=["Do you sell helmets?", "HELMETS"], answer=helmets)
    server.post("api/review/decide", questions=["open a repair account"], answer=HOURS)
    server.post("api/review/decide", questions=["open a repair account"], answer=REPAIRS)
    server.post("api/review/decide", questions=["=1+1"], answer="")
    server.post("api/review/decide", questions=["Czy macie parking?"], answer=None)
    assert waiting(server) == [] and helmets in server.review()["answers"]

    sheet = tmp_path / "review.csv"
    sheet.write_bytes(server.http.get("api/review/sheet", headers=server.owner).content)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        assert not [cell for row in csv.reader(file) for cell in row if cell.startswith(tuple("=+-@"))]
    assert [(row.user, row.reply) for row in read_faq([sheet])] == [
        ("Do you sell helmets?", helmets),
        ("HELMETS", helmets),
        ("open a repair account", REPAIRS),
        ("=1+1", ""),
    ]

    server.post("api/review/undo", questions=["HELMETS"])
    assert waiting(server) == [[("HELMETS", 1)]]
    assert server.post("api/review/delete", days=1).json() == {"deleted": 0}
    assert server.post("api/review/delete", days=0).json() == {"deleted": 9}
    assert waiting(server) == [] and len(server.review()["decided"]) == 3


def test_what_follows_an_offer_counts_for_the_question_before(serve, place):
    server = serve("shop.eliza", "--log", place)
    server.say("my bike", "1")
    server.post("api/unhelpful", state=server.say("when", "1")["state"])
    assert {
        group[0]["question"]: (group[0]["chosen"], group[0]["unhelpful"]) for group in server.review()["groups"]
    } == {
        "my bike": ([REPAIRS], []),
        "when": ([], [HOURS]),
    }


def test_a_miss_that_none_hands_on_is_still_a_miss(serve, tmp_path):
    none = "(NONE ((0) (@after NONE) (=person)) ((0) (Pardon?)))"
    (tmp_path / "two.eliza").write_text(f"(@settings) (Hi.) (person ((0) (Ask at the desk.))) {none}")
    server = serve("two.eliza", "--log")
    assert server.say("a person", "helmets", "parking")["reply"] == "Ask at the desk."
    assert sorted(waiting(server)) == [[("helmets", 1)], [("parking", 1)]]


def test_the_chat_goes_on_while_postgres_is_down_and_no_turn_is_lost(serve, postgres):
    postgres.stop()
    server = serve("shop.eliza", "--log", postgres.url.replace("eliza@", "eliza:hush@"))
    for outage in (1, 2):
        assert server.say("helmets", "hours")["reply"] == HOURS
        server.wait_until_told("The log's database is down", outage)
        refused = server.http.get("api/review", headers=server.owner)
        assert (refused.status_code, refused.json()["error"]["code"]) == (503, "log_down")
        postgres.start()
        server.wait_until_told("The log's database is back", outage)
        assert waiting(server) == [[("helmets", outage)]]
        postgres.stop()
    assert server.told.count("is down") == 2 and "hush" not in server.banner + server.told


def test_only_the_token_opens_the_log_and_only_a_talk_marks_itself(serve):
    server = serve("shop.eliza", "--log")
    state = server.say("something private")["state"]
    assert "private" not in server.http.get("review").text
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer ż".encode()}):
        for path in ("", "/sheet"):
            assert server.http.get(f"api/review{path}", headers=headers).status_code == 401
        for path in ("decide", "undo", "delete"):
            assert server.http.post(f"api/review/{path}", json={"days": 0}, headers=headers).status_code == 401
    assert server.post("api/unhelpful", state="1.AAAA").status_code == 400
    assert server.post("api/unhelpful", state=state, turn=2).status_code == 400
    assert server.review()["turns"] == 1


def test_the_log_outlasts_a_restart_and_old_turns_leave_no_trace(serve, tmp_path):
    server, file = serve("shop.eliza", "--log"), tmp_path / "eliza-log.db"
    server.say("an old secret", "helmets")
    server.post("v1/chat/completions", messages=[{"role": "user", "content": each} for each in ("hm", "helmets")])
    server.stop()
    change(file, "update eliza_turns set at = at - 8 * 86400 where turn = 1")
    server = serve("shop.eliza", "--log", "--keep-days", 7)
    assert waiting(server) == [[("helmets", 2)]]
    assert b"old secret" not in file.read_bytes() and file.stat().st_mode & 0o077 == 0


def test_a_log_from_a_later_release_is_left_alone(serve, cli, tmp_path):
    serve("blank", "--log").stop()
    change(tmp_path / "eliza-log.db", "update eliza_version set version = 2")
    assert "upgrade eliza-evolve" in cli("serve", "blank", "--port", 0, "--log", timeout=60).stderr
