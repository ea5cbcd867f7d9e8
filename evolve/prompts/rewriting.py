"""Asks a model for one new sentence of a prompt, showing it training turns on which that prompt did badly."""

import re
from collections.abc import Sequence
from textwrap import shorten

from numpy.random import Generator

from eliza.terminal import printable
from evolve.prompts.calls import Completion, Model, Request
from evolve.prompts.fitness import Fitness
from evolve.prompts.parts import Turn
from evolve.prompts.prompt import Message, Prompt
from evolve.prompts.race import Speaker
from evolve.text.privacy import GAP, Privacy, has_details
from evolve.text.words import words

TASKS = {
    "rephrase": "Say this sentence of its prompt in other words",
    "tighten": "Make this instruction stricter and more specific",
    "loosen": "Make this instruction less strict",
    "format": "Change this instruction on the length and form of a reply",
}
_QUESTION = 'Poor replies:\n{}\n\n{}, to get the wanted replies: "{}"'
_SAMPLE = "User: Is it far?\nChatbot: That depends.\nWanted: Two miles."
_OPENING = (  # the worked example keeps a small model to one sentence
    Message("system", "You edit the prompts of chatbots. You answer with one new sentence, and nothing else."),
    Message("user", _QUESTION.format(_SAMPLE, TASKS["tighten"], "Be helpful.")),
    Message("assistant", "Be helpful, and always give exact figures."),
)
_PROBES, _TRIED, _SHOWN = 12, 3, 2  # training turns: in all, put to the parent for one rewrite, and shown
_WORDS = range(3, 61)  # of a usable sentence
_MAX_TOKENS = 80
_TALK = re.compile(r"(I|Sorry|Sure|Certainly|As an AI|User|Chatbot|Wanted)\b")  # about the task, and not its result


class Rewriter:
    def __init__(
        self, model: Model, speaker: Speaker, fitness: Fitness, train: Sequence[Turn], privacy: Privacy | None
    ) -> None:
        self._model, self._speaker, self._privacy = model, speaker, privacy
        self._turns = train[:_PROBES]
        self._mark = fitness.on

    def rewritten(self, task: str, sentence: str, prompt: Prompt, rng: Generator) -> str:
        """The new sentence; or the old one, if the model's answer is of no use."""
        failures = self._failures(prompt, rng)
        shown = "\n\n".join(
            f"User: {self._shown(turn.user)}\nChatbot: {self._shown(reply.text)}\nWanted: {self._shown(turn.reference)}"
            for turn, reply in failures
        )
        question = _QUESTION.format(shown, TASKS[task], sentence or "Reply in plain text.")
        request = Request(_OPENING, (Message("user", question),), max(_MAX_TOKENS, self._speaker.max_tokens))
        (answer,) = self._speaker.ledger.ask(self._model, [request], "rewriting")
        self._speaker.ledger.tell_faults(self._model, [answer])
        new = _sentence_in(answer)
        return new if self._is_usable(new, prompt, [turn for turn, _ in failures]) else sentence

    def _failures(self, prompt: Prompt, rng: Generator) -> list[tuple[Turn, Completion]]:
        turns = [self._turns[at] for at in rng.permutation(len(self._turns))[:_TRIED]]
        replies = self._speaker.replies(prompt, turns, "training")
        return [(turns[at], replies[at]) for at in self._mark(turns)(replies).fitness.argsort(kind="stable")[:_SHOWN]]

    def _shown(self, text: str) -> str:
        return shorten(self._privacy.masked(text, lone=False, numbers=True) if self._privacy else text, 240)

    def _is_usable(self, new: str, prompt: Prompt, shown: Sequence[Turn]) -> bool:
        """It is one new sentence, and neither a copy of a turn nor a way for that turn's details into the prompt."""
        said, texts = words(new), [text for turn in shown for text in (turn.user, turn.reference)]
        if len(said) not in _WORDS or _TALK.match(new) or GAP in new:
            return False
        if any(" ".join(said) in " ".join(words(text)) for text in (str(prompt), _OPENING[-1].content, *texts)):
            return False
        if not self._privacy:
            return True
        withheld = {word for text in texts for each in self._privacy.withheld(text) for word in words(each)}
        return not has_details(new) and withheld.difference(words(str(prompt))).isdisjoint(said)


def _sentence_in(answer: Completion) -> str:
    """The first line that is no preamble, without its label, quotation marks or Markdown."""
    lines = printable(answer.text).split("\n")
    whole = (line.strip(' `*#>-"“”') for line in (lines[:-1] if answer.is_cut else lines))
    line = next((each for each in whole if words(each) and not each.endswith(":")), "")
    return re.sub(r"(?i)^[\w ]{0,20}(sentence|instruction)\W*:", "", line).strip(' `*#"“”')
