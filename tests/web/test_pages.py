"""The pages, in a real browser at the sizes of a phone and a desktop."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from eliza.corpus import read_faq

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
SIZES = pytest.mark.parametrize("phone", [True, False], ids=["phone", "desktop"])
LINKS = {
    "See https://example.com/a_(b), or (https://example.com/c).": ["https://example.com/a_(b)", "https://example.com/c"],
    "www.example.com/?a=1&b! Or help@example.co.uk.": ["https://www.example.com/?a=1&b", "mailto:help@example.co.uk"],
    "Tel. 555 0100. Or +44 (0)20 7946 0000, (555) 010-0199.": ["tel:5550100", "tel:+442079460000", "tel:5550100199"],
    "Try 1-800-555-0199 or +48 22 123 45 67.": ["tel:18005550199", "tel:+48221234567"],
    "Call 999 or 112. Samaritans are on 116 123. Room 101 is shut.": ["tel:999", "tel:112", "tel:116123"],
    "Ring 0800 123 456 24 hours a day, or 0800 123 457 9am to 5pm.": ["tel:0800123456", "tel:0800123457"],
    "Call by 2026-12-27 or 27.12.2026, 0900-1700, within 100 days, for £250 or 1 000 000 zł.": [],
    "Order 12345678 costs 1,299.50, as in 2019-2026. javascript:alert(1)": [],
}  # fmt: skip


def say(page, text):
    """Types a turn, and gives its reply."""
    replies = page.locator(".said.bot bdi")
    expect(replies.first).to_be_visible()
    before = replies.count()
    page.locator("#text").fill(text)
    page.locator("#text").press("Enter")
    expect(replies).to_have_count(before + 1)
    return replies.last


@SIZES
def test_a_chat_survives_a_reload(serve, visit, look, phone):
    server = serve("shop.eliza", "--log")
    page = visit(server.url, phone=phone)
    expect(page.locator("#notice")).to_contain_text("a computer program, not a person. This conversation is kept")
    expect(page.get_by_role("log")).to_have_text("Program: Welcome to the bike shop.")
    expect(page.get_by_label("Your message")).to_be_focused()
    say(page, f"say {MARKUP} {'W' * 60}")
    expect(page.locator(".said.visitor")).to_contain_text(MARKUP)
    assert page.locator("#turns img, #turns b").count() == 0
    say(page, "when, my bike")
    look(page, "offer")
    page.reload()
    page.get_by_role("button", name="2. Can you mend my bike?").click()
    expect(page.get_by_role("link", name="555 0100")).to_have_attribute("href", "tel:5550100")
    page.get_by_role("button", name="Not helpful").first.press("Enter")
    expect(page.get_by_text("Marked as not helpful")).to_have_count(1)
    page.reload()
    expect(page.get_by_text("Marked as not helpful")).to_have_count(1)
    look(page, "chat")
    assert sum(each["marked"] for group in server.review()["groups"] for each in group) == 1


def test_links_and_phone_numbers_are_tappable_and_other_numbers_are_not(shop, visit):
    page = visit(shop.url)
    assert "kept" not in page.inner_text("#notice")
    for text, links in LINKS.items():
        page.route("**/api/chat", lambda route, _, text=text: route.fulfill(json={"reply": text, "state": ""}))
        reply = say(page, "hi")
        assert [link.get_attribute("href") for link in reply.locator("a").all()] == links
        assert reply.inner_text() == text
    assert page.get_by_role("button", name="Not helpful").count() == 0


def test_a_lost_server_and_a_stale_state_lose_no_text_and_offer_a_fresh_start(serve, visit, look):
    server = serve("shop.eliza")
    page = visit(server.url, phone=True)
    say(page, "hours")
    server.stop()
    page.fill("#text", "a puncture")
    page.get_by_role("button", name="Send").click()
    expect(page.get_by_role("alert")).to_contain_text("No reply came")
    serve("shop.eliza", "--port", server.port, secret="another")
    page.get_by_role("button", name="Send").click()
    expect(page.get_by_role("alert")).to_contain_text("Please start again")
    look(page, "stale")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator(".said bdi")).to_contain_text(["Welcome", "a puncture", "Book at"])


@pytest.mark.parametrize(
    ("script", "code", "send", "crisis"),
    [("polish", "pl", "Wyślij", "chcę się zabić"), ("welsh", "cy", "Anfon", "dw i eisiau lladd fy hun")],
)
def test_the_page_speaks_the_scripts_language(serve, visit, look, script, code, send, crisis):
    page = visit(serve(script, "--log").url, phone=True, color_scheme="dark")
    assert page.get_attribute("html", "lang") == code
    expect(page.get_by_role("button", name=send)).to_be_visible()
    links = {link.get_attribute("href") for link in say(page, crisis).locator("a").all()}
    assert "tel:116123" in links and links & {"tel:112", "tel:999"}
    look(page, script)


@pytest.fixture
def site(tmp_path):
    """site() serves tmp_path at an origin of its own."""
    servers = []

    def start():
        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)))
        threading.Thread(target=servers[-1].serve_forever).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@SIZES
def test_the_widget_works_on_the_owners_site_alone(serve, visit, site, look, tmp_path, phone):
    own, other = site(), site()
    server = serve("shop.eliza", "--allow-origin", own)
    line = server.banner.partition("Widget:")[2].splitlines()[0]
    head = '<!doctype html><meta name="viewport" content="width=device-width"><style>button { display: none }</style>'
    (tmp_path / "index.html").write_text(f"{head}<h1>The bike shop</h1>{line}")
    page = visit(own, phone=phone)
    page.get_by_role("button", name="Chat").click()
    frame = page.frame_locator("iframe")
    expect(frame.get_by_label("Your message")).to_be_focused()
    expect(say(frame, "hours")).to_have_text("We are open from 9 to 5.")
    look(page, "widget")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Chat", exact=True)).to_be_focused()
    page.reload()
    page.get_by_role("button", name="Chat").click()
    expect(frame.get_by_role("log")).to_contain_text("9 to 5")
    with page.expect_console_message(lambda message: "--allow-origin" in message.text):
        page.goto(other)
    assert page.get_by_role("button").count() == 0


@SIZES
def test_the_owner_answers_what_was_missed_and_downloads_the_sheet(serve, visit, look, phone):
    server = serve("shop.eliza", "--log")
    server.say("Do you sell helmets?", "Do you sell helmets?", "selling helmets", MARKUP)
    server.post("api/unhelpful", state=server.say("my bike", "1", "my bike", "1")["state"])
    page = visit(f"{server.url}review#token=wrong", phone=phone)
    expect(page.locator("#problem")).to_contain_text("needs the token")
    page.goto(f"{server.url}review#token={server.token}")
    groups = page.locator(".group")
    expect(groups.locator("h3")).to_have_text(["Asked 3 times", "Asked 2 times", "Asked 1 time"])
    expect(groups.last).to_contain_text(MARKUP)
    assert "token" not in page.url
    look(page, "review")
    groups.first.get_by_role("button", name="Tick them all").click()
    groups.first.get_by_label("selling helmets").uncheck()
    groups.first.get_by_label("or write one").fill("Yes, from £20.")
    groups.nth(1).get_by_label("Pick an answer").select_option("We are open from 9 to 5.")
    groups.last.get_by_role("button", name="Should be declined").click()
    for rows in (1, 2):
        expect(page.locator("#summary")).to_contain_text(f"{rows} row")
        groups.first.get_by_role("button", name="Save answer").click()
    expect(page.locator("#summary")).to_contain_text("1 question to decide, and 3 rows")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the sheet").click()
    assert [(row.user, row.reply) for row in read_faq([download.value.path()])] == [
        (MARKUP, ""),
        ("Do you sell helmets?", "Yes, from £20."),
        ("my bike", "We are open from 9 to 5."),
    ]
    page.fill("#days", "0")
    page.get_by_role("button", name="Delete").click()
    expect(page.locator("#groups")).to_have_text("Nothing is waiting.")


@SIZES
def test_a_pupil_traces_breaks_mends_and_downloads_a_copy(serve, visit, look, phone):
    url = serve("shop.eliza", "--classroom").url + "classroom"
    page = visit(url, phone=phone)
    say(page, f"my name is {MARKUP}")
    assert page.locator("#turns img, #turns b").count() == 0
    say(page, "When are you open?")
    expect(page.locator(".steps").last).to_contain_text("hours 14 = open 10 + when 4")
    lit = page.locator(".bands .lit").evaluate_all("bands => bands.map(band => band.offsetTop / band.offsetHeight + 1)")
    assert set(lit) == {3, 6}
    look(page, "classroom")

    editor = page.get_by_role("textbox", name="Script")
    text = editor.input_value()
    editor.fill(text + "(cat ((0) (Miaow 7.)))")
    expect(page.locator("#faults li")).to_contain_text(["line 15"])
    look(page, "fault")
    editor.fill(text + "(cat ((0) (Miaow.)))")
    expect(say(page, "a cat")).to_have_text("Miaow.")
    page.reload()
    expect(say(page, "a cat")).to_have_text("Miaow.")
    expect(say(visit(url), "a cat")).to_have_text("I do not know that.")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "shop.eliza"
    assert Path(download.value.path()).read_text() == editor.input_value()
    page.get_by_role("button", name="Undo all edits").click()
    expect(editor).to_have_value(text)


@SIZES
def test_doctor_is_shown_on_a_teletype(serve, visit, look, shared, phone):
    page = visit(serve(shared("conformance/scripts/doctor-1966.txt"), "--classroom").url + "classroom", phone=phone)
    say(page, "Perhaps")
    expect(say(page, "I remember my bicycle")).to_contain_text("YOUR BICYCLE")
    expect(page.locator(".teletype")).to_be_visible()
    look(page, "teletype")
    page.get_by_role("combobox").select_option("english")
    expect(page.locator(".teletype")).to_have_count(0)
    say(page, "Well, I am tired of my job.")
    look(page, "english")
