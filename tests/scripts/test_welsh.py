import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import eliza
from benchmarks.reflection import misses, read_sentences
from eliza.corpus import read_transcripts
from eliza.library import BUNDLED


@pytest.fixture(scope="module")
def welsh():
    return eliza.load("welsh")


def answer(script, text):
    return eliza.Conversation(script).reply(text)


def test_over_a_hundred_families_of_words_raise_a_keyword(welsh):
    assert len({key for family in welsh.classes for key in family.options.keys}) >= 100


def test_all_its_wording_is_welsh(welsh):
    assert "Rhaglen gyfrifiadur" in welsh.greeting
    assert welsh.settings.language == "cy"
    assert welsh.settings.messages[0] == "Dos ymlaen."
    assert welsh.settings.farewell[0].startswith("Hwyl")
    conversation = eliza.Conversation(welsh)
    assert conversation.is_quit("Hwyl fawr!")
    assert not conversation.is_quit("Ges i hwyl fawr")


@pytest.mark.parametrize(
    "text", ["Wyt ti'n berson go iawn?", "pwy wyt ti", "Ai peiriant ydych chi?", "Beth yw dy enw?"]
)
def test_it_tells_whoever_asks_that_it_is_a_program(welsh, text):
    assert "rhaglen" in answer(welsh, text).lower()


@pytest.mark.parametrize(
    ("text", "turned"),
    [
        ("Mae fy nhad yn fy ngharu i.", "Mae dy dad yn dy garu di."),
        ("fy nyled, fy nain, fy mrawd, fy mam, fy ngardd", "dy ddyled, dy nain, dy frawd, dy fam, dy ardd"),
        ("dy gath, dy waith, dy ddwylo, dy law, dy enw", "fy nghath, fy ngwaith, fy nwylo, fy llaw, fy enw"),
        ("Dwi ddim yn mynd i weld neb.", "Dwyt ti ddim yn mynd i weld neb."),
        ("Sai'n deall.", "Dwyt ti ddim yn deall."),
        ("Dyna pam dwi'n hwyr.", "Dyna pam wyt ti'n hwyr."),
        ("Mae gen i gar ac mae beic gyda fi.", "Mae gen ti gar ac mae beic gyda ti."),
        ("Mae hi'n meddwl mod i'n ddiog.", "Mae hi'n meddwl dy fod ti'n ddiog."),
        ("Prynais i lyfr i Siân.", "Prynaist ti lyfr i Siân."),
        ("Es i'r dref.", "Est ti i'r dref."),
        ("Mi ffonia i fory.", "Mi ffoni di fory."),
        ("Fe wna i fy ngorau.", "Fe wnei di dy orau."),
        ("Hoffwn i aros.", "Hoffet ti aros."),
        ("Dw i 'di cael digon.", "Rwyt ti 'di cael digon."),
        ("Rwyt ti'n chwerthin arna i.", "Dw i'n chwerthin arnat ti."),
        ("Ydych chi'n fy nghlywed i?", "Ydw i'n dy glywed di?"),
        ("Alli di ddweud wrtha i?", "Alla i ddweud wrthot ti?"),
        ("Gallwn ni fynd yr haf nesaf.", "Gallwch chi fynd yr haf nesaf."),
        ("Aethon ni i weld ein mab efo'n gilydd.", "Aethoch chi i weld eich mab efo'ch gilydd."),
    ],
)
def test_it_turns_the_speaker_round(welsh, text, turned):
    assert welsh.reflect(text) == turned


@pytest.mark.parametrize(
    "text",
    [
        "Mae'r morgais yn fantais.",
        "Daeth neges i Huw.",
        "Mae cais i'r NHS yn y gaeaf.",
        "Dydi o'm yn dod.",
        "Maen nhw'n byw yng Nghaerdydd.",
        "Mi aeth hi i'r ysgol i fod yn athrawes.",
        "Dywedodd hi wrtho i fynd.",
    ],
)
def test_look_alikes_stay(welsh, text):
    assert welsh.reflect(text) == text


def test_it_reflects_real_sentences(welsh, shared):
    sentences = read_sentences(shared("languages/welsh.jsonl"))
    assert len(misses(welsh, sentences)) <= 0.08 * len(sentences)


