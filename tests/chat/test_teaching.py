"""The whole loop: chat, correct a reply, save, evolve, and chat with the result."""

import shlex

import pytest

pytest.importorskip("numpy")


def test_evolution_learns_a_correction_from_the_chat(chat, cli):
    lesson = "Have you spoken to your landlord?"
    chat.type("I am tired")
    assert chat.type("The rent went up today") == "Go on."
    chat.type(f"/teach {lesson}")
    chat.type("my foot hurts")
    suggested = chat.type("/save").split("To learn from it: eliza ")[1]

    done = cli(*shlex.split(suggested), "--model", "ngram", "--generations", 2)
    assert done.returncode == 0, done.stderr
    replies = cli("chat", "evolved/best.eliza", input="Our rent went up last month\nI am cold\nI hurt myself\n")
    assert replies.stdout.splitlines() == [lesson, "Why are you cold?", "Please call someone."]
