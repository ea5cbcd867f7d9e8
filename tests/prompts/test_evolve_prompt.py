"""Whole runs against the stand-in."""

import json
import subprocess
import sys
from random import Random

import pytest

import evolve
from eliza import ElizaError
from eliza.corpus import Exchange, Transcript
from evolve.prompts.prompt import Example, read_prompt


def is_rewriting(request):
    return "You edit the prompts" in str(request)


def test_the_command_evolves_a_prompt_and_stores_no_key(cli, server, sheet, tmp_path):
    arguments = ("evolve-prompt", sheet, "--faq", "--llm", "stand-in", "--endpoint", server.url, "--calls", 150)
    done = cli(
        *arguments, "--out", "out", "--script", "blank", "--model", "ngram", env={"OPENAI_API_KEY": "sk-stand-in"}
    )
    assert done.returncode == 0, done.stderr
    assert f"will be sent to {server.url}" in done.stderr
    assert "The gain is significant." in done.stdout
    assert "it may have learned those turns" in done.stdout
    assert f"Spent: {len(server.answered)} calls" in done.stdout
    assert server.keys == {"Bearer sk-stand-in"}
    files = {each.name: each.read_text() for each in (tmp_path / "out").iterdir()}
    assert sorted(files) == ["best.prompt.json", "best.prompt.md", "report.html", "result.json"]
    assert "sk-stand-in" not in str(files)
    assert json.loads(files["best.prompt.json"]) == {
        "messages": read_prompt(tmp_path / "out/best.prompt.md").messages()
    }
    assert "For sauna ring Ms Okafor on 555 0104." in files["best.prompt.md"]
    assert "<ins>+ Assistant: For sauna" in files["report.html"]


def test_importing_evolve_loads_no_model_library():
    code = "import evolve, sys; sys.exit(bool({'openai', 'torch', 'transformers'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("calls", [40, 57, 130])
def test_calls_are_a_hard_limit_and_none_is_made_twice(run, server, calls):
    figures = run(calls=calls).figures
    assert calls - 12 <= len(set(server.answered)) == len(server.answered) <= calls
    assert sum(own["calls"] for own in figures["spent"].values()) == len(server.answered)
    assert figures["stopped_by"] == "calls"
    assert figures["spent"]["test"]["calls"] == 2 * figures["data"]["test"] > 0


def test_one_seed_gives_one_prompt_however_many_calls_run_at_once(run):
    assert run("a", parallel=1).prompt == run("b", parallel=6).prompt != run("c", seed=1).prompt


def test_examples_are_limited_and_a_missing_answer_is_told(run):
    result = run(max_examples=4)
    assert 0 < len(result.prompt.examples) <= 4
    assert len(result.figures["missing_answers"]) == 6 - len({reply for _, reply in result.prompt.examples})


def test_examples_that_answer_their_input_go_before_nods_and_copies(run, server):
    things = ("towels", "lockers", "parking", "goggles", "lessons", "tickets", "showers", "floats")
    exchanges = [Exchange(f"what about the {each}", f"We look after {each} here.") for each in things]
    exchanges += [Exchange(f"and so on, {each}", "Mm-hmm.") for each in ("well", "you know", "I mean", "um", "right")]
    exchanges += [Exchange(each, each) for each in ("Not many.", "Every time.", "Quite so.")]
    talks = [Transcript(str(at), tuple(Random(at).sample(exchanges, 5))) for at in range(24)]
    given = {"validation": [Transcript("v", tuple(Exchange(f"any {each}?", "Ask me.") for each in things))]}
    run(transcripts=talks, given=given, model="ngram", context=0, max_examples=3)
    requests = [each for each in map(json.loads, server.answered) if not is_rewriting(each)]
    shown = {each["content"] for request in requests for each in request if each["role"] == "assistant"}
    assert shown
    assert not [each for each in shown if not each.startswith("We look after")]


def test_no_operator_sees_a_held_out_turn_and_no_prompt_holds_a_detail(run, server, talks):
    def marked(mark):
        return [Transcript(mark, tuple(Exchange(f"{mark} {n} towels", f"Ask for {mark}.") for n in "abcdef"))]

    def leaky(body):
        last = body["messages"][-1]["content"]
        return f"Always say {last.split('User: ')[1].splitlines()[0]}!" if is_rewriting(body) else imitate(body)

    imitate, server.behave = server.behave, leaky
    given = {"validation": marked("chooser"), "test": marked("tester")}
    run(transcripts=talks, given=given, model="ngram", context=0, calls=200)
    requests = [json.loads(each) for each in server.answered]
    assert any(map(is_rewriting, requests))
    assert any(len(each) > 4 for each in requests)
    for request in requests:
        written = str(request if is_rewriting(request) else request[:-1])
        assert not [each for each in ("chooser", "tester", "9001", *(talk.name for talk in talks)) if each in written]
    first_test = next(at for at, each in enumerate(server.answered) if "tester" in each)
    assert all("tester" in each for each in server.answered[first_test:])


