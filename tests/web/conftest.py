import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest

SECRET = "a secret that only these tests know"
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
SHOP = """(@settings (version 1) (threshold 10) (offer 4) (farewell "Goodbye.") (quit "bye"))
(Welcome to the bike shop.)
(hours
    (@question "When are you open?")
    (@cues (10 open hours) (4 when))
    ((0) ("We are open from 9 to 5.")))
(repairs
    (@question "Can you mend my bike?")
    (@cues (10 repair- puncture) (4 bike))
    ((0) ("Book at https://example.com/repairs." (@break) "Or call 555 0100.")))
(name ((0 name is 0) (@store name 4) (@event greeted) (Hello, (@recall name).)))
(say ((say 0) (2)))
(NONE ((0) (Did you mean: (@offers)))
      ((0) (I do not know that.)))
"""


class Server:
    """The real `eliza serve`, on a free port."""

    def __init__(self, arguments, folder, secret):
        self.errors = folder / f"stderr-{time.monotonic_ns()}"
        command = [sys.executable, "-m", "eliza", "serve", "--port", "0", "--rate", "0", *map(str, arguments)]
        with self.errors.open("w") as errors:
            env = os.environ | {"ELIZA_SECRET": secret}
            self.process = subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=errors)
        self.banner = ""
        while "Ctrl-C" not in self.banner:
            self.banner += (line := self.process.stdout.readline().decode())
            assert line, self.told
        self.url, self.port = re.search(r"http://127\.0\.0\.1:(\d+)/", self.banner).group(0, 1)
        self.http = httpx.Client(base_url=self.url, trust_env=False, verify=False, timeout=60)
        self.http.get("/").raise_for_status()
        self.token = "".join(re.findall(r"#token=(\w+)", self.banner))
        self.owner = {"Authorization": f"Bearer {self.token}"}

    @property
    def told(self):
        return self.errors.read_text(encoding="utf-8")

    def wait_until_told(self, words, times=1):
        deadline = time.monotonic() + 60
        while self.told.count(words) < times:
            assert time.monotonic() < deadline, self.told
            time.sleep(0.05)

    def post(self, path, **body):
        return self.http.post(path, json=body, headers=self.owner if "review" in path else None)

    def say(self, *lines, state=None):
        """The answer to the last of these turns."""
        for line in lines:
            answer = self.post("api/chat", text=line, state=state).raise_for_status().json()
            state = answer["state"]
        return answer

    def review(self):
        return self.http.get("api/review", headers=self.owner).raise_for_status().json()

    def stop(self):
        self.http.close()
        self.process.terminate()
        self.process.communicate(timeout=60)
        assert self.process.returncode == 0 and "Traceback" not in self.told, self.told


@pytest.fixture
def serve(tmp_path):
    """serve("shop.eliza", "--log") starts a server in tmp_path, where that script is."""
    (tmp_path / "shop.eliza").write_text(SHOP, encoding="utf-8")
    servers = []

    def start(*arguments, secret=SECRET):
        servers.append(Server(arguments, tmp_path, secret))
        return servers[-1]

    yield start
    for server in servers:
        if server.process.returncode is None:
            server.stop()


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """One server with no options, for the tests that change nothing."""
    folder = tmp_path_factory.mktemp("shop")
    (folder / "shop.eliza").write_text(SHOP, encoding="utf-8")
    server = Server(["shop.eliza"], folder, SECRET)
    yield server
    server.stop()


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def visit(browser):
    """visit(url, phone=True) opens a page as a new visitor. It must raise no error, and load nothing from outside."""
    faults, contexts = [], []

    def open_page(url, *, phone=False, **options):
        size = {"width": 360, "height": 700} if phone else {"width": 1280, "height": 760}
        contexts.append(browser.new_context(viewport=size, is_mobile=phone, has_touch=phone, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: dialog.accept() if dialog.type == "confirm" else faults.append(dialog))
        page.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def look(tmp_path):
    """look(page, "name") checks that the page fits, and leaves a screenshot in $SCREENSHOTS or the test's folder."""

    def shoot(page, name):
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
        path = Path(os.environ.get("SCREENSHOTS", tmp_path), f"{name}-{page.viewport_size['width']}.png")
        page.screenshot(path=path, full_page=True, animations="disabled")

    return shoot
