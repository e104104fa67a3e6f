"""A GRU that knows only Jigsaw. It says how Jigsaw's raters would grade other sources' rows."""

from functools import cache

import numpy as np
import pandas as pd
import torch
from scipy.special import expit, logit

from comity.training.loop import predict
from mending import lexicon_reader
from mixture import VEILED
from recurrent import trained_on_jigsaw, untrained
from settings import LABELS, WORK


@cache
def _trained() -> torch.nn.Module:
    network = untrained(0, 0.25)
    network.load_state_dict(torch.load(WORK / "guide.pt"))
    network.table = network.table.folded()
    return network


def graded(rows: pd.DataFrame, no: float, yes: float) -> pd.DataFrame:
    """Replace flat labels by the guide's score, held below the logit `no` or above `yes`.

    A flat 0 or 1 on a mild case would drag many of Jigsaw's rows with it.
    """
    flat = rows[LABELS].isin([0, np.float32(VEILED), 1])
    flat[rows.source == "frames"] = rows[LABELS].notna()
    some, reader = rows[flat.any(axis=1)], lexicon_reader()
    logits = predict(_trained(), reader, list(map(reader.speller.mend, some.text)))
    labels = logit(some[LABELS].to_numpy())
    bounded = np.where(
        labels > 0,
        np.maximum(logits, np.minimum(labels, yes)),
        np.minimum(logits, np.maximum(labels, no)),
    )
    return rows.assign(**rows[LABELS].mask(flat, pd.DataFrame(expit(bounded), some.index, LABELS)))


if __name__ == "__main__":
    trained_on_jigsaw("guide", 0)
