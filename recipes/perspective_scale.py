"""Fitting the maps from a model's probabilities to the scale that Perspective has had since 2022.

A map matches quantiles, so that a caller's threshold flags the share of comments that it did with
Perspective. `benchmarks/perspective.py` reports on the rows that are held out.
"""

import zlib
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from comity.scoring.pipeline import Pipeline
from comity.server.perspective.attributes import LABELS

Points = dict[str, list[float]]

USUAL_THRESHOLD = 0.7
"""Where Perspective advises its callers to start flagging."""
_THEIRS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, USUAL_THRESHOLD, 0.8, 0.9, 0.95)
_FEWEST_ROWS = 10
"""A point needs this many rows above it, or it would follow their noise."""
_ALWAYS_FLAGGED = {"threat": 0.7, "identity_hate": 0.5}
"""The rows hold few threats and no hate, so they cannot say that these probabilities must pass."""
_STEEPEST = 3
"""A score needs a probability of at least its cube. Below that a rare label's ranks are mostly
noise, and "I will see you tomorrow" outranks most comments as a threat."""


def perspective_maps(model: Pipeline, data: Path) -> dict[str, Points]:
    """Return a manifest's `perspective`, for a model whose calibration is final."""
    rows = scored_rows(data).query("not held_out")
    texts, labels = rows.text.tolist(), model.manifest.labels
    batches = [model.probabilities(texts[at : at + 500]) for at in range(0, len(texts), 500)]
    ours = pd.DataFrame(np.concatenate(batches), rows.index, labels)
    return {
        label: fit_map(ours[label], rows[label], _ALWAYS_FLAGGED.get(label, 1.0))
        for label in labels
    }


def scored_rows(data: Path) -> pd.DataFrame:
    """Return `text`, Perspective's score for each label (NaN if absent), and `held_out`."""
    rows = pd.read_parquet(data / "perspective_recent.parquet").rename(columns=LABELS)
    return rows.assign(held_out=[zlib.crc32(text.encode()) % 3 == 0 for text in rows.text])


def fit_map(ours: ArrayLike, theirs: ArrayLike, always_flagged: float = 1.0) -> Points:
    """Return the points of a rising map, from the two scores of the same comments."""
    both = np.array([ours, theirs], float)
    probabilities, scores = both[:, ~np.isnan(both[1])]

    def matching(score: float) -> float:
        return max(float(np.quantile(probabilities, (scores < score).mean())), score**_STEEPEST)

    flagged = min(matching(USUAL_THRESHOLD), always_flagged)
    points = {0.0: 0.0, 1.0: 1.0}
    for score in _THEIRS:
        probability = flagged if score == USUAL_THRESHOLD else matching(score)
        in_order = score > USUAL_THRESHOLD or probability < flagged
        if score == USUAL_THRESHOLD or (in_order and (scores >= score).sum() >= _FEWEST_ROWS):
            points.setdefault(float(f"{probability:.4g}"), score)
    return {"ours": sorted(points), "theirs": sorted(points.values())}
