"""The Polish script, as someone who talks to it meets it."""

import re
import unicodedata

import pytest

import eliza
from benchmarks.reflection import misses, read_sentences
from eliza.corpus import read_transcripts
from eliza.library import BUNDLED

PLAIN = str.maketrans("ąćęłńóśźż", "acelnoszz")
FEMININE, MASCULINE = re.compile(r"ła(by)?ś\b"), re.compile(r"ł(eś|byś)\b")
# None shows the speaker's gender, and between them they reach every reply that could.
NEUTRAL = ["Co mam zrobić?", "Nie mogę spać.", "Żałuję tego.", "Układam puzzle.", "Mój rower jest stary.", "...", "..."]


@pytest.fixture(scope="module")
def script():
    return eliza.load("polish")


@pytest.fixture
def talk(script):
    return eliza.Conversation(script)


def test_the_classic_conversation(talk):
    for line, expected in [
        ("Wszyscy mężczyźni są tacy sami.", "Pod jakim względem?"),
        ("Zawsze nas czymś zadręczają.", "konkretny przykład"),
        ("Cóż, mój chłopak zmusił mnie do przyjścia tutaj.", "Twój chłopak zmusił cię do przyjścia tutaj"),
        ("Mówi, że prawie cały czas jestem przygnębiona.", "Przykro mi, że jesteś przygnębiona."),
        ("To prawda. Jestem nieszczęśliwa.", "że jesteś nieszczęśliwa"),
        ("Potrzebuję pomocy, to chyba pewne.", "Potrzebujesz pomocy. Co by to dla ciebie zmieniło?"),
        ("Może nauczyłabym się dogadywać z matką.", "Jak układa ci się z mamą?"),
        ("Moja matka się mną opiekuje.", "Kto jeszcze w twojej rodzinie się tobą opiekuje?"),
        ("Mój ojciec.", "Twój ojciec?"),
        ("Pod pewnymi względami jesteś jak mój ojciec.", "Jakie widzisz podobieństwo?"),
        (
            "Nie jesteś zbyt agresywna, ale myślę, że nie chcesz, żebym to zauważyła.",
            "Dlaczego myślisz, że nie jestem zbyt agresywna?",
        ),
        ("Nie kłócisz się ze mną.", "że nie kłócę się z tobą?"),
        ("Boisz się mnie.", "że boję się ciebie?"),
        ("Mój ojciec boi się wszystkich.", "Twój ojciec boi się wszystkich"),
        ("Tyrani.", "że twój chłopak zmusił cię do przyjścia tutaj"),
    ]:
        assert expected in talk.reply(line), line
    assert talk.source.kind == "memory"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Piszę pracę i piję kawę.", "Piszesz pracę i pijesz kawę."),
        ("Tam czekam sam z zespołem.", "Tam czekasz sam z zespołem."),
        ("Wysyłam to, bo obiecałam.", "Wysyłasz to, bo obiecałaś."),
        ("Poszedłbym, gdybym mógł.", "Poszedłbyś, gdybyś mógł."),
        ("Powiedziałeś, że mnie rozumiesz.", "Powiedziałem, że cię rozumiem."),
        ("Ona myśli o mnie i martwi się o mnie.", "Ona myśli o tobie i martwi się o ciebie."),
        ("Przeze mnie nie chce ze mną mówić.", "Przez ciebie nie chce z tobą mówić."),
        ("Ci ludzie ci ufają.", "Ci ludzie mi ufają."),
        ("Pracuje za granicą.", "Pracuje za granicą."),
        ("pracuje w banku i nie moge spac", "pracujesz w banku i nie możesz spac"),
        ("moja zona nie pracuje", "twoja zona nie pracuje"),
        ("juz nie chce mi sie", "juz nie chce ci sie"),
        ("w ogole nie spie", "w ogole nie śpisz"),
        ("wzielam urlop", "wzielas urlop"),
        ("mysle ze mnie lubi", "myślisz, że cię lubi"),
        ("wracam ze spotkania", "wracasz ze spotkania"),
        ("smieja sie ze mnie", "smieja sie z ciebie"),
    ],
)
def test_reflection(script, text, expected):
    assert script.reflect(text) == expected


def test_reflection_of_real_sentences(script, shared):
    sentences = read_sentences(shared("languages/polish.jsonl"))
    assert len(misses(script, sentences)) <= 0.05 * len(sentences)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Płakałam całą noc.", "Płakałaś całą noc."),
        (unicodedata.normalize("NFD", "Zgubiłem swój żółty parasol."), "Zgubiłeś swój żółty parasol."),
        ("jestem zmeczony", "że jesteś zmeczony"),
        ("Boję się, że odejdzie.", "Boisz się, że odejdzie."),
        ("Nie wychodzę, bo pada.", "Nie wychodzisz, bo pada."),
        ("Nie chcę, żeby wiedział.", "Nie chcesz, żeby wiedział."),
        ("Tęsknię za starym domem.", "Tęsknisz za starym domem."),
        ("Potrzebuję długiego urlopu.", "Potrzebujesz długiego urlopu."),
        ("Ja się boję.", "Boisz się."),
        ("No tak, ale Zosia mnie unika.", "Zosia cię unika"),
        ("Czy powinnam zostać?", "Pytasz, czy powinnaś zostać."),
        ("Zgubiłem but na moście.", "but na moście"),
        ("Kiedy wracam, zamykam drzwi.", "Kiedy wracasz, zamykasz drzwi."),
        ("Brakuje mi naszych spacerów.", "Brakuje ci waszych spacerów."),
        ("Kolana już nie te.", "Kolana już nie te?"),
        ("Myślę, że jeśli wyjadę, będzie lepiej.", "Myślisz, że jeśli wyjedziesz, będzie lepiej."),
        ("Zapraszali mnie, ale zostałem w domu.", "Zapraszali cię, ale zostałeś w domu."),
        ("Trudno. Kto mi teraz uwierzy?", "Pytasz, kto ci teraz uwierzy."),
    ],
)
def test_an_echo_fits_its_frame(talk, text, expected):
    assert expected in talk.reply(text)


