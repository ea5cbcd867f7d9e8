"""The chat's API, its state and its limits, on the real server."""

import asyncio
import base64
import json
import signal
from pathlib import Path

import jsonschema
import pytest

import eliza


def refusal(response):
    return response.status_code, response.json()["error"]["code"]


def test_a_talk_starts_with_no_state_and_gives_its_events_and_slots(shop):
    first = shop.post("api/chat", text="My name is Zoë").json()
    assert first | {"state": ""} == {
        "reply": "Hello, Zoë.",
        "state": "",
        "events": ["greeted"],
        "slots": {"name": "Zoë"},
    }
    then = shop.say("A puncture", state=first["state"])
    assert then["reply"] == "Book at https://example.com/repairs.\nOr call 555 0100."
    assert (then["events"], then["slots"]) == ([], {"name": "Zoë"})
    assert shop.say("hours")["slots"] == {}


def test_an_offer_is_taken_by_its_number(shop):
    offer = shop.say("my bike")
    assert offer["offers"] == ["Can you mend my bike?"]
    assert shop.say("1", state=offer["state"])["reply"].startswith("Book at")


def test_a_quit_word_with_no_reply_gets_the_farewell(shop):
    assert shop.say("Bye!")["reply"] == "Goodbye."


def test_answers_follow_the_published_schema(shop):
    paths = shop.http.get("openapi.json").json()["paths"]

    def conforms(value, part):
        jsonschema.validate(value, part["content"]["application/json"]["schema"])

    chat = paths["/api/chat"]["post"]
    for text in ("my name is Jo", "bike"):
        conforms({"text": text, "state": None}, chat["requestBody"])
        conforms(shop.say(text), chat["responses"]["200"])
    conforms(shop.post("api/chat").json(), chat["responses"]["4XX"])
    conforms(shop.http.get("api/bot").json(), paths["/api/bot"]["get"]["responses"]["200"])
    with pytest.raises(jsonschema.ValidationError):
        conforms({"state": None}, chat["requestBody"])


