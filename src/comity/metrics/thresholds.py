"""Choosing a label's threshold."""

import numpy as np

from comity.metrics.curves import Curve

_NEAR_BEST = 0.98


def for_f1(curve: Curve) -> float:
    """Return the middle of the thresholds with nearly the best F1; the very best is mostly luck."""
    if not curve.defined:
        return 0.5
    f1 = curve.f1
    good = np.flatnonzero(f1 >= _NEAR_BEST * f1.max())
    return _just_under(curve, int(good[len(good) // 2]))


def for_precision(curve: Curve, wanted: float) -> float | None:
    """Return the threshold that finds the most at the wanted precision, if any reaches it."""
    enough = np.flatnonzero((curve.precision >= wanted) & (curve.thresholds > 0))
    return _just_under(curve, int(enough[curve.hits[enough].argmax()])) if enough.size else None


def for_recall(curve: Curve, wanted: float) -> float | None:
    """Return the highest threshold with the wanted recall, if any reaches it."""
    enough = np.flatnonzero((curve.recall >= wanted) & (curve.thresholds > 0))
    return _just_under(curve, int(enough[0])) if enough.size else None


def _just_under(curve: Curve, place: int) -> float:
    """Return a short number between a score and the next one down, which flags the same rows."""
    upper, lower = np.append(curve.thresholds, 0)[place : place + 2].tolist()
    middle = max((upper + lower) / 2, 1e-30)
    short = (float(f"{middle:.{digits}g}") for digits in range(2, 12))
    return next((number for number in short if lower < number < upper), middle)
