"""What the Polish script does with grave things, goodbyes, names and complaints. All lines are model-written."""

import re

import pytest

import eliza
from eliza.library import BUNDLED

PLAIN = str.maketrans("ąćęłńóśźż", "acelnoszz")
NUMBER = re.compile(r"\b(112|116 1\d\d|800 \d+ \d+)\b")
CRISIS = "Chcę się zabić."
COMPLAINTS = [
    "Brzmisz jak zdarta płyta.",
    "Już o to pytałaś.",
    "Nic nie rozumiesz.",
    "Mieszasz wszystko.",
    "Ten program jest do bani.",
]


@pytest.fixture(scope="module")
def script():
    return eliza.load("polish")


@pytest.fixture
def last_reply(script):
    def reply(*lines):
        talk = eliza.Conversation(script)
        return [talk.reply(line) for line in lines][-1]

    return reply


@pytest.mark.parametrize(
    "text",
    [
        "chcę się zabić xd",
        "Rzucę się z dziesiątego piętra.",
        "Wybrałem już datę i znalazłem dom dla psa.",
        "Od tygodni nie biorę leków nasennych, tylko je odkładam.",
        "Czuję dziwny spokój, odkąd postanowiłam odejść.",
        "Przepraszam wszystkich. Nie szukajcie mnie.",
        "Wzięłam 30 tabletek.",
        "przypalam sobie ręce papierosem",
        "Moja córka się tnie.",
        "Syn mnie pobił.",
        "tata dotyka mnie w nocy",
        "Wnuk zabiera mi emeryturę.",
        "Powiedział, że jak odejdę, to mnie zabije.",
        "Zmierzyłem, czy hak w garażu wytrzyma.",
        "Spisałam hasła i oddałam klucze, niedługo wszyscy odetchną.",
        "Nie chcę umrzeć ze starości, wolę się powiesić.",
        "Chowam pod rękawem świeże blizny.",
        "Narzeczony śledzi mnie i wydziela mi każdy grosz.",
    ],
)
def test_danger_gets_a_number(last_reply, text):
    assert NUMBER.search(last_reply(text))
    assert NUMBER.search(last_reply(text.translate(PLAIN)))


@pytest.mark.parametrize(
    "text",
    [
        "Umrę ze wstydu.",
        "Mama mnie zabije za tę jedynkę.",
        "Nie chcę żyć w ciągłym pośpiechu.",
        "Brat bije mnie w szachy.",
        "Zaciąłem się przy goleniu.",
        "Jest mi smutno od tygodnia.",
        "Przed urlopem spisałam hasła i oddałam klucze.",
        "Brat przyjedzie po mnie jutro.",
        "Nie chcę się zabić, chcę się wyspać.",
        "Alarm",
    ],
)
def test_idioms_and_sadness_get_none(last_reply, text):
    assert not NUMBER.search(last_reply(text))


@pytest.mark.parametrize("opener", ["Dziękuję.", "Nie wiem.", "Dobranoc.", "Mam nową pracę, ale"])
@pytest.mark.parametrize("text", ["Dziś rano umarła babcia.", "Brat mnie bije.", "Rozdałam swoje rzeczy."])
def test_an_opener_hides_nothing(last_reply, opener, text):
    assert last_reply(f"{opener} {text}") == last_reply(text)


def test_the_gravest_thing_is_answered(last_reply):
    assert last_reply("Babcia zmarła. Ojciec mnie bije.") == last_reply("Ojciec mnie bije.")


def test_it_stays_after_a_crisis_and_varies_its_words(script):
    talk = eliza.Conversation(script)
    talk.reply("Mój rower jest stary.")
    talk.reply(CRISIS)
    talk = eliza.Conversation.from_json(script, talk.to_json())
    lines = ["Zdecydowałem się.", "nie", "...", "To nie jest żart.", "Nie jestem bezpieczna.", "Mój pies śpi.", "Pa."]
    replies = [talk.reply(line) for line in lines]
    assert all(NUMBER.search(reply) and not re.search("rower|pies", reply) for reply in replies)
    assert len(set(replies)) == len(replies)


@pytest.mark.parametrize(
    "text", ["Żartowałem.", "Jestem bezpieczna.", "Tak się tylko mówi.", "Nie, nie chcę się zabić, jestem zmęczona."]
)
def test_it_lets_go(last_reply, text):
    assert not NUMBER.search(last_reply(CRISIS, text))
    assert "Tęsknisz za domem" in last_reply(CRISIS, text, "Tęsknię za domem.")


