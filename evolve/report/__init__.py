"""report.html: one page that needs no script, font or network. A species extends page.html, which draws the search."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from eliza.terminal import printable

__all__ = ["chart", "render"]

Curves = Mapping[str, Sequence[tuple[float, float]]]


def render(package: str, template: str, result: Mapping[str, Any], **more: object) -> str:
    """Fill a template of that package with what result.json holds."""
    pages = Environment(
        loader=ChoiceLoader([PackageLoader(package, "."), PackageLoader(__name__, ".")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: "\n".join(map(printable, value.split("\n"))) if type(value) is str else value,
    )
    pages.filters |= {"figure": _figure, "signed": lambda value: _figure(value, "+"), "spaced": _spaced}
    history = result["history"]

    def curves(*fields: str) -> Curves:
        return {name: [(row["generation"], row[name]) for row in history if row[name] is not None] for name in fields}

    weights = {
        _spaced(name): [(row["generation"], row["weights"][name]) for row in history if name in row["weights"]]
        for name in history[-1]["weights"]
    }
    charts = {
        "Fitness of the best": chart(curves("train", "validation"), "generation"),
        "Diversity": chart(curves("diversity"), "generation"),
        "Weights of the operators": chart(weights, "generation"),
    }
    return pages.get_template(template).render(result, charts=charts, **more)


def chart(curves: Curves, across: str) -> Markup:
    """Inline SVG, in greys and colours that suit a light page and a dark one."""
    import matplotlib
    from matplotlib.figure import Figure

    ink = dict.fromkeys(("text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"), "#808890")
    style: Any = {"svg.fonttype": "none", "svg.hashsalt": across + "".join(curves), **ink}
    with matplotlib.rc_context(style):
        figure = Figure(figsize=(4.6, 3), layout="constrained")
        axes = figure.subplots()
        for name, points in curves.items():
            if points:
                axes.plot(*zip(*points, strict=True), label=name, marker="o" if len(points) < 8 else "")
        axes.set_xlabel(across)
        axes.locator_params(axis="x", integer=True)
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False, fontsize="small", ncols=1 + len(curves) // 5)
        figure.savefig(text := io.StringIO(), format="svg", transparent=True, metadata={"Date": None, "Creator": None})
    return Markup("<svg" + text.getvalue().partition("<svg")[2])


def _figure(value: float | None, sign: str = "") -> str:
    return "–" if value is None else f"{round(value, 4) + 0:{sign}.4f}".replace("-", "−")


def _spaced(name: str) -> str:
    return name.replace("_", " ")
