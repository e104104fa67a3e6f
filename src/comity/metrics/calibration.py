"""Making scores mean what they say, and measuring whether they do."""

import math

import numpy as np

from comity.metrics.curves import Array

_PRIOR = 1.0  # Pulls towards no change, so that a handful of rows cannot make a wild fit.
_LEAST_SLOPE = 0.05


def fit_sigmoid(truth: Array, logits: Array, weights: Array) -> tuple[float, float]:
    """Return the slope and intercept that best turn logits into probabilities (Platt scaling)."""
    known = ~np.isnan(truth) & np.isfinite(logits)
    inputs = np.stack([logits[known], np.ones(known.sum())], axis=1)
    truth, weights = truth[known], weights[known] / weights.mean()
    unchanged = np.array([1.0, 0.0])

    def loss(fit: Array) -> float:
        guesses = inputs @ fit
        misfit = weights @ (np.logaddexp(0, guesses) - truth * guesses)
        return float(misfit + _PRIOR * ((fit - unchanged) ** 2).sum() / 2)

    fit = unchanged
    for _ in range(30):
        chances = np.exp(-np.logaddexp(0, -(inputs @ fit)))
        gradient = inputs.T @ (weights * (chances - truth)) + _PRIOR * (fit - unchanged)
        curvature = (inputs.T * (weights * chances * (1 - chances))) @ inputs + _PRIOR * np.eye(2)
        step = np.linalg.solve(curvature, gradient)
        tries = (fit - step / 2**halvings for halvings in range(8))
        fit = min([fit, *(np.maximum(guess, [_LEAST_SLOPE, -np.inf]) for guess in tries)], key=loss)
    return float(fit[0]), float(fit[1])


def calibration_error(truth: Array, scores: Array, weights: Array, bins: int = 10) -> float:
    """Return the expected calibration error over bins of equal width."""
    known = ~np.isnan(truth)
    if not weights[known].sum():
        return math.nan
    places = np.minimum(scores[known] * bins, bins - 1).astype(np.intp)
    gaps = np.bincount(places, (weights * (scores - truth))[known])
    return float(np.abs(gaps).sum() / weights[known].sum())
