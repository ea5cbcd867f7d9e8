import json

import pytest

from eliza.corpus import TranscriptError

TALK = [("a", "b"), ("c", "d")]


def turns(speaker="role", text="content", names=("user", "assistant"), wrap=str):
    return [{speaker: names[n % 2], text: wrap(said)} for n, said in enumerate("abcd")]


def lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


CONVERSATIONS = [
    turns(),
    {"messages": turns(), "tools": [{"name": "x"}], "model": "m"},
    {"Messages": turns("Role", "CONTENT", ("USER", "Assistant"))},
    {"messages": [{"role": "system", "content": "Be kind"}, *turns()]},
    {"messages": turns(wrap=lambda text: [{"type": "text", "text": text}, {"type": "image_url", "image_url": {}}])},
    {"id": "x", "conversations": turns("from", "value", ("human", "gpt"))},
    {"contents": turns("role", "parts", ("user", "model"), lambda text: [{"text": text}])},
    {"title": "t", "dialog": turns("speaker", "content", ("seeker", "supporter"))},
    {"title": "t", "log": turns("sender", "text")},
    {"turns": [{"prompt": "a", "response": "b"}, {"prompt": "c", "response": "d"}]},
    {"history": [["a", "b"], ["c", "d"]]},
    {"history": [["a", "b"]], "query": "c", "response": "d"},
    {"dialogue": [["user", "a"], ["bot", "b"], ["user", "c"], ["bot", "d"]]},
    {"dialogue": ["User: a", "Bot: b", "User: c", "Bot: d"]},
    {"id": 1, "transcript": "User: a\nBot: b\nUser: c\nBot: d"},
    {"user": ["a", "c"], "reply": ["b", "d"]},
    {"user": {"0": "a", "1": "c"}, "reply": {"0": "b", "1": "d"}},
    {"messages": [{"user": "a"}, {"bot": "b"}, {"user": "c"}, {"bot": "d"}]},
]


@pytest.mark.parametrize("conversation", CONVERSATIONS)
def test_one_conversation_or_many(read, conversation):
    assert read("a.json", json.dumps(conversation, indent=1)) == [TALK]
    assert read("a.jsonl", lines([conversation] * 2) + "\n") == [TALK, TALK]
    assert read("a.txt", json.dumps([conversation] * 2)) == [TALK, TALK]
    assert read("a.json", json.dumps({"meta": {"n": 2}, "data": [conversation] * 2})) == [TALK, TALK]
    assert read("a.json", json.dumps({"ann": conversation, "bob": conversation})) == [TALK, TALK]


def test_one_record_a_line(read):
    assert read("a.jsonl", lines(turns())) == [TALK]
    assert read("a.jsonl", lines([{"user": "a", "reply": "b"}, {"reply": "d", "user": "c"}])) == [TALK]
    assert read("a.jsonl", lines([["a", "b"], ["c", "d"]])) == [TALK]
    assert read("a.jsonl", lines(turn | {"chat_id": n} for turn in turns() for n in (1, 2))) == [TALK, TALK]
    assert read("a.json", '{"user": "e\\u0301\\u00a0x", "reply": 7}') == [[("é x", "7")]]


def test_a_record_is_never_taken_for_a_header_or_a_rule(read):
    pairs = [("user", "reply"), ("---", "---"), ("Total", "4")]
    assert read("a.jsonl", lines({"user": user, "reply": reply} for user, reply in pairs)) == [pairs]


def test_half_an_emoji_becomes_text_that_can_be_written(read):
    assert read("a.json", '{"user": "a\\ud83d", "reply": "b"}') == [[("a\ufffd", "b")]]


def test_a_markdown_fence_is_passed_over(read):
    assert read("a.json", f"```json\n{json.dumps(turns())}\n```\n") == [TALK]


def test_tool_calls_do_not_break_an_exchange(read, notes):
    messages = [
        {"role": "user", "content": "a"},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
        {"role": "tool", "name": "look", "content": "42"},
        {"role": "user", "content": [{"type": "tool_result", "content": "42"}]},
        {"role": "assistant", "content": "b"},
    ]
    assert read("a.json", json.dumps({"messages": messages})) == [[("a", "b")]]
    assert "skipped system and tool turns: 2 (first at a.json.messages[3])" in notes


def test_a_tree_of_messages_is_read_along_its_last_branch(read, notes):
    def node(parent, role, text):
        return {"parent": parent, "message": {"author": {"role": role}, "content": {"parts": [text]}}}

    mapping = {
        "0": {"parent": None, "message": None},
        "1": node("0", "user", "a"),
        "2": node("1", "assistant", "regenerated"),
        "3": node("1", "assistant", "b"),
    }
    assert read("a.json", json.dumps([{"mapping": mapping, "current_node": "3"}])) == [[("a", "b")]]
    assert "branches" in notes[0]


def test_flags_name_keys_and_speakers(read):
    content = json.dumps({"messages": turns("kto_to", "co", ("Ann", "Jo"))})
    with pytest.raises(TranscriptError, match=r'"kto_to", "co".*--speaker-column'):
        read("a.json", content)
    assert read("a.json", speaker_column="kto_to", text_column="co", bot=("Jo",)) == [TALK]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"user": "a", "reply": "b"}\n{"user": "c" "reply": "d"}\n', "a.json:2:14: not valid JSON"),
        ('{"user": "a", "reply": "b"}\n{"user": "c', "a.json:2:10: not valid JSON: Unterminated string"),
        ('{"user": "a", "reply": "b", "user": "c"}', 'the key "user" twice'),
        ("[" * 100_000, "nested too deeply"),
        ("[" * 100 + "]" * 100, "nested deeper than the limit of 20"),
        ('["a", "b", "c"]', r"a.json\[0\]: "),
        ('{"user": "a", "reply": "b"}\n7\n', "a.json:2: expected a message"),
        ('{"messages": [{}], "turns": [{}]}', '"messages", "turns" could be the conversation'),
        ("// exported\n[]", "a.json:1:1: not valid JSON"),
        ("[]", "found no exchange"),
        ('{"user": ' + "9" * 5000 + "}", "a.json:1: not valid JSON"),
    ],
    ids=range(11),
)
def test_bad_json_is_refused_at_its_place(read, content, message):
    with pytest.raises(TranscriptError, match=message):
        read("a.json", content)
