"""report.html: one page that needs no script, font or network, made from what result.json holds."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from eliza.terminal import printable
from evolve.report.charts import Chart, chart

__all__ = ["render"]


def render(result: dict[str, Any]) -> str:
    pages = Environment(
        loader=PackageLoader(__name__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    pages.filters |= {"figure": _figure, "signed": lambda value: _figure(value, "+"), "spaced": _spaced}
    history = result["history"]

    def curve(field: str) -> list[tuple[float, float]]:
        return [(row["generation"], row[field]) for row in history if row[field] is not None]

    return pages.get_template("page.html").render(
        result,
        fitness=chart({"train": curve("train"), "validation": curve("validation")}),
        diversity=chart({"diversity": curve("diversity")}, covering=(0, 1)),
        operators=_operators(history),
    )


def _operators(history: list[dict[str, Any]]) -> list[tuple[str, float, Chart]]:
    """Each operator's last weight and its chart, the heaviest first. All share one scale."""
    last = history[-1]["weights"]
    top = max(weight for row in history for weight in row["weights"].values())
    charts = {
        name: chart({"weight": [(row["generation"], row["weights"][name]) for row in history]}, (0, top), small=True)
        for name in last
    }
    return [(name, last[name], charts[name]) for name in sorted(last, key=lambda name: -last[name])]


def _figure(value: float | None, sign: str = "") -> str:
    return "–" if value is None else f"{round(value, 4) + 0:{sign}.4f}".replace("-", "−")


def _spaced(name: str) -> str:
    return name.replace("_", " ")
