"""How much of an AUC is chance."""

import numpy as np

from comity.metrics.curves import Array, defined_mean, rankings

RESAMPLES = 500


def resampled_aucs(targets: Array, scores: Array, weights: Array) -> Array:
    """Return the mean AUC on each resample of the rows.

    Every call draws the same resamples, so the difference of two results is a paired bootstrap.
    """
    ranked, rng, rows = rankings(targets, scores), np.random.default_rng(0), len(weights)
    aucs = []
    for _ in range(RESAMPLES):
        drawn = weights * np.bincount(rng.integers(rows, size=rows), minlength=rows)
        aucs.append(defined_mean(ranking.curve(drawn).auc for ranking in ranked))
    return np.array(aucs)


def interval(resampled: Array) -> tuple[float, float]:
    """Return the middle 95% of resampled figures."""
    low, high = np.nanquantile(resampled, [0.025, 0.975])
    return float(low), float(high)
