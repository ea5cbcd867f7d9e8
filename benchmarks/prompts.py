"""An evolved prompt against its starting prompt, random examples of the same length, and GEPA at as many calls.

    python -m benchmarks.prompts [faq] [counselling] [--llm NAME] [--endpoint URL] [--calls N] [--turns N]
                                 [--parallel N] [--seed N] [--keep DIR]

All four answer the same turns of the shared test files, which no search has seen. What is in DIR is not paid for again.
"""

import argparse
import json
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from gepa.adapters.default_adapter.default_adapter import EvaluationResult
from gepa.api import optimize
from numpy.random import default_rng

from benchmarks.timing import SHARED
from eliza.corpus import Transcript, read_faq, read_transcripts
from evolve import Prompt, PromptOptions, evolve_prompt
from evolve.prompts.breeding import Sizes
from evolve.prompts.calls import Completion, Ledger, Request
from evolve.prompts.endpoint import Endpoint
from evolve.prompts.examples import quotable
from evolve.prompts.fitness import Fitness
from evolve.prompts.local import Local
from evolve.prompts.parts import Turn, sheet_parts, turns_of
from evolve.prompts.prompt import Example, Message, parse_prompt
from evolve.prompts.race import Speaker
from evolve.run.split import Split, split
from evolve.run.verdict import gain
from evolve.scoring.cache import Embeddings
from evolve.scoring.scorers import choose_scorer
from evolve.text.privacy import Privacy
from evolve.text.turns import Turns

MAX_TOKENS = {"faq": 40, "counselling": 32}
REFLECTION_TOKENS = 150
DRAWS = 4  # of random examples, each of which answers its share of the turns


def data(task: str, seed: int) -> tuple[Split, list[Transcript]]:
    """What the searches get, and the test. A run's own test is one turn, so that its calls go to the search."""
    if task == "faq":
        train, test = (read_faq(SHARED / "desks" / f"faq-small-{part}.csv") for part in ("train", "test"))
        answers = sorted({row.reply for row in train})[::5]
        rows, judged = ([Transcript(task, (row,)) for row in part if row.reply in answers] for part in (train, test))
        return sheet_parts(rows, seed, (), judged[:1]), judged[1:]
    talks, judged = (read_transcripts(SHARED / "evolution" / name) for name in ("train.csv", "check.csv"))
    return split(talks, seed, (), [Transcript(task, judged[0].exchanges[:1])]), judged[1:]


def by_gepa(
    start: Prompt, speaker: Speaker, fitness: Fitness, parts: Sequence[list[Turn]], calls: int, seed: int
) -> str:
    """It has the same turns, fitness and rewriter, sees the references, and may finish the step that passes `calls`."""
    train, selection = parts

    def ask(messages: Any, most: int = speaker.max_tokens) -> str:
        *opening, last = (Message(**each) for each in messages)
        (reply,) = speaker.ledger.ask(speaker.model, [Request(tuple(opening), (last,), most)], "gepa")
        seen[reply.text] = reply
        return reply.text

    def evaluator(data: Any, response: str) -> EvaluationResult:
        turn = data["turn"]
        score = fitness.on([turn, *(each for each in selection if each != turn)])([seen[response]]).fitness[0]
        return EvaluationResult(float(score), f"Score {score:.2f}. The reply should be like this: {turn.reference}")

    seen: dict[str, Completion] = {}
    trainset, valset = ([{"input": turn.user, "turn": turn} for turn in part] for part in (train, selection))
    result: Any = optimize(
        {"system": start.opening[0].content},
        trainset,
        valset,
        task_lm=ask,
        evaluator=evaluator,
        reflection_lm=lambda text: ask([{"role": "user", "content": text}], REFLECTION_TOKENS),
        stop_callbacks=lambda _: len(speaker.ledger.paid) >= calls,
        max_metric_calls=5 * calls,  # a repeated request is free, as it is for us
        logger=_Quiet(),
        seed=seed,
    )
    return str(result.best_candidate["system"])


class _Quiet:
    def log(self, message: str) -> None:
        pass


