"""The 1966 behaviour, on scripts of our own."""

import itertools
import json
import pickle
from dataclasses import FrozenInstanceError

import pytest
from hypothesis import given
from hypothesis import strategies as st

import eliza

FRAME = """(HELLO) START
(MY = YOUR ((0 YOUR 0) (WHY YOUR 3)))
(MEMORY MY (0 YOUR 0 = ZERO 3) (0 YOUR 0 = ONE 3) (0 YOUR 0 = TWO 3) (0 YOUR 0 = THREE 3))
(NONE ((0) (NOTHING) (STILL NOTHING)))
"""


@pytest.fixture(params=[True, False], ids=["memo", "no memo"])
def talk(request):
    def replies(entries, *lines):
        conversation = eliza.Conversation(eliza.parse(FRAME + entries), memo=request.param)
        return [conversation.reply(line) for line in lines]

    return replies


def test_replies_rotate_for_each_rule_alone(talk):
    assert talk("(A ((0) (ONE) (TWO)))", "a", "x", "a", "y", "a") == ["ONE", "NOTHING", "TWO", "STILL NOTHING", "ONE"]


def test_keystack_is_not_sorted(talk):
    assert talk("(A 9 ((0) (NEWKEY))) (B 1 ((0) (LOW))) (C 5 ((0) (HIGH)))", "a b c", "b c") == ["LOW", "HIGH"]


def test_first_clause_with_a_keyword_is_kept(talk):
    assert talk("(A ((0) (1))) (B 9 ((0) (NO)))", "well, x a y but b", "x? z a: b") == ["X A Y", "Z A"]


def test_substitute_is_not_scanned_again(talk):
    assert talk("(A = B) (B = A) (K ((0) (1)))", "k a b") == ["K B A"]


def test_tag_belongs_to_the_word_after_substitution(talk):
    entries = "(MUM = MA DLIST(/KIN)) (PA DLIST(/KIN)) (K ((0 (/KIN)) (KIN 2)) ((0) (NO)))"
    assert talk(entries, "k mum", "k pa") == ["NO", "KIN PA"]


def test_link_shares_the_cursor_and_pre_is_not_scanned(talk):
    entries = "(A ((0) (FIRST 1) (SECOND 1))) (B (=A)) (C ((0) (PRE (MY , 1) (=A))))"
    assert talk(entries, "b", "c") == ["FIRST B", "SECOND MY , C"]


def test_message_follows_the_counter_when_no_rule_matches(talk):
    assert talk("(A ((NEVER) (NO)))", *"aaaa") == ["HMMM", "GO ON , PLEASE", "I SEE", "PLEASE CONTINUE"]


def test_memory_is_chosen_by_hash_and_recalled_at_the_count_of_four(talk):
    assert talk("", "my home is here", "x", "x", "x")[1:] == ["NOTHING", "THREE HOME IS HERE", "STILL NOTHING"]


def test_newkey_recalls_no_memory(talk):
    assert talk("(A ((0) (NEWKEY)))", "my x", "x", "a")[2] == "STILL NOTHING"


@pytest.mark.parametrize("entries", ["(A (=B)) (B (=A))", "(A ((0) (PRE (1 1) (=A))))", "(A ((0) (PRE (1 X) (=A))))"])
def test_endless_turn_meets_its_budget(entries):
    conversation = eliza.Conversation(eliza.parse(FRAME + entries))
    assert (conversation.reply("a"), conversation.source.kind) == ("HMMM", "budget")
    assert conversation.reply("my turn") == "WHY YOUR TURN"


def test_budget_allows_ten_thousand_keywords(talk):
    chain = "".join(f"(K{n} (=K{n + 1}))" for n in range(9)) + "(K9 ((1 0) (PRE (2) (=K0))) ((0) (DONE)))"
    assert talk(chain, "k0 " * 1_000) == ["DONE"]


def test_twelve_wildcards_fail_on_a_long_text(talk):
    assert talk(f"(A (({'0 A ' * 12} 0 B A B 0) (NO)) ((0) (ENDED)))", "b " + "a " * 200) == ["ENDED"]


