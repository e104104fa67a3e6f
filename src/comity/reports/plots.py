"""Plots as inline SVG, so that reports need no plotting library and no other file."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from markupsafe import Markup, escape

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7f7f7f", "#882255")
_WIDTH, _HEIGHT, _LEFT, _BOTTOM, _EDGE = 400, 280, 56, 42, 14
Scale = Callable[[float], float]


def lines(
    title: str,
    series: Mapping[str, tuple[Any, Any]],
    x_name: str,
    y_name: str,
    marks: Mapping[str, float] | None = None,
) -> Markup:
    """Plot curves that run from 0 to 1 on both axes, with named marks on the horizontal one."""
    x, y, parts = _frame((0, 1), (0, 1), x_name, y_name)
    for number, (name, value) in enumerate((marks or {}).items()):
        parts.append(f'<path class="mark" d="M{x(value):.1f} {y(0):.1f}V{y(1):.1f}"/>')
        anchor, offset = ("end", -4) if value > 0.8 else ("start", 4)
        parts.append(_text(x(value) + offset, y(0) - 6 - 14 * number, name, anchor))
    for number, (name, (xs, ys)) in enumerate(series.items()):
        pixels = dict.fromkeys(f"{x(a):.0f},{y(b):.0f}" for a, b in zip(xs, ys, strict=True))
        line = f'points="{" ".join(pixels)}" fill="none" stroke="{_colour(number)}"'
        parts.append(f'<polyline {line} stroke-width="1.6">{_tip(name)}</polyline>')
    return _figure(title, parts, legend=list(series))


def scatter(
    title: str, points: Mapping[str, Sequence[tuple[str, float, float]]], y_name: str
) -> Markup:
    """Plot groups of (name, seconds, value), with seconds on a log scale."""
    every = [point for group in points.values() for point in group]
    decades = [math.log10(max(seconds, 0.1)) for _, seconds, _ in every]
    span = math.floor(min(decades)), math.floor(max(decades)) + 1
    x, y, parts = _frame(
        span, _around([v for *_, v in every]), "Seconds to train", y_name, log=True
    )
    for number, group in enumerate(points.values()):
        for name, seconds, value in group:
            at = f'cx="{x(math.log10(max(seconds, 0.1))):.0f}" cy="{y(value):.0f}"'
            parts.append(f'<circle {at} r="4" fill="{_colour(number)}">{_tip(name)}</circle>')
    return _figure(title, parts, legend=list(points))


def bars(title: str, values: Mapping[str, float], form: str = "{:,.0f}") -> Markup:
    """Plot named amounts as horizontal bars."""
    most, parts = max(values.values(), default=0) or 1, []
    for row, (name, value) in enumerate(values.items()):
        top, length = 6 + 22 * row, 210 * value / most
        parts += [
            _text(112, top + 13, name[:18], "end"),
            f'<rect x="118" y="{top}" width="{length:.1f}" height="17" fill="{COLOURS[0]}"/>',
            _text(123 + length, top + 13, form.format(value), "start"),
        ]
    return _figure(title, parts, height=10 + 22 * len(values))


def intervals(title: str, rows: Mapping[str, tuple[float, float, float, float | None]]) -> Markup:
    """Plot (value, low, high, the paper's value) for each name, on one axis."""
    span = _around([value for row in rows.values() for value in row if value is not None])
    x, height, parts = _scale(span, 400, 800), 36 + 20 * len(rows), []
    for tick in _ticks(span):
        parts += [_rule(x(tick), 0, x(tick), height - 24), _text(x(tick), height - 8, f"{tick:g}")]
    for row, (name, (value, low, high, paper)) in enumerate(rows.items()):
        at = 14 + 20 * row
        parts += [
            _text(390, at + 4, name[-62:], "end"),
            f'<path d="M{x(low):.1f} {at}H{x(high):.1f}" stroke="{COLOURS[0]}" stroke-width="2"/>',
            f'<circle cx="{x(value):.1f}" cy="{at}" r="3.5" fill="{COLOURS[0]}"/>',
        ]
        if paper is not None:
            mark = f'x="{x(paper) - 1:.1f}" y="{at - 6}" width="3" height="12"'
            parts.append(f'<rect {mark} fill="{COLOURS[1]}"/>')
    legend = ["Here", "The paper"] if any(row[3] is not None for row in rows.values()) else []
    return _figure(title, parts, width=830, height=height, legend=legend)


def _around(values: Sequence[float]) -> tuple[float, float]:
    margin = max((max(values) - min(values)) * 0.06, 1e-3)
    return min(values) - margin, max(values) + margin


def _scale(span: tuple[float, float], start: float, end: float) -> Scale:
    return lambda value: start + (end - start) * (value - span[0]) / (span[1] - span[0])


def _ticks(span: tuple[float, float]) -> list[float]:
    rough = (span[1] - span[0]) / 6
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
    steps = np.arange(math.ceil(span[0] / step), math.floor(span[1] / step) + 1)
    return [round(float(count * step), 10) for count in steps]


def _frame(
    across: tuple[float, float],
    up: tuple[float, float],
    x_name: str,
    y_name: str,
    log: bool = False,
) -> tuple[Scale, Scale, list[str]]:
    floor, right = _HEIGHT - _BOTTOM, _WIDTH - _EDGE
    x, y = _scale(across, _LEFT, right), _scale(up, floor, _EDGE)
    parts = [_text((_LEFT + right) / 2, _HEIGHT - 6, x_name)]
    parts.append(f'<g transform="rotate(-90)">{_text(-floor / 2, 12, y_name)}</g>')
    for tick in range(int(across[0]), int(across[1]) + 1) if log else _ticks(across):
        label = f"{10.0**tick if log else tick:g}"
        parts += [_rule(x(tick), _EDGE, x(tick), floor), _text(x(tick), floor + 16, label)]
    for tick in _ticks(up):
        parts += [
            _rule(_LEFT, y(tick), right, y(tick)),
            _text(_LEFT - 5, y(tick) + 4, f"{tick:g}", "end"),
        ]
    return x, y, parts


def _colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def _tip(name: str) -> str:
    return f"<title>{escape(name)}</title>"


def _rule(x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<path class="rule" d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}"/>'


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'


def _figure(
    title: str,
    parts: list[str],
    *,
    width: int = _WIDTH,
    height: int = _HEIGHT,
    legend: Sequence[str] = (),
) -> Markup:
    keys = "".join(
        f'<span><i style="background:{_colour(number)}"></i>{escape(name)}</span> '
        for number, name in enumerate(legend)
    )
    return Markup(
        f'<figure style="width:{width}px"><figcaption>{escape(title)}</figcaption>'
        f'<svg viewBox="0 0 {width} {height}" role="img" aria-label="{escape(title)}">'
        f'{"".join(parts)}</svg><p class="legend">{keys}</p></figure>'
    )
