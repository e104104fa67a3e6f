"""What each threshold would do to one label's rows."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from comity.metrics.curves import Array, Curve
from comity.reports import plots

ROUND_THRESHOLDS = (0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


@dataclass(frozen=True)
class ByThreshold:
    """A plot, and a table whose rows name, under `uses`, what their threshold is now used for."""

    plot: Markup
    rows: list[dict[str, object]]


def by_threshold(curve: Curve, in_use: Mapping[str, float]) -> ByThreshold:
    """Describe a curve at round thresholds, and at those in use, such as {"review": 0.3}."""
    listed = sorted({*ROUND_THRESHOLDS, *in_use.values()})
    rows: list[dict[str, object]] = [
        {
            "threshold": threshold,
            "uses": [use for use, value in in_use.items() if value == threshold],
            "precision": curve.precision[at] if at else math.nan,
            "recall": curve.recall[at],
            "f1": curve.f1[at],
            "fp": curve.alarms[at],
            "fn": curve.hits[-1] - curve.hits[at],
        }
        for threshold, at in zip(listed, _places(curve, np.array(listed)), strict=True)
    ]
    fine = np.linspace(0, 1, 201)
    at = _places(curve, fine)
    series = {
        "Precision": (fine[at > 0], curve.precision[at[at > 0]]),
        "Recall": (fine, curve.recall[at]),
    }
    return ByThreshold(plots.lines("By threshold", series, "Threshold", "Share", in_use), rows)


def _places(curve: Curve, thresholds: Array) -> Array:
    """Return the curve's point for each threshold: that of the lowest score at or over it."""
    return np.searchsorted(-curve.thresholds, -thresholds, side="right") - 1