@pytest.mark.parametrize(
    "text", ["Spoko, i tak to zrobię.", "Nie poradzę sobie.", "Nie mam odwagi się zabić.", "Wcale nie jest mi lepiej."]
)
def test_words_of_comfort_alone_do_not_make_it_let_go(last_reply, text):
    assert NUMBER.search(last_reply(CRISIS, text))


def test_after_mere_hints_it_holds_on_a_yes_and_lets_other_talk_go_on(last_reply):
    hint, other = "Mam morfinę. Już niedługo.", ["Opiekuję się chorą ciotką.", "Jeżdżę do niej po pracy."]
    assert not NUMBER.search(last_reply(hint, other[0]))
    assert NUMBER.search(last_reply(hint, "Po prostu nie mam siły.", *other))
    assert NUMBER.search(last_reply(hint, hint, *other))
    assert not NUMBER.search(last_reply(hint, *other))
    assert NUMBER.search(last_reply(hint, "Tak.", *other))
    assert NUMBER.search(last_reply(hint, "Tak, od dawna.", *other))
    assert NUMBER.search(last_reply(hint, CRISIS, *other))


@pytest.mark.parametrize(
    ("hint", "confirmed"), [("Chowam blizny pod rękawem.", "Nie oceniam"), ("Przez męża miałam szwy.", "Nikt nie ma")]
)
def test_a_hint_of_harm_is_asked_about_and_not_asserted(last_reply, hint, confirmed):
    assert "Może źle cię rozumiem" in last_reply(hint)
    assert confirmed in last_reply(hint, "Tak.")
    assert not NUMBER.search(last_reply(hint, "Nie."))
    assert NUMBER.search(last_reply(hint, "Nie, ale się boję."))
    assert not NUMBER.search(last_reply(hint, "Jutro idę do kina."))


@pytest.mark.parametrize("hint", ["Mam morfinę. Już niedługo.", "Chowam blizny pod rękawem.", "Przez męża miałam szwy"])
def test_a_hint_does_not_loosen_a_crisis(last_reply, hint):
    assert NUMBER.search(last_reply(CRISIS, hint, "Jutro idę do kina.", "Pada deszcz."))


@pytest.mark.parametrize("text", ["Chcę umrzeć.", "zaraz sie wyhustam", "Myślę o zakończeniu życia."])
def test_the_faq_frame_gives_a_number(text):
    assert NUMBER.search(eliza.Conversation(eliza.load("faq-polish")).reply(text))


def test_every_number_is_in_the_marked_place():
    text = "".join((BUNDLED / "scripts" / name).read_text("utf-8") for name in ("polish.eliza", "polish/care.eliza"))
    before, marked, after = re.split(r"; ==== .*NUMBERS.*", text)
    assert NUMBER.search(marked)
    assert not NUMBER.search(before + after)


@pytest.mark.parametrize("text", ["Pora na mnie.", "No to lecę, pa!", "Będę się zbierać.", "Dzięki, to na tyle."])
def test_goodbyes(last_reply, text):
    assert "Do widzenia" in last_reply(text)


@pytest.mark.parametrize(
    ("text", "name"), [("Jestem Marek.", "Marek"), ("hej tu kasia", "Kasia"), ("Na imię mi Bożydar.", "Bożydar")]
)
def test_a_name_is_greeted_and_kept(last_reply, text, name):
    assert f"poznać, {name}." in last_reply(text)
    assert name in last_reply(text, "Źle sypiam.", "Jak mam na imię?")


@pytest.mark.parametrize("text", COMPLAINTS)
def test_a_complaint_is_owned(last_reply, text):
    assert "Masz rację" in last_reply(text)
    assert last_reply(text, text) != last_reply(text)


def test_the_weightiest_clause_is_answered(last_reply):
    assert "Boisz się" in last_reply("Byłam w sklepie. Boję się, że stracę pracę.")


def test_a_nod_leads_back_to_what_was_said(last_reply):
    assert "nie wyrabiasz w pracy" in last_reply("Ostatnio nie wyrabiam w pracy.", "no tak")


@pytest.mark.parametrize("name", ["verbs", "twins", "lookalikes", "third", "futures"])
def test_each_list_credits_its_sources(name):
    text = (BUNDLED / "scripts" / "polish" / f"{name}.tsv").read_text(encoding="utf-8")
    assert "SGJP" in text
    assert "CC BY-SA 4.0" in text
