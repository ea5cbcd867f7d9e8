"""report.html, as a browser shows it."""

import json
import shutil

import pytest
from playwright.sync_api import sync_playwright

MARKUP = "<b id=injected>bold</b> & </dd>"


@pytest.fixture
def show():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
        page, requests = browser.new_page(viewport={"width": 390, "height": 800}), []
        page.on("request", lambda request: requests.append(request.url))

        def opened(path):
            page.goto(path.as_uri())
            assert requests == [path.as_uri()]
            return page

        yield opened


def evolve(cli, tmp_path, conversations, generations):
    talk = "User: Is room {0} free? {1}\nEliza: Book it at the desk.\nUser: Thanks for {0}.\nEliza: My pleasure.\n"
    (tmp_path / "talks").mkdir()
    for name in "alpha beta gamma delta eta iota kappa mu nu xi pi rho".split()[:conversations]:  # noqa: SIM905
        (tmp_path / f"talks/{name}.txt").write_text(talk.format(name, MARKUP))
    done = cli("evolve", "talks", "--from", "blank", "--model", "ngram", "--generations", generations, "--out", "run")
    assert done.returncode == 0, done.stderr
    return json.loads((tmp_path / "run/result.json").read_text())


def test_page_shows_the_run_and_keeps_users_text_as_text(cli, tmp_path, show):
    result = evolve(cli, tmp_path, conversations=12, generations=3)
    page = show(tmp_path / "run/report.html")
    assert f"{result['held_out']['right']} answered rightly" in page.inner_text(".tally")
    assert page.locator("figure svg").count() >= 3
    assert page.locator("blockquote").all_text_contents() == [each["text"] for each in result["answers"]] != []
    assert MARKUP in page.text_content("body")
    assert page.locator("#injected").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_page_says_why_nothing_was_learned(cli, tmp_path, show):
    evolve(cli, tmp_path, conversations=1, generations=0)
    assert "There is one conversation" in show(tmp_path / "run/report.html").inner_text(".verdict")
