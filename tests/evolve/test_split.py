"""Whole conversations go to one part each."""

import pytest

from eliza.corpus import Exchange, Transcript, read_transcripts
from evolve import EvolveError
from evolve.run.split import split

TALKS = read_transcripts("english")


def names(part):
    return {each.name for each in part}


def test_every_conversation_is_in_one_part_and_the_seed_chooses_which():
    parts = split(TALKS, seed=0)
    assert sorted(each.name for each in parts.everything) == sorted(names(TALKS))
    assert len(parts.train) > 30 and len(parts.validation) >= 4 and len(parts.test) >= 4
    assert parts == split(TALKS, seed=0) != split(TALKS, seed=1)


def test_a_copy_is_left_out_even_if_it_is_cut_short_and_in_capitals():
    copies = [
        Transcript("copy", tuple(Exchange(turn.user.upper(), turn.reply) for turn in each.exchanges[:-1]))
        for each in TALKS
    ]
    parts = split(copies + TALKS, seed=0)
    assert parts.duplicates == len(TALKS)
    assert names(parts.everything) == names(TALKS)


def test_named_parts_are_kept_and_taken_out_of_train():
    parts = split(TALKS, 0, validation=TALKS[:3], test=TALKS[3:5])
    assert (parts.validation, parts.test, parts.train) == (TALKS[:3], TALKS[3:5], TALKS[5:])
    with pytest.raises(EvolveError, match="no conversation is left to train on"):
        split(TALKS, 0, test=TALKS)


def test_a_lesson_always_goes_to_train():
    lesson = Transcript("lesson", (Exchange("My kettle broke.", "Have you tried the fuse?", taught=True),))
    for seed in range(20):
        assert lesson in split([*TALKS[:5], lesson], seed).train
    assert lesson in split(TALKS, 0, test=[lesson]).train


def test_conversations_of_emoji_or_in_other_scripts_are_no_duplicates():
    said = ["👍", "😢", "🎉", "पानी", "पान"]
    assert split([Transcript(text, (Exchange(text, text),)) for text in said], 0).duplicates == 0
