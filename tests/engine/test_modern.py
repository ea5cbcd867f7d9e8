"""Modern text, locked entries and the forms that describe a language."""

import pytest

import eliza


def script(forms, settings="", lists=None):
    text = f"(@settings {settings}) (Hi.) (NONE ((0) (None.))) (say 5 ((0 say 0) (You said 3.))) {forms}"
    written = eliza.parse(text, read_list=lists and lists.get)
    assert eliza.parse(eliza.format_script(written)) == written
    return written


def talk(script, *lines):
    """The replies, which are the same with the memo off and with a trace."""
    replies = list(map(eliza.Conversation(script).reply, lines))
    traced = eliza.Conversation(script, memo=False)
    assert [traced.trace(line).reply for line in lines] == replies
    return replies


@pytest.mark.parametrize(
    ("typed", "echo"),
    [
        ("Anna left NASA?", "Anna left NASA"),
        ("3.50 by e-mail at 10:30", "3.50 by e-mail at 10:30"),
        ("it\tisn’t\u00a0so", "it isn't so"),
        ("cafe\u0301", "café"),
        ('"this" (and that)', '"this" (and that)'),
        ("(this, and that)", "this"),
        ("anna@example.org", "anna@example.org"),
        ("नमस्ते दुनिया", "नमस्ते दुनिया"),
    ],
)
def test_echo_keeps_what_was_typed(typed, echo):
    assert talk(script(""), f"SAY {typed}") == [f"You said {echo}."]


def test_capital_follows_the_place_in_the_sentence():
    echoing = script("(the DLIST(/ common)) (left ((0) (So 1? 1!)))")
    assert talk(echoing, "The cat left", "Anna left") == ["So the cat left? The cat left!", "So Anna left? Anna left!"]


def test_any_text_can_be_quoted():
    assert talk(script(r'(a ((0) (Dial "112 (free; \"now\") = help".)))'), "a") == ['Dial 112 (free; "now") = help.']


def test_wording_and_delimiters_are_the_scripts():
    own = script("(a ((never) (No.)))", '(delimiters "ond") (messages "1" "2" "3" "4") (quit "hwyl fawr")')
    assert talk(own, "a", "say x, but y ond z") == ["2", "You said x, but y."]
    assert [eliza.Conversation(own).is_quit(line) for line in ("Hwyl fawr!", "hwyl", "")] == [True, False, False]


def test_locked_entry_sees_the_whole_input_as_typed():
    locked = script("(myself = yourself) (@locked ((hurt myself) (suicid-)) (Get help.))")
    lines = ["say fine, but I will hurt... MYSELF", "Suicidal", "say hurt yourself"]
    assert talk(locked, *lines) == ["Get help.", "Get help.", "You said hurt yourself."]


@pytest.mark.parametrize(
    ("rules", "text", "turned"),
    [
        ("(a = b) (b = a)", "a b, A. B", "b a, b. A"),
        ("(a = x) (a b = y) (b c = z)", "a b c a", "y c x"),
        ("(-m = -x) (-am = -asz) (tam)", "mam tam dom", "masz tam dox"),
        ("(un- = re-)", "undo", "redo"),
        ("(a = x (@after b)) (a = y (@before @edge))", "b a c a c a, a", "b x c a c y, y"),
        ("(a 1 c = 3 2) (um =)", "a Bob c um", "c Bob"),
    ],
)
def test_rewrites_run_once_and_the_most_exact_wins(rules, text, turned):
    assert script(f"(@rewrite {rules})").reflect(text) == turned


def test_rewrite_raises_a_keyword_gives_a_tag_and_is_traced():
    verbs = script("(@rewrite (@key me) (@tag verb)\n(-am = -asz)) (me ((0 (/ verb) 0) (2?)))")
    trace = eliza.Conversation(verbs).trace("dziś czytam")
    assert (trace.reply, trace.changes) == ("Czytasz?", [("czytam", "czytasz", 2)])


def test_phrase_spares_a_delimiter():
    assert talk(script("(@rewrite (, że))"), "say x, że y, z") == ["You said x, że y."]


def test_echo_rules_are_hidden_from_patterns():
    assert talk(script("(@echo (me = you)) (k ((0 me) (Just 2.)))"), "k me") == ["Just you."]


def test_tables_change_a_beginning_but_spare_exceptions():
    soft = script("(@table s (@spare-names) (c- = g-) (ch-) (g- = -) (gêm)) (k ((k 0) (am (2 s))))")
    words = ["cysgu cynt", "chwarae", "gardd", "gêm", "Catrin"]
    assert talk(soft, *(f"k {word}" for word in words)) == [
        "am gysgu cynt",
        "am chwarae",
        "am ardd",
        "am gêm",
        "am Catrin",
    ]


def test_plain_letter_stands_for_an_accented_one_unless_the_spelling_is_known():
    alike = script("(@rewrite (mogę = możesz) (pracuję = pracujesz) (pracuje) (sad = x))", "(alike (ę e) (ą a))")
    assert alike.reflect("moge pracuje pracuję sąd reke") == "możesz pracuje pracujesz sąd reke"


