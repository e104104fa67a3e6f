"""How far one model is ahead of another on the same rows, and how much of that is chance."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from comity.examples import Examples
from comity.metrics.bootstrap import interval, resampled_weights
from comity.metrics.curves import Array, defined_mean, rankings, ratio
from comity.metrics.summary import confusion

Scored = tuple[Array, Mapping[str, float]]
"""A model's scores, whose columns follow the rows' labels, and its thresholds."""


@dataclass(frozen=True)
class Difference:
    """The second model's figure less the first's, with a paired bootstrap's 95% interval."""

    difference: float
    low: float
    high: float


@dataclass(frozen=True)
class Comparison:
    """The differences in `auc` and `f1`, for each label and for their means."""

    labels: dict[str, dict[str, Difference]]
    macro: dict[str, Difference]


def compare(rows: Examples, first: Scored, second: Scored) -> Comparison:
    gaps = _resampled(rows, *second) - _resampled(rows, *first)
    *labels, macro = (
        {
            name: Difference(float(gap[0]), *interval(gap[1:]))
            for name, gap in zip(("auc", "f1"), figures, strict=True)
        }
        for figures in gaps.T
    )
    return Comparison(dict(zip(rows.labels, labels, strict=True)), macro)


def _resampled(rows: Examples, scores: Array, thresholds: Mapping[str, float]) -> Array:
    """Return (the rows as they are and then each resample, AUC and F1, each label and the mean)."""
    ranked = rankings(rows.targets, scores)
    cells = np.array(confusion(rows, scores, thresholds)[:3], np.float64)

    def figures(weights: Array) -> list[list[float]]:
        tp, fp, fn = weights @ cells
        aucs = [ranking.curve(weights).auc for ranking in ranked]
        f1s = np.where(tp + fn > 0, ratio(2 * tp, 2 * tp + fp + fn), np.nan).tolist()
        return [[*each, defined_mean(each)] for each in (aucs, f1s)]

    return np.array([figures(rows.weights), *map(figures, resampled_weights(rows.weights))])
