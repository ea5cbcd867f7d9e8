"""A visitor's own script: its steps, its faults and its limits."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import eliza

OLD = """(HELLO)
(MY = YOUR 2
  ((0 YOUR 0)
   (WHY YOUR 3)))
(NONE ((0) (GO ON)))
(MEMORY MY (0 = A) (0 = B) (0 = C) (0 = D))
"""


def run(server, script, text=None, state=None):
    return server.post("api/classroom/run", script=script, text=text, state=state).raise_for_status().json()


def test_a_reply_comes_with_its_steps_and_their_lines(serve):
    server = serve("shop.eliza", "--classroom")
    turn = run(server, OLD, "Well, I lost my old hat")
    steps = {step["label"]: step for step in turn["steps"]}
    assert (turn["reply"], turn["teletype"], turn["faults"]) == ("WHY YOUR OLD HAT", True, [])
    assert (steps["clause"]["text"], steps["keystack"]["text"]) == ("I LOST YOUR OLD HAT", "MY (rank 2)")
    assert steps["parts"]["parts"] == [["0", "I LOST"], ["YOUR", "YOUR"], ["0", "OLD HAT"]]
    assert [steps[label]["line"] for label in ("keyword", "pattern", "reassembly")] == [2, 3, 4]
    recalled = run(server, OLD, "hm", run(server, OLD, "hm", turn["state"])["state"])
    assert recalled["reply"] == steps["stored"]["text"]

    shop = server.http.get("api/classroom/scripts/shop").json()["script"]
    tallies = [
        (step["text"], step["line"]) for step in run(server, shop, "when open")["steps"] if step["label"] == "cues"
    ]
    assert tallies == [("hours 14 = open 10 + when 4; 10 needed", 3)]
    run(server, shop.replace("9 to 5", "never"), "hours")
    assert server.say("hours")["reply"] == "We are open from 9 to 5."


def test_every_script_on_offer_runs_as_a_visitors_copy(serve):
    fetched = Path(os.environ["ELIZA_HOME"], "scripts", "doctor-1966.eliza")
    fetched.parent.mkdir()
    fetched.write_text(OLD)
    server = serve("polish", "--classroom")
    names = server.http.get("api/classroom/scripts").json()["scripts"]
    assert names[0] == "polish" and {"english", "welsh", "blank", "doctor-1966"} < set(names)
    for name in names:
        turn = run(server, server.http.get(f"api/classroom/scripts/{name}").json()["script"], "my hat, mam kota")
        assert turn["reply"] == eliza.Conversation(eliza.load(name)).reply("my hat, mam kota")
    assert server.http.get("api/classroom/scripts/shop.eliza").status_code == 404


def test_faults_have_lines_and_no_file_is_read(serve, tmp_path):
    server = serve("blank", "--classroom")
    (tmp_path / "words.tsv").write_text("private\n")
    turn = run(server, OLD.replace("YOUR 3", "YOUR 9"), "my hat")
    assert [(fault["severity"], fault["line"]) for fault in turn["faults"]] == [("error", 4)] and "reply" not in turn
    for form in ('(@words (@tag x) (@include "words.tsv" 1))', '(@include "shop.eliza")'):
        turn = run(server, f"(@settings) (Hi.) (NONE ((0) (No.)))\n{form}", "private")
        assert "can read no file" in turn["faults"][0]["message"] and turn["faults"][0]["line"] == 2
    assert run(server, "")["faults"] and run(server, OLD, "hm", "damaged")["reply"] == "GO ON"
    assert "450,000 characters" in server.post("api/classroom/run", script="a" * 450_001).json()["error"]["message"]


def test_a_script_that_runs_away_is_stopped_while_the_others_go_on(serve):
    server = serve("shop.eliza", "--classroom")
    near_misses = "((0 a 0 a 0 b 1 b 0) (No.))" * 2_000
    endless = f"(@settings) (Hi.) (NONE ((0) (No.))) (a {near_misses} ((0) (=a)))"
    assert run(server, OLD)["greeting"] == "HELLO"
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(server.post, "api/classroom/run", script=endless, text="a " * 200 + "b")
        for _ in range(5):
            assert run(server, OLD, "my hat")["reply"] == "WHY YOUR HAT"
            assert server.say("hours")["reply"] == "We are open from 9 to 5."
        assert not slow.done()
        assert slow.result().json()["error"]["code"] == "too_slow"
    assert run(server, OLD, "my hat")["reply"] == "WHY YOUR HAT"


@pytest.mark.parametrize(
    "entry",
    re.findall(
        r"```entry\n([^`]*)```[^`]*```chat\n([^`]*)```",
        (Path(__file__).parents[2] / "docs" / "lesson.md").read_text(encoding="utf-8"),
    ),
)
def test_the_lessons_entries_work_when_added_to_blank(entry):
    blank = (Path(__file__).parents[2] / "scripts" / "blank.eliza").read_text(encoding="utf-8")
    conversation, turns = eliza.Conversation(eliza.parse(blank + entry[0])), re.findall(r"> (.*)\n(.*)", entry[1])
    assert turns and [(line, conversation.reply(line)) for line, _ in turns] == turns