def random_prompts(start: Prompt, best: Prompt, pool: Sequence[Example], seed: int) -> list[Prompt]:
    """The starting prompt with as many examples as the best has: of 40 draws, those nearest to it in length."""
    rng = default_rng(seed)
    draws = [rng.permutation(len(pool))[: len(best.examples)] for _ in range(40)]
    prompts = [replace(start, examples=tuple(pool[at] for at in draw)) for draw in draws]
    return sorted(prompts, key=lambda each: abs(len(str(each)) - len(str(best))))[:DRAWS]


def compare(task: str, folder: Path, flags: argparse.Namespace) -> None:
    faq, seed = task == "faq", flags.seed
    parts, judged = data(task, seed)
    shared = {name: getattr(flags, name) for name in ("llm", "endpoint", "calls", "seed", "parallel")}
    options = PromptOptions(**shared, faq=faq, context=0, max_examples=8, max_tokens=MAX_TOKENS[task])
    ours = evolve_prompt(
        parts.train, folder, replace(options, resume=True), validation=parts.validation, test=parts.test
    )
    start = parse_prompt(ours.figures["prompts"]["start"])
    calls = sum(own["calls"] for purpose, own in ours.figures["spent"].items() if purpose != "test")

    model = Endpoint(flags.llm, flags.endpoint, flags.parallel) if flags.endpoint else Local(flags.llm)
    judge, rival = (
        Speaker(model, Ledger(10**6, folder / name, print), 0, MAX_TOKENS[task])
        for name in ("test.jsonl", "gepa.jsonl")
    )
    fitness = Fitness(Turns(parts.train), Embeddings(choose_scorer(None, None, ())), options.weights)
    train, selection, test = (turns_of(part, seed, faq=faq) for part in (parts.train, parts.validation, judged))
    selection, test = selection[: Sizes.within(flags.calls).selection], test[: flags.turns]
    if not (saved := folder / "gepa.txt").exists():
        rival.ledger.forget()
        saved.write_text(by_gepa(start, rival, fitness, (train, selection), calls, seed), encoding="utf-8")
    privacy = None if faq else Privacy(Turns(parts.train))
    randoms = random_prompts(start, ours.prompt, [each for turn in train if (each := quotable(turn, privacy))], seed)

    contenders = {"evolved": [ours.prompt], "start": [start], "random examples": randoms}
    contenders["GEPA"] = [Prompt(saved.read_text(encoding="utf-8"))]
    replies = {}
    for name, prompts in contenders.items():
        shares = [judge.replies(each, test[at :: len(prompts)], name) for at, each in enumerate(prompts)]
        replies[name] = [shares[at % len(prompts)][at // len(prompts)] for at in range(len(test))]
    texts = [[turn.user, turn.reference, *(own[at].text for own in replies.values())] for at, turn in enumerate(test)]
    (folder / "replies.json").write_text(json.dumps(texts, indent=1))

    print(f"{task}: {calls} calls to search (GEPA {len(rival.ledger.paid)}), {len(test)} test turns")
    marks = {name: fitness.on(test)(own) for name, own in replies.items()}
    conversations = np.unique([turn.conversation for turn in test], return_inverse=True)[1]
    for name, own in marks.items():
        right = np.mean(
            [fitness.is_right(one.text, turn.reference) for one, turn in zip(replies[name], test, strict=True)]
        )
        line = (
            f"  {name:16} fitness {own.fitness.mean():7.3f}  lift {own.score.mean():6.3f}"
            + f"  right {right:4.0%}" * faq
        )
        for measure in ("fitness", "score") if name != "evolved" else ():
            lead = gain(getattr(marks["evolved"], measure) - getattr(own, measure), conversations)
            line += "  lead in {} {:+.3f} ({:+.3f} to {:+.3f})".format(measure, lead["value"], *lead["interval"])
        print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=list(MAX_TOKENS))
    parser.add_argument("--llm", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    parser.add_argument("--endpoint")
    parser.add_argument("--calls", type=int, default=100)
    parser.add_argument("--turns", type=int, default=24)
    parser.add_argument("--parallel", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path)
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for task in flags.tasks:
            compare(task, (flags.keep or Path(scratch)) / f"{task}-{flags.seed}", flags)


if __name__ == "__main__":
    main()
