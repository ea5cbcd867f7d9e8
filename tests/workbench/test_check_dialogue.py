"""`eliza check` on dialogue forms, cues, and the traps for authors."""

import pytest

import eliza
from eliza.library import open_script

HEAD = "(@settings (threshold 10) (offer 4) (no-match next-key))\n(Hello)\n"
NONE = "\n(NONE ((0) (Go on.)))"
NAME = "(call ((0 call me 1) (@store name 4) (Hi (@recall name).)))\n"
OLD = "(HELLO) (NONE ((0) (GO ON))) (Z ((0) (Z))) (MEMORY Z (0 = A) (0 = B) (0 = C) (0 = D))\n"
BLANK = open_script("blank").text


def script(body):
    return body if body.startswith((OLD, BLANK, "(@settings")) else HEAD + body + NONE * ("(NONE " not in body)


def short(value):
    return value.removeprefix(BLANK).removeprefix(OLD)[:60] if isinstance(value, str) else ""


@pytest.mark.parametrize(
    ("body", "says"),
    [
        # Slots
        (NAME + "(who ((0) (You are (@recall name).)))", "name may be empty here guard the rule with (@when name)"),
        (NAME + "(who ((0) (@when name) (You are (@recall nme).)))", "nothing stores the slot nme did you mean name?"),
        (NAME + "(bye ((0) (@when name) (@clear name) (Bye (@recall name).)))", "always empty"),
        (NAME + "(a ((0) (@set f) (A))) (who ((0) (@when f name) ((@recall name)?)))", "may be empty"),
        (NAME + "(who ((0) ((@if (name Yes) (@else (@recall name))))))", "may be empty"),
        (NAME + "(who ((0 am 0) (@unless name) (Who?)) ((0) ((@recall name)?)))", "may be empty"),
        (NAME + "(@locked ((help)) (Hold on, (@recall name).))", "may be empty"),
        (NAME + "(NONE ((0) (Go on, (@recall name).)))", "may be empty"),
        (NAME + "(a ((0) (=say-it))) (say-it ((0) ((@recall name)!)))", "may be empty"),
        (NAME + "(who (@cues (10 who)) ((0) ((@recall name)?)))", "may be empty"),
        (
            "(a ((a 1) (@store x 2) (@set f) (A))) (b ((0) (@clear x) (B))) (c ((0) (@when f) ((@recall x)!)))",
            "may be empty",
        ),
        # Guards
        ("(a ((0) (@unless sda) (@set sad) (A)))", "did you mean sad?"),
        ("(a ((0) (@when-all f g) (@set f) (A)))", "nothing sets the flag g"),
        (NAME + "(a ((0) (@clear nmae) (A)))", "did you mean name?"),
        ("(a ((0) (@when f) (@unless f) (@set f) (A)))", "both set and not set"),
        ("(a (=b)) (b ((0) (B))) (c ((0) (@after a) (C)))", "a never gives a reply of its own"),
        ("(a ((0) (@unless f) (@set f g) (A)) ((0 b) (@unless f g) (B)))", "rule never fires"),
        ("(a ((0) (@when f) (@set f g) (A)) ((0) (@when-all f g) (B)))", "rule never fires"),
        ("(NONE ((0) (A)) ((0) (B)))", "give that one a guard"),
        ("(i = you) (NONE ((0 i 0) (A)) ((0) (B)))", "always replaced by you"),
        ("(a ((0) (@unless f) (=a)) ((0) (@set f) (A)))", "links loop"),
        # Cues
        ("(a (@cues (4 b) (5 c-) (-3 d)) ((0) (A)))", "add up to 9 at most, and it needs 10"),
        ("(a (@cues (12 b) (-3 @always)) ((0) (A)))", "add up to 9 at most"),
        ("(a (@cues (6 (@after a) (@after NONE))) ((0) (A)))", "add up to 6 at most"),
        ("(@settings (threshold 5) (per-word 2)) (Hi) (a (@cues (6 b)) ((0) (A)))" + NONE, "it needs 7"),
        ("(a (@cues (10 b (@all (@after a) (@after NONE)))) ((0) (A)))", "only one entry gave the last reply"),
        ("(a (@cues (10 b (/ pet))) ((0) (A)))", "no word has the tag pet"),
        ("(a (@cues (10 b (c (d e)))) ((0) (A)))", "a group needs * or /"),
        ("(a (@cues (10 b (@when f))) ((0) (A)))", "nothing sets the flag f"),
        ("(b (=a)) (a (@cues (10 (@said b))) ((0) (A)))", "b never gives a reply"),
        ("(lost (@cues (10 b (@after lsot) (@said lsot))) ((0) (A)))", "it is no keyword did you mean lost?"),
        ("(a (@cues (6 Card) (5 card)) ((0) (A)))", "counts twice"),
        ("(a (@cues (10 c)) ((0) (A))) (b (@cues (10 c)) ((0) (B)))", "a on line 3 has the same cues"),
        ("(a 100 (@cues (10 c)) ((0) (A)))", "rank of a has no effect"),
        ('(a (@question "Why?") ((0) (A)))', "never offered"),
        ("(a (@cues (10 c)) ((0) (A))) (NONE ((0) (This? (@offers))) ((0) (B)))", "no cued entry has a question"),
        # Traps
        ("(price ((0) (It costs 1 Euro.)))", 'put a number in "quotes"'),
        ("(price ((0 price 0) (Is 3 euros too much?)))", "3 is taken for a part"),
        ("(price ((0 price 0) (Go to desk 2.)))", "the reply has the word price here"),
        ("(price ((0 price 0) (Press 1 for sales.)))", "taken for a part"),
        ("(deal ((0 deal 0) (We have a 2x1 offer.)))", "taken for a part"),
        ("(price ((0) (Only 1.50!)))", "taken for a part"),
        ("(price ((0) (Only £ 1?)))", "taken for a part"),
        ("(price ((0 price 0) (We take 3% off.)))", "taken for a part"),
        (OLD + "(PRICE ((0) (IT COSTS 1 DOLLAR)))", "spell a number out"),
        ("(a ((0) (@when f) (@when g) (@set f g) (A)))", '(@when-all f g) for "and"'),
        (BLANK + "(dog ((0 my dog 0) (What is its name?)))", "write your"),
        (BLANK + "(dog ((0 my dog 0) (I love dogs.))) (puppy (=dog))", "write your"),
        (BLANK + "(want ((0 I want 0) (I see. Why do you want 4?)))", "write you"),
        ("(a ((0 a 0) (@remember Earlier: 3.) (A)))", "a rule of its own"),
        ("(a ((0 a 0) (@remember Earlier: 3.) (=b))) (b ((0) (B)))", "a rule of its own"),
        (OLD + "(A ((0) (WHY?)))", "? is printed as a full stop"),
        ("(@settings (text 1966)) (HI) (NONE ((0) (WHY 1?)))", "take (text 1966) out"),
    ],
    ids=short,
)
def test_each_slip_gets_one_warning_with_its_fix(findings, body, says):
    (finding,) = findings(script(body))
    assert finding["severity"] == "warning"
    assert says in f"{finding['message']} {finding['fix']}"


