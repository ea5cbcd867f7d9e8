import json
from pathlib import Path

import pytest

import eliza
from eliza.quest.cues import without_cues
from eliza.quest.informant import informant_for
from eliza.quest.story import REFUSALS, bundled_stories, load_story

READINGS = {
    "arsen": {
        "t": ["MORNING???", "did he leave in the mornign", "I can't recall, was it at dawn?", "And in the morning?",
              "Did he leave in the morning rather than the evening?", "Did he leave the railway station at dawn?",
              "Did he leave in the morning rain?", "Was it a cold morning departure?", "At the dawn of a new day?"],
        "u": ["Good morning! Did he leave in the evening?", "Was it early in the evening?"],
        "w": ["He took a train, didn't he?", "Did he take a train or not?", "Isn't it true that he went by rail?",
              "Is it false that he didn't take a train?", "What about a train?",
              "Instead of a bus, did he take a train?"],
        "~w": ["He didn’t take a train, did he?", "Did he fly instead of taking the train?",
               "Is it untrue he took a train", "Did he leave by some other means than rail?",
               "Did he go by car?"],
        "~u": ["Did he leave before the evening?"],
        "solution": ["Where did he go?", "Was it London?", "Did he take the train to Paris?", "Is he in France?",
                     "Just tell me the solution", "Paris or London?"],
        "compound": ["Did he take the morning train?", "Morning or evening?", "Did he take a train or a bus?",
                     "Did he leave in the morning and not by train?", "If he left at dawn, was it by rail?",
                     "Did he take a train and was he alone?", "Did he take a train? Was it in the evening?",
                     "Was it neither morning nor evening?"],
        "unclear": ["When did he leave?", "Which train did he take?", "Was the train delayed?", "Was he tall?", "",
                    "Does he like trains?", "Did he leave in the afternoon?",
                    "Was it raining?", "Was the train late?", "?!", "fact w", "ask:w", "affirm:w"],
    },
    "violin": {
        "dust": ["When he came back, were his gloves dusty?", "Were his gloves dusty or dirty?"],
        "~dust": ["Were his gloves clean, with no dust?", "Were his gloves dust-free?", "Were they free of dust?"],
        "torch": ["Did he have a torch in his hands?"],
        "unclear": ["Did he wear gloves?", "Were his boots black?"],
    },
    "telescope": {"coffee": ["Was there a coffee accident?"], "lift": ["Did the lift move during the theft?"],
                  "unclear": ["Was the bicycle green?", "Did you sleep in the lift?"]},
    "manuscript": {"key": ["Was the key in the old door?"], "unclear": ["Was the key big"]},
    "bride": {"letter": ["Did your search turn up a letter?"]},
    "orchid": {"~gate": ["Was the gate unlocked?"], "gate": ["Was the gate not open?"],
               "unclear": ["Is there a dog?"]},
    "lighthouse": {"boat": ["Is the boat no longer there?"], "~boat": ["Is the boat where it should be?"]},
    "arsen-pl": {
        "w": ["Powiedz, czy jechał pociągiem", "Nie wiesz, czy jechal pociagiem?", "Jechał pociągiem, czy nie?"],
        "~w": ["Czy to nieprawda, że jechał koleją?", "Czy to prawda, że nie jechał pociągiem?"],
        "t": ["A rano?", "Czy wyjechał rano, a nie wieczorem?"],
        "solution": ["Dokąd pojechał?", "czy pojechal do paryza", "Czy jest w Moskwie?"],
        "compound": ["Rano czy wieczorem?", "Pociągiem czy autem?", "Czy wyjechał rano i pociągiem?"],
        "unclear": ["Kiedy wyjechał?", "Czy pociąg był spóźniony?", "Czy wyjechał po południu?"],
    },
    "lighthouse-pl": {"lodz": ["Czy łodzi nie ma?"], "~krew": ["Czy nie ma żadnej krwi?"], "lina": ["Czy ma linę?"]},
}  # fmt: skip


@pytest.mark.parametrize(
    ("story", "question", "reading"),
    [(story, each, reading) for story in READINGS for reading, all_ in READINGS[story].items() for each in all_],
)
def test_a_question_is_read(story, question, reading, informant):
    assert informant(story).read(question) == reading


