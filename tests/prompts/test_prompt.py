"""The text form of a prompt."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eliza import ElizaError
from evolve import Prompt
from evolve.prompts.prompt import Example, parse_prompt, read_prompt

PIECES = st.sampled_from(["word", " ", "\n", "# Frame", "User:", "Assistant: ", "- ", "1. ", "ż"])
TEXTS = st.lists(PIECES, max_size=6).map(lambda pieces: "".join(pieces).strip()).filter(bool)


@given(st.lists(TEXTS, max_size=3), st.lists(st.builds(Example, TEXTS, TEXTS), max_size=3))
def test_a_prompt_reads_back_as_it_was_written(instructions, examples):
    prompt = Prompt("Be kind.\n\n## Tone\nWarm.", tuple(instructions), tuple(examples), "One line.")
    assert parse_prompt(str(prompt)) == prompt


def test_a_prompt_with_no_headings_is_sent_as_it_is():
    text = "You are a clerk.\n\n- Be brief.\nUser: is a word."
    assert parse_prompt(text).messages() == [{"role": "system", "content": text}]


def test_a_file_from_notepad_reads_like_a_clean_one(tmp_path):
    text = "## FRAME:\nA clerk.\n## instructions\n1. Smile.\n2) Nod.\n"
    text += "#Examples\nuser: hi\nassistant: Hello.\n# Format\nShort."
    (tmp_path / "p.txt").write_text(text, encoding="utf-16", newline="\r\n")
    assert read_prompt(tmp_path / "p.txt") == Prompt("A clerk.", ("Smile.", "Nod."), (("hi", "Hello."),), "Short.")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("p.md", "# Examples\nQ: hi", 'p.md:2: expected "User:"'),
        ("p.md", "# Examples\nUser: hi\nUser: ho", 'p.md:3: expected "Assistant:"'),
        ("p.md", "# Examples\n\nUser: hi\n# Format", 'p.md:3: this example has no "Assistant:"'),
        ("p.md", "# Frame\n \n", "p.md: the prompt is empty"),
        ("p.json", '{"messages": []}', "p.json: a prompt is plain text"),
    ],
)
def test_a_faulty_prompt_is_refused_with_its_place(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(ElizaError, match=message):
        read_prompt(tmp_path / name)
