"""Where the lines and ticks of a chart go. The page draws them as SVG."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

Points = Sequence[tuple[float, float]]


class Chart(NamedTuple):
    width: int
    height: int
    left: int
    lines: dict[str, list[tuple[float, float]]]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


def chart(series: Mapping[str, Points], covering: Sequence[float] = (), *, small: bool = False) -> Chart:
    """Values by generation. The vertical scale takes in `covering` as well as the values."""
    width, height, left, bottom = (200, 70, 38, 8) if small else (480, 250, 52, 26)
    points = [point for line in series.values() for point in line]
    last = max(1, *(x for x, _ in points))
    levels = _round_levels([*(y for _, y in points), *covering], steps=2 if small else 5)

    def x_at(x: float) -> float:
        return round(left + x / last * (width - left - 14), 1)

    def y_at(y: float) -> float:
        return round(8 + (levels[-1] - y) / (levels[-1] - levels[0]) * (height - bottom - 8), 1)

    generations = [] if small else [x for x in _round_levels([0, last], steps=6) if x <= last and x == int(x)]
    return Chart(
        width,
        height,
        left,
        {name: [(x_at(x), y_at(y)) for x, y in line] for name, line in series.items() if line},
        [(x_at(x), f"{x:g}") for x in generations],
        [(y_at(y), f"{y:g}".replace("-", "−")) for y in levels],
    )


def _round_levels(values: Sequence[float], steps: int) -> list[float]:
    """Round numbers, evenly spaced, that span the values in about that many steps."""
    low, high = min(values), max(*values, min(values) + 0.001)
    power = 10.0 ** math.floor(math.log10((high - low) / steps))
    step = next(power * times for times in (1, 2, 5, 10) if power * times * steps >= (high - low) * 0.999)
    return [round(n * step, 10) + 0 for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
