"""Drawing training rows from the corpus."""

import numpy as np
import pandas as pd

from comity.examples import Examples
from settings import LABELS


def jigsaw_sample(corpus: pd.DataFrame, clean: int, rng: np.random.Generator) -> pd.DataFrame:
    """Return every labelled Jigsaw row and about `clean` others, the suspect ones first.

    Weights undo most of the sampling; their cap keeps one easy row from swaying a batch.
    """
    rows = corpus.query("source == 'jigsaw' and split == 'train'")
    labelled = rows.get("labelled", rows[LABELS].max(axis=1) >= 0.5).astype(bool)
    odds = rows.suspicion**0.7 * ~labelled
    chance = (odds * clean / odds.sum()).clip(upper=1).mask(labelled, 1)
    rows = rows.assign(text=rows.window, weight=(1 / chance).clip(upper=4))
    return rows[rng.random(len(rows)) < chance]


def as_examples(rows: pd.DataFrame) -> Examples:
    spans = [None if s is None or isinstance(s, float) else list(s) for s in rows.spans]
    targets = rows[LABELS].to_numpy(np.float32, copy=True)
    weights = rows.weight.fillna(1).to_numpy(np.float32, copy=True)
    return Examples(rows.text.tolist(), tuple(LABELS), targets, weights, spans)