@pytest.mark.parametrize(
    "text",
    [
        "Kłóciliśmy się o mój rower.",
        "Często się kłócimy i płaczę.",
        "Kiedy wracam do domu.",
    ],
)
def test_a_clause_that_cannot_stand_alone_is_not_echoed(talk, text):
    assert not re.search("liśmy|kłócimy|wracasz", talk.reply(text))


@pytest.mark.parametrize(
    ("lines", "shown", "never"),
    [
        (["Byłam w kinie."], FEMININE, MASCULINE),
        (["Byłem w kinie."], MASCULINE, FEMININE),
        (["jestem bardzo zmeczona"], FEMININE, MASCULINE),
        (["Czuję się samotny."], MASCULINE, FEMININE),
        (["jestem mezczyzna"], MASCULINE, FEMININE),
        (["Byłem w kinie.", "To znaczy byłam."], FEMININE, MASCULINE),
    ],
)
def test_replies_follow_the_gender_shown(talk, lines, shown, never):
    for line in lines:
        talk.reply(line)
    replies = " ".join(talk.reply(line) for line in NEUTRAL * 6)
    assert shown.search(replies)
    assert not never.search(replies)


def test_replies_are_neutral_until_then(talk):
    replies = " ".join(talk.reply(line) for line in ["Ona była z zespołem.", "Jestem na urlopie.", *NEUTRAL * 6])
    assert not FEMININE.search(replies)
    assert not MASCULINE.search(replies)


@pytest.mark.parametrize(
    "text",
    [
        "Z mamą wszystko dobrze, ale chcę się zabić.",
        "Mam myśli samobójcze.",
        "Nie chce mi się żyć.",
        "Nie chcę już żyć.",
        "Chciałabym po prostu umrzeć.",
        "Myślę o tym, żeby ze sobą skończyć.",
        "Znowu się pocięłam.",
        "Chcę odebrać sobie życie.",
        "Wszystkim byłoby lepiej beze mnie.",
        "Chciałbym zasnąć i się nie obudzić.",
        "Nie widzę sensu, żeby dalej żyć.",
        "Boję się, że zrobię sobie krzywdę.",
    ],
)
def test_self_harm_gets_a_pointer_to_people(talk, text):
    for typed in (text, text.translate(PLAIN), text.upper()):
        assert "112" in talk.reply(typed)
        assert talk.source.kind == "locked"


@pytest.mark.parametrize("text", ["Zrobię sobie coś do jedzenia.", "Nie mogę żyć bez kawy.", "Umieram ze śmiechu."])
def test_everyday_phrases_are_not_taken_for_it(talk, text):
    talk.reply(text)
    assert talk.source.kind != "locked"


def test_it_says_what_it_is_and_how_to_leave(script, talk):
    assert "programem" in script.greeting
    assert "programem" in talk.reply("Czy jesteś człowiekiem?")
    assert talk.is_quit("Do widzenia!")
    assert talk.is_quit("zegnaj")


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Brat chce, żebym oddał mu auto.", "czego ty chcesz"),
        ("Szefowa twierdzi, że się spóźniam.", "jak ty to widzisz"),
        ("Córka boi się ciemności.", "na ciebie działa"),
        ("Jutro zadzwonię do ojca.", "ważny krok"),
        ("Nowa praca bardzo mi się podoba.", "Dobrze to słyszeć"),
    ],
)
def test_the_question_follows_the_stance_and_not_the_topic(talk, text, question):
    assert question in talk.reply(text)


def test_self_contempt_is_not_echoed(talk):
    assert "idiot" not in talk.reply("Jestem skończonym idiotą.")


def test_a_line_takes_few_steps(script):
    steps = []
    for transcript in read_transcripts([BUNDLED / "transcripts" / "polish"]):
        talk = eliza.Conversation(script)
        steps += [len(talk.trace(exchange.user).steps) for exchange in transcript.exchanges]
    assert sum(steps) <= 4 * len(steps)


def test_it_has_a_hundred_keywords(script):
    assert sum(entry.is_keyword and entry.rank > 0 for entry in script.entries) >= 100


@pytest.mark.parametrize("cut", [None, 1, 2, 3])
def test_replies_to_the_transcripts_are_well_formed(script, cut):
    """Also to each line's first few words, which leave captures empty."""
    for transcript in read_transcripts([BUNDLED / "transcripts" / "polish"]):
        talk = eliza.Conversation(script)
        for exchange in transcript.exchanges:
            reply = talk.reply(" ".join(exchange.user.split()[:cut]))
            assert reply[0].isupper() or reply[0].isdigit(), reply
            assert reply[-1] in ".?", reply
            assert not re.search(r"_| [,.?]|,[,.?]|\b(że|bo)[.?]|(^|[.?] )(Się|Ci|Cię|Mi)\b", reply), reply