@pytest.mark.parametrize(
    "opening", ["Dw i'n", "Dwi'n", "dwin", "Dwi’n", "Dw I'n", "Rwy'n", "Rydw i'n", "Rwyf yn", "Fi'n", "Wel, dwi"]
)
def test_every_dialect_gets_the_same_mutated_reply(welsh, opening):
    assert answer(welsh, f"{opening} methu cysgu.") == "Beth fyddai'n dy helpu di i gysgu?"


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("Dwi'n methu gweithio.", "Beth fyddai'n dy helpu di i weithio?"),
        ("Dwi'n methu chwerthin.", "Beth fyddai'n dy helpu di i chwerthin?"),
        ("Dwi'n methu bwyta a dwi'n denau.", "Beth fyddai'n dy helpu di i fwyta?"),
        ("Sai'n moyn mynd.", "Pam nad wyt ti eisiau mynd?"),
        ("Mae gen i gwch.", "Mae gen ti gwch. Sut wyt ti'n teimlo am hynny?"),
        ("Mae cwch 'da fi.", "Mae cwch gyda ti. Sut wyt ti'n teimlo am hynny?"),
        ("Ydw, mae Mam yn gwybod.", "Mae dy fam yn gwybod. Sut wyt ti'n teimlo am hynny?"),
        ("Dan ni'n byw ym Mangor.", "Dach chi'n byw ym Mangor. Sut wyt ti'n teimlo am hynny?"),
        ("Dwi'n yfed dim ond te.", "Rwyt ti'n yfed dim ond te. Sut wyt ti'n teimlo am hynny?"),
        ("Dwi eisiau dim ond te.", "Rwyt ti eisiau dim ond te. Pa wahaniaeth fyddai hynny'n ei wneud i ti?"),
    ],
)
def test_replies(welsh, text, reply):
    assert answer(welsh, text) == reply


@pytest.mark.parametrize("text", ["Dwi ddim yn hapus.", "Nid wyf yn hapus.", "Sai'n teimlo'n hapus."])
def test_a_denied_joy_is_not_good_news(welsh, text):
    assert "dda clywed" in answer(welsh, "Dwi'n hapus.")
    assert "dda clywed" not in answer(welsh, text)


@pytest.mark.parametrize("typed", ["Dw i'n sâl.", "Dw i'n sal.", unicodedata.normalize("NFD", "Dw i'n sâl.")])
def test_a_circumflex_may_be_left_out(welsh, typed):
    assert "effeithio ar fywyd bob dydd" in answer(welsh, typed)


def test_it_recalls_a_person_later(welsh):
    conversation = eliza.Conversation(welsh)
    conversation.reply("Hmm.")
    conversation.reply("Mae fy mrawd yn byw yn Llundain.")
    assert conversation.reply("Hmm.") == "Soniaist ti am dy frawd gynnau. Hoffet ti ddweud mwy?"


def test_a_short_answer_brings_back_the_worry_once(welsh):
    conversation = eliza.Conversation(welsh)
    conversation.reply("Mae'r gwaith yn ormod.")
    assert "mae'r gwaith yn ormod" in conversation.reply("Ydy.")
    assert "ormod" not in conversation.reply("Ydy.")


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Mae'n braf heddiw, ond dwi'n teimlo'n euog.", "euogrwydd"),
        ("Mae'r trên yn hwyr. Dw i wedi colli fy swydd.", "colli gwaith"),
        ("Diolch. Dwi'n methu cysgu, ti'n gwybod?", "gysgu"),
        ("Es i'r dre ddoe. Be ddylwn i neud?", "dewis"),
        ("Iawn, ffona i'r banc fory.", "cam da"),
        ("Mae'n hwyr rŵan, ond mi ofynna i iddi fory.", "gofyn yn swnio"),
        ("Mae'r tŷ'n fach, ond mae'r ardd yn fawr.", "Mae'r tŷ'n fach, ond mae'r ardd yn fawr."),
        ("Mae pawb yn mynd, ond dwi ddim wedi cael gwybod y dyddiad.", "Dwyt ti ddim wedi cael gwybod y dyddiad."),
    ],
)
def test_it_answers_the_clause_that_matters(welsh, text, word):
    assert word in answer(welsh, text)