def naive(pattern, words):
    if not pattern:
        return None if words else []
    first, *rest = pattern
    for size in range(len(words) + 1) if first == 0 else [first if isinstance(first, int) else 1]:
        fits = size <= len(words) and (isinstance(first, int) or words[0] in first)
        if fits and (parts := naive(rest, words[size:])) is not None:
            return [" ".join(words[:size]), *parts]
    return None


@given(
    st.lists(st.sampled_from([0, 0, 0, 0, 1, 2, "A", "B", "(* A C)"]), min_size=1, max_size=7),
    st.lists(st.lists(st.sampled_from("ABC"), max_size=9), min_size=10, max_size=10),
)
def test_matcher_agrees_with_a_naive_one(pattern, texts):
    entries = f"(K ((K 0) (PRE (2) (=P)))) (P (({' '.join(map(str, pattern))}) (YES)))"
    conversation = eliza.Conversation(eliza.parse(FRAME + entries))
    for words in texts:
        step = conversation.trace(" ".join(["K", *words])).steps[-1]
        assert (list(step.parts) if step.rule else None) == naive(pattern, words)


def test_directory_is_weizenbaums():
    directory = eliza.Directory(eliza.parse(FRAME + "(ALWAYS ((0) (WHEN))) (ALWAYSX = Y)"))
    buckets = list(directory.buckets())
    assert len(buckets) == 128
    assert [entry.word for entry in buckets[14]] == ["ALWAYS", "ALWAYSX"]


def test_directory_grows_and_spreads_words_that_start_alike():
    words = ["KEYWORD" + "".join(letters) for letters in itertools.product("ABCDEFGHIJ", repeat=3)]
    buckets = list(eliza.Directory(eliza.parse(FRAME + "".join(f"({word} = X)" for word in words))).buckets())
    assert len(buckets) > 1000
    assert max(map(len, buckets)) < 10


def test_trace_tells_the_whole_turn():
    trace = eliza.Conversation(eliza.parse(FRAME)).trace("Well, my home is here. Yes")
    assert (trace.reply, trace.clause, trace.keystack) == (
        "WHY YOUR HOME IS HERE",
        ("YOUR", "HOME", "IS", "HERE"),
        ("MY",),
    )
    assert trace.source == eliza.Source("keyword", "MY", 0, 0, line=2)
    assert trace.steps[0].parts == ("", "YOUR", "HOME IS HERE")
    assert (trace.changes, trace.remembered) == ([("MY", "YOUR", 2)], ["THREE HOME IS HERE"])


def test_version_1_of_a_saved_conversation_goes_on():
    saved = {"format": "eliza-conversation", "version": 1, "limit": 2, "memories": ["OLD"], "flags": []}
    conversation = eliza.Conversation.from_json(eliza.parse(FRAME), json.dumps(saved | {"cursors": {"none 0": 1}}))
    assert [conversation.reply("x"), conversation.reply("x")] == ["STILL NOTHING", "OLD"]


@given(st.lists(st.sampled_from(["my cat", "my home is here", "x", ""]), max_size=12), st.integers(0, 12))
def test_restored_conversation_goes_on_as_the_first(lines, split):
    script = eliza.parse(FRAME)
    first = eliza.Conversation(script)
    for line in lines[:split]:
        first.reply(line)
    second = eliza.Conversation.from_json(script, first.to_json())
    assert list(map(first.reply, lines[split:])) == list(map(second.reply, lines[split:]))


@pytest.mark.parametrize("text", ["", "[]", "[" * 100_000, '{"format": "eliza-conversation", "version": 1}'], ids=len)
def test_damaged_state_is_refused(text):
    with pytest.raises(eliza.ElizaError, match="saved conversation"):
        eliza.Conversation.from_json(eliza.parse(FRAME), text)


def test_script_is_a_value_that_talking_does_not_change():
    script = eliza.parse(FRAME)
    assert eliza.Conversation(script).reply("x") == eliza.Conversation(script).reply("x")
    assert {script, pickle.loads(pickle.dumps(script)), eliza.parse("; a comment\n" + FRAME)} == {script}
    with pytest.raises(FrozenInstanceError):
        script.entries = ()
