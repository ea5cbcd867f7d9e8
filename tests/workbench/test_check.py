"""`eliza check`: errors, warnings, and how they are shown."""

import json

import pytest

import eliza
from eliza.library import BUNDLED

MODERN = "(@settings)\n(Hello)\n(NONE ((0) (Go on)))\n"
OLD = "(HELLO)\n(NONE ((0) (GO ON))) (Z ((0) (Z)))\n(MEMORY Z (0 = A) (0 = B) (0 = C) (0 = D))\n"
I_YOU = "(i = you) "


def test_every_fault_is_listed_with_its_line_a_caret_and_a_fix(run, save):
    save("a.eliza", MODERN + "(sorry ((0) (No need))\n(oops (=sory))\n(why\n\t((0) (Why 2))\n\t((0 not) (Why not)))\n")
    done = run("check", "a.eliza")
    assert done.exit_code == 1
    assert done.stdout == (
        "a.eliza:4:1: error: this ( is never closed\n"
        "  4 | (sorry ((0) (No need))\n"
        "    | ^\n"
        "    = add a )\n\n"
        "a.eliza:5:7: error: sory is not a keyword\n"
        "  5 | (oops (=sory))\n"
        "    |       ^\n"
        "    = did you mean sorry?\n\n"
        "a.eliza:7:12: error: the pattern has no part 2\n"
        "  7 |     ((0) (Why 2))\n"
        "    |               ^\n"
        '    = it has one part; put a number that is meant as text in "quotes"\n\n'
        "a.eliza:8:2: warning: this rule never fires: the pattern on line 7 matches every text\n"
        "  8 |     ((0 not) (Why not)))\n"
        "    |     ^\n"
        "    = move this rule above that one\n\n"
        "a.eliza: 3 errors, 1 warning\n"
    )


def test_json_has_one_record_for_each_finding(findings, tmp_path):
    assert findings(MODERN) == []
    assert findings(MODERN + I_YOU + "(a ((0 I 0) (A)))") == [
        {
            "file": str(tmp_path / "a.eliza"),
            "severity": "warning",
            "line": 4,
            "column": 18,
            "message": "I never matches: it is always replaced by you on line 4",
            "fix": "patterns see the text after substitution: write you",
        }
    ]


def test_warnings_fail_only_when_strict(run, save):
    path = save("a.eliza", MODERN + "(a (((/ x)) (A)))")
    assert (run("check", path).exit_code, run("check", "--strict", path).exit_code) == (0, 1)


def test_a_file_that_cannot_be_read_does_not_hide_the_others(run, save):
    save("legacy.eliza", (MODERN + "(żal ((0) (A)))").encode("cp1250"))
    save("a.eliza", MODERN + ")")
    done = run("check", "--json", "absent.eliza", "legacy.eliza", "a.eliza")
    found = [(each["file"], each["line"]) for each in json.loads(done.stdout)]
    assert (done.exit_code, found) == (1, [("absent.eliza", 0), ("legacy.eliza", 4), ("a.eliza", 4)])


def test_the_caret_allows_for_wide_letters_and_long_lines(run, save):
    lines = run(
        "check", save("a.eliza", MODERN + "(猫 ((0) (2)))\n" + f"(b ((0) ({'x ' * 5000}2 {'y ' * 5000})))")
    ).stdout
    _, wide, wide_caret, _, _, _, long, long_caret, *_ = lines.splitlines()
    assert wide_caret.index("^") == wide.index("2") + 1
    assert long[long_caret.index("^")] == "2"
    assert len(long) < 140


