"""Every metric of a model on labelled rows."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from comity.examples import Examples
from comity.metrics.calibration import calibration_error
from comity.metrics.curves import POSITIVE, Array, curves, defined_mean, ratio

Figures = dict[str, float]
COUNTS = ("tp", "fp", "fn", "tn")


@dataclass(frozen=True)
class Summary:
    """Figures for each label, their means (`macro`), and those of all labels pooled (`micro`).

    `accuracy_of_nothing` is what flagging no row would get. `exact_match` is the share of rows
    with every label right. A figure that the rows cannot give is NaN, and a label with no
    positive row is left out of the means.
    """

    rows: int
    labels: dict[str, Figures]
    macro: Figures
    micro: Figures
    exact_match: float
    exact_match_of_nothing: float


def summarise(rows: Examples, scores: Array, thresholds: Mapping[str, float]) -> Summary:
    """Measure scores, whose columns follow `rows.labels`."""
    tp, fp, fn, tn = cells = confusion(rows, scores, thresholds)
    known, weights = tp | fp | fn | tn, rows.weights.astype(np.float64)
    counts = np.array([weights @ cell for cell in cells])
    labels = {}
    for column, curve in enumerate(curves(rows.targets, scores, weights)):
        error = calibration_error(rows.targets[:, column], scores[:, column], weights)
        labels[rows.labels[column]] = {
            "auc": curve.auc,
            "average_precision": curve.average_precision,
            **_from_counts(*counts[:, column]),
            "calibration_error": error,
            "threshold": thresholds[rows.labels[column]],
        }
    averaged = [name for name in labels[rows.labels[0]] if name not in (*COUNTS, "threshold")]
    present = [figures for figures in labels.values() if figures["tp"] + figures["fn"]]
    scored = weights * known.any(axis=1)
    return Summary(
        rows=int(known.any(axis=1).sum()),
        labels=labels,
        macro={name: defined_mean(each[name] for each in present) for name in averaged},
        micro=_from_counts(*counts.sum(axis=1)),
        exact_match=float(ratio(scored @ ~(fp | fn).any(axis=1), scored.sum())),
        exact_match_of_nothing=float(ratio(scored @ ~(tp | fn).any(axis=1), scored.sum())),
    )


def confusion(rows: Examples, scores: Array, thresholds: Mapping[str, float]) -> list[Array]:
    """Return a mask (rows, labels) for each of `COUNTS`. An unknown label is in none."""
    positive, negative = rows.targets >= POSITIVE, rows.targets < POSITIVE
    fired = scores >= np.array([thresholds[label] for label in rows.labels])
    return [positive & fired, negative & fired, positive & ~fired, negative & ~fired]


def _from_counts(tp: float, fp: float, fn: float, tn: float) -> Figures:
    total = tp + fp + fn + tn
    shares = {
        "precision": (tp, tp + fp),
        "recall": (tp, tp + fn),
        "f1": (2 * tp, 2 * tp + fp + fn),
        "mcc": (tp * tn - fp * fn, math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))),
        "accuracy": (tp + tn, total),
        "accuracy_of_nothing": (tn + fp, total),
    }
    figures = {name: float(ratio(*pair)) if total else math.nan for name, pair in shares.items()}
    if not tp + fn:
        figures |= dict.fromkeys(("precision", "recall", "f1", "mcc"), math.nan)
    return figures | dict(zip(COUNTS, map(float, (tp, fp, fn, tn)), strict=True))
