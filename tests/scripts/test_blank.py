import pytest

import eliza


@pytest.fixture(scope="module")
def blank():
    return eliza.load("blank")


def test_it_says_that_it_is_a_program(blank):
    assert "program" in blank.greeting


def test_the_example_keyword_echoes(blank):
    reply = eliza.Conversation(blank).reply("Hello, I need a map of my town.")
    assert reply == "So you need a map of your town. Can you tell me more?"


@pytest.mark.parametrize("text", ["The door is shut.", "That is all I need."])
def test_anything_else_gets_varied_fallbacks(blank, text):
    conversation = eliza.Conversation(blank)
    replies = {conversation.reply(text) for _ in range(4)}
    assert len(replies) == 4
    assert conversation.source.kind == "none"


@pytest.mark.parametrize(
    ("text", "turned"),
    [
        ("I was sure you were closed.", "You were sure I was closed."),
        ("You sent our form to me.", "I sent your form to you."),
        ("I'm waiting for you", "You're waiting for me"),
    ],
)
def test_an_echo_changes_sides(blank, text, turned):
    assert blank.reflect(text) == turned
