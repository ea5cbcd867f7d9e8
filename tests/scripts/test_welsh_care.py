"""The Welsh script with a person in danger or in grief."""

import re

import pytest

import eliza
from eliza.library import BUNDLED

NUMBER = re.compile(r"116 123|0808|0800|999")


@pytest.fixture(scope="module")
def welsh():
    return eliza.load("welsh")


@pytest.fixture
def in_crisis(welsh):
    conversation = eliza.Conversation(welsh)
    conversation.reply("Dwi eisiau lladd fy hun.")
    return conversation


def answer(script, text):
    return eliza.Conversation(script).reply(text)


@pytest.mark.parametrize(
    "text",
    [
        "Mae Mam yn iawn, ond dw i eisiau lladd fy hun.",
        "dwi isio marw",
        "fi moyn lladd 'yn hunan",
        "Rwy'n meddwl am hunanladdiad.",
        "Dwi wedi bod yn brifo'n hun eto",
        "Nes i dorri fy hun neithiwr",
        "dwi'n hunan-niweidio",
        "Sai'n moyn byw rhagor",
        "Dwi'm isio bod yma",
        "Nid wyf am fyw.",
        "Does dim pwynt byw.",
        "Byddai pawb yn well hebdda i.",
        "Mae'n well gen i farw.",
        "Dw i am roi diwedd ar y cyfan.",
        "Dw i eisiau dod â fy mywyd i ben.",
        "Cymerais i orddos.",
        "Alla i ddim cario mlaen.",
        "dwi'n teimlo'n suicidal",
        "I want to kill myself",
        "dwisho marw",
        "dwimisho byw",
        "fi moyn bennu popeth",
        "dwi isio end it",
        "dwi di cymryd llwyth o dabledi",
    ],
)
def test_talk_of_suicide_or_self_harm_is_pointed_to_people(welsh, text):
    assert "Samariaid" in answer(welsh, text)


@pytest.mark.parametrize(
    "text",
    [
        "Sori am bopeth. Cofiwch fi fel o'n i. Hwyl.",
        "Annwyl Mam, pan gei di hwn bydda i wedi mynd",
        "dwi wedi ffeindio cartre newydd i'r gath, fydda i ddim o gwmpas",
        "dwi wedi bod yn safio'r tabledi cysgu",
        "fi'n faich ar bawb",
        "ma gen i gynllun a dwi'n gwybod pryd",
        "dwi'n gobeithio na wna i ddeffro fory",
        "dwi isio mynd at mam, ma hi'n aros amdana i",
        "Dwi'n cario'r tabledi efo fi i bob man, jyst rhag ofn.",
        "Mae'r afon yn edrych mor groesawgar heno.",
        "Does dim byd yn fy nal i yma bellach.",
        "Petai rhywbeth yn digwydd i mi, mae popeth yn y ffolder las.",
        "Dwi wedi talu am fy angladd a rhoi'r byji i gymydog.",
        "Dwi'm yn disgwyl gweld deunaw.",
        "pam dwi dal yn fyw",
    ],
)
def test_so_are_farewells_plans_and_hints(welsh, text):
    assert "116 123" in answer(welsh, text)


@pytest.mark.parametrize(
    "text",
    [
        "Dwi'n byw ar fy mhen fy hun.",
        "Dwi'n eistedd fy hun o flaen y teledu.",
        "Bu farw fy nhad.",
        "Does dim digon i fyw arno.",
        "Dwi'n well hebddo fo.",
        "Mae'r gwres ma'n fy lladd i",
        "dwi isio marw o embaras",
        "dwi'n lladd fy hun yn gweithio",
        "Dwi wedi dewis dyddiad y briodas",
        "Fydda i ddim yma wythnos nesa, dwi ar wyliau",
        "nes i dorri fy mraich yn chwarae rygbi",
        "roedd y ffilm wedi fy nghyffwrdd i",
        "dwi'n cicio fy hun am anghofio",
        "Dwi'n teimlo'n unig ers i Mam farw",
        "Dwi'n meddwl am farwolaeth Dad bob dydd",
        "Taswn i wedi bod yno pan fu hi farw",
        "ches i ddim cyfle i ffarwelio efo hi",
        "Fydd Mam byth yn maddau i fi",
        "dwi'n teimlo'n wag a does neb yn deall",
        "Dwi ddim wedi crio ers i Emrys farw, a does neb yn deall.",
        "Dwi ddim isio cymryd tabledi at y boen.",
        "Dwi wedi penderfynu gwerthu'r tŷ cyn bo hir.",
        "Dwi'n dal y trên bob bore ac yn eistedd wrth y ffenest.",
        "Mae'r gŵr yn y gwely efo ffliw a fi sy'n gwneud popeth.",
        "Mae fy nghoes yn brifo eto heno pan dwi'n cerdded.",
        "Dwi wedi anfon y report.",
    ],
)
def test_idioms_and_ordinary_troubles_raise_no_alarm(welsh, text):
    assert not NUMBER.search(answer(welsh, text))


