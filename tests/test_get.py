"""`eliza get`, against a server on the loopback address. Every test names it as the mirror."""

import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

import eliza
from eliza import downloads
from eliza.cli import cli as group
from eliza.corpus import Exchange, read_transcripts
from eliza.downloads import DOWNLOADS

STAND_INS = {"doctor-1966": b"(@settings) (Hello.) (NONE ((0) (Go on.)))", "annomi": b"user,reply\na,b\n"}


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.wfile.write(self.server.answer)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mirror(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}/files/"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def found(body, length=None):
    return b"HTTP/1.0 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (length or len(body), body)


@pytest.fixture
def get(mirror, monkeypatch):
    """Runs the command with the checksums of the stand-ins pinned, since the real files are not ours."""
    for name, data in STAND_INS.items():
        monkeypatch.setitem(DOWNLOADS, name, replace(DOWNLOADS[name], sha256=hashlib.sha256(data).hexdigest()))

    def run(name, *flags, answer=None):
        mirror.answer = found(STAND_INS[name]) if answer is None else answer
        return CliRunner().invoke(group, ["get", name, "--mirror", mirror.url, *flags], catch_exceptions=False)

    return run


def test_a_download_makes_its_name_loadable(get, mirror):
    with pytest.raises(eliza.ScriptError, match="eliza get doctor-1966"):
        eliza.load("doctor-1966")
    assert "Weizenbaum" in get("doctor-1966").output
    assert eliza.load("doctor-1966").greeting == "Hello."
    assert get("annomi").exit_code == 0
    assert read_transcripts("annomi")[0].exchanges == (Exchange("a", "b"),)
    assert mirror.asked[1] == "/files/AnnoMI-simple.csv"


def test_a_copy_is_fetched_once_and_a_changed_one_is_kept(get, mirror):
    get("annomi")
    assert "Already there" in get("annomi").output
    path = DOWNLOADS["annomi"].path
    path.write_text("mine")
    assert "--force" in get("annomi").output
    assert len(mirror.asked) == 1
    assert get("annomi", "--force", answer=found(b"wrong")).exit_code == 1
    assert path.read_text() == "mine"
    get("annomi", "--force")
    assert path.read_bytes() == STAND_INS["annomi"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (found(b"<html>Sign in</html>"), "wrong sha256"),
        (found(b"user,", length=15), "Connection broken"),
        (found(b"x" * 9000), "the limit of 5,000 bytes"),
        (b"HTTP/1.0 404 Not Found\r\n\r\n", "404"),
        (b"", "closed connection"),
    ],
    ids=["other", "cut", "large", "missing", "silent"],
)
def test_a_failure_says_what_to_fetch_and_where_to_put_it(get, monkeypatch, answer, cause):
    monkeypatch.setattr(downloads, "MAX_BYTES", 5000)
    result, download = get("annomi", answer=answer), DOWNLOADS["annomi"]
    assert result.exit_code == 1
    assert all(part in result.output for part in (cause, download.url, str(download.path), download.sha256))
    assert not download.path.exists()


def test_the_real_script_passes_the_pinned_checksum(cli, mirror, shared):
    mirror.answer = found(shared("conformance/scripts/doctor-1966.txt").read_bytes())
    assert cli("get", "doctor-1966", "--mirror", mirror.url).returncode == 0
    assert cli("chat", "doctor-1966", input="Cats are all alike.").stdout == "IN WHAT WAY\n"
