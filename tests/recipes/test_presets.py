import numpy as np
import pandas as pd
import pytest

from comity.scoring.arrays import sigmoid
from recipes.presets import fit_presets, kinds_of
from recipes.settings import LABELS


def community(source, count, shift):
    """Return rows, of which every other one insults and half swear, and noisy scores for them."""
    rng = np.random.default_rng(count)
    insults = np.arange(count) % 2
    texts = np.where(np.arange(count) % 4 < 2, "damn", "well")
    rows = pd.DataFrame({"source": source, "text": texts, "toxic": insults, "insult": insults})
    logits = rng.normal(shift, size=(count, len(LABELS))) - 6
    logits[:, [0, 4]] += 3 + 4 * insults[:, None]
    return rows.reindex(columns=["source", "text", *LABELS]), sigmoid(logits)


def test_the_presets_meet_their_aims_with_each_community_counted_equally():
    (large, first), (small, second) = community("a", 4000, 0), community("b", 400, 0.8)
    rows, scores = pd.concat([large, small]), np.concatenate([first, second])
    presets, kinds = fit_presets(rows, scores, [0.5] * len(LABELS)), kinds_of(rows)
    assert kinds.harmless[len(large) :].sum() == pytest.approx(0.5)

    def reached(table):
        return np.any([scores[:, LABELS.index(label)] >= table[label] for label in table], axis=0)

    held, blocked = map(reached, presets["default"].values())
    assert kinds.abuse @ held >= 0.72 and 0.1 < kinds.harmless @ held <= 0.15
    assert kinds.harmless @ blocked <= 0.01 < kinds.abuse @ blocked
    assert (reached(presets["strict"]["review"]) >= held).all()
    stopped = reached(presets["allow-swearing"]["review"])
    assert kinds.swearing_at_someone @ stopped >= 0.8 and kinds.other_swearing @ stopped <= 0.12
