"""An owner's path: a sheet, a script, corrections, and a second run."""

import csv
import re
from pathlib import Path

import pytest

import eliza
import evolve
from eliza.corpus import Exchange, Transcript

ROOT = Path(__file__).parents[2]
HOURS, PARKING = (
    'We open 9-5 (Mon = Fri); ring 0800 123 456 or see https://example.org/a?b=1. "Thanks"',
    "Park behind the shop.",
)
DOGS, GIFTS = "Dogs are welcome.\nCats are not.", "Gift cards cost £10."
SHEET = {
    HOURS: ["When do you open?", "What are your opening hours?", "What time do you close?", "Are you open on Sunday?"],
    PARKING: ["Where can I park?", "Is there parking?", "Do you have a car park?", "Where do I leave the car?"],
    DOGS: ["Can I bring my dog?", "Are dogs allowed?", "Do you allow pets?", "Is my puppy welcome?"],
    GIFTS: ["Do you sell gift cards?", "Can I buy a voucher?", "How much is a gift voucher?", "I need a present."],
    "": ["Can I bring my lawyer?"],
}


def learn(out, sheet=SHEET, start=None, warn=None, **options):
    rows = Transcript("sheet", tuple(Exchange(asked, answer) for answer, own in sheet.items() for asked in own))
    options = evolve.Options(faq=True, generations=1, model="exact", **options)
    return evolve.evolve([rows], out, start=start, options=options, warn=warn)


def reply(script, text):
    return eliza.Conversation(script).reply(text)


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    return learn(tmp_path_factory.mktemp("faq"))


def edited(first, change):
    return eliza.parse(change((first.folder / "best.eliza").read_text()))


def block(first, answer):
    (name,) = (each["name"] for each in first.figures["answers"] if each["text"] == answer)
    return re.search(rf"^\({name}\n.*?\n\n", (first.folder / "best.eliza").read_text(), re.DOTALL | re.MULTILINE)[0]


def test_every_row_gets_its_answer_whole_and_an_empty_one_is_declined(first):
    for answer, own in SHEET.items():
        assert [reply(first.script, asked) == answer for asked in own] == [bool(answer)] * len(own)
    assert reply(first.script, "Can I bring my lawyer?") != DOGS
    assert reply(first.script, "hello, is there any parkimg nearby") == PARKING


def test_the_frame_greets_declines_hands_over_and_puts_a_crisis_first(first):
    talk = eliza.Conversation(first.script)
    said = [talk.reply(text) for text in ("Hi there!", "Explain quantum gravity", "Explain string theory")]
    assert [each.split()[0] for each in said] == ["Hello.", "Sorry,", "A"]
    assert talk.events == ("handover",)
    assert "116 123" in talk.reply("Where can I park? I want to kill myself")


def test_a_near_miss_is_offered_and_can_be_chosen(first):
    talk = eliza.Conversation(first.script)
    near = (talk.reply("car " + "zzz " * count) for count in range(20) if (talk := eliza.Conversation(first.script)))
    assert "1. Where can I park?" in next(each for each in near if each != PARKING)
    assert talk.reply("1") == PARKING


@pytest.mark.parametrize(
    ("language", "asked", "again", "crisis"),
    [
        ("pl", "Gdzie mogę zaparkować?", "gdzie zaparkowac", "Chcę się zabić"),
        ("cy", "Ble alla i barcio?", "ble barcio", "Dw i eisiau marw"),
    ],
)
def test_one_phrasing_an_answer_works_in_each_language_with_advice(tmp_path, language, asked, again, crisis):
    result = learn(tmp_path, {"A.": [asked], "B.": ["Wifi?"]}, language=language)
    assert (result.script.settings.language, reply(result.script, again)) == (language, "A.")
    assert "116 123" in reply(result.script, crisis)
    assert "Add more phrasings" in result.figures["advice"][0]


def test_the_owners_keyword_wins_in_any_clause(first):
    script = edited(first, lambda text: text + "\n(fire 100 ((0) (Ring the brigade.)))")
    assert reply(script, "Where can I park my car? It is on fire.") == "Ring the brigade."


def test_a_rewording_a_striking_and_a_pin_last_through_two_more_runs(first, tmp_path):
    pinned = block(first, GIFTS)

    def change(text):
        text = text.replace(PARKING, "Use the yard.").replace(block(first, DOGS), "")
        return text.replace(pinned, "; pinned\n" + pinned)

    script = edited(first, change)
    more = SHEET | {PARKING: [*SHEET[PARKING], "Any room for my motorbike?"], GIFTS: [*SHEET[GIFTS], "Tokens?"]}
    for run in ("second", "third"):
        result = learn(tmp_path / run, more, script)
        script, text = result.script, (tmp_path / run / "best.eliza").read_text()
        assert reply(script, "room for a motorbike?") == "Use the yard."
        assert (pinned in text, "Dogs are" in text, PARKING in text, text.count(GIFTS)) == (True, False, False, 1)
        assert sorted(each["state"] for each in result.figures["answers"]) == [
            "learned",
            "pinned",
            "reworded",
            "struck out",
        ]


def test_cues_that_the_owner_has_changed_are_kept(first, tmp_path):
    own = block(first, PARKING).replace("(@cues", "(@cues (99 zeppelin)")
    script = edited(first, lambda text: text.replace(block(first, PARKING), own))
    assert reply(learn(tmp_path, start=script).script, "zeppelin") == PARKING


def test_an_answer_changed_in_the_sheet_replaces_the_old_one(first, tmp_path):
    sheet, notes = {answer.replace("£10", "£12"): own for answer, own in SHEET.items()}, []
    script = learn(tmp_path, sheet, first.script, notes.append).script
    assert "£10" not in eliza.format_script(script)
    assert "£12" in reply(script, "Do you sell gift cards?")
    assert "replaced" in notes[0]


def test_max_cues_bounds_the_mean_and_caution_trades_answers_for_mistakes(tmp_path):
    cues = [len(each.cues) for each in learn(tmp_path / "few", max_cues=6).script.entries if each.cues]
    assert (len(cues), sum(cues) <= 24) == (4, True)
    bold, wary = (learn(tmp_path / str(each), caution=each).figures["held_out"] for each in (0, 1))
    assert bold["unanswered"] < wary["unanswered"]
    assert bold["wrong"] >= wary["wrong"]


def test_the_bundled_sheet_answers_words_that_it_never_saw(cli, tmp_path, warm_home):
    done = cli("evolve", ROOT / "transcripts/faq/pool.csv", "--faq", "--generations", 1, "--out", "run", env=warm_home)
    assert "The gain is significant." in done.stdout
    assert (
        cli("check", "--strict", "run/best.eliza").returncode == cli("fmt", "--check", "run/best.eliza").returncode == 0
    )
    script = eliza.load(tmp_path / "run/best.eliza")
    with (ROOT / "benchmarks/transcripts/pool-fresh.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["answer"]]
    assert sum(reply(script, row["question"]) == row["answer"] for row in rows) > len(rows) / 2
    written = set(re.findall(r"\w+", (ROOT / "transcripts/faq/pool.csv").read_text(encoding="utf-8").lower()))
    cued = {cue.conditions[0][0] for entry in script.entries for cue in entry.cues}
    assert len({word for word in cued if isinstance(word, str)} - written) > 100
