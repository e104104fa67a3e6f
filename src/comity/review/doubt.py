"""Guessing which comments a moderator's label would teach most about."""

import re
from collections.abc import Sequence

import numpy as np

from comity.metrics.calibration import fit_sigmoid
from comity.metrics.curves import Array

_WORD = re.compile(r"\w+")
_CHARACTERS = 1000  # Of each text: enough to tell what it is about.
_PENALTY = 0.25  # On a word's squared weight.
_STEPS = 30
_SUREST = 1e-4  # No probability comes nearer to 0 or 1.


class Learner:
    """A logistic regression on words that corrects the model's scores by the labels so far.

    It takes milliseconds to fit, so doubt follows the community's own words and standards during
    the review, even for a label that the model lacks.
    """

    def __init__(self, texts: Sequence[str], scores: Array) -> None:
        """Take the model's probabilities as (texts, labels), with NaN for a label that it lacks."""
        numbers: dict[str, int] = {}
        words = [
            [numbers.setdefault(word, len(numbers)) for word in _words(text)] for text in texts
        ]
        counts = np.array(list(map(len, words)))
        # A sparse (texts, words) matrix as three columns. Each of its rows has length 1.
        self._rows = np.repeat(np.arange(len(texts)), counts)
        self._words = np.array([word for row in words for word in row], np.intp)
        self._values = counts[self._rows] ** -0.5
        self._vocabulary = len(numbers)
        chances = np.nan_to_num(scores.astype(np.float64), nan=0.5).clip(_SUREST, 1 - _SUREST)
        self._logits = np.log(chances / (1 - chances))

    def doubt(self, targets: Array) -> Array:
        """Return how unsure each text's labels are, given (texts, labels) with NaN if unknown."""
        columns = zip(targets.T, self._logits.T, strict=True)
        chances = np.array([self._corrected(*pair) for pair in columns]).clip(_SUREST, 1 - _SUREST)
        return np.asarray(((chances * (1 - chances)) ** 2).sum(axis=0))

    def _corrected(self, truth: Array, logits: Array) -> Array:
        """Return one label's probability for every text."""
        known = ~np.isnan(truth)
        slope, intercept = fit_sigmoid(truth, logits, np.ones(len(truth)))
        offsets = slope * logits + intercept
        cells = known[self._rows]
        rows = (np.cumsum(known) - 1)[self._rows[cells]]
        seen, words = np.unique(self._words[cells], return_inverse=True)
        values, fitted = self._values[cells], np.zeros(len(seen))
        # An upper bound on the loss's curvature, so that no step overshoots.
        curvature = np.bincount(words, values * np.bincount(rows, values)[rows]) / 4 + _PENALTY
        known_truth, known_offsets = truth[known], offsets[known]
        for _ in range(_STEPS):
            shifts = np.bincount(rows, values * fitted[words], len(known_truth))
            errors = known_truth - _sigmoid(known_offsets + shifts)
            fitted += (np.bincount(words, values * errors[rows]) - _PENALTY * fitted) / curvature
        by_word = np.zeros(self._vocabulary)
        by_word[seen] = fitted
        shifts = np.bincount(self._rows, self._values * by_word[self._words], len(truth))
        return _sigmoid(offsets + shifts)


def _words(text: str) -> dict[str, None]:
    return dict.fromkeys(_WORD.findall(text[:_CHARACTERS].casefold()))


def _sigmoid(logits: Array) -> Array:
    return np.asarray(np.exp(-np.logaddexp(0, -logits)))
