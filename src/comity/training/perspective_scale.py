"""Carrying a model's maps to Perspective's scale over to a model that was adapted from it."""

import numpy as np

from comity.examples import Examples
from comity.scoring.arrays import Floats, sigmoid
from comity.scoring.pipeline import Pipeline
from comity.training.calibrate import logits_of

_MOST_ROWS = 1000
_LEAST_RATIO = 0.1


def inherited_maps(
    start: Pipeline, adapted: Pipeline, rows: Examples
) -> dict[str, dict[str, list[float]]]:
    """Return a map for each label that had one, moved so that harmless rows score as before.

    A map is steep near 0, where a model that was calibrated on few rows is less sure. So its points
    under one half are drawn up by the ratio of the two models' log-odds for a typical harmless row.
    """
    maps = {k: v for k, v in start.manifest.perspective.items() if k in rows.labels}
    if not maps:
        return {}
    texts, targets = rows.texts[:_MOST_ROWS], rows.targets[:_MOST_ROWS]
    before, after = (model.calibrate(logits_of(model, texts)) for model in (start, adapted))
    for label, points in maps.items():
        column = rows.labels.index(label)
        if (harmless := targets[:, column] < 0.5).any():
            old = _log_odds(np.median(before[harmless, start.manifest.labels.index(label)]))
            new = _log_odds(np.median(after[harmless, column]))
            ratio = np.clip(new / old, _LEAST_RATIO, 1) if old < 0 else 1
            ours = [
                float(sigmoid(ratio * _log_odds(each))) if 0 < each < 0.5 else each
                for each in points["ours"]
            ]
            maps[label] = points | {"ours": ours}
    return maps


def _log_odds(probability: float | np.float32) -> Floats:
    clipped = np.clip(probability, 1e-7, 1 - 1e-7)
    return np.asarray(np.log(clipped / (1 - clipped)), np.float32)
