"""A stand-in for an OpenAI-compatible endpoint, on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import evolve
from eliza.corpus import Exchange, Transcript

TOPICS = ("parking", "lockers", "towels", "lessons", "sauna", "refunds")
PHRASINGS = ("tell me about {}", "{} please", "what about {}", "any news of {}", "I ask about {}", "is there {}")


def imitate(messages):
    """A steady model: it answers as the example does that shares the longest word with the input."""
    *before, last = (each["content"] for each in messages)
    if "You edit the prompts" in messages[0]["content"]:
        return f'Here is the new sentence:\n"Keep to rule {"abcdefg"[len(last) % 7]} at all times."'
    examples = [(before[at], before[at + 1]) for at in range(len(before)) if messages[at]["role"] == "user"]
    shared = [(len(word), reply) for user, reply in examples for word in set(user.split()) & set(last.split())]
    return max(shared)[1] if shared else "Well now, that is a fine question, and one could say a lot about it."


class StandIn(ThreadingHTTPServer):
    """`behave` takes a request's body and gives a reply's text, a choice, or (status, body, headers)."""

    imitate = staticmethod(imitate)

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.behave = lambda body: imitate(body["messages"])
        self.answered, self.keys = [], set()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.keys.add(self.headers["Authorization"])
        answer = self.server.behave(body)
        if not isinstance(answer, tuple):
            self.server.answered.append(json.dumps(body["messages"]))
            choice = {"message": {"content": answer}, "finish_reason": "stop"} if isinstance(answer, str) else answer
            answer = 200, {"choices": [choice], "usage": {"prompt_tokens": 10, "completion_tokens": 3}}, {}
        status, content, headers = answer
        data = json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(monkeypatch):
    for variable in ("OPENAI_API_KEY", "REWRITER_API_KEY"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    servers = []

    def start():
        servers.append(StandIn())
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return servers[-1]

    yield start
    for each in servers:
        each.shutdown()
        each.server_close()


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def sheet(tmp_path):
    rows = [
        f"{phrasing.format(topic)},For {topic} ring Ms Okafor on 555 010{number}."
        for number, topic in enumerate(TOPICS)
        for phrasing in PHRASINGS
    ]
    (tmp_path / "faq.csv").write_text("\n".join(["question,answer", *rows]))
    return tmp_path / "faq.csv"


@pytest.fixture
def talks():
    """Twelve conversations, each with its own customer's details."""
    names = ("Anouk", "Bertil", "Csaba", "Dagny", "Eero", "Fenna", "Gorka", "Hedda", "Ilkka", "Jorun", "Kaisa", "Lieke")
    return [
        Transcript(
            name,
            (
                Exchange(f"hello, this is {name} on 07700 9001{at:02}", f"Good morning, {name}."),
                *(
                    Exchange(f"{PHRASINGS[(at + n) % 6].format(topic)} for {name}", f"The desk deals with {topic}.")
                    for n, topic in enumerate(TOPICS[at % 3 : at % 3 + 4])
                ),
            ),
        )
        for at, name in enumerate(names)
    ]


@pytest.fixture
def run(server, sheet, tmp_path, monkeypatch):
    """run(calls=80) evolves a prompt for the sheet. Its notes gather in run.notes. Charts are slow, and left out."""
    monkeypatch.setattr("evolve.report.chart", lambda *_: "")

    def go(out="out", transcripts=None, given=(), **flags):
        flags = {
            "llm": "stand-in",
            "endpoint": server.url,
            "faq": transcripts is None,
            "calls": 120,
            "model": "exact",
        } | flags
        options = evolve.PromptOptions(**flags)
        return evolve.evolve_prompt(transcripts or sheet, tmp_path / out, options, warn=go.notes.append, **dict(given))

    go.notes = []
    return go