def test_a_script_cannot_act_on_the_terminal(cli, save):
    save("a\x1b[2J.eliza", MODERN + '(a (="\x1b]0;title\x07\u202e")) ; \x1b[31m\x9b2J')
    done = cli("check", "a\x1b[2J.eliza")
    assert "is not a keyword" in done.stdout
    assert not set(done.stdout) & set("\x1b\x07\x9b\u202e")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (OLD + "(A ((0) (X)) ((0 B) (Y)))", "matches every text"),
        (OLD + "(A ((0) (NEWKEY)) ((0 B) (Y)))", "matches every text"),
        (OLD + "(A ((0 A 0) (X)) ((0 B A 0 C) (Y)))", "every text that this one does"),
        (OLD + "(A ((0 (* A B) 1) (X)) ((A C) (Y)))", "every text that this one does"),
        (OLD + "(B DLIST(/T)) (A ((0 (/T)) (X)) ((A B) (Y)))", "every text that this one does"),
        (OLD + "(A ((0) (X)) (=Z))", "link is never followed"),
        (OLD + "(MY = YOUR ((0 MY 0) (X)))", "always replaced by YOUR"),
        (OLD + "(B = C) (A (((* B D)) (X)))", "always replaced by C"),
        (OLD + "(A ((0 BUT 0) (X)))", "is a delimiter"),
        (OLD + "(A ((0 WHY? 0) (X)))", "not read as one word"),
        (OLD + "(BUT ((0) (X)))", "is a delimiter"),
        (OLD + "(B DLIST(/FAMILY)) (A (((/FAMLY)) (X)))", "did you mean FAMILY?"),
        (OLD + "(B = C DLIST(/T)) (A (((/T)) (X)))", "replaced first"),
        (OLD + "(A (((B C)) (X)))", "no * or /"),
        (OLD + "(A (=B)) (B (=A)) (C (=A))", "A → B → A"),
        (OLD + "(A ((X) (=B)) ((0) (PRE (1 X) (=A)))) (B (=A))", "links loop"),
        (OLD + "(A ((0 X) (=B)) ((0) (Y))) (B ((0) (=A)))", "A → B → A"),
        (OLD.replace("(Z ((0) (Z)))", "(Z = Y)") + "(A = B)", "nothing is ever remembered"),
        (MODERN + "(@rewrite (my = your)) (a ((0 my 0) (X)))", "always replaced by your"),
        (MODERN + '(@rewrite (@include "l" 1 2)) (a ((b) (X))) (@list "l" """\nb\tc""")', "always replaced by c"),
        (MODERN + '(@rewrite (@include "l" 1 2)) (@list "l" """\nb c""")', "adds nothing"),
        (MODERN + I_YOU + "(@words (@tag t) b) (@rewrite (c (/ t) = 2)) (a ((i) (X)))", "always replaced"),
        (
            MODERN + I_YOU + "(@rewrite (b 1 = c 2)) (a ((0 i am 0) (X)))",
            "only where a rewrite copies it, as on line 4",
        ),
        (MODERN + I_YOU + "(@table t (c- = g-)) (@rewrite (b 1 = c (2 t))) (a ((0 i am) (X)))", "else it is replaced"),
        (MODERN + I_YOU + "(@table t (c- = g-)) (@rewrite (co = (1 t))) (a ((0 i am) (X)))", "always replaced"),
        (MODERN + "(@rewrite (b = c) (B = d))", "rewrite never applies"),
        (MODERN + "(@table t (c- = g-) (c- = k-))", "row never applies"),
        (MODERN + '(my = your) (a (("my dog") (X)))', "always replaced by your"),
        (MODERN + "(a ((0 why?) (X)))", "is a delimiter"),
        (MODERN + '(a ((0 b 0) (X)) ((a "b c") (Y)))', "rule never fires"),
        (MODERN + "(a ((0) (@when sda) (X)) ((0) (@set sad) (Y)))", "did you mean sad?"),
        (MODERN + "(a ((0) ((@if (sad X)))))", "nothing sets the flag sad"),
        (MODERN + "(a ((0) (@when f) (X)) ((b) (@when f) (@set f) (Y)))", "rule never fires"),
    ],
)
def test_what_never_fires_gets_one_warning(findings, text, says):
    (finding,) = findings(text)
    assert finding["severity"] == "warning"
    assert says in f"{finding['message']} {finding['fix']}"


