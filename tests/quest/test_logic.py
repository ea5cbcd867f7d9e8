import json
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eliza.quest import QuestError, implies

P1_TO_P4 = ["(p | q) <-> t", "(r | s) <-> u", "w -> ~(q | s)", "(p | r) -> w"]
CITIES = ["p", "q", "r", "s"]
CONNECTIVES = {"&": min, "|": max, "->": lambda a, b: b or not a, "<->": lambda a, b: a == b}
WORLDS = list(product([False, True], repeat=4))


def test_the_shared_cases(shared):
    cases = [json.loads(line) for line in shared("questgen/implications.jsonl").read_text().splitlines()]
    assert len(cases) == 170
    assert [
        each for each in cases if implies(each["question"], each["premises"], each["implied"]) != each["holds"]
    ] == []


@pytest.mark.parametrize("fact", "tuw")
def test_no_fact_is_implied_while_the_thief_may_go_nowhere_or_to_two_places(fact):
    assert not implies(CITIES, P1_TO_P4, [fact, f"~{fact}"])
    assert implies(CITIES, [*P1_TO_P4, "p | q | r | s"], [fact, f"~{fact}"])


def test_it_is_not_transitive():
    assert implies(["a", "~a"], ["b -> a"], ["a", "~a", "b"])
    assert implies(["a", "~a", "b"], ["b -> a"], ["b", "~b"])
    assert not implies(["a", "~a"], ["b -> a"], ["b", "~b"])


def test_inconsistent_premises_imply_anything():
    assert implies(["a", "b"], ["c", "~c"], ["d", "e"])


def _binary(left, connective, right):
    return f"({left[0]} {connective} {right[0]})", tuple(map(CONNECTIVES[connective], left[1], right[1]))


FORMULAS = st.recursive(  # each with its truth table
    st.sampled_from([(atom, tuple(world[at] for world in WORLDS)) for at, atom in enumerate("abcd")]),
    lambda inner: (
        inner.map(lambda each: (f"~{each[0]}", tuple(not value for value in each[1])))
        | st.builds(_binary, inner, st.sampled_from(list(CONNECTIVES)), inner)
    ),
    max_leaves=4,
)
QUESTIONS = st.lists(FORMULAS, min_size=2, max_size=4, unique=True)


@given(QUESTIONS, st.lists(FORMULAS, max_size=3), QUESTIONS)
def test_it_agrees_with_truth_tables(question, premises, implied):
    def entails(extra, options):
        rows = [row for row in range(16) if all(table[row] for _, table in [*premises, extra])]
        return all(any(table[row] for _, table in options) for row in rows)

    subsets = [subset for size in range(1, len(question)) for subset in combinations(question, size)]
    expected = all(entails(answer, implied) for answer in question) and all(
        any(entails(answer, subset) for subset in subsets) for answer in implied
    )
    assert implies(*([text for text, _ in part] for part in (question, premises, implied))) == expected


def test_sixty_atoms_are_decided():
    chain = [f"a{number} <-> a{number + 1}" for number in range(59)]
    assert implies(["a0", "~a0"], chain, ["a59", "~a59"])
    assert not implies(["a0", "~a0"], chain[:30] + chain[31:], ["a59", "~a59"])


@pytest.mark.parametrize(
    ("question", "premises", "cause"),
    [
        (["a", "(b &"], [], "ends too soon"),
        (["a", "B"], [], "unexpected 'B' at character 1"),
        (["a", ""], [], "ends too soon"),
        (["a", "(a)"], [], "two or more different"),
        (["a", "b"], "a -> b", "a list of formulas"),
        (["a", "b"], [None], "a list of formulas"),
        (["a", "~" * 500 + "b"], [], "limit of 200"),
        (["a", "b"], [f"x{number}" for number in range(101)], "limit of 100"),
    ],
)
def test_bad_input_is_refused(question, premises, cause):
    with pytest.raises(QuestError, match=cause):
        implies(question, premises, ["a", "~a"])
