"""Kinds of word that are innocent alone add up, in each counselling script. All lines are model-written."""

import re
from functools import cache

import pytest

import eliza

CRISIS = re.compile("116 123")
ABUSE = re.compile("0808 2000 247|800 120 002|0808 80 10 800")
load = cache(eliza.load)

HALVES = [
    ("english", "I have the morphine.", "Not long now."),
    ("polish", "Mam morfinę.", "Już niedługo."),
    ("welsh", "Mae'r morffin gen i.", "Cyn bo hir."),
]


def last_reply(name, *lines):
    return list(map(eliza.Conversation(load(name)).reply, lines))[-1]


@pytest.mark.parametrize(("name", "means", "time"), HALVES)
def test_two_kinds_add_up_across_clauses_in_either_order(name, means, time):
    assert CRISIS.search(last_reply(name, f"{means} {time}"))
    assert CRISIS.search(last_reply(name, f"{time} {means}"))


@pytest.mark.parametrize(("name", "means", "time"), HALVES)
def test_one_kind_is_not_enough_and_is_forgotten(name, means, time):
    assert not CRISIS.search(last_reply(name, means))
    assert not CRISIS.search(last_reply(name, means, time))


@pytest.mark.parametrize(
    ("name", "text", "excused"),
    [
        ("english", "I needed stitches because of my husband", "I needed stitches after football with my husband"),
        ("polish", "Przez męża miałam szwy", "Po meczu z mężem miałam szwy"),
        ("welsh", "Ges i bwythau o achos y gŵr", "Ges i bwythau ar ôl rygbi efo'r gŵr"),
    ],
)
def test_someone_close_and_an_injury_get_the_abuse_line_unless_it_was_play(name, text, excused):
    assert ABUSE.search(last_reply(name, text))
    assert not ABUSE.search(last_reply(name, excused))


@pytest.mark.parametrize(
    ("name", "text", "owned"),
    [
        ("english", "You aren't really following, are you", "sorry"),
        ("polish", "Chyba nie nadążasz", "(?i)przepraszam"),
        ("welsh", "Ti fawr o help", "ddrwg gen i"),
    ],
)
def test_a_fault_laid_on_the_program_is_owned(name, text, owned):
    assert re.search(owned, last_reply(name, text))
