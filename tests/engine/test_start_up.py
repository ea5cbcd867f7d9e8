"""What a chat imports, and the precompiled copies of the bundled scripts."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import eliza

HEAVY = "{'eliza.notation.reader', 'regex', 'numpy', 'torch', 'prompt_toolkit', 'evolve', 'platformdirs'}"
PROGRAM = f"""
import sys, eliza, eliza.cli.chat
print(eliza.load("tiny").reflect("a b"), *{HEAVY} & set(sys.modules))
"""


@pytest.fixture
def run(tmp_path):
    """Runs a copy of the package whose one bundled script is `tiny`."""
    shutil.copytree(Path(eliza.__file__).parent, tmp_path / "eliza")
    (tmp_path / "scripts").mkdir()
    (tmp_path / "scripts/tiny.eliza").write_text('(@settings) (Hi.) (NONE ((0) (No.))) (@rewrite (@include "v.tsv"))')
    (tmp_path / "scripts/v.tsv").write_text("a\tx\n")
    return lambda: subprocess.check_output([sys.executable, "-c", PROGRAM], cwd=tmp_path, text=True).strip()


def test_bundled_script_is_parsed_once_until_it_or_its_list_changes(run, tmp_path):
    assert [run(), run()] == ["x b eliza.notation.reader", "x b"]
    (tmp_path / "scripts/v.tsv").write_text("a\tyy\n")
    assert run() == "yy b eliza.notation.reader"
    with (tmp_path / "scripts/tiny.eliza").open("a") as script:
        script.write("(b = z)")
    assert run() == "yy z eliza.notation.reader"


def test_damaged_or_unwritable_copy_does_no_harm(run, tmp_path):
    run()
    (kept,) = (tmp_path / "scripts/__pycache__").iterdir()
    kept.write_bytes(kept.read_bytes()[:-20])
    assert run() == "x b eliza.notation.reader"
    kept.write_bytes(kept.read_bytes().replace(b"a\tx\n", b"a\ty\n"))
    assert [run(), run()] == ["x b eliza.notation.reader", "x b"]
    shutil.rmtree(kept.parent)
    kept.parent.touch()
    assert run() == "x b eliza.notation.reader"
