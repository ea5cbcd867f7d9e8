"""The page in Chromium, against the real server."""

import json
import shutil
import sqlite3
import time
from contextlib import closing

import pytest

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
MARKUP = "<img src=x onerror=\"document.title='run'\"><b>By rail?"
PHONE, DESKTOP = (360, 640), (1200, 740)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH")
    expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def tab(browser):
    errors = []

    def open_tab(size=PHONE):
        page = browser.new_page(viewport={"width": size[0], "height": size[1]})
        page.on("pageerror", lambda error: errors.append(error))
        return page

    yield open_tab
    for context in browser.contexts:
        context.close()
    assert errors == []


def join(page, server):
    page.goto(server.url)
    page.click("#join")
    return page


def pair(tab, server, size=PHONE):
    pages = [join(tab(size), server) for _ in range(2)]
    for page in pages:
        page.wait_for_selector("#table")
    return sorted(pages, key=lambda page: page.is_visible("#secrets"))


def alone(tab, server):
    page = join(tab(), server)
    page.click("#accept")
    return page


def sees(page, where, text):
    page.locator(where).get_by_text(text).first.wait_for()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def in_view(page, where):
    """Whole, with no scrolling, and with nothing over it."""
    assert page.locator(where).count()
    for each in page.locator(where).all():
        expect(each).to_be_in_viewport(ratio=0.99)
        assert each.evaluate("""(it) => {
            const { x, y, width, height } = it.getBoundingClientRect();
            const shows = (share) => it.contains(document.elementFromPoint(x + width / 2, y + height * share));
            return it.scrollWidth <= it.clientWidth && shows(0.1) && shows(0.9);
        }"""), each.inner_text()


def ask(page, text):
    page.fill("#ask-text", text)
    page.click("#ask-send")


def accuse(page, answer):
    page.check(f"#choices [value={answer}]")
    page.click("#accuse button")
    page.wait_for_selector("#result")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def leave(page):
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#leave")
    page.wait_for_selector("#welcome")


def stored(tmp_path):
    with closing(sqlite3.connect(tmp_path / "quest.db")) as database:
        return [json.loads(record) for (record,) in database.execute("SELECT record FROM games ORDER BY rowid")]


def test_a_pair_plays_and_their_text_stays_text(serve, tab):
    detective, informant = pair(tab, serve("arsen", "cake"), DESKTOP)
    sees(informant, "#secrets", "The solution: London.")
    assert "did not take a train" not in detective.content()
    ask(detective, MARKUP)
    sees(informant, "#secrets", MARKUP)
    assert informant.locator("main img, #turns b, #pending b").count() == 0
    press(informant, "He did not take a train.")
    detective.reload()
    sees(detective, "#turns", "No. He did not take a train.")
    ask(detective, "W" * 300)
    informant.get_by_label("He left in the morning.").check()
    press(informant, "He did not leave in the morning.")
    sees(informant, "#turns", "Flagged: this reply contradicts the sheet.")
    accuse(detective, "s")
    for page in (detective, informant):
        sees(page, "#result", "Nobody gets the point: the answer was wrong, but the informant contradicted the sheet.")
        page.click("#next")
    sees(detective, "#title", "The birthday cake")


def test_a_dodge_is_warned_of_and_flagged_and_a_reply_can_be_disputed(serve, tab, tmp_path):
    detective, informant = pair(tab, serve("arsen"))
    ask(detective, "Did he take a train?")
    informant.wait_for_selector("#reply")
    expect(informant.locator("#warning")).to_be_hidden()
    informant.get_by_label("He left in the morning.").check()
    sees(informant, "#warning", "The question seems to be: Did he take a train?")
    press(informant, "He left in the morning.")
    sees(detective, "#turns", "Flagged: this reply is about another fact")
    ask(detective, "By puffer?")
    sees(informant, "#pending", "By puffer?")
    informant.get_by_label("He left in the morning.").check()
    press(informant, "He left in the morning.")
    press(detective, "Not what I asked")
    sees(informant, "#turns", "not what was asked")
    accuse(detective, "p")
    sees(informant, "#award", "answered about another fact")
    (game,) = stored(tmp_path)
    assert [(turn["dodged"], turn["disputed"]) for turn in game["turns"]] == [(True, False), (False, True)]
    assert game["points"] == {"detective": 0, "informant": 0}


