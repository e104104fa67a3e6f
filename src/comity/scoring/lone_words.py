"""Blaming the words that are abusive even alone, in any script, for a network that names none."""

import re
from itertools import compress

import numpy as np

from comity.scoring.arrays import Floats
from comity.scoring.pipeline import Pipeline
from comity.scoring.text.any_script import UNSPACED, WORD

_RUN = re.compile(f"{UNSPACED}+")
_LEAST_SCORE = 0.5  # A scrap of text scores less surely than a comment.
_UNSPACED_WORD_SIZES = (2, 3, 4)


def abusive_alone(model: Pipeline, thresholds: Floats, window: str) -> list[tuple[int, int]]:
    """Return the (start, end) of such words in a prepared window.

    Chinese and Japanese have no spaces, so every short stretch is tried, the shortest first.
    """
    free = np.ones(len(window), np.bool_)
    runs = [run.span() for run in _RUN.finditer(window)]
    rounds = [[word.span() for word in WORD.finditer(window)]] + [
        [
            (at, min(at + size, end))
            for start, end in runs
            for at in range(start, max(end - size, start) + 1)
        ]
        for size in _UNSPACED_WORD_SIZES
    ]
    flagging = model.manifest.thresholds[: len(thresholds)]
    floors, blamed = np.maximum(thresholds, flagging).clip(_LEAST_SCORE), []
    for candidates in rounds:
        spans = [(start, end) for start, end in candidates if free[start:end].all()]
        scores = model.calibrate(model.logits([window[start:end] for start, end in spans]))
        for start, end in compress(spans, (scores >= floors).any(axis=1)):
            free[start:end] = False
            blamed.append((start, end))
    return blamed
