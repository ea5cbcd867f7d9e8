"""Small real models: a language model on this machine, and a cross-encoder in BLEURT's place."""

import json

import pytest

import evolve
from eliza import ElizaError
from evolve.prompts.calls import Ledger, Request
from evolve.prompts.local import Local
from evolve.prompts.prompt import Message

pytest.importorskip("transformers")
LLM, PAIRS = "HuggingFaceTB/SmolLM2-135M-Instruct", "cross-encoder/ms-marco-MiniLM-L6-v2"


def fetch(name):
    from evolve.scoring.pairs import PairModel

    model = (Local if name == LLM else PairModel)(name)
    try:
        model.fetch()
    except ElizaError as error:
        pytest.skip(str(error))
    return model


def test_a_shared_beginning_and_a_batch_change_no_reply():
    model, opening = fetch(LLM), (Message("system", "You are a terse librarian."),)
    turns = [(Message("user", text),) for text in ("Hi", "What is the capital of France, please?")]
    shared = Ledger(2, None, print).ask(model, [Request(opening, turn, 6) for turn in turns], "")
    tokenizer, plain = model._loaded[0]
    for turn, completion in zip(turns, shared, strict=True):
        tokens = tokenizer.apply_chat_template(
            Request(opening, turn, 6).messages, add_generation_prompt=True, return_tensors="pt", return_dict=True
        )
        written = plain.generate(**tokens, max_new_tokens=6, do_sample=False)[0, completion.tokens_in :]
        assert completion.text == tokenizer.decode(written, skip_special_tokens=True).strip() != ""


def test_a_short_run_on_this_machine(run, tmp_path):
    fetch(LLM)
    questions = ("do you have {}", "where are the {}", "I need {}", "any {} left", "{} please")
    rows = [f"{each.format(thing)},Aisle {n}." for n, thing in enumerate(("nails", "apples")) for each in questions]
    (tmp_path / "faq.csv").write_text("\n".join(["question,answer", *rows]))
    strategy = evolve.Strategy(population=4)
    figures = run(llm=LLM, endpoint=None, max_tokens=7, max_examples=4, generations=0, strategy=strategy).figures
    assert figures["test"]["best"]["right"] > figures["test"]["start"]["right"]
    assert f"{LLM} runs on this machine, and the transcripts are sent nowhere." in run.notes


def test_a_model_of_pairs_scores_scripts_and_prompts(run, talks, tmp_path):
    model, references = fetch(PAIRS), ["Where can I park?", "How hot is the sauna?", "Who sells towels?"]
    assert min(model.lift(references, ["Park at the back.", "The sauna is hot.", "We sell towels."])) > 1
    assert model.lift(references, ["Park at the back."] * 3).mean() == pytest.approx(0)
    found = evolve.score("blank", talks[:2], model=PAIRS)
    assert (found.model, found.measure) == (PAIRS, "lift")
    result = run(transcripts=talks, model=PAIRS, calls=40, context=0)
    assert result.figures["gain_in_score"]["value"] > 0
    assert json.loads((result.folder / "result.json").read_text())["identity"]["model"] == PAIRS
    with pytest.raises(ElizaError, match="judges pairs of texts"):
        evolve.evolve(talks, tmp_path / "script", options=evolve.Options(model=PAIRS, generations=0))
