import json
import os
import sys

import pytest


def said(done):
    return " ".join(done.stdout.split())


def test_a_game_is_played_judged_and_logged(quest, tmp_path):
    lines = "Is he in London?\nWas it by rail?\n7\nWas it after dusk?\n2\nTrains first.\n"
    done = quest("play", "--log", "log.jsonl", "--player", "ola", input=lines)
    for expected in (
        "I may not discuss the solution.",
        "Understood as: Did he take a train? No. He did not take a train.",
        "type its number, from 1 to 4.",
        "London: that is right. The answer given follows from the replies.",
        "The path was optimal, though not the model's.",
        "Did he take a train? No. │ Did he leave in the morning? Yes. Optimal. Leaves: London / Moscow",
    ):
        assert expected in said(done)
    game = json.loads((tmp_path / "log.jsonl").read_text())
    assert [(turn["formula"], turn["reply"]) for turn in game["turns"]] == [
        (None, "solution"),
        ("w", "no"),
        ("u", "no"),
    ]
    assert (game["pair"], game["answer"], game["points"]) == ("ola", "q", {"detective": 1, "informant": 0})
    assert game["explanations"] == {"detective": "Trains first."}


def test_an_alternative_is_not_confirmed(quest):
    lines = quest("play", input="Did he fly?\nWasn't it morning?\n").stdout.splitlines()
    assert {"He did not take a train.", "He left in the morning."} <= set(lines)


def test_polish_without_accents(quest):
    done = quest("play", "arsen-pl", "--mode", "cooperative", input="jechal pociagiem?\n4\n")
    assert "Nie. Nie jechał pociągiem." in said(done)
    assert "Moskwa: to zła odpowiedź. To był strzał" in said(done)
    assert "Londyn. Punkt dla gry: rozwiązanie było błędne. Punkty: Wasza para 0, Gra 1" in said(done)


def test_odd_input_does_no_harm(quest):
    done = quest("play", input=b"\x1b[2Jtrain\xff?\n" + b"x" * 5000 + b"\n/what\n" + b"9" * 5000 + b"\n")
    assert done.exit_code == 0 and "\x1b" not in done.stdout
    assert "That is too long." in done.stdout and "The case was given up." in done.stdout


def test_a_file_that_is_no_log_is_left_alone(quest, tmp_path):
    (tmp_path / "thesis.txt").write_text("My thesis")
    assert quest("play", "--log", "thesis.txt", input="2\n").exit_code == 1
    assert (tmp_path / "thesis.txt").read_text() == "My thesis"


def test_the_clock_ends_a_game_on_a_terminal(tmp_path):
    pexpect = pytest.importorskip("pexpect")
    command = ["-m", "eliza", "quest", "play", "--seconds", "1"]
    child = pexpect.spawn(sys.executable, command, cwd=tmp_path, env={**os.environ, "TERM": "xterm"}, timeout=60)
    child.expect("Time is up.")
    child.expect(pexpect.EOF)
    assert child.wait() == 0
