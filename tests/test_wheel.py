"""The wheel, installed outside the checkout and run from an empty folder."""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_wheel_chats_and_evolves(tmp_path):
    def run(*command, input="", check=True):
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        done = subprocess.run(command, input=input, capture_output=True, text=True, cwd=empty, env=environment)
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    empty, home = tmp_path / "empty", tmp_path / "venv"
    empty.mkdir()
    run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT)
    venv.create(home, symlinks=True)
    run(sys.executable, "-m", "pip", "--python", home / "bin/python", "install", *tmp_path.glob("*.whl"))
    eliza = home / "bin/eliza"

    for name, line, word in [("english", "My mother", "mother"), ("polish", "Boisz się mnie.", "ciebie")]:
        assert word in run(eliza, "chat", name, input=line).stdout
    assert not any(empty.iterdir())
    evolve = (eliza, "evolve", "helpdesk", "--from", "blank", "--model", "ngram", "--generations", "2", "--out", "run")
    refusal = run(*evolve, check=False)
    assert refusal.returncode != 0
    assert "eliza-evolve[evolve]" in refusal.stderr

    # The extra's libraries are lent from this environment, which spares installing torch again.
    (next(home.glob("lib/*/site-packages")) / "extra.pth").write_text(sysconfig.get_path("purelib"))
    assert str(home) in run(home / "bin/python", "-c", "import evolve; print(evolve.__file__)").stdout
    run(*evolve)
    assert "<svg" in (empty / "run/report.html").read_text(encoding="utf-8")
    assert run(eliza, "chat", "run/best.eliza", input="Can I renew a book?").stdout.strip()