def test_copies_with_one_secret_take_turns_and_reply_as_the_terminal_does(serve, cli, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    from benchmarks.serve import converse

    lines = ["My mother hates me.", "I am sad", "yes", "I am sad", "hm", "Why?", "my job is dull", "ok", "ok", "ok"]
    talks = [lines[start:] + lines[:start] for start in range(2)]
    expected = [cli("chat", input="\n".join(talk)).stdout.splitlines() for talk in talks]
    assert asyncio.run(converse([int(serve().port), int(serve().port)], talks * 25, 50)) == expected * 25


def test_a_state_from_another_secret_is_refused(shop, serve):
    for secret in ("another", ""):
        other = serve("shop.eliza", secret=secret)
        assert "ELIZA_SECRET is" in other.banner
        assert refusal(other.post("api/chat", text="hi", state=shop.say("hi")["state"])) == (400, "bad_state")


def test_any_change_to_a_state_is_refused(shop):
    state = shop.say("hours")["state"]
    changed = [state[:at] + "AB"[state[at] == "A"] + state[at + 1 :] for at in (*range(0, len(state), 9), -2)]
    plain = eliza.Conversation(eliza.load("blank")).to_json()
    for bad in (*changed, state[:-4], state + "=", state + "\n", state[2:], "", "1.", "żółw", plain):
        assert refusal(shop.post("api/chat", text="hi", state=bad)) == (400, "bad_state"), bad
    assert refusal(shop.post("api/chat", text="hi", state="A" * 128_001)) == (413, "state_too_long")


def test_without_the_classroom_nothing_gives_the_script_away(shop):
    state = base64.urlsafe_b64decode(shop.say("a puncture")["state"][2:])
    assert b"repairs" not in state.lower() and b"cursors" not in state
    for path in ("classroom", "classroom.js", "api/classroom/scripts/shop", "shop.eliza", "review", "api/review"):
        assert refusal(shop.http.get(path)) == (404, "not_found")
    assert refusal(shop.post("api/classroom/run", script="(HI)")) == (404, "not_found")
    assert refusal(shop.post("api/unhelpful", state="")) == (404, "not_found")


def test_a_talk_with_more_memories_than_a_state_holds_goes_on(serve, tmp_path):
    rules = "(keep ((keep 0) (@remember (2))) ((0) (Kept.))) (NONE ((0) (No.)))"
    (tmp_path / "keep.eliza").write_text(f"(@settings (recall always)) (Hi.) {rules}")
    lines = [f"keep {number} {'żółć ' * 700}" for number in range(15)]
    assert serve("keep.eliza").say(*lines, "now")["reply"].startswith("0 żółć")


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 400, "not JSON"),
        (b"\xff\xfe{", 400, "not JSON"),
        (b"[" * 50_000, 400, "not JSON"),
        (b"[]", 400, "JSON object"),
        (b"{}", 400, '"text" must be a string'),
        (b'{"text": "hi", "state": 5}', 400, '"state" must be a string'),
        (json.dumps({"text": "a" * 4_001}).encode(), 413, "4,000 characters"),
        (b" " * 200_001, 413, "200,000 bytes"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_is_told_its_cause(shop, body, status, cause):
    response = shop.http.post("api/chat", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == status and cause in response.json()["error"]["message"]


def test_control_characters_and_half_a_surrogate_pair_do_not_come_back(shop):
    body = json.dumps({"text": "my name is a\x00\x1b[31m\u202eb\ud800c"})
    answer = shop.http.post("api/chat", content=body, headers={"Content-Type": "application/json"}).json()
    assert answer["reply"].startswith("Hello, a") and answer["reply"].isprintable()
    assert answer["slots"]["name"].isprintable()


def test_each_client_has_its_own_rate_and_pages_are_exempt(serve):
    server = serve("shop.eliza", "--rate", 0.01)
    assert server.post("api/chat", text="hi").status_code == 200
    assert refusal(refused := server.post("api/chat", text="hi")) == (429, "too_fast")
    assert refused.headers["Retry-After"]
    assert server.http.get("v1/models").json()["error"]["type"] == "rate_limit_error"
    assert server.http.get("/").status_code == 200
    assert server.http.get("api/bot", headers={"X-Forwarded-For": "192.0.2.7"}).status_code == 200


def test_only_the_origins_allowed_may_call_or_frame(serve, shop):
    server = serve("shop.eliza", "--allow-origin", "https://Shop.example:443/")

    def allowed(server, origin):
        asking = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        return server.http.options("api/chat", headers=asking).headers.get("Access-Control-Allow-Origin")

    assert allowed(server, "https://shop.example") == "https://shop.example"
    assert allowed(server, "https://other.example") is allowed(shop, "https://shop.example") is None
    assert server.http.get("/").headers["Content-Security-Policy"].endswith("ancestors 'self' https://shop.example")


def test_a_changed_script_is_taken_up_in_mid_talk_and_a_faulty_one_is_not(serve, tmp_path):
    server, script = serve("shop.eliza", "--log"), tmp_path / "shop.eliza"
    state, text = server.say("my name is Jo")["state"], script.read_text()
    script.write_text(text.replace("9 to 5", "8 to 6"))
    server.wait_until_told("the new script now answers")
    answer = server.say("hours", state=state)
    assert (answer["reply"], answer["slots"]) == ("We are open from 8 to 6.", {"name": "Jo"})

    script.write_text(text + "(oops ((0) (=nowhere)))")
    server.wait_until_told("shop.eliza:15:")
    assert "shop.eliza:15:" in server.review()["script_fault"]
    script.unlink()
    server.wait_until_told("the old script still answers", 2)
    assert server.say("hours")["reply"] == "We are open from 8 to 6."

    script.write_text(text)
    server.wait_until_told("the new script now answers", 2)
    assert (server.say("hours")["reply"], server.review()["script_fault"]) == ("We are open from 9 to 5.", "")


def test_each_file_of_a_script_is_watched_even_one_that_is_missing(serve, tmp_path):
    (tmp_path / "main.eliza").write_text('(@settings) (Hi.) (@include "a.eliza") (NONE ((0) (No.)))')
    (tmp_path / "a.eliza").write_text("(a ((0) (One.)))")
    server = serve("main.eliza", "--classroom")
    assert "(One.)" in server.http.get("api/classroom/scripts/main").json()["script"]
    (tmp_path / "a.eliza").write_text('(a ((0 (/ pet)) (Two.))) (@words (@tag pet) (@include "pets.tsv" 1))')
    server.wait_until_told("there is no file pets.tsv")
    assert server.say("a cat")["reply"] == "One."
    (tmp_path / "pets.tsv").write_text("cat\n")
    server.wait_until_told("the new script now answers")
    assert server.say("a cat")["reply"] == "Two."


def test_ctrl_c_ends_it_quietly_and_it_has_written_nothing(serve, tmp_path):
    server = serve("shop.eliza")
    server.say("hours")
    server.process.send_signal(signal.SIGINT)
    assert (server.process.wait(30), server.told) == (0, "")
    assert {path.name for path in tmp_path.iterdir()} == {"shop.eliza", server.errors.name}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nothing.eliza"], "no such file"),
        (["--allow-origin", "*"], "is not an origin"),
        (["--rate", "nan"], "give a number"),
        (["--log", "polish"], "Put the script first"),
        (["--keep-days", "3"], "needs --log"),
        (["blank", "--log", "nowhere/log.db"], "nowhere/log.db"),
        (["blank", "--log", "nonsense://x"], "not a database URL"),
        (["blank", "--log", "notes.txt"], "notes.txt: cannot hold the log"),
    ],
)
def test_a_bad_start_is_refused(cli, tmp_path, arguments, cause):
    (tmp_path / "notes.txt").write_text("Not a database.\n" * 20)
    done = cli("serve", "--port", 0, *arguments, timeout=60)
    assert done.returncode and cause in done.stderr
    assert (tmp_path / "notes.txt").read_text() == "Not a database.\n" * 20


def test_a_port_in_use_is_refused(cli, shop):
    assert "Choose another --host or --port" in cli("serve", "blank", "--port", shop.port, timeout=60).stderr
