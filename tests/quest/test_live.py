"""The real server: under load, and with two real browsers."""

import asyncio
import json
import runpy
import shutil
import signal
from pathlib import Path

import pytest

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
MARKUP = "<img src=x onerror=\"document.title='run'\"><b>By rail?"


def test_a_hundred_games_at_once(serve, quest):
    crowd = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "quest_server.py"))["crowd"]
    server = serve("arsen")
    assert asyncio.run(crowd(server.url, 100))[0] == 100
    server.send_signal(signal.SIGINT)
    assert server.wait(30) == 0
    totals = json.loads(quest("analyse", "quest.db", "--json").stdout)["totals"]
    assert [totals[key] for key in ("pairs", "questions", "deduced", "optimal", "flagged")] == [100, 200, 100, 100, 0]


def test_a_port_in_use_is_refused(serve, quest):
    done = quest("serve", "cake", "--port", serve("cake").port, "--database", "second.db")
    assert done.exit_code == 1 and "Choose another --host or --port" in done.stderr


@pytest.fixture
def browse():
    """browse(url, width) opens the page in a browser of its own."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH")
    errors = []
    with playwright.sync_playwright() as driver:

        def visit(url, width):
            page = driver.chromium.launch(executable_path=chromium, args=FLAGS).new_page()
            page.set_viewport_size({"width": width, "height": 740})
            page.on("pageerror", lambda error: errors.append(error))
            page.goto(url)
            page.click("#join")
            return page

        yield visit
    assert errors == []


def sees(page, where, text):
    page.locator(where).get_by_text(text).first.wait_for()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def ask(page, text):
    page.fill("#ask-text", text)
    page.click("#ask-send")


def test_two_browsers_play_through_a_reload_and_a_killed_server(serve, browse):
    server = serve("arsen", "cake")
    pages = [browse(server.url, 1200), browse(server.url, 340)]
    for page in pages:
        sees(page, "#title", "Arsen L.")
    detective, informant = sorted(pages, key=lambda page: page.inner_text("#role"))
    sees(informant, "#secrets", "The solution: London.")
    assert "did not take a train" not in detective.content()

    ask(detective, MARKUP)
    sees(informant, "#turns", MARKUP)
    assert informant.locator("#turns img, #turns b").count() == 0
    assert informant.input_value("#reading") == "w"
    informant.click("#no")
    sees(detective, "#turns", "No. He did not take a train.")

    server.kill()
    sees(detective, "#notice", "No connection")
    serve("arsen", "cake", port=server.port)
    detective.reload()
    sees(detective, "#turns", "No. He did not take a train.")
    ask(detective, "W" * 300)
    sees(informant, "#turns", "W" * 300)
    informant.select_option("#reading", "t")
    informant.click("#no")
    sees(informant, "#turns", "Flagged")
    sees(detective, "#turns", "He did not leave in the morning.")

    detective.get_by_label("Moscow").check()
    detective.click("#accuse button")
    for page in pages:
        sees(page, "#result", "Moscow: that is wrong.")
        sees(page, "#result", "Points: Detective 0, Informant 0")
    detective.fill("#explanation", "I was lied to.")
    detective.click("#next")
    sees(detective, "#after", "Saved.")
    informant.click("#next")
    sees(detective, "#title", "The birthday cake")


def test_one_browser_plays_the_script_in_polish(serve, browse):
    page = browse(serve("--language", "pl", "--wait", 1).url, 360)
    page.click("#accept")
    ask(page, "czy jechal pociagiem")
    sees(page, "#turns", "Nie. Nie jechał pociągiem.")
    page.on("dialog", lambda dialog: dialog.accept())
    page.click("#leave")
    sees(page, "#welcome", "Znajdź drugą osobę")
