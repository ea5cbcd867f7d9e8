"""WhatsApp's exports, in the layouts of many locales."""

import pytest

SAID = [("Ann", "Is it ready?"), ("Shop", "Yes: since noon."), ("Ann", "At five?"), ("Shop", "Fine.")]
TALK = [[("Is it ready?", "Yes: since noon."), ("At five?", "Fine.")]]
ANDROID, IOS = "12/03/2024, 10:02 - ", "[12/03/2024, 10:02:01] "


def export(stamp, between="", user="Ann"):
    lines = [f"{stamp}{who.replace('Ann', user)}: {text}\n" for who, text in SAID]
    return "".join([*lines[:2], between, *lines[2:]])


@pytest.mark.parametrize(
    "stamp",
    [
        "3/12/24, 9:02\u202fPM - ", "12.03.24, 9:02 nachm. - ", "12/3/24 9:02 de la noche - ", "12.3.2024 klo 10.02 - ",
        "2024-03-12, 10 h 02 - ", "2024. 03. 12. 10:02 - ", "2024. 3. 12. 오후 3:02 - ", "2024/3/12 下午3:02 - ",
        "12.03.24 г., 10:02 ч. - ", "١٢\u200f/٣\u200f/٢٠٢٤، ١٠:٠٢ ص - ", "12-03-2024 10:02 - ", "10:02, 12/03/2024 - ",
        "12/03/2024 às 10:02 - ", "12/3/24, 10:02 ÖÖ - ", "12.03.2024, 10:02 – ", "[12/03/24 10.02.01] ",
        "[2024/03/12 午後3:02:01] ", "[12/3/24, 9:02:01\u202fp.\xa0m.] ", "[10:02, 12/03/2024] ",
        "\u200f[12.3.2024, 10:02:01] ", "[3:02 pm, 12/3/2024] ", "2024年3月12日 10:02 - ",
    ],
)  # fmt: skip
def test_a_stamp_in_any_locale(read, stamp):
    assert read("a.txt", export(stamp), bot="Shop") == TALK


@pytest.mark.parametrize(
    "name", ['Ann "Nan" Lee', "ann from the corner shop", "Lee, Ann (Acme)", "1st Floor Ann", "💐"]
)
def test_a_contact_may_have_any_name(read, name):
    assert read("a.txt", export(ANDROID, user=name), bot="Shop", user=name) == TALK


@pytest.mark.parametrize(
    ("stamp", "line"),
    [
        *((ANDROID, ANDROID + line) for line in [
            "Ann hat Bo hinzugefügt", "Bo hat den Betreff zu „Laden: neu“ geändert", "Bo a changé le sujet : été",
            "Ann changed the description to: open\nall week", "Shop: <Pominięto multimedia>", "Shop: <媒体已省略>",
            "Ann: PTT-20240312-WA0001.opus (Datei angehängt)", "Shop: Price list.pdf (file attached)\nPrice list.pdf",
            "Shop: DOC-20240312-WA0002. (arquivo anexado)", "Shop: Наши цены.pdf (файл добавлен)",
            "Shop: null", "Ann: Se eliminó este mensaje.", "Shop: location: https://maps.google.com/?q=1.5,2.5",
            "Shop: POLL:\nWhich day?\nOPTION: Monday (1 vote)",
        ]),
        *((IOS, line.format(IOS)) for line in [
            "{}Shop: \u200eAnruf verpasst. \u200eZum Zurückrufen tippen", "{}Our Street: \u200eBo added Cy",
            "\u200e{}Shop: \u200eimagen omitida", "\u200e{}Ann: \u200e<Anhang: 00000012-PHOTO-2024.jpg>",
            "\u200e{}Shop: Price list.pdf • \u200e3 pages \u200edocument omitted", "{}Shop: \u200eLocation: https://a.example",
        ]),
    ],
)  # fmt: skip
def test_the_words_of_the_app_are_left_out_and_reported(read, notes, stamp, line):
    assert read("a.txt", export(stamp, line + "\n"), bot="Shop") == TALK
    assert "(first at a.txt:3)" in notes[0]


@pytest.mark.parametrize(
    "line",
    [
        f"{ANDROID}Shop: \u200eIMG-20240312-WA0001.jpg (fichier joint)\nLook.",
        f"{ANDROID}Shop: Look. <Se editó este mensaje.>",
        f"\u200e{IOS}Shop: Look. \u200eBild weggelassen",
        f"{IOS}Shop: Look. \u200e<Ce message a été modifié>",
    ],
)
def test_a_caption_and_an_edited_message_are_speech(read, line):
    assert read("a.txt", export(ANDROID, line + "\n"), bot="Shop")[0][0][1] == "Yes: since noon. Look."


@pytest.mark.parametrize(
    "text", ["<3", "Note: bring it\n---\nUser: me", "Read terms.pdf (the new one)", "1 < 2 > 0", "Mail <a@b.example>"]
)
def test_speech_that_looks_like_something_else_stays(read, text):
    found = read("a.txt", f"{ANDROID}Chats are encrypted.\n" + export(ANDROID, f"{ANDROID}Shop: {text}\n"), bot="Shop")
    assert found[0][0][1] == "Yes: since noon. " + text.replace("\n", " ")


def test_another_log_with_such_stamps_keeps_its_headings(read):
    assert (
        read("a.txt", f"{export(IOS)}---\n{export(IOS)}\n\n{export(IOS)}", bot="Shop", blank_lines="split") == TALK * 3
    )
