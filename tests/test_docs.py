"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

import eliza

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [
    pytest.param(script, chat, id=page.name)
    for page in PAGES
    for script, chat in re.findall(r"```eliza\n([^`]*)```[^`]*```chat\n([^`]*)```", page.read_text(encoding="utf-8"))
]


@pytest.mark.parametrize(("script", "chat"), EXAMPLES)
def test_example_gives_the_replies_shown(script, chat):
    conversation = eliza.Conversation(eliza.parse(script))
    turns = re.findall(r"^> (.*)\n(.*)", chat, re.MULTILINE)
    assert turns
    assert [(line, conversation.reply(line)) for line, _ in turns] == turns


def test_the_guide_to_a_new_language_has_an_example():
    assert "adding-a-language.md" in [example.id for example in EXAMPLES]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