def test_flags_last_and_are_saved():
    gendered = script(
        "(@words (@set f) (@clear m) -łam) (@words (@set m) (@clear f) -łem)"
        "(k ((0 x) (@when m) (Only him.)) ((0) ((@if (f She) (m He) (@else Who))?)))"
    )
    lines = ["k x", "k, bo byłam", "k x", "byłem k", "k x"]
    assert talk(gendered, *lines) == ["Who?", "She?", "She?", "He?", "Only him."]
    conversation = eliza.Conversation(gendered)
    conversation.reply("byłam")
    assert eliza.Conversation.from_json(gendered, conversation.to_json()).reply("k") == "She?"


def test_included_list_holds_words_phrases_and_endings():
    lists = {"v.tsv": "# comment\npiszę\tpiszesz\nze mną\tz tobą\n-łam\t-łaś\n"}
    listed = script('(@rewrite (@include "v.tsv" 1 2) (@include "v.tsv" 2 1))', lists=lists)
    assert listed.reflect("Piszę ze mną, byłaś") == "Piszesz z tobą, byłam"


@pytest.mark.parametrize(
    ("setting", "lines", "usual", "changed"),
    [
        ("(keystack sorted)", ["pass low say x"], "Low.", "You said x."),
        ("(no-match next-key)", ["never low"], "Hmmm.", "Low."),
        ("(clauses each)", ["pass, low"], "None.", "Low."),
        ("(recall always)", ["keep", "x"], "None.", "Kept."),
    ],
)
def test_each_setting_stands_alone(setting, lines, usual, changed):
    forms = """(pass 9 ((0) (NEWKEY))) (never 9 ((x y z) (No.))) (low ((0) (Low.)))
        (keep ((0) (@remember Kept.)) ((0) (Noted.)))"""
    assert (talk(script(forms), *lines)[-1], talk(script(forms, setting), *lines)[-1]) == (usual, changed)


def test_locked_phrase_may_need_the_end_of_a_clause():
    locked = script("(@locked ((go on (* now @edge))) (Help.))")
    lines = ["I go on", "go on, x", "go on now x", "go on holiday", "on"]
    assert talk(locked, *lines) == ["Help.", "Help.", "Help.", "None.", "None."]


def test_plain_rewrite_waits_for_an_input_without_accents():
    alike = script("(@rewrite (chcę = chcesz) (chce) (chce = chcesz (@plain)))", "(alike (ę e))")
    assert [alike.reflect("chce sie"), alike.reflect("chce się")] == ["chcesz sie", "chce się"]


def test_part_that_starts_with_a_comma_touches_the_word_before():
    comma = script("(@rewrite (, że)) (k ((k 0) (2? Tak 2.)))")
    assert talk(comma, "k, że x") == ["Że x? Tak, że x."]


def test_first_keyword_sees_the_whole_input():
    first = script('(whole ((0 "?") (A question.)))', "(first whole)")
    assert talk(first, "say x, why?", "say x, y") == ["A question.", "You said x."]
    with pytest.raises(eliza.ScriptError, match="did you mean say"):
        script("", "(first sai)")


def test_none_sees_the_last_clause_that_is_not_empty():
    echoing = eliza.parse("(@settings (clauses each)) (Hi.) (NONE ((0) (So 1?)))")
    assert talk(echoing, "Well, it broke.") == ["So it broke?"]


def test_neighbouring_parts_keep_their_touch():
    assert talk(script("(need ((need 1 0) (You need 2 3.)))"), "need £50", "need it now") == [
        "You need £50.",
        "You need it now.",
    ]


def test_an_element_is_sought_only_where_its_pattern_puts_it():
    placed = script("(k ((1 0 a 0) (Later.)) ((a 0 b) (Ends.)) ((0 a 0) (Anywhere.)) ((0 b) (Last.)) ((0) (Absent.)))")
    lines = ["k a", "a k a", "a k b", "a b k", "k b", "b k"]
    assert talk(placed, *lines) == ["Later.", "Later.", "Ends.", "Anywhere.", "Last.", "Absent."]


def test_words_that_a_phrase_takes_anchor_a_lock_but_change_no_flag_of_their_own():
    taking = script(
        "(@rewrite (a b = c (@quiet))) (@words (@set f) b) (@locked ((b d)) (Help.))"
        "(k ((0) (@when f) (Set.)) ((0) (1.)))"
    )
    assert talk(taking, "k a b", "a b d", "k b") == ["K c.", "Help.", "Set."]


def test_more_patterns_and_contexts_than_there_are_bits():
    numbers = range(1300)
    rules = "".join(f"((w{n} 0) (Rule r{n}.))" for n in numbers)
    rewrites = "".join(f"(a = a{n} (@after w{n}))" for n in numbers)
    large = script(f"(k {rules} ((0) (No rule.))) (@rewrite {rewrites})")
    assert talk(large, *(f"w{n} k" for n in numbers), "x k") == [*(f"Rule r{n}." for n in numbers), "No rule."]
    assert [large.reflect(f"w{n} a x a") for n in numbers] == [f"w{n} a{n} x a" for n in numbers]