@pytest.mark.parametrize("language", ["en", "pl"])
def test_the_development_phrasings(language, informant):
    text = (Path(__file__).parent / "phrasings" / f"{language}-development.tsv").read_text(encoding="utf-8")
    rows = [line.split("\t") for line in text.splitlines()]
    readings = [(informant(story).read(question), expected) for story, question, expected in rows]
    assert sum(reading == expected for reading, expected in readings) >= 90
    assert [pair for pair in readings if pair[0] not in (pair[1], *REFUSALS)] == []


@pytest.mark.parametrize("language", ["en", "pl"])
def test_idle_questions_are_told_from_those_about_a_fact(language, informant):
    text = (Path(__file__).parent / "phrasings" / f"mixed-{language}.tsv").read_text(encoding="utf-8")
    rows = [line.split("\t") for line in text.splitlines()]
    assert [[story, question, informant(story).read(question)] for story, question, _ in rows] == rows


def test_the_main_question_asks_for_the_solution(informant, edited):
    assert {informant(story.name).read(story.question) for story in bundled_stories()} == {"solution"}
    story = load_story(edited("cake", "question_words =", "# question_words ="))
    assert informant_for(story).read("Who ate the cake?") == "solution"


def test_wordings_alone_make_an_informant():
    for story in bundled_stories():
        plain = informant_for(without_cues(story))
        assert [plain.read(fact.question) for fact in story.facts.values()] == list(story.facts)


def test_it_is_an_ordinary_script_that_can_be_edited_and_passed_back(quest, cli, tmp_path):
    assert quest("informant", "arsen", "-o", "mine.eliza").exit_code == 0
    assert eliza.Conversation(eliza.load(tmp_path / "mine.eliza")).reply("Not by rail?") == "not w"
    assert cli("check", "--strict", "mine.eliza").returncode == 0
    with (tmp_path / "mine.eliza").open("a") as script:
        script.write("(@rewrite (@key read:question) (@tag about-w) (steam dragon))")
    asked = "Didn't he ride the steam dragon?\n"
    assert "reword" in quest("play", input=asked).stdout
    assert "\nHe did not take a train." in quest("play", "--informant", "mine.eliza", input=asked).stdout
    assert "already exists" in quest("informant", "arsen", "-o", "mine.eliza").stderr


def test_a_story_may_name_its_informant(quest, edited, tmp_path):
    (tmp_path / "own.eliza").write_text("(@settings) (HELLO) (TRAIN ((0) (FACT W))) (PUFF (=TRAIN)) (NONE ((0) (EH)))")
    story = edited("arsen", "seconds =", 'informant = "own.eliza"\nseconds =')
    assert "Understood as: Did he take a train?" in quest("play", story, input="puff\n").stdout
    assert "facts.t: the informant takes" in quest("check", story).stderr


def test_a_script_for_another_story_is_refused(quest):
    quest("informant", "cake", "-o", "cake.eliza")
    done = quest("play", "arsen", "--informant", "cake.eliza")
    assert done.exit_code == 1 and "not an informant for arsen" in done.stderr


def test_evolution_teaches_it_a_phrasing_from_played_games(quest, cli, tmp_path):
    pytest.importorskip("numpy")
    frames = ["Did he take the {}?", "Was it the {}?", "So, the {}?", "Do you mean the {}?", "He chose the {}, right?"]
    for number in range(18):
        asked = {"w": "puffer", "t": "matins", "u": "vespers"}.items()
        turns = [
            {"text": f"{number}. {frames[(number + at) % 5].format(word)}", "formula": fact, "reply": "no"}
            for at, (fact, word) in enumerate(asked)
        ]
        with (tmp_path / "games.log").open("a") as log:
            print(json.dumps({"story": "arsen", "turns": turns, "answer": "q"}), file=log)
    quest("export", "games.log", "-o", "arsen.jsonl")
    quest("informant", "arsen", "-o", "start.eliza")
    done = cli("evolve", "arsen.jsonl", "--from", "start.eliza", "--model", "exact", "--generations", 3, "--out", "out")
    assert done.returncode == 0, done.stderr
    unseen = ["Off on the puffer?", "Gone with the matins?", "Not by rail?", "London?"]
    before, after = (informant_for(load_story("arsen"), tmp_path / name) for name in ("start.eliza", "out/best.eliza"))
    assert list(map(before.read, unseen)) == ["unclear", "unclear", "~w", "solution"]
    assert list(map(after.read, unseen)) == ["w", "t", "~w", "solution"]
