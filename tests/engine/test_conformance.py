"""The published conversations, replayed where they lie."""

import json
from pathlib import Path

import pytest

import eliza

FOLDER = Path(__file__).resolve().parents[3] / "shared" / "conformance"
REFUSED = {"tape-102.txt": 48, "yapyap-original.txt": 44}


def names(pattern):
    return sorted(path.name for path in FOLDER.glob(pattern) if path.name not in REFUSED) or ["absent"]


@pytest.mark.parametrize("memo", [True, False])
@pytest.mark.parametrize("printed", [False, True])
@pytest.mark.parametrize("name", names("conversations/*.jsonl"))
def test_conversation_replays_exactly(shared, name, printed, memo):
    with shared(f"conformance/conversations/{name}").open(encoding="utf-8") as file:
        header, *turns = map(json.loads, file)
    script = eliza.load(shared(f"conformance/scripts/{header['script']}"))
    conversation = eliza.Conversation(eliza.parse(eliza.format_script(script)) if printed else script, memo=memo)
    for turn in turns:
        assert conversation.reply(turn["user"]) == turn["reply"], turn["user"]


@pytest.mark.parametrize("name", names("conversations/*.jsonl"))
def test_later_stages_change_nothing_in_a_1966_script(shared, name):
    """`reply` leaves such a script to the interpreter alone, and `trace` takes it through every stage."""
    with shared(f"conformance/conversations/{name}").open(encoding="utf-8") as file:
        header, *turns = map(json.loads, file)
    conversation = eliza.Conversation(eliza.load(shared(f"conformance/scripts/{header['script']}")))
    assert [conversation.trace(turn["user"]).reply for turn in turns] == [turn["reply"] for turn in turns]


@pytest.mark.parametrize(("name", "line"), REFUSED.items())
def test_faulty_script_is_refused_at_its_line(shared, name, line):
    with pytest.raises(eliza.ScriptError, match=f"{name}:{line}:") as refusal:
        eliza.load(shared(f"conformance/scripts/{name}"))
    assert refusal.value.line == line


@pytest.mark.parametrize("name", names("scripts/*.txt"))
def test_script_prints_and_reads_back(shared, name):
    script = eliza.load(shared(f"conformance/scripts/{name}"))
    printed = eliza.format_script(script)
    assert eliza.parse(printed) == script
    assert eliza.format_script(eliza.parse(printed)) == printed


@pytest.mark.parametrize("number", [1, 2])
def test_machine_that_never_halts_is_stopped(shared, number):
    conversation = eliza.Conversation(eliza.load(shared(f"conformance/scripts/turing-example-{number}.txt")))
    assert conversation.reply(f"EX{number}") == "HMMM"
    assert conversation.source.kind == "budget"
