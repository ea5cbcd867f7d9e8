"""Writing other than English, and phrases that stand for a word."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import eliza
from eliza.model import MODERN


def reply(forms, line, settings=""):
    script = eliza.parse(f"(@settings {settings}) (Hi.) (NONE ((0) (None.))) {forms}")
    assert eliza.parse(eliza.format_script(script)) == script
    said = eliza.Conversation(script).reply(line)
    assert eliza.Conversation(script, memo=False).trace(line).reply == said
    return said


@pytest.mark.parametrize(
    ("forms", "line", "expected"),
    [
        ("(dónde ((dónde está 0) (Buscas 3.)))", "¿Dónde está Ana?", "Buscas Ana."),
        ("(hola ((hola) (Hola.)))", "¡¿Hola?!", "Hola."),
        ("(está ((0) (Dices 1.))) (dónde DLIST(/ q))", "¿Dónde está Ana?", "Dices dónde está Ana."),
        ("(dónde ((¿ dónde 0) (Named.)))", "¿Dónde?", "Named."),
        ("(दुखी ((0 दुखी हूँ) (1?)))", "मैं दुखी हूँ।", "मैं?"),
        ("(حزين ((0 حزين) (Yes.)))", "هل أنا حزين؟", "Yes."),
        ("(k ((k 1) (2!)))", "a، k b؛ c", "B!"),
        ("(k ((k 1) (2!)))", "k b։", "B!"),
        ("(@locked ((intihar)) (Help.))", "İntihar etmek istiyorum", "Help."),
        ("(@locked ((İntihar-)) (Help.))", "intiharı", "Help."),
        ("(iş ((0) (Work.)))", "İŞ", "Work."),
        ("(İş (=iş)) (iş ((0) (Work.)))", "İş", "Work."),
        ("(straße ((0) (Street.)))", "STRAẞE", "Street."),
        ("(妈妈 ((0) (Mother.)))", "我想妈妈了", "Mother."),
        ("(妈妈 ((0) (Mother.)))", "我想妈了", "None."),
        ('(我 = 你) (想 ((0 你想 0 了) ("你为什么想"3？)))', "你好，我想妈妈了。", "你为什么想妈妈？"),
        ("(@words (@key kin) (@tag kin) 妈妈 お母さん) (kin ((0 (/ kin) 0) (2?)))", "私はお母さんが好き", "お母さん?"),
        ("(แม่ ((0) (Mother.)))", "ฉันคิดถึงแม่มาก", "Mother."),
        ("(@locked ((自杀) (死に-)) (Help.))", "もう死にたい", "Help."),
        ("(wifi ((0) (Net.)))", "我的wifi坏了", "Net."),
        ("(엄마 ((0) (Mother.)))", "엄마가", "None."),
    ],
)
def test_scripts_and_marks(forms, line, expected):
    assert reply(forms, line) == expected


def test_other_scripts_marks_count_as_the_delimiters_that_a_script_lists():
    assert reply("(k ((k 0) (2!)))", "k a、b但是c。d", '(delimiters "." "但是")') == "A、b!"


@pytest.mark.parametrize("emoji", ["🙏", " 🙏", "🙏🏽", "❤️", " 👨‍👩‍👧 😀", "🇵🇱", " 1️⃣", "🏴󠁧󠁢󠁷󠁬󠁳󠁿"])
def test_pattern_passes_over_an_emoji(emoji):
    forms = "(thanks ((thanks) (Gladly.)) ((thanks a 1) (A 3.)))"
    assert reply(forms, f"thanks{emoji}") == reply(forms, f"{emoji}thanks") == "Gladly."
    assert reply(forms, f"thanks{emoji} a{emoji} lot") == "A lot."


@pytest.mark.parametrize(
    ("forms", "line", "expected"),
    [
        ("(😢 ((0) (Sad.)))", "oh😢", "Sad."),
        ("(👍 ((👍) (Good.)))", "👍🏽 🎉", "Good."),
        ("(❤️ ((0) (Love.)))", "❤", "Love."),
        ("(🤦 ((0) (Oh.)))", "🤦‍♀️", "Oh."),
        ("(k ((k 😢) (Sad.)) ((k) (Plain.)))", "k 🎉 😢", "Sad."),
        ("(love ((0 love 0) (You love 3.)))", "I love 🐶", "You love 🐶."),
    ],
)
def test_emoji_can_be_named_and_echoed(forms, line, expected):
    assert reply(forms, line) == expected


def test_turkish_capitals():
    forms = "(k ((k 0) (2?))) (iş ((0) (Yani 1?)))"
    assert [reply(forms, line, "(language tr)") for line in ("k iyi", "İş zor")] == ["İyi?", "Yani iş zor?"]


@pytest.mark.parametrize(
    ("forms", "line", "expected"),
    [
        ("(amour ((0) (1?)))", "je cherche l’amour", "Je cherche l'amour?"),
        ("(amour ((0 l'amour) (2?)))", "je cherche l'amour", "L'amour?"),
        ("(d'accord ((0) (Whole.))) (accord 9 ((0) (Parted.)))", "D'accord", "Whole."),
        ("(d'accord ((0) (Whole.))) (accord 9 ((0) (Parted.)))", "l'accord", "Parted."),
        ("(j' = tu) (aime = aimes ((0) (1?)))", "j'aime l'eau", "Tu aimes l'eau?"),
        ("(@rewrite (le = l' (@before eau))) (eau ((0) (1?)))", "le eau", "L'eau?"),
        ("(l'overdose ((0) (No.))) (@locked ((overdose)) (Help.))", "l'overdose", "Help."),
        ("(x (@cues (1 amour)) ((0) (1!)))", "non, l'amour, oui", "L'amour!"),
    ],
)
def test_elisions(forms, line, expected):
    assert reply(forms, line, """(elisions "l'" "d’" "j'")""") == expected


def test_several_letters_may_be_typed_for_one():
    script = eliza.parse(
        "(@settings (alike (ä ae) (ü ue) (ß ss))) (Hi.) (NONE ((0) (None.)))"
        "(@rewrite (müde = wach) (träum- = denk-) (-hält = -hältst) (bar = x))"
    )
    assert script.reflect("muede traeume behaelt träume bär mude") == "wach denke behältst denke bär mude"


@pytest.mark.parametrize(
    ("forms", "line", "expected"),
    [
        ('(ice ((0) (Ice.))) ("ice cream" ((0) (Both.)))', "Ice cream", "Both."),
        ('(ice ((0) (Ice.))) ("ice cream" ((0) (Both.)))', "ice, cream", "Ice."),
        ('(my = your) ("my dog" ((0 your dog 0) (2 3?)))', "my dog bit", "Your dog?"),
        ('("nothing but" ((0) (1!)))', "nothing but rain", "Nothing but rain!"),
        ('("a lot" = much ((0) (1!)))', "I eat a lot", "I eat much!"),
        ('(k ((k (* cake "ice cream") 0) (2: 3.)))', "k ice cream now", "Ice cream: now."),
        ("(k ((k (* ice (ice cream)) cream) (2!)))", "k ice cream", "Ice!"),
        ('(k ((0 "b c" 0 "a b") (Found.)))', "k a b c a b", "Found."),
        ('(@words (@key k) (@tag food) "ice cream") (k ((0 (/ food) 0) (2?)))', "I like ice cream too", "Ice cream?"),
        ('("ice cream" DLIST(/ food)) (k ((0 (/ food) 0) (2?)) ((0) (No.)))', "k cream", "No."),
        ("(@rewrite (@key k) (@tag food) (ice cream)) (k ((0 (/ food) 0) (2?)))", "an ice cream too", "Ice cream?"),
        ("(@rewrite (@key k) (@tag food) (ice cream)) (k (((/ food) (/ food)) (2?)))", "ice cream", "Cream?"),
        ('(@rewrite ((* x "a b") c = 2 1)) (k ((k 0) (2!)))', "k a b c", "C a b!"),
        ('(@locked (((* die "end it") now)) (Help.))', "end, it now", "Help."),
        ("(@locked (((* @edge but) die)) (Help.))", "I won't die", "None."),
        ("(@locked (((* @edge but) die)) (Help.))", "so, die", "Help."),
    ],
)
def test_phrases_stand_for_words(forms, line, expected):
    assert reply(forms, line) == expected


def test_long_run_of_marks_is_walked_once():
    assert reply('(@locked ((@edge "!" "!" x)) (Help.))', "!" * 30_000 + " y") == "None."


@given(st.text() | st.text("aİ1'l 妈。¿🙏\u200d\ufe0f\u20e3\u0e48-"))
def test_tokens_hold_the_whole_text_and_any_text_is_answered(text):
    settings = eliza.parse("""(@settings (elisions "l'")) (Hi.) (NONE ((0) (1)))""").settings
    assert "".join(eliza.tokenise(text, settings)) == "".join(eliza.tokenise(text, MODERN))
    assert "".join(eliza.tokenise(text, MODERN)) == "".join(MODERN.spelling.normalise(text).split())
    assert reply("(k ((0 1 0) (So 1 2 3.)) ((0) (So.)))", "k " + text, """(elisions "l'")""")
