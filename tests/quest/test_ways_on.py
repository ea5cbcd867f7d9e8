"""Whoever goes, and whenever, the one who stays can play on."""

import json

import pytest

from eliza.quest.server import lobby


@pytest.mark.parametrize("way", ["partner", "script"])
@pytest.mark.parametrize("reason", ["left", "away"])
@pytest.mark.parametrize(
    ("role", "screen"),
    [("detective", "over"), ("informant", "playing"), ("informant", "over"), ("informant", "ready")],
)
def test_one_whose_partner_has_gone_plays_on(role, screen, reason, way, room):
    detective, informant = room.pair()
    stays, goes = (detective, informant) if role == "detective" else (informant, detective)
    if screen != "playing":
        detective.move("accuse", answer="q")
    if screen == "ready":
        stays.move("next")
    before = stays.state
    assert not before["offer"] and stays.move(way).json()["game"] == before["game"]
    goes.move("leave") if reason == "left" else room.wait(31, stays)
    assert stays.state["offer_reason"] == reason
    stays.move(way)
    if way == "partner":
        assert stays.state["stage"] == "waiting" and room.join().state["game"] == stays.state["game"]
    state = stays.state
    assert (state["stage"], state["with_script"], state["offer"]) == ("playing", way == "script", way == "script")
    assert state["role"] == "informant" or state["story"]["title"] == "The birthday cake"


def test_a_detective_in_mid_game_keeps_the_case_or_finds_a_partner(room):
    detective, _ = room.pair()
    room.wait(31, detective)
    before = detective.state
    assert before["offer_reason"] == "away" and detective.move("script").json() == before
    assert detective.move("partner", game="an earlier one").json() == before
    assert detective.move("partner").json()["stage"] == "waiting"


def test_the_offer_is_withdrawn_when_the_partner_comes_back(room):
    detective, informant = room.pair()
    room.wait(31, informant)
    assert informant.state["offer"] and detective.state["stage"] == "playing" and not informant.state["offer"]


@pytest.mark.parametrize("eager", [0, 1])
def test_nobody_waits_for_ever_on_a_partner_who_is_there_but_idle(eager, room):
    players = room.pair()
    players[0].move("accuse", answer="q")
    players[eager].move("next")
    room.wait(59, *players)
    assert not players[eager].state["offer"]
    room.wait(1, *players)
    assert players[eager].move("script").json()["stage"] == "playing"
    assert players[1 - eager].state["offer_reason"] == "left"


def test_an_informant_who_is_left_behind_keeps_the_result_and_a_way_on(room):
    detective, informant = room.pair()
    detective.move("accuse", answer="q")
    room.wait(31, detective)
    assert detective.move("next").json()["with_script"]
    room.open()
    assert informant.move("explain", text="I looked away.").json()["result"]["explanation"] == "I looked away."
    assert informant.move("script").json()["stage"] == detective.state["stage"] == "playing"


def test_a_waiting_visitor_outlasts_an_hour_away(room):
    visitor = room.join()
    room.wait(3600)
    assert visitor.state["stage"] == "waiting"


def test_the_absent_give_way_when_the_server_is_full(room, monkeypatch):
    monkeypatch.setattr(lobby, "MAX_VISITORS", 1)
    absent = room.join()
    assert room.client.post("/api/join", json={}).json()["error"] == "full"
    room.wait(31)
    assert (room.join().state["stage"], absent.state["error"]) == ("waiting", "unknown_visitor")


def test_the_last_screen_has_every_story_and_a_replay_is_marked(room, quest):
    detective, informant = room.pair()
    assert "summary" not in detective.move("accuse", answer="q").json()
    detective.move("leave")
    informant.move("script")
    room.open()
    state = informant.move("accuse", answer="rex").json()
    assert [(row["title"], row["role"], row["right"]) for row in state["summary"]] == [
        ("Arsen L.", "Informant", True),
        ("The birthday cake", "Detective", False),
    ]
    assert state["offer_reason"] == "finished"
    assert informant.move("script").json()["story"]["title"] == "Arsen L."
    informant.move("accuse", answer="q")
    totals = json.loads(quest("analyse", room.path, "--json").stdout)["totals"]
    assert (totals["games"], totals["replays"]) == (3, 1)
