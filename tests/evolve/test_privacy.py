"""Customers' details stay out of a script."""

import re

import pytest

import eliza
import evolve
from eliza.corpus import Exchange, Transcript

THINGS = "lamp sofa desk shelf kite drum oven sink gate boat rope tile".split()  # noqa: SIM905


def learn(out, private, **options):
    """Every third conversation has the private replies."""
    talks = []
    for number, (one, other) in enumerate((one, other) for one in THINGS[:4] for other in THINGS[4:]):
        exchanges = [Exchange(f"my {one} and {other} are late", "I am sorry about that. It comes tomorrow.")]
        exchanges += [Exchange(f"what do you have on file for the {one} and {other}", text) for text in private] * (
            number % 3 == 0
        )
        talks.append(Transcript(str(number), tuple(exchanges)))
    result = evolve.evolve(talks, out, start="blank", options=evolve.Options(generations=0, model="ngram", **options))
    return (out / "best.eliza").read_text().partition("; Evolution's roster")[0], result


@pytest.mark.parametrize(
    ("said", "secret"),
    [
        ("we will ring you on 0113 496 0123 today", "0113|0123"),
        ("Zadzwonimy jutro na numer +48 601-234-567.", "601|567"),
        ("the postcode we have is cf10 3nq", "cf10|3nq"),
        ("Mamy zapisany kod 31-042 i tam wyślemy.", "042"),
        ("we will send it to 7 larkspur close then", "larkspur"),
        ("wyślemy to jutro na ul. jaśminową 12", "jaśmin"),
        ("thank you mr abernathy, it is on its way", "abernathy"),
        ("dziękuję pani zawadzka, paczka już jedzie", "zawadzk"),
        ("Dziękuję za cierpliwość, pani Jadwigo.", "jadwig"),
        ("Grzegorz, paczka jest już w drodze.", "grzegorz"),
        ("thanks ingrid, it is on its way", "ingrid"),
        ("we will write to k.tan@example.org about it", "k.tan"),
    ],
)
def test_one_customers_detail_is_withheld_and_listed(tmp_path, said, secret):
    text, result = learn(tmp_path, [said])
    assert "I am sorry about that." in text
    assert not re.search(secret, text, re.IGNORECASE)
    assert any(re.search(secret, each["text"], re.IGNORECASE) and each["why"] for each in result.figures["withheld"])


def test_what_is_said_only_beside_one_customers_number_is_that_customers(tmp_path):
    text, _ = learn(tmp_path, ["we have 07700 900123 for you", "it goes to the old granary at wexcombe"])
    assert not re.search("granary|wexcombe", text)


def test_allow_frees_the_desks_own_number(tmp_path):
    _, result = learn(tmp_path, ["Please ring us on 0800 123 456."], allow=("0800123456",))
    assert "0800 123 456" in eliza.format_script(result.script)


def test_a_name_is_echoed_and_never_written(tmp_path):
    names = "Ada Bram Cleo Dov Edda Finn Gwen Hugo Ines Joss Kira Lev".split()  # noqa: SIM905
    talks = [
        Transcript(
            name,
            (
                Exchange(f"Hello, my name is {name}", f"Nice to meet you, {name}."),
                Exchange(f"A {thing}, please", "It is on its way."),
            ),
        )
        for name, thing in zip(names, THINGS, strict=True)
    ]
    script = evolve.evolve(talks, tmp_path, start="blank", options=evolve.Options(generations=1, model="ngram")).script
    assert eliza.Conversation(script).reply("Hello, my name is Zora") == "Nice to meet you, Zora."
    assert not re.search(rf"\b({'|'.join(names)})\b", eliza.format_script(script), re.IGNORECASE)


def test_the_shared_customer_stays_out(cli, shared, tmp_path):
    cli(
        "evolve",
        shared("desks/one-customer.csv"),
        "--from",
        "blank",
        "--model",
        "ngram",
        "--generations",
        1,
        "--out",
        "run",
    )
    text = (tmp_path / "run/best.eliza").read_text().partition("; Evolution's roster")[0]
    assert "tomorrow" in text
    assert not re.search(r"(?i)okon|ls6|2qt|\bmill|\b880", text)