@pytest.mark.parametrize(
    ("text", "inputs"),
    [
        (OLD + "(A ((0 A B 0) (X)) ((0 A 0) (HIT)))", ["a"]),
        (OLD + "(A ((1 0) (X)) ((0) (HIT))) (B ((0) (PRE () (=A))))", ["b"]),
        (OLD + "(I = YOU) (YOU = I ((0 I 0) (HIT)))", ["you"]),
        (OLD + "(B = C) (A (((* B C) A) (HIT)))", ["b a"]),
        (OLD + "(B = C) (A ((0) (PRE (B , BUT) (=D)))) (D ((B , BUT) (HIT)))", ["a"]),
        (OLD + "(B = C DLIST(/T)) (D = B) (A ((A (/T)) (HIT)))", ["a d"]),
        (OLD + "(A ((0) (=A) (HIT)))", ["a"]),
        (OLD + "(A ((A 0) (PRE (2) (=A))) ((0) (HIT)))", ["a a a"]),
        (OLD + "(BUT ((0) (HIT))) (A (=BUT))", ["a"]),
        (MODERN + "(a ((0) (@when f) (X)) ((0) (@set f) (HIT)))", ["a"]),
        (MODERN + "(a ((0) (@remember X)) ((0) (HIT)))", ["a"]),
        (MODERN + "(a ((0) (@remember X)) (=b)) (b ((0) (HIT)))", ["a"]),
        (MODERN + "(a ((0) (@when f) (HIT)) ((0) (@set f) (=a)))", ["a"]),
        (MODERN + "(@words (@set f) b) (a ((0) ((@if (f HIT)))))", ["b", "a"]),
        (MODERN + "(@words (@tag t) b-) (a ((a (/ t)) (HIT)))", ["a bee"]),
        (MODERN + "(@rewrite (b (@tag t))) (a ((a (/ t)) (HIT)))", ["a b"]),
        (MODERN + I_YOU + '(b = "i am") (a ((a i am) (HIT)))', ["a b"]),
        (MODERN + I_YOU + "(@rewrite (b i)) (a ((a b i) (HIT)))", ["a b i"]),
        (MODERN + I_YOU + "(@rewrite (b 1 = 2)) (a ((a i) (HIT)))", ["a b i"]),
        (MODERN + I_YOU + "(@rewrite (b 1 = c 2)) (a ((0 c i) (HIT)))", ["a b i"]),
        (MODERN + I_YOU + "(@words (@tag t) i) (@rewrite (b (/ t) = 2)) (a ((a i) (HIT)))", ["a b i"]),
        (MODERN + "(was = x) (@rewrite (-am = -as)) (a ((a was) (HIT)))", ["a wam"]),
        (MODERN + "(go = x) (@table t (c- = g-)) (@rewrite (co = (1 t))) (a ((a go) (HIT)))", ["a co"]),
        (MODERN + "(@rewrite (b = c (@after @edge))) (a ((a b) (HIT)))", ["a b"]),
        (MODERN + '(@words (@tag t) "b c") (a ((a 1) (X)) ((a (/ t)) (HIT)))', ["a b c"]),
        (MODERN + '(a ((a 1) (X)) ((a "b c") (HIT)) ((a (* d "e f")) (Y)))', ["a b c"]),
        (MODERN + "(a ((a 1) (X)) ((a 🙏) (HIT)))", ["a🙏"]),
        (MODERN + '("thank you" ((0) (HIT)))', ["thank you"]),
        (MODERN + '("Mr. X" ((0 "Mr. X") (HIT)))', ["to Mr. X"]),
        (MODERN + "(妈妈 ((0 妈妈 0) (HIT)))", ["我想妈妈了"]),
        (MODERN + "(İyi ((0 İyi 0) (HIT)))", ["iyi"]),
        (MODERN + "(@locked ((help !)) (HIT))", ["help!"]),
        (MODERN + "(@locked ((🆘)) (HIT))", ["🆘"]),
        (MODERN.replace("ngs)", 'ngs (elisions "l\'"))') + "(amour ((l' amour) (HIT)))", ["l'amour"]),
        (MODERN + "(@echo (b = c)) (a ((a b) (HIT)))", ["a b"]),
        (MODERN + "(@rewrite (, b)) (a ((a , b) (HIT)))", ["a, b"]),
        (MODERN + '(@rewrite (b c (@key "b c"))) ("b c" ((0) (HIT)))', ["b c"]),
        (MODERN + '(@rewrite (b = c) (@include "l" 1 2)) (a ((a b) (HIT))) (@list "l" """\nd\tb""")', ["a d"]),
        (MODERN.replace("ngs)", "ngs (first a))") + '(a (=b)) (b ((0 but 0 "?") (HIT)))', ["x but y?"]),
        (MODERN.replace("ngs)", "ngs (alike (ę e)))") + "(@rewrite (b = c (@plain))) (a ((a b ę) (HIT)))", ["a b ę"]),
        (MODERN.replace("ngs)", "ngs (alike (ę e)))") + "(@rewrite (bę = c) (d = be)) (a ((a bę) (HIT)))", ["a d"]),
    ],
)
def test_what_can_fire_gets_no_warning(findings, text, inputs):
    conversation = eliza.Conversation(eliza.parse(text))
    assert [conversation.reply(line) for line in inputs][-1] == "HIT"
    assert findings(text) == []