def test_a_true_statement_is_no_lie_however_the_question_was_put(serve, tab, tmp_path):
    detective, informant = pair(tab, serve("arsen"))
    for text, negative in (("Didn't he take the train?", None), ("Didn't he go by rail?", False), ("Train?", True)):
        ask(detective, text)
        sees(informant, "#pending", text)
        informant.locator("#sheet :checked").press("Enter")
        if negative is not None:
            informant.set_checked("#negative", negative)
        press(informant, "He did not take a train.")
        expect(informant.locator("#reply")).to_be_hidden()
    turns = [(turn["formula"], turn["reply"], turn["flagged"]) for turn in stored(tmp_path)[0]["turns"]]
    assert turns == [("~w", "yes", False), ("w", "no", False), ("~w", "yes", False)]


def test_a_game_outlasts_a_killed_server_and_another_language(serve, tab, tmp_path):
    server = serve("arsen")
    detective, informant = pair(tab, server)
    ask(detective, "Train?")
    informant.wait_for_selector("#reply")
    server.kill()
    killed = time.time()
    sees(detective, "#notice", "No connection")
    expect(detective.locator("#time")).to_have_text("–:––")

    polish = serve("--language", "pl", port=server.port)
    sees(detective, "#notice", "Twoja gra jest zachowana")
    sees(detective, "#welcome", "Znajdź drugą osobę")
    polish.kill()
    down = time.time() - killed
    serve("arsen", port=server.port)
    press(informant, "He did not take a train.")
    sees(detective, "#turns", "No. He did not take a train.")
    expect(detective.locator("#notice")).to_be_hidden()
    assert stored(tmp_path)[0]["paused"] >= down


def test_saved_is_said_only_of_what_the_server_has(serve, tab, tmp_path):
    page = alone(tab, serve("arsen", "--wait", 0))
    accuse(page, "q")

    def shows(status, explanations):
        expect(page.locator("#saved")).to_have_text(status)
        assert stored(tmp_path)[0]["explanations"] == explanations

    page.fill("#explanation", "First.")
    press(page, "Save")
    shows("Saved. Thank you.", {"detective": "First."})
    page.fill("#explanation", "Second.")
    shows("Not saved yet.", {"detective": "First."})

    page.route("**/api/explain", lambda route: route.fulfill(status=503, json={"error": "not_saved", "message": "No."}))
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#leave")
    sees(page, "#notice", "No.")
    shows("Not saved yet.", {"detective": "First."})

    page.route("**/api/explain", lambda route: route.abort())
    press(page, "Save")
    sees(page, "#notice", "Trying again")
    shows("Not saved yet.", {"detective": "First."})
    page.unroute("**/api/explain")
    shows("Saved. Thank you.", {"detective": "Second."})

    page.fill("#explanation", "")
    press(page, "Save")
    shows("", {})


def test_an_informant_whose_detective_vanishes_is_offered_a_way_on(serve, tab):
    server = serve("arsen", "cake", impatient=True)
    detective, informant = pair(tab, server)
    detective.close()
    sees(informant, "#offer", "Your partner seems to have gone.")
    in_view(informant, "#offer button")
    press(informant, "Find a new partner")
    informant.wait_for_selector("#waiting")
    newcomer = join(tab(), server)
    newcomer.wait_for_selector("#table")
    leave(newcomer)
    sees(informant, "#offer", "Your partner has left.")
    in_view(informant, "#offer button")


