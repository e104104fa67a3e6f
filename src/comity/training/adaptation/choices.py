"""What cross-validation settles: which correction to keep, and where it draws the line."""

import numpy as np

from comity.examples import Examples
from comity.metrics.curves import POSITIVE, Array, Ranking, curves, defined_mean
from comity.metrics.thresholds import for_f1
from comity.scoring.arrays import Floats, Mask, logit
from comity.scoring.classifier import Classifier
from comity.training.adaptation.learning import USUAL_CUT, tempered

_TRUSTED_POSITIVES = 20  # With this many, the rows' own best cut counts as much as the usual one.
_MOST_NEW_ALARMS = 0.03  # As a share of the harmless rows.


def best_candidate(rows: Examples, held_out: Floats) -> int:
    """Return which of the held-out scores (candidates, rows, labels) rank the rows best."""
    weights = tempered(rows.weights)
    ratings = [
        defined_mean(curve.average_precision for curve in curves(rows.targets, scores, weights))
        for scores in held_out
    ]
    return int(np.argmax(np.nan_to_num(ratings)))


def bias_shifts(
    model: Classifier, rows: Examples, before: Floats, held_out: Floats, supported: Mask
) -> Array:
    """Return, for each of the rows' labels, the shift that puts its best F1 at its threshold.

    It stops short where that would raise false alarms much in the model's own languages: a model
    that is merely stricter is stricter on every other community that writes alike.
    """
    shifts = []
    for label, truth, scores in zip(rows.labels, rows.targets.T, held_out.T, strict=True):
        curve = Ranking(truth, scores).curve(rows.weights)
        threshold = model.thresholds.get(label, USUAL_CUT)
        best = for_f1(curve) if curve.defined else threshold
        lowest = 0.0
        if label in model.labels:
            harmless = rows.weights * (truth < POSITIVE)
            alarms = harmless @ (supported & (before[:, model.labels.index(label)] >= threshold))
            allowed = alarms + _MOST_NEW_ALARMS * harmless.sum()
            known = Ranking(truth, scores).curve(rows.weights * supported)
            lowest = known.thresholds[known.alarms > allowed].max(initial=0)
        to_best, to_lowest = logit(np.array([threshold])) - logit(np.array([best, lowest]))
        positives = (truth >= POSITIVE).sum()
        trust = positives / (positives + _TRUSTED_POSITIVES)
        shifts.append(max(min(trust * min(to_best, 2), to_lowest), -2))
    return np.array(shifts)
