"""The bundled booking desk. Its transcripts hold the wording; these tests hold what the host program is told."""

import pytest

import eliza

DETAILS = "A table for 4 on Friday at 7pm, under Berg"
BOOKING = {"party": "4", "day": "Friday", "time": "7pm", "name": "Berg"}


def talk(*lines):
    """The slots at the end, and all the events."""
    conversation, events = eliza.Conversation(eliza.load("booking")), []
    for line in lines:
        conversation.reply(line)
        events += conversation.events
    return conversation.slots, events


def test_its_transcripts_replay_and_reach_every_rule(cli):
    done = cli("test", "booking", "booking", "--strict")
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    "lines",
    [
        [DETAILS, "yes"],
        ["hi", "book please", "4", "Friday", "7pm", "Berg", "Yes!"],
        ["My name is Berg. Friday, 7pm, 4 people?", "go ahead"],
        ["table at 7pm", "there are 4 of us", "where are you?", "ok", "Friday", "it's Berg, thanks", "👍"],
        ["table for 2 on Monday at 8, name is Holm", "no, Friday at 7pm for 4", "change the name to Berg", "ok"],
    ],
)
def test_a_booking_is_made_once_it_is_confirmed(lines):
    assert talk(*lines[:-1])[1] == []
    assert talk(*lines) == (BOOKING, ["book"])


@pytest.mark.parametrize("answer", ["no", "not ok", "ok?", "yes but outside", "yes, 5 people", "don't book it", "hm"])
def test_a_doubtful_answer_books_nothing(answer):
    assert talk(DETAILS, answer)[1] == []


@pytest.mark.parametrize(
    ("lines", "changed", "events"),
    [
        (["Saturday instead of Friday"], {"day": "Saturday"}, ["change"]),
        (["can I change the time", "half past 8"], {"time": "half past 8"}, ["change"]),
        (["make it Sunday at 11pm"], {"day": "Sunday"}, ["change"]),
        (["see you Saturday at 8", "are you open on Monday?", "make it 12 people"], {}, []),
        (["cancel", "no"], {}, []),
        (["please don't cancel it", "yes"], {}, []),
        (["get me a human"], {}, ["hand-over"]),
    ],
)
def test_the_host_hears_of_each_change_and_of_no_other(lines, changed, events):
    assert talk(DETAILS, "yes", *lines) == (BOOKING | changed, ["book", *events])


def test_cancelling_empties_the_slots():
    assert talk(DETAILS, "yes", "we can't make it", "yes") == ({}, ["book", "cancel"])
