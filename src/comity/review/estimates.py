"""What each threshold would do to the whole input, estimated from weighted labels."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from comity.metrics.curves import POSITIVE, Array

LEAST_OF_EACH = 15
"""No threshold is suggested from fewer positive, or fewer negative, labels."""
BLOCK_PRECISION = 0.8
"""A threshold may block only if its precision's whole interval is at or over this."""
_RESAMPLES = 2000
_HEAVY = 0.9  # The quantile of weights that stands for a row which the draws may have missed.


@dataclass(frozen=True)
class Share:
    """An estimate, and its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Estimate:
    """The figures of one threshold. Those that the labels cannot give are None."""

    threshold: float
    precision: Share | None
    recall: Share | None

    @property
    def f1(self) -> float:
        if not (self.precision and self.recall and self.recall.value):
            return 0.0
        return 2 / (1 / self.precision.value + 1 / self.recall.value)


def estimates(
    truth: Array, scores: Array, weights: Array, thresholds: Iterable[float]
) -> list[Estimate]:
    """Return one label's precision and recall at each threshold.

    The intervals are a Bayesian bootstrap that allows, at either end, for one more row of the
    kind that would move that end. A plain bootstrap is sure of a recall of 1 until it has seen a
    miss. With equal weights these are Clopper and Pearson's intervals.
    """
    known = ~np.isnan(truth)
    positive, scores, weights = truth[known] >= POSITIVE, scores[known], weights[known]
    chance = np.random.default_rng(0).standard_exponential((len(weights) + 1, _RESAMPLES))

    def unseen(among: Array) -> Array:
        like = weights[among] if among.any() else weights
        return np.asarray(np.quantile(like, _HEAVY) * chance[-1])

    def share(hits: Array, errors: Array, flagged: Array, beside_errors: Array) -> Share | None:
        if not (hits | errors).any():
            return None
        good, bad = ((weights * rows) @ chance[:-1] for rows in (hits, errors))
        more_good, more_bad = good + unseen(flagged), bad + unseen(beside_errors)
        return Share(
            float(weights[hits].sum() / weights[hits | errors].sum()),
            float(np.quantile(good / (good + more_bad), 0.025)),
            float(np.quantile(more_good / (more_good + bad), 0.975)),
        )

    def at(threshold: float) -> Estimate:
        flagged = scores.astype(np.float64) >= threshold
        hits = flagged & positive
        precision = share(hits, flagged & ~positive, flagged, flagged)
        return Estimate(threshold, precision, share(hits, ~flagged & positive, flagged, ~flagged))

    return list(map(at, thresholds))


def suggested(truth: Array, table: list[Estimate]) -> dict[str, float] | None:
    """Return the thresholds to review and to block from, or None if the labels are too few.

    Review has the best F1. Block is the lowest from there that is surely precise, if any is.
    """
    if min((truth >= POSITIVE).sum(), (truth < POSITIVE).sum()) < LEAST_OF_EACH:
        return None
    review = max(table, key=lambda row: row.f1).threshold
    for row in table:
        if row.threshold >= review and row.precision and row.precision.low >= BLOCK_PRECISION:
            return {"review": review, "block": row.threshold}
    return {"review": review}