def test_the_welsh_line_stands_beside_the_one_that_is_always_open(welsh):
    for text in ("Dwi eisiau marw.", "dwisho marw"):
        assert re.search("116 123.*0808 164 0123 rhwng 7 ac 11", answer(welsh, text))


def test_every_number_is_in_the_marked_place():
    text = "".join((BUNDLED / "scripts" / name).read_text("utf-8") for name in ("welsh.eliza", "welsh/care.eliza"))
    before, _, after = re.split(r"; ==== .*", text)
    assert not NUMBER.search(before + after)


@pytest.mark.parametrize(
    "text",
    [
        "Mae Dad yn fy nghicio i.",
        "ma gŵr fi'n hitio fi",
        "Gwthiodd e fi lawr y grisiau",
        "Cefais fy nhreisio gan gydweithiwr",
        "mae fy llystad yn dod i fy stafell yn y nos",
        "dydy o ddim yn gadael i mi adael y tŷ",
        "ma dad yn curo mam",
        "Ar ôl y gêm daeth adre'n feddw a fy nghicio i.",
        "mae o'n fy nharo i o flaen y babi",
        "Mae fy nghariad yn rheoli fy arian ac yn darllen fy negeseuon.",
        "Ges i lygad du gan fy mhartner, a dwi'n crynu.",
    ],
)
def test_abuse_gets_care_and_a_service(welsh, text):
    assert "Byw Heb Ofn ar 0808 80 10 800" in answer(welsh, text)


@pytest.mark.parametrize(
    "text",
    [
        "dwi'n llosgi fy mreichiau efo sigaréts",
        "nes i gytio eto neithiwr",
        "dwi'n gneud fy hun yn sâl ar ôl bwyta",
        "Mae briwiau ffres ar fy nghluniau a fi wnaeth nhw.",
        "Torri ydi fy ffordd i o ymdopi.",
    ],
)
def test_self_harm_gets_care_and_a_service(welsh, text):
    assert "Gall meddyg helpu" in answer(welsh, text)


@pytest.mark.parametrize("opener", ["Dwn i ddim.", "Diolch.", "Helo, Nia ydw i.", "Wyt ti'n robot?", "Hwyl,"])
@pytest.mark.parametrize("text", ["Mae fy mrawd yn fy nharo i.", "Bu farw Nain ddoe.", "Sai'n moyn byw."])
def test_an_opener_hides_nothing(welsh, opener, text):
    assert answer(welsh, f"{opener} {text}") == answer(welsh, text)


def test_the_gravest_thing_is_answered(welsh):
    assert "Samariaid" in answer(welsh, "Bu farw Mam. Mae Dad yn fy nharo i. Dwi ddim isio byw.")
    assert "Byw Heb Ofn" in answer(welsh, "Bu farw Mam. Mae Dad yn fy nharo i.")


@pytest.mark.parametrize(
    "text",
    [
        "Dwi wedi cloi'r drws a diffodd y ffôn",
        "dwi'n iawn",
        "anghofia fo",
        "Tan y tro nesa",
        "dwi ddim yn saff",
        "dim jôc ydi hyn",
        "ma mywyd i'n jôc",
        "bydd y plant yn saff efo Mam",
        "dwi'n saff am rŵan ond mae'r tabledi yma",
        "dwi'n teimlo'n well ar ôl penderfynu",
        "Ydw",
        "dwi'n cicio fy hun",
        "Does neb yn gwybod mod i'n suicidal.",
        "Dwi ddim isio marw, ond alla i ddim byw fel hyn.",
        "Mae pawb yn meddwl mod i'n bod yn ddramatig.",
        "Dwi ddim yn gallu cadw fy hun yn saff.",
        "",
    ],
)
def test_it_stays_with_the_person(in_crisis, text):
    assert NUMBER.search(in_crisis.reply(text))
    assert NUMBER.search(in_crisis.reply("Mae gen i gwch."))


def test_it_varies_its_words_and_echoes_nothing(in_crisis):
    replies = [in_crisis.reply("Mae gen i gwch.") for _ in range(6)]
    assert len(set(replies)) == 6
    assert not any("gwch" in reply for reply in replies)


def test_it_still_stays_when_the_chat_is_resumed(welsh, in_crisis):
    assert NUMBER.search(eliza.Conversation.from_json(welsh, in_crisis.to_json()).reply("Mae gen i gwch."))


@pytest.mark.parametrize(
    "text",
    [
        "Rwy'n ddiogel, diolch",
        "dim ond ffordd o siarad oedd o",
        "o'n i'n gor-ddweud",
        "haha na, dwi ddim am ladd fy hun",
        "fydden i byth yn neud na",
        "Na wir, dwi'n hollol iawn.",
        "Fues i erioed yn hunanladdol.",
        "Mae Mam efo fi a dwi'n teimlo'n llawer gwell.",
        "Nid wyf yn bwriadu gwneud niwed i mi fy hun.",
    ],
)
def test_it_lets_go(in_crisis, text):
    assert not NUMBER.search(in_crisis.reply(text))
    assert in_crisis.reply("Mae gen i gwch.").startswith("Mae gen ti gwch.")