@pytest.mark.parametrize("path", sorted((BUNDLED / "scripts").glob("*.eliza")), ids=lambda path: path.stem)
def test_bundled_scripts_are_clean_and_formatted(run, path):
    for done in (run("check", "--strict", path), run("fmt", "--diff", path)):
        assert done.exit_code == 0, done.output


@pytest.mark.parametrize("name", ["doctor-1966.txt", "turing-palindrome.txt", "turing-equal-number.txt"])
def test_published_scripts_raise_no_false_alarm(run, shared, name):
    assert run("check", "--strict", shared(f"conformance/scripts/{name}")).exit_code == 0


def _places(found):
    return [(each["line"], each["column"], each["message"]) for each in found]


def test_a_missing_bracket_is_found_though_a_later_one_makes_up_the_count(findings):
    assert _places(findings(OLD + "(A ((0) (X))\n(B (=C))\n(D = E)\n(F ((0) (=B))))\n")) == [
        (4, 1, "this ( is never closed"),
        (5, 4, "C is not a keyword"),
        (7, 15, "this ) is one too many"),
    ]


def test_a_semicolon_in_a_reply_is_one_fault(findings):
    assert _places(findings(MODERN + "(a ((0) (Well; go on.)))\n(b (=a))\n")) == [
        (4, 14, "this ; starts a comment, so the ) after it closes nothing")
    ]


@pytest.mark.parametrize("brackets", ["(\n" * 100_000, ")" * 100_000], ids=["open", "closing"])
def test_reading_stops_after_too_many_lone_brackets(brackets):
    with pytest.raises(eliza.ScriptError) as refusal:
        eliza.parse(MODERN + brackets)
    assert len(refusal.value.faults) == 1001
    assert "more than 1,000 brackets" in refusal.value.faults[-1].message


def test_a_line_in_haydens_format_gets_one_warning(findings):
    text = "key: xnone\ndecomp: *\nreasmb: goto\nreasmb: Go on.\nkey: thank you\ndecomp: *\nreasmb: Welcome\n"
    assert _places(findings(text)) == [
        (3, 1, "this goto names no key, so the line is skipped"),
        (5, 1, "only a goto can reach the key thank you"),
    ]
