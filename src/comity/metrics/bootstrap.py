"""How much of a figure is chance."""

import math
from collections.abc import Iterator

import numpy as np

from comity.metrics.curves import Array, defined_mean, rankings

RESAMPLES = 500


def resampled_weights(weights: Array) -> Iterator[Array]:
    """Yield the rows' weights in each resample, in which a row may be drawn any number of times.

    Every call draws the same resamples, so the difference of two results is a paired bootstrap.
    """
    rng, rows = np.random.default_rng(0), len(weights)
    for _ in range(RESAMPLES):
        yield weights * np.bincount(rng.integers(rows, size=rows), minlength=rows)


def resampled_aucs(targets: Array, scores: Array, weights: Array) -> Array:
    """Return the mean AUC on each resample of the rows."""
    ranked = rankings(targets, scores)
    return np.array(
        [
            defined_mean(ranking.curve(drawn).auc for ranking in ranked)
            for drawn in resampled_weights(weights)
        ]
    )


def interval(resampled: Array) -> tuple[float, float]:
    """Return the middle 95% of resampled figures."""
    if np.isnan(resampled).all():
        return math.nan, math.nan
    low, high = np.nanquantile(resampled, [0.025, 0.975])
    return float(low), float(high)
