"""Erotetic implication: when one question, with some premises, gives good reason to ask another."""

from collections.abc import Sequence

from eliza.quest.diagrams import Diagrams
from eliza.quest.errors import QuestError
from eliza.quest.formula import Formula, parse


def implies(question: Sequence[str], premises: Sequence[str], implied: Sequence[str]) -> bool:
    """Whether the question e-implies the other on these premises. A question is the list of its direct answers.

    It does when the premises, (1) with any answer to the question, entail that the implied question has a true
    answer, and (2) with any answer to the implied question, narrow the first down to a proper subset of its answers.
    Nothing else is assumed: answers need not be exhaustive or exclusive, nor the premises consistent.
    """
    parts = _formulas(premises), _question(question), _question(implied)
    logic = Diagrams(atom for part in parts for formula in part for atom in formula.atoms())
    givens, answers, replies = ([logic.of(formula) for formula in part] for part in parts)
    given = logic.all(givens)
    # Whatever entails the disjunction of a proper subset entails that of a largest one, so only those are tried.
    narrowings = [logic.any(answers[:i] + answers[i + 1 :]) for i in range(len(answers))]
    keeps_soundness = logic.entails(logic.all([given, logic.any(answers)]), logic.any(replies))
    return keeps_soundness and all(
        any(logic.entails(logic.all([given, reply]), narrowing) for narrowing in narrowings) for reply in replies
    )


def _formulas(texts: Sequence[str]) -> list[Formula]:
    if isinstance(texts, str) or not all(isinstance(text, str) for text in texts):
        raise QuestError(f"expected a list of formulas, each a string, not {texts!r:.80}")
    return [parse(text) for text in texts]


def _question(texts: Sequence[str]) -> list[Formula]:
    answers = list(dict.fromkeys(_formulas(texts)))
    if len(answers) < 2:
        raise QuestError(f"a question needs two or more different direct answers, not {list(texts)}")
    return answers
