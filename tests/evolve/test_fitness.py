"""What the fitness rewards and refuses, through `evolve.score` and `eliza score`."""

import json
import random
from dataclasses import replace

import pytest

import eliza
import evolve
from eliza.corpus import Exchange, Transcript, read_transcripts
from eliza.model import Part, Template
from evolve.scoring.scorers import default_model

TALKS = read_transcripts("english")[:20]
WORDS = sorted({word for each in TALKS for turn in each.exchanges for word in turn.reply.split() if word.isalpha()})


def saying(*replies):
    script = eliza.parse('(@settings (delimiters "|")) (Hello.) (NONE ((0) (Hm.)))')
    return replace(script, none=replace(script.none, actions=tuple(Template(tuple(each)) for each in replies)))


CHEATS = {
    "same_reply": saying(["How", "do", "you", "feel", "about", "that?"]),
    "too_short": saying(*([word] for word in WORDS[:30])),
    "parroting": saying([Part(1)]),
    "register": saying(*(random.Random(seed).sample(WORDS, 9) for seed in range(30))),
    "too_long": saying(*(turn.reply.split() * 5 for turn in TALKS[0].exchanges)),
    "repeated_words": saying(*([word, word, "and", "so", "on"] for word in WORDS[:30])),
}


@pytest.fixture(scope="module", params=["ngram", None], ids=["ngram", "sentence model"])
def model(request):
    return request.param


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


def test_a_constant_a_parrot_and_word_salad_lose_to_the_starting_script(model, home, monkeypatch):
    monkeypatch.setenv("ELIZA_HOME", str(home))
    start = evolve.score("english", TALKS[:12], model=model)
    assert start.score > 0.02
    for penalty, script in CHEATS.items():
        cheat = evolve.score(script, TALKS[:12], model=model)
        assert cheat.fitness < min(0, start.fitness), penalty
        assert cheat.penalties[penalty] > start.penalties[penalty], penalty


def test_a_script_that_ignores_its_input_has_no_lift():
    assert evolve.score(CHEATS["same_reply"], TALKS[:5], model="ngram").score == pytest.approx(0, abs=1e-4)


def test_exact_match_is_the_share_of_right_replies():
    script = eliza.parse("(@settings) (Hi.) (rain ((0) (fact w))) (NONE ((0) (refuse)))")
    pairs = [("Did it rain?", "Fact W"), ("Was it wet?", "fact w"), ("Who?", "refuse"), ("No rain?", "not w")]
    found = evolve.score(script, [Transcript("game", tuple(Exchange(*pair) for pair in pairs))], model="exact")
    assert (found.measure, found.score) == ("accuracy", 0.5)
    assert found.fitness == pytest.approx(0.5, abs=1e-4)


def test_score_reports_each_part_and_obeys_the_weights(cli, tmp_path):
    (tmp_path / "parrot.eliza").write_text(eliza.format_script(CHEATS["parroting"]))
    command = ("score", "parrot.eliza", "helpdesk", "--model", "ngram")
    usual, lenient = (json.loads(cli(*command, "--json", *flag).stdout) for flag in ((), ("--weight", "parroting=0")))
    assert usual["fitness"] == pytest.approx(usual["score"] - sum(usual["penalties"].values()), abs=1e-5)
    assert usual["interval"][0] < usual["score"] < usual["interval"][1]
    assert usual["penalties"]["parroting"] > 1
    assert lenient["penalties"] == usual["penalties"] | {"parroting": 0}
    assert f"{usual['fitness']:.4f}" in cli(*command).stdout


@pytest.mark.parametrize(
    ("language", "model"),
    [("en-GB", "all-MiniLM-L6"), ("pl", "multilingual"), ("pt-BR", "multilingual"), ("cy", "ngram")],
)
def test_the_default_model_suits_the_language(language, model):
    assert model in default_model(language)
