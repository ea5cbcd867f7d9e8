import csv
import json

import pytest

from eliza.corpus import read_transcripts


def game(replies, answer, **more):
    """A record written by hand, from what the detective was told."""
    turns = [{"formula": each.lstrip("~"), "reply": "no" if "~" in each else "yes"} for each in replies.split()]
    return {"story": "arsen", "turns": turns, "answer": answer, **more}


@pytest.fixture
def log(tmp_path):
    def write(*games, encoding="utf-8"):
        (tmp_path / "log.jsonl").write_text("".join(json.dumps(each) + "\n" for each in games), encoding=encoding)
        return "log.jsonl"

    return write


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_eighteen_observed_games(encoding, quest, log):
    observed = [game("t ~w", "q")] * 9 + [game("t ~w", "p")] * 2
    observed += [game("~u ~w", "q")] * 3 + [game("~w t", "q")] * 2 + [game("~w", "q")] * 2
    summary = json.loads(quest("analyse", log(*observed, encoding=encoding), "--json").stdout)
    expected = {"games": 18, "questions": 34, "optimal": 16, "solved": 16, "deduced": 14, "guess": 2, "slip": 2}
    assert {key: summary["totals"][key] for key in expected} == expected
    assert [tuple(play.values()) for play in summary["stories"]["arsen"]["plays"]] == [
        (9, "t, ~w", "q", "right", "optimal, model order", "deduced"),
        (3, "~u, ~w", "q", "right", "optimal, model order", "deduced"),
        (2, "t, ~w", "p", "wrong", "optimal, model order", "slip"),
        (2, "~w, t", "q", "right", "optimal, other order", "deduced"),
        (2, "~w", "q", "right", "incomplete", "guess"),
    ]


def test_the_statistics_of_a_trial(quest, log):
    games = [
        game("t ~w", "q", pair="a", ended=100),
        game("t", None, pair="a", ending="timeout"),
        game("", "p", pair="b", ended=20),
        game("fork", "tom", pair="b", story="cake", ended=60),
    ]
    lines = [" ".join(line.split()) for line in quest("analyse", log(*games)).stdout.splitlines()]
    assert lines[:6] == ["Pairs 2", "Stories 2", "Games 4", "Questions 4", "per story played 1.00", "per pair 2.00"]
    assert lines[8:12] == ["Playing time 0:07:00", "Solved 2 (50%)", "Wrong 1 (25%)", "Timed out 1 (25%)"]


@pytest.mark.parametrize(
    ("story", "replies", "worths", "path"),
    [
        ("arsen", "t ~u ~w", "optimal redundant optimal", "complete, not optimal"),  # trap 8
        ("arsen", "t t ~w ~u", "optimal redundant optimal redundant", "complete, not optimal"),
        ("arsen", "t u", "optimal redundant", "contradictory"),
        ("cake", "door fork", "useful optimal", "complete, not optimal"),
        ("orchid", "~gate ladder dog", "optimal irrelevant optimal", "complete, not optimal"),
    ],
)
def test_each_question_is_judged(story, replies, worths, path, quest, log, tmp_path):
    quest("analyse", log(game(replies, None, story=story, ending="timeout")), "--csv", "g", "--questions-csv", "q")
    assert [row["worth"] for row in rows(tmp_path / "q")] == worths.split()
    assert [(row["path"], row["flagged"]) for row in rows(tmp_path / "g")] == [(path, str(int(replies == "t u")))]


def test_text_stays_text_in_a_spreadsheet_and_no_file_is_lost(quest, log, tmp_path):
    name = log(game("t", "q", explanations={"detective": '=1+1,"ż"\nx'}))
    quest("analyse", name, "--csv", "games.csv")
    assert rows(tmp_path / "games.csv")[0]["detective_explanation"] == '\'=1+1,"ż"\nx'
    assert "already exists" in quest("analyse", name, "--csv", "games.csv").stderr
    assert "named twice" in quest("analyse", name, "--csv", name, "--force").stderr


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ([], "log.jsonl:2: expected a table"),
        (game("t", "x"), "log.jsonl:2: answer: 'x' is not known"),
        (game("v", "q"), "log.jsonl:2: turns[1].formula"),
        (game("t", None), "log.jsonl:2: answer: missing"),
        (game("t", "q", story="other"), "Name its file with --story"),
        (game("t", "q", fingerprint="0"), "was different then"),
        (game("t", "q", format=2), "reads format 1, not 2"),
    ],
)
def test_a_faulty_log_is_refused(record, cause, quest, log):
    done = quest("analyse", log(game("t", "q"), record))
    assert done.exit_code == 1 and cause in done.stderr


def test_a_story_of_ones_own_is_analysed(quest, edited):
    story = edited("arsen", 'w = false }\nsolution = "q"', "w = true }")
    quest("play", story, "--log", "log.jsonl", input="dawn?\ntrain?\n1\n")
    assert json.loads(quest("analyse", "log.jsonl", "--story", story, "--json").stdout)["totals"]["solved"] == 1


def test_one_story_is_exported_without_the_files_of_the_others(quest, log):
    asked = [{"text": "By rail?", "formula": "w", "reply": "no"}]
    name = log(game("t", "q", story="other"), game("", "q", turns=asked))
    assert json.loads(quest("export", name, "--only", "arsen").stdout)["reply"] == "fact w"
    assert "no finished game of cake" in quest("export", name, "--only", "cake").stderr


def test_export_gives_transcripts_and_leaves_out_what_the_script_missed(quest, tmp_path):
    quest("play", "--log", "log.jsonl", input="Paris?\nBy puffer?\nNot by train?\n2\n")
    assert [json.loads(line)["reply"] for line in quest("export", "log.jsonl").stdout.splitlines()] == [
        "refuse solution",
        "not w",
    ]
    quest("play", "cake", "--log", "log.jsonl", input="A fork?\n1\n")
    assert "--only one of arsen, cake" in quest("export", "log.jsonl").stderr
    quest("export", "log.jsonl", "--rewordings", "-o", "talks")
    (talk,) = read_transcripts([tmp_path / "talks" / "arsen.jsonl"])
    assert [(each.user, each.reply) for each in talk.exchanges][1] == ("By puffer?", "not w")
    assert (tmp_path / "talks" / "cake.jsonl").read_text() == quest("export", "log.jsonl", "--only", "cake").stdout
