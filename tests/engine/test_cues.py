"""Cues: ranks that add up."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import eliza
from eliza.model import EDGE, MODERN, Affix, Cue, Entry, Fact, Group, Rule, format_node, verbatim


def script(forms, settings="", none=""):
    written = eliza.parse(f"(@settings {settings}) (Hi.) (NONE {none} ((0) (None.)))\n{forms}")
    printed = eliza.format_script(written)
    assert eliza.parse(printed) == written
    assert eliza.format_script(eliza.parse(printed)) == printed
    return written


def talk(script, *lines):
    """The replies, which are the same when the conversation is traced, and saved after each turn."""
    replies = list(map(eliza.Conversation(script).reply, lines))
    saved = eliza.Conversation(script).to_json()
    for line, reply in zip(lines, replies, strict=True):
        conversation = eliza.Conversation.from_json(script, saved)
        assert conversation.trace(line).reply == reply
        saved = conversation.to_json()
    return replies


def finds(cue, line, settings="", forms=""):
    return talk(script(f"(x (@cues (1 {cue})) ((0) (Found.))) {forms}", settings), line) == ["Found."]


@pytest.mark.parametrize(
    ("cue", "found", "missed"),
    [
        ("lost", "Well, fine. LOST it", "lostness"),
        ("card-", "card", "discard"),
        ("-ing", "going", "ing"),
        ('"?"', "so?", "so."),
        ("0800", "ring 0800", "ring 800"),
        ("24h", "open 24h?", "24 h"),
        ("(can't find)", "can’t... find", "can't you find"),
        ('(so "?" yes)', "so!? yes", "so! yes"),
        ("(@edge yes @edge)", "well, yes", "yes sir"),
        ("((* my the) card-)", "the cards", "a card"),
        ("(@all card (went missing))", "it went missing, the card", "it went missing"),
        ("(my (/ kin))", "my mum", "my cat"),
        ("(after start)", "after start", "x"),
        ("my", "my", "your"),
    ],
)
def test_kinds_of_cue(cue, found, missed):
    forms = "(mum DLIST(/ kin)) (my = your)"
    assert (finds(cue, found, forms=forms), finds(cue, missed, forms=forms)) == (True, False)


def test_weights_add_up_once_each_against_a_threshold_that_grows():
    bank = script("(x (@cues (4 lost card) (-3 pin) (1 @always)) ((0) (X.)))", "(threshold 6) (per-word 1)")
    lines = ["lost card", "lost, the card!", "i lost the card", "lost lost", "lost card pin", "x"]
    assert talk(bank, *lines) == ["X.", "X.", "None.", "None.", "None.", "None."]
    assert finds("a) (20 b", "a b" + " w" * 50, "(per-word 1)")


weights = st.integers(-3, 3) | st.integers(-999_999, 999_999)


@given(st.lists(st.dictionaries(st.sampled_from("abcd"), weights, min_size=1), min_size=1, max_size=6), weights)
def test_totals_of_any_size_and_sign_stay_apart(entries, threshold):
    cues = [" ".join(f"({weight} {word})" for word, weight in own.items()) for own in entries]
    built = script(" ".join(f"(e{at} (@cues {own}) ((0) (Yes.)))" for at, own in enumerate(cues)))
    built = replace(built, settings=replace(built.settings, threshold=threshold))
    found = [[own[word] for word in "abc" if word in own] for own in entries]
    totals = sorted([(f"e{at}", sum(own)) for at, own in enumerate(found) if own], key=lambda each: -each[1])
    trace = eliza.Conversation(built).trace("a b c")
    assert [(each.keyword, each.total) for each in trace.tallies + trace.other_tallies] == totals
    assert trace.source.keyword == next((name for name, total in totals if total >= threshold), "")


def test_best_total_goes_first_and_gives_way_to_the_next():
    three = script(
        "(a (@cues (2 w)) ((0) (A.))) (b (@cues (2 w) (1 v)) ((0) (B.) (NEWKEY))) (c (@cues (9 w)) ((never) (C.)))"
    )
    assert talk(three, "w", "w v", "w v") == ["A.", "B.", "A."]


def test_entry_echoes_the_clause_of_its_heaviest_cue():
    echoing = script("(my = your) (x (@cues (5 lost) (2 help) (9 (@after x))) ((0) (So 1?)))")
    assert talk(echoing, "Help, I lost my key, sadly.", "One, two.") == ["So I lost your key?", "So two?"]


def test_earliest_rule_that_fits_any_clause_replies():
    naming = script("(x (@cues (5 hello)) ((i am 1) (Hello, 3.)) ((0) (So 1?)))")
    assert talk(naming, "hello there, I am Al", "well, hello there") == ["Hello, Al.", "So hello there?"]


def test_facts_about_the_talk():
    desk = script(
        """(hello (@cues (1 (@after START))) ((0) (@set f) (Hello.)))
        (stay (@cues (1 (@all (@heard hotel-) (@when f))) (-1 (@said stay))) ((0) (Stay.)))
        (again (@cues (1 (@all again (@after NONE)))) ((0) (Again.)))"""
    )
    assert talk(desk, "a", "hotels", "again", "again", "again") == ["Hello.", "None.", "Stay.", "None.", "Again."]


def test_keywords_above_the_line_come_first_in_any_clause():
    forms = """(thanks 80 ((0) (Gladly.))) (abused 90 ((0) (So 1?))) (pass 99 ((0) (NEWKEY) (Twice.)))
        (low 75 ((0) (Low.))) (x (@cues (1 card)) ((0) (Card.)))"""
    lines = ["Thanks. He abused me, card", "low card", "pass, low"]
    assert talk(script(forms, "(cued-rank 75)"), *lines) == ["So He abused me?", "Card.", "Low."]
    assert talk(script(forms), lines[0]) == ["Card."]


@pytest.mark.parametrize(
    ("cue", "line", "expected"),
    [
        *[("wallet", typed, True) for typed in ("wallat", "walet", "walllet", "wlalet", "wallte", "wallets")],
        ("wallet", "wlelat", False),
        ("card", "cart", False),
        ("(my wallet)", "my walet", True),
        ("transfer-", "tronsferring", True),
        ("card-", "cordless", False),
        ("12345", "12346", False),
        ("wallet) (0 mallet", "mallet", False),
        ("-llet) (0 wallet", "wallte", True),
    ],
)
def test_slips(cue, line, expected):
    assert finds(cue, line, "(slips 5)") == expected
    assert not finds(cue, line)


@pytest.mark.parametrize(
    ("cue", "line", "expected"),
    [("card", "cerd", True), ("card cord", "cerd", False), ("car", "care", False), ("card-", "cerds", False)],
)
def test_a_short_word_slips_only_to_a_lone_word_of_its_length(cue, line, expected):
    assert finds(cue, line, "(slips 4)") == expected


def test_fact_about_an_entry_that_was_struck_out_never_holds():
    assert not finds("(@said gone) (@after gone)", "gone")


def test_letters_alike():
    assert finds("(zgubiłam kartę)", "zgubilam karte", "(alike (ł l) (ę e))")


def test_offers_are_numbered_and_last_one_turn():
    forms = "".join(
        f'({n} (@question "About {n}?") (@cues ({w} card)) ((0) (It is {n}.)))'
        for n, w in zip("abcde", (4, 6, 5, 4, 3), strict=True)
    )
    faq = script(forms, "(threshold 9) (offer 4)", "((0) (Which? (@offers) Say a number.))")
    offer = "Which?\n1. About b?\n2. About c?\n3. About a?\nSay a number."
    lines = ["card", "2.", "2", "card", "about A", "card", "4"]
    assert talk(faq, *lines) == [offer, "It is c.", "None.", offer, "It is a.", offer, "None."]
    conversation = eliza.Conversation(faq)
    assert conversation.trace("card").offers == conversation.offers == ("About b?", "About c?", "About a?")


def test_trace_shows_the_sums():
    bank = script("(a (@cues (4 card-) (9 lost) (1 pin)) ((0) (A.))) (b (@cues (4 card)) ((0) (B.)))", "(threshold 5)")
    trace = eliza.Conversation(bank).trace("lost card")
    sums = [(it.keyword, it.total, [format_node(cue, MODERN) for cue in it.cues]) for it in trace.tallies]
    assert (trace.needed, sums) == (5, [("a", 13, ["lost", "card-"]), ("b", 4, ["card"])])


@pytest.mark.parametrize(
    ("forms", "message"),
    [
        ("(x (@cues (lost)) ((0) (X.)))", "weight"),
        ("(x (@cues (1.5 lost)) ((0) (X.)))", "weight"),
        ("(x (@cues (1 (@afetr x))) ((0) (X.)))", "did you mean @after"),
        ("(x ((0) (@after y) (X.)))", "y is not a keyword"),
        ("(x (@cues (1 @edge)) ((0) (X.)))", "needs a word"),
        ("(x (@cues (1 a)))", "no reply"),
    ],
)
def test_faults(forms, message):
    with pytest.raises(eliza.ScriptError, match=message):
        script(forms)


words = st.text("ab1-*/@?\"'(;=é ", min_size=1, max_size=4)
elements = words | st.builds(Affix, st.sampled_from(["ab", "1a", "a'"]), st.booleans())
phrases = st.lists(elements | st.builds(Group, st.just("*"), st.tuples(elements, elements)), min_size=1, max_size=3)
conditions = phrases.map(tuple) | st.tuples(st.just(EDGE), words) | st.builds(Fact, st.just("heard"), elements)
cues = st.builds(Cue, st.integers(-2, 2), st.lists(conditions, max_size=3).map(tuple))


@given(st.lists(cues, min_size=1, max_size=30), st.text())
def test_built_entries_print_and_read_back(cues, text):
    entry = Entry("x", (Rule((0,), (verbatim(text),)),), cues=(*cues, Cue(99)), question="Why (not)?")
    built = eliza.validate(replace(script(""), entries=(entry,)))
    printed = eliza.format_script(built)
    assert eliza.parse(printed) == built
    assert eliza.format_script(eliza.parse(printed)) == printed
    assert talk(built, "a b") == ["".join(verbatim(text).items)]


def test_verbatim_says_anything():
    text = 'Ring 555 (free); "now" = @help\n\n  - https://example.org/a?b=1 C:\\new'
    assert talk(replace(script(""), none=Rule((0,), (verbatim(text),))), "x") == [text]


def test_tokenise():
    assert eliza.tokenise("Can’t pay £3.50, why?", MODERN) == ("Can't", "pay", "£", "3.50", ",", "why", "?")
