"""What `score` and `evolve` share: the flags of the fitness, and the check for the extra that both need."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from importlib.util import find_spec
from typing import TYPE_CHECKING

import click

from eliza.errors import ElizaError

if TYPE_CHECKING:
    from evolve import Weights

_NEEDED = ("numpy", "scipy", "diskcache", "filelock", "jinja2", "loky", "matplotlib", "threadpoolctl", "tqdm")


def scorer_options(function: Callable[..., None]) -> Callable[..., None]:
    model = click.option(
        "--model",
        metavar="NAME",
        help="A sentence-transformers name or folder (for score, also BLEURT or a cross-encoder); ngram, which needs "
        "no download; or exact, for replies from a fixed list. The default depends on the script's language.",
    )
    weight = click.option(
        "--weight", "weights", metavar="NAME=NUMBER", multiple=True, help="The weight of one penalty. Repeatable."
    )
    return model(weight(function))


def require_extra(command: str) -> None:
    if not all(map(_is_installed, _NEEDED)):
        raise ElizaError(
            f"eliza {command} needs an extra. In the project's folder, run pip install '.[light]'; or, for any "
            "sentence-transformers model, '.[evolve]', which brings torch (the package is eliza-evolve[evolve])"
        )


def weights_from(settings: Sequence[str], model: str | None) -> "Weights | None":
    from evolve import Weights

    weights = Weights.for_exact() if model == "exact" else Weights()
    for setting in settings:
        name, _, number = setting.replace("-", "_", setting.partition("=")[0].count("-")).partition("=")
        if name not in asdict(weights):
            raise ElizaError(f"--weight {setting}: the penalties are {', '.join(asdict(weights))}")
        try:
            weights = replace(weights, **{name: float(number)})
        except ValueError:
            raise ElizaError(f"--weight {setting}: write a name and a number, such as parroting=0.5") from None
    return weights


def _is_installed(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except (ImportError, ValueError):
        return False