@pytest.mark.parametrize(
    ("body", "inputs", "reply"),
    [
        (NAME + "(who ((0) (@when name) ((@recall name)!)))", ["call me Al", "who"], "Al!"),
        (NAME + "(who ((0) ((@if (name (@recall name)!)))))", ["call me Al", "who"], "Al!"),
        (NAME + "(who ((0) (@unless name) (Who?)) ((0) ((@recall name)!)))", ["call me Al", "who"], "Al!"),
        (NAME + "(who ((0 am) (@unless name) (Who?)) ((0 am) ((@recall name)!)))", ["call me Al", "who am"], "Al!"),
        (NAME + "(who ((0) (@after call) ((@recall name)!)))", ["call me Al", "who"], "Al!"),
        (NAME + "(who (@cues (6 who) (6 (@when name))) ((0) ((@recall name)!)))", ["call me Al", "who"], "Al!"),
        (
            "(a ((a 1) (@store x 2) (@expect is-sure) (Sure?))) (is-sure ((yes) ((@recall x)!)))",
            ["a Al", "Yes."],
            "Al!",
        ),
        (
            "(a ((a 1) (@store x 2) (@set f) (A))) (b ((0) (@clear x f) (B))) (c ((0) (@when f) ((@recall x)!)))",
            ["a Al", "c"],
            "Al!",
        ),
        (
            "(@locked ((help 1)) (@store x 2) (@set f) (Yes (@recall x))) (a ((0) (@when-all f x) (A)))",
            ["help Al", "a"],
            "A",
        ),
        (
            "(a ((a 1) (@store x 2) (@set f) (A))) (b ((0) (@when f) ((@recall x)!)) ((0) (@clear x) (B)))",
            ["a Al", "b"],
            "Al!",
        ),
        ("(a ((0) (@unless f) (@set f) (A)) ((0) (B)))", ["a", "a"], "B"),
        (
            "(a ((0) (@when-all f g) (A)) ((0) (@when f) (B)) ((0) (@set f) (C))) (b ((0) (@set g) (D)))",
            ["a", "a"],
            "B",
        ),
        ("(a ((0) (@after a) (A)) ((0) (B)))", ["a"], "B"),
        ('(a ((0) (@expect "the answer") (A))) ("the answer" ((yes , but 0) (B)))', ["a", "yes, but no"], "B"),
        ("(NONE ((0) (A) (NEWKEY)) ((0) (@set f) (B))) (a ((0) (@when f) (C)))", ["", "", "a"], "C"),
        ('("why? how!" (@cues (5 why) (5 "?")) ((0) (A)))', ["why?"], "A"),
        ("(my = your) (a (@cues (10 (my dog))) ((0) (A)))", ["my dog"], "A"),
        ("(@words (@tag pet) cat) (a (@cues (10 (/ pet))) ((0) (A)))", ["cat"], "A"),
        ('(a (@question "A?") (@cues (5 b)) ((0) (A))) (NONE ((0) (Say: (@offers))) ((0) (B)))', ["b", "1"], "A"),
        ("(a (@cues (1 b)) ((0) (A))) (c (=a))", ["c"], "A"),
        ('(price ((0) (It costs "1" Euro.)))', ["price"], "It costs 1 Euro."),
        ("(a ((0) (Why do you say 1?)))", ["a b"], "Why do you say a b?"),
        ("(a ((0) (You said 1.)))", ["a b"], "You said a b."),
        ("(a ((0 a 0) (Perhaps 3 will help.)))", ["a b"], "Perhaps b will help."),
        ("(days ((0 for 0 days) (Why 3 days?)))", ["for six days"], "Why six days?"),
        ("(a ((0) (@expect b) (How many?))) (b ((0) (So 1 people.)))", ["a", "six"], "So six people."),
        ("(a ((0) (You say 1 and stop.)))  ; as meant", ["a"], "You say a and stop."),
        (BLANK + "(dog ((0 your dog 0) (What is its name?)))", ["my dog"], "What is its name?"),
        (BLANK + "(name ((0 my name 0) (My name is Al.)))", ["your name"], "My name is Al."),
        (BLANK + "(name ((0 my name 0) (I am Al.)))", ["your name"], "I am Al."),
        (BLANK + "(name\n ((0 my name 0)  ; as meant\n (Al.)))", ["your name"], "Al."),
        ("(a ((0 a 0) (@remember Earlier: 3.)) ((0) (A)))", ["a"], "A"),
    ],
    ids=short,
)
def test_correct_use_gets_no_warning(findings, body, inputs, reply):
    conversation = eliza.Conversation(eliza.parse(script(body)))
    assert [conversation.reply(line) for line in inputs][-1] == reply
    assert findings(script(body)) == []