def test_a_detective_whose_informant_leaves_goes_on_with_the_script(serve, tab):
    detective, informant = pair(tab, serve("arsen", "cake"))
    leave(informant)
    sees(detective, "#offer", "The script is answering your questions.")
    in_view(detective, "#offer button")
    press(detective, "Play with the script")
    ask(detective, "Train?")
    sees(detective, "#turns", "The script replied.")
    accuse(detective, "q")
    in_view(detective, "#offer button")
    press(detective, "Play with the script")
    sees(detective, "#title", "The birthday cake")


def test_the_page_tries_again_for_its_settings_and_its_moves(serve, tab, tmp_path):
    server, page = serve("arsen-pl", "--wait", 0), tab()
    page.route("**/api/settings", lambda route: route.fulfill(status=502, body="Bad gateway"))
    page.goto(server.url)
    sees(page, "#notice", "Brak połączenia z serwerem.")
    sees(page, "#loading", "Wczytywanie…")
    page.unroute("**/api/settings")
    page.route("**/api/join", lambda route: route.abort(), times=1)
    page.click("#join")
    page.click("#accept")

    page.route("**/api/ask", lambda route: (route.fetch(), route.abort()), times=1)  # only the response is lost
    ask(page, "czy jechal pociagiem")
    expect(page.locator("#ask-text")).to_have_value("")
    sees(page, "#turns", "Nie. Nie jechał pociągiem.")
    page.route("**/api/accuse", lambda route: route.abort(), times=1)
    accuse(page, "q")
    expect(page.locator("#notice")).to_be_hidden()
    assert len(stored(tmp_path)[0]["turns"]) == 1


def test_leave_asks_first_on_every_screen(serve, tab):
    page, asked = join(tab(), serve("arsen", "--wait", 0)), []

    def stays(screen):
        page.wait_for_selector(screen)
        page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
        page.click("#leave")
        page.reload()
        page.wait_for_selector(screen)

    stays("#waiting")
    page.click("#accept")
    stays("#ask")
    accuse(page, "q")
    stays("#result")
    assert asked == ["Leave this game?"] * 3
    leave(page)


def test_a_waiting_visitor_whom_the_server_has_forgotten_waits_on(serve, tab):
    server = serve("cake")
    page = join(tab(), server)
    page.wait_for_selector("#waiting")
    server.kill()
    join(tab(), serve("cake", port=server.port))
    sees(page, "#title", "The birthday cake")


@pytest.mark.parametrize(("story", "question"), [("manuscript", "Was the floor wet?"), ("arsen-pl", "Pociągiem?")])
def test_on_a_phone_the_question_the_sheet_and_the_replies_are_all_in_view(story, question, serve, tab):
    detective, informant = pair(tab, serve(story))
    for _ in range(3):
        ask(detective, question)
        informant.wait_for_selector("#statements")
        in_view(informant, "#pending, #sheet label, #reply button")
        informant.click("#deny")
        expect(informant.locator("#reply")).to_be_hidden()


def test_on_a_small_phone_the_chosen_line_is_never_under_the_buttons(serve, tab):
    detective, informant = pair(tab, serve("manuscript"), (320, 520))
    for question in ("Did the bell ring?", "Hm?"):
        ask(detective, question)
        sees(informant, "#pending", question)
        informant.locator("#sheet input").last.check()
        in_view(informant, "#pending, #sheet label:has(:checked), #reply button")
        informant.click("#deny")
        expect(detective.locator("#ask-send")).to_be_enabled()
        in_view(detective, "#turns li:last-child .replied, #ask-send")


def test_the_last_screen_shows_each_story_and_starts_again(serve, tab):
    page = alone(tab, serve("arsen", "cake", "--wait", 0))
    accuse(page, "q")
    sees(page, "#award", "The point goes to the detective: the answer was right.")
    page.click("#next")
    accuse(page, "rex")
    expect(page.locator("#stories li")).to_contain_text(["Arsen L. · DetectiveLondon: that is right.", "was wrong."])
    in_view(page, "#last")
    page.click("#last a")
    in_view(page, "#stories li, #offer button")
    press(page, "Play with the script")
    sees(page, "#title", "Arsen L.")
    expect(page.locator("#summary")).to_be_hidden()