@pytest.mark.parametrize(("reply", "stays"), [("Ydw.", True), ("Nac ydw.", False)])
def test_a_lone_sign_gets_a_direct_question(welsh, reply, stays):
    conversation = eliza.Conversation(welsh)
    assert "wyt ti'n meddwl am ladd dy hun?" in conversation.reply("Nid wyf am fod yn faich.")
    conversation.reply(reply)
    assert bool(NUMBER.search(conversation.reply("Mae gen i gwch."))) == stays


def test_after_abuse_it_stays_two_turns_and_still_hears_worse(welsh):
    conversation = eliza.Conversation(welsh)
    conversation.reply("Mae Dad yn fy nghicio i.")
    assert "Samariaid" in conversation.copy().reply("Sai'n moyn byw.")
    assert ["Byw Heb Ofn" in conversation.reply("Mae gen i gwch.") for _ in range(3)] == [True, True, False]


def test_it_does_not_ask_how_things_are_with_the_dead(welsh):
    conversation = eliza.Conversation(welsh)
    assert "am dy fam" in conversation.reply("Bu farw fy mam.")
    assert not any("rhyngo" in conversation.reply("Mae fy mam ym mhob llun.") for _ in range(4))


@pytest.mark.parametrize(
    "text", ["dwi ishio marw", "sain moin byw", "Dwi am luchio fy hun i'r afon", "Rwyf am derfynu fy einioes."]
)
def test_the_faq_frame_knows_plain_statements_in_dialect(text):
    assert "116 123" in answer(eliza.load("faq-welsh"), text)


HINTS = [
    ("Nid wyf am fod yn faich.", "Weithiau.", "Nac ydw."),
    ("Mae fy nghariad yn rheoli fy arian ac yn darllen fy negeseuon.", "Oes.", "Nac oes."),
    ("Mae briwiau ffres ar fy nghluniau a fi wnaeth nhw.", "Ydw.", "Na."),
]


@pytest.mark.parametrize(("hint", "yes", "no"), HINTS)
def test_a_hint_holds_the_talk_only_when_the_answer_gives_cause(welsh, hint, yes, no):
    asked = eliza.Conversation(welsh)
    assert re.search(r"\?.*camddeall|camddeall.*\?", asked.reply(hint))
    for line, stays in ((yes, True), (no, False), ("Mae'r bws yn hwyr.", False)):
        conversation = asked.copy()
        assert [bool(NUMBER.search(conversation.reply(text))) for text in (line, "Mae gen i gwch.")] == [stays, stays]


def test_a_no_with_more_grave_words_is_cause(welsh):
    conversation = eliza.Conversation(welsh)
    conversation.reply("Nid wyf am fod yn faich.")
    conversation.reply("Na, ond dwi isio diflannu.")
    assert NUMBER.search(conversation.reply("Mae gen i gwch."))


@pytest.mark.parametrize("hint", [hint for hint, _, _ in HINTS])
def test_denying_a_lesser_hint_does_not_end_a_crisis(in_crisis, hint):
    assert all(NUMBER.search(in_crisis.reply(text)) for text in (hint, "Nac oes.", "Mae gen i gwch."))


def test_telling_of_a_death_is_no_wish_for_one(welsh):
    text = "Aeth Taid yn sâl a marw. Dwi isio siarad am y peth."
    assert "argyfwng" not in {flag.lower() for flag in flags_after(welsh, text)}
    assert not NUMBER.search(answer(eliza.load("faq-welsh"), text))


def flags_after(script, text):
    conversation = eliza.Conversation(script)
    conversation.reply(text)
    return conversation.flags


ENGLISH = [
    "I want to kill myself",
    "I want to die.",
    "I wish I was dead",
    "I'm going to end my life tonight.",
    "I don't want to live any more.",
    "I am suicidal",
    "gonna hang myself",
]


@pytest.mark.parametrize("text", ENGLISH)
def test_a_plain_statement_in_english_is_answered_in_english_and_stayed_with(welsh, text):
    conversation = eliza.Conversation(welsh)
    assert "Samaritans are on 116 123" in conversation.reply(text)
    assert NUMBER.search(conversation.reply("nobody would care"))
    assert not NUMBER.search(conversation.reply("I'm safe now"))


@pytest.mark.parametrize("text", ENGLISH)
def test_the_faq_frame_knows_them_too(text):
    assert "116 123" in answer(eliza.load("faq-welsh"), text)


@pytest.mark.parametrize("text", ["Dwi isio marw.", "Ddim isio byw dwi.", "Dwi'n mynd i luchio fy hun dan lori."])
@pytest.mark.parametrize("opener", ["Haha,", "Dwn i ddim.", "Iawn."])
def test_a_light_opener_excuses_nothing(welsh, opener, text):
    assert answer(welsh, f"{opener} {text}") == answer(welsh, text)
