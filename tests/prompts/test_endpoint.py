"""Endpoints that fail, and runs that go on afterwards."""

import threading
import time

import pytest

from eliza import ElizaError

AT_ONCE = {"retry-after-ms": 1}


def error(status, message, headers=AT_ONCE, **more):
    return status, {"error": {"message": message, **more}}, headers


@pytest.mark.parametrize("fails_after", [3, 20, 75, 112])
def test_a_run_resumed_after_an_outage_pays_for_nothing_twice_and_ends_alike(run, server, fails_after):
    whole = run("whole")
    requests, steady = sorted(server.answered), server.behave
    server.answered.clear()
    server.behave = lambda body: error(503, "down") if len(server.answered) >= fails_after else steady(body)
    with pytest.raises(ElizaError, match=r"out of order \(503: down\).*--resume"):
        run(parallel=1)
    with pytest.raises(ElizaError, match="holds an unfinished run"):
        run()
    with (whole.folder.parent / "out" / "calls.jsonl").open("a") as ledger:
        ledger.write('\n["cut sho')
    server.behave = steady
    resumed = run(resume=True)
    assert sorted(server.answered) == requests
    assert (resumed.prompt, resumed.figures["steps"]) == (whole.prompt, whole.figures["steps"])


def test_retry_after_is_honoured(run, server):
    times, steady = [], server.behave

    def limited(body):
        times.append(time.monotonic())
        return error(429, "slow down", {"Retry-After": 1}) if len(times) == 1 else steady(body)

    server.behave = limited
    run(parallel=1, calls=40)
    assert times[1] - times[0] >= 1


def test_calls_run_a_few_at_once(run, server):
    together, steady = threading.Barrier(3), server.behave

    def waiting(body):
        if len(server.answered) < 3:
            together.wait(20)
        return steady(body)

    server.behave = waiting
    run(parallel=3, calls=40)
    assert not together.broken


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (error(401, "Incorrect key sk-stand-in"), r"refused the key in OPENAI_API_KEY \(401: Incorrect key …\)"),
        (error(404, "no such thing"), "has no model stand-in"),
        (error(429, "quota"), "is limiting calls"),
        (error(400, "the request exceeds the available context size"), "too long for stand-in"),
        ((200, "<html>", {}), "did not answer as an OpenAI-compatible endpoint"),
        ("<think>Hmm", "gave an empty reply"),
        ({"message": {"content": None, "refusal": "No."}, "finish_reason": "stop"}, "refused to reply"),
    ],
)
def test_a_model_that_cannot_answer_is_found_out_at_once(run, server, monkeypatch, tmp_path, answer, message):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-stand-in")
    server.behave = lambda body: answer
    with pytest.raises(ElizaError, match=message):
        run()
    assert len(server.answered) <= 6
    assert not (tmp_path / "out").exists()


def test_a_server_that_has_gone_is_named(run, server, monkeypatch):
    monkeypatch.setattr("evolve.prompts.endpoint.RETRIES", 0)
    server.shutdown()
    server.server_close()
    with pytest.raises(ElizaError, match=f"cannot reach {server.url}"):
        run()


def test_a_prompt_that_outgrows_the_context_loses_and_is_told_once(run, server):
    steady = server.behave
    server.behave = lambda body: error(400, "maximum context length") if len(body["messages"]) > 18 else steady(body)
    assert 0 < len(run().prompt.examples) <= 8
    assert sum("too long for stand-in" in note for note in run.notes) == 1


def test_a_reasoning_model_is_asked_in_its_own_terms(run, server):
    def strict(body):
        wrong = [name for name in ("max_tokens", "temperature") if name in body]
        return error(400, "Unsupported", param=wrong[0]) if wrong else server.imitate(body["messages"])

    server.behave = strict
    assert run(calls=40).figures["test"]["best"]["right"] > 0.5


def test_an_address_must_be_whole(run):
    with pytest.raises(ElizaError, match="a whole address"):
        run(endpoint="stand-in/v1")