def test_english_is_not_said_back(welsh):
    assert "Cymraeg" in answer(welsh, "I think that it is the weather.")


def test_a_reply_takes_few_keywords(welsh):
    steps = []
    for transcript in read_transcripts([BUNDLED / "transcripts" / "welsh"]):
        conversation = eliza.Conversation(welsh)
        steps += [len(conversation.trace(exchange.user).steps) for exchange in transcript.exchanges]
    assert sum(steps) <= 4 * len(steps)


def test_another_persons_feeling_is_not_taken_for_the_speakers(welsh):
    assert "dy gorddi" in answer(welsh, "Dwi'n flin iawn.")
    assert answer(welsh, "Mae hi'n flin iawn.").startswith("Mae hi'n flin iawn.")


@pytest.mark.parametrize(
    "text",
    ["Haia, nia dwi.", "Fy enw i yw Nia", "Nia Jones ydw i.", "Nia sy 'ma", "Galwa fi'n Nia", "shwmae fi yw Nia"],
)
def test_a_name_is_greeted_and_known_later(welsh, text):
    conversation = eliza.Conversation(welsh)
    assert conversation.reply(text).startswith("Helo, Nia,")
    assert "Nia" in conversation.reply("Wyt ti'n cofio fy enw i?")
    assert "Nia" in conversation.reply("Rhaid i mi fynd.")


@pytest.mark.parametrize("text", ["Athro ydw i.", "Helo, nyrs dwi", "Dwi'n iawn."])
def test_a_trade_is_no_name(welsh, text):
    conversation = eliza.Conversation(welsh)
    conversation.reply(text)
    assert "enw" not in conversation.slots


@pytest.mark.parametrize(
    "text",
    ["Tan y tro nesa", "Reit, dwi am fynd rŵan", "well i fi ei throi hi", "Diolch, hwyl!", "welai chdi", "ok bye"],
)
def test_goodbyes(welsh, text):
    assert answer(welsh, text).startswith("Hwyl fawr i ti.")


@pytest.mark.parametrize("text", ["Ges i hwyl fawr.", "Wnaeth hi ddim dweud nos da.", "Rhaid i mi fynd at y deintydd."])
def test_what_only_sounds_like_a_goodbye(welsh, text):
    assert not answer(welsh, text).startswith("Hwyl")


@pytest.mark.parametrize(
    "text",
    ["Ti fel tiwn gron.", "smo ti'n deall", "Rwyt ti wedi gofyn hynny'n barod", "ti'n rybish", "Nid dyna ddwedais i"],
)
def test_a_complaint_is_owned_up_to_and_the_question_changes(welsh, text):
    conversation = eliza.Conversation(welsh)
    first, second = conversation.reply(text), conversation.reply(text)
    assert "ddrwg gen i" in first
    assert "rhaglen" in first.lower()
    assert first.rsplit(". ")[-1] != second.rsplit(". ")[-1]


def test_a_complaint_about_someone_else_is_content(welsh):
    assert "rhaglen" not in answer(welsh, "Mae Mam fel tiwn gron.").lower()


def test_few_replies_to_the_bundled_conversations_are_empty_of_content(welsh):
    sources = []
    for transcript in read_transcripts([BUNDLED / "transcripts" / "welsh"]):
        conversation = eliza.Conversation(welsh)
        sources += [conversation.trace(exchange.user).source for exchange in transcript.exchanges]
    empty = {"dim-byd-penodol", "cytuno-byr", "anghytuno-byr"}
    assert len(sources) > 200
    assert (
        sum(source.keyword in empty or source.kind in ("message", "budget") for source in sources) < len(sources) / 10
    )


PIECES = "dwi dwi'n ti'n wyt i fy dy ddim yn a mae gen methu eisiau teimlo poeni am mod cysgu mam pam ers ? , . ond"


@given(pieces=st.lists(st.sampled_from(PIECES.split()), max_size=7))
def test_any_scrap_of_welsh_gets_a_whole_sentence(welsh, pieces):
    reply = answer(welsh, " ".join(pieces))
    assert re.fullmatch(r"[A-Z].*[.?]", reply)
    assert not re.search(r"  | [.?,]|[.?,]{2}", reply)
