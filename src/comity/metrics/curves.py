"""How well scores rank one label's rows, at every threshold."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

POSITIVE = 0.5
"""A fractional label counts as positive from here."""


@dataclass(frozen=True)
class Curve:
    """The weight of positive (`hits`) and negative (`alarms`) rows at or over each threshold.

    Thresholds fall from infinity, where nothing is flagged.
    """

    thresholds: Array
    hits: Array
    alarms: Array

    @property
    def defined(self) -> bool:
        """Whether there are rows of both kinds."""
        return bool(self.hits[-1] > 0 and self.alarms[-1] > 0)

    @property
    def recall(self) -> Array:
        return ratio(self.hits, self.hits[-1])

    @property
    def fallout(self) -> Array:
        return ratio(self.alarms, self.alarms[-1])

    @property
    def precision(self) -> Array:
        return ratio(self.hits, self.hits + self.alarms)

    @property
    def f1(self) -> Array:
        return ratio(2 * self.hits, self.hits + self.alarms + self.hits[-1])

    @property
    def auc(self) -> float:
        return float(np.trapezoid(self.recall, self.fallout)) if self.defined else math.nan

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.recall) @ self.precision[1:]) if self.hits[-1] else math.nan


class Ranking:
    """One label's rows in order of score, less those whose truth is unknown."""

    def __init__(self, truth: Array, scores: Array) -> None:
        known = np.flatnonzero(~np.isnan(truth))
        self._order = known[np.argsort(-scores[known], kind="stable")]
        self._positive = truth[self._order] >= POSITIVE
        ordered = scores[self._order].astype(np.float64)
        self._ends = np.flatnonzero(ordered != np.append(ordered[1:], np.nan))
        self._thresholds = np.append(np.inf, ordered[self._ends])

    def curve(self, weights: Array) -> Curve:
        ordered = weights[self._order].astype(np.float64)
        hits, alarms = (
            np.append(0, np.cumsum(ordered * side)[self._ends])
            for side in (self._positive, ~self._positive)
        )
        return Curve(self._thresholds, hits, alarms)


def ratio(top: Any, bottom: Any) -> Array:
    """Divide, with 0 where the divisor is."""
    return np.asarray(top / np.where(bottom == 0, np.inf, bottom))


def rankings(targets: Array, scores: Array) -> list[Ranking]:
    """Return a ranking for each column of (rows, labels)."""
    return [Ranking(*pair) for pair in zip(targets.T, scores.T, strict=True)]


def curves(targets: Array, scores: Array, weights: Array) -> list[Curve]:
    """Return a curve for each column of (rows, labels)."""
    return [ranking.curve(weights) for ranking in rankings(targets, scores)]


def defined_mean(values: Any) -> float:
    """Return the mean of the values that are not NaN; NaN if there are none."""
    defined = [value for value in values if not math.isnan(value)]
    return float(sum(defined) / len(defined)) if defined else math.nan


def mean_auc(targets: Array, scores: Array, weights: Array) -> float:
    return defined_mean(curve.auc for curve in curves(targets, scores, weights))