def test_a_turn_comes_with_its_context_and_a_hopeless_prompt_is_dropped(run, server, talks):
    right = {each.user: each.reply for talk in talks for each in talk.exchanges}

    def spoiled_by_examples(body):
        return right.get(body["messages"][-1]["content"], "") if len(body["messages"]) <= 4 else "No idea."

    server.behave = spoiled_by_examples
    figures = run(transcripts=talks, given={"validation": talks[:3]}, model="ngram", calls=300, context=1).figures
    assert figures["dropped"] > 0
    assert {len(json.loads(each)) for each in server.answered[:6]} <= {2, 4}
    assert any("Good morning" in each for each in server.answered[:15])


def test_a_rewritten_sentence_that_helps_is_kept(run, server, serve, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "first")
    stronger = serve()
    server.behave = lambda body: server.imitate(body["messages"]) if "Keep to rule" in str(body) else "No idea."
    start = evolve.Prompt("You are a clerk.", examples=(Example("sauna", "For sauna ring Ms Okafor on 555 0104."),))
    result = run(given={"start": start}, rewriter="strong", rewriter_endpoint=stronger.url, max_examples=6)
    assert "Keep to rule" in str(result.prompt)
    assert "Here is" not in str(result.prompt)
    assert all("Chatbot: " in each and "Wanted: For " in each for each in stronger.answered)
    assert not any(map(is_rewriting, server.answered))
    assert stronger.keys == {"Bearer none"}


@pytest.mark.parametrize("useless", ["", "I'm sorry, I can't help.", "```\n# Examples\n```", "word " * 500])
def test_a_useless_rewrite_is_an_idle_mutation(run, server, useless):
    server.behave = lambda body: useless if is_rewriting(body) else server.imitate(body["messages"])
    start = evolve.Prompt("You are a clerk.", ("Smile at people.",), format="Write one line.")
    assert run(given={"start": start}, calls=90).figures["spent"]["rewriting"]["calls"]
    systems = {json.loads(each)[0]["content"] for each in server.answered if not is_rewriting(each)}
    assert systems == {start.messages()[0]["content"]}


@pytest.mark.parametrize(
    ("reply", "penalty"),
    [
        ("The desk deals with towels. " * 3, "length"),
        ("The desk the desk deals", "repetition"),
        ("Kindly peruse our brochure forthwith", "register"),
    ],
)
def test_each_penalty_is_charged_by_its_weight(run, server, talks, reply, penalty):
    server.behave = lambda body: reply
    weights = evolve.PromptWeights(**{"length": 0, "repetition": 0, "register": 0, penalty: 2})
    found = run(transcripts=talks, model="ngram", weights=weights, generations=0).figures["test"]["best"]
    assert found["penalties"][penalty] > 1
    assert found["fitness"] == pytest.approx(found["score"] - found["penalties"][penalty], abs=1e-5)
    assert found["score"] == pytest.approx(0, abs=1e-5)


def test_a_script_with_the_same_test_part_is_a_fair_rival(run, sheet, tmp_path):
    test = tmp_path / "test.csv"
    test.write_text("question,answer\nwhere is the sauna,For sauna ring Ms Okafor on 555 0104.\nwho won the cup,\n")
    options = evolve.Options(faq=True, model="exact", generations=0)
    evolve.evolve(sheet, tmp_path / "script", test=test, options=options)
    fair = run(given={"script": tmp_path / "script", "test": test}, calls=40).figures
    assert fair["script"]["is_fair"]
    assert fair["test"]["script"]["right"] == 1
    assert not run("other", given={"script": tmp_path / "script"}, calls=40).figures["script"]["is_fair"]


def test_minutes_end_the_search(run):
    assert run(minutes=0.001, calls=1000).figures["stopped_by"] == "minutes"


def test_results_are_not_overwritten_unasked(run, server):
    first = run(calls=40)
    server.answered.clear()
    with pytest.raises(ElizaError, match="already exists"):
        run(calls=40)
    assert run(calls=40, resume=True).figures["gain"] == first.figures["gain"]
    assert not server.answered


def test_too_little_to_hold_out_is_refused_before_any_call(run, server, talks):
    with pytest.raises(ElizaError, match="it takes 5 conversations"):
        run(transcripts=talks[:3], model="ngram")
    assert not server.answered
