import numpy as np
import pandas as pd
import pytest

from comity.scoring.storage.folder import load_pipeline, locate
from comity.server.perspective.attributes import LABELS
from recipes.perspective_scale import fit_map, perspective_maps, scored_rows
from samples import labelled_rows


def mapped(points, probabilities):
    return np.interp(probabilities, points["ours"], points["theirs"])


def test_a_threshold_flags_the_share_that_it_did():
    theirs = np.random.default_rng(0).beta(1, 2, 4000)
    ours = theirs**2
    points = fit_map([*ours, 1.0], [*theirs, np.nan])
    assert mapped(points, ours) == pytest.approx(theirs, abs=0.04)
    assert (mapped(points, ours) >= 0.7).mean() == pytest.approx((theirs >= 0.7).mean(), abs=0.002)


def test_a_tiny_probability_never_becomes_a_high_score():
    theirs = np.linspace(0, 1, 500)
    assert mapped(fit_map(theirs / 1000, theirs), 0.001) <= 0.1


def test_a_label_without_high_rows_still_passes_when_likely():
    points = fit_map(np.linspace(0, 0.9, 500), np.linspace(0, 0.55, 500), always_flagged=0.5)
    assert mapped(points, 0.5) == 0.7 and (np.diff([*points.values()]) > 0).all()


def test_held_out_rows_have_no_part_in_the_maps(tmp_path):
    texts = [row["text"] for row in labelled_rows(120, seed=0)]
    attributes = [name for name in LABELS if name != "OBSCENE"]
    rows = pd.DataFrame({"text": texts} | dict.fromkeys(attributes, np.linspace(0, 1, 120)))
    model, path = load_pipeline(locate("fast")), tmp_path / "perspective_recent.parquet"
    rows.to_parquet(path)
    maps, held_out = perspective_maps(model, tmp_path), scored_rows(tmp_path).held_out
    rows.loc[held_out, attributes] = 1.0
    rows.to_parquet(path)
    assert held_out.any() and perspective_maps(model, tmp_path) == maps
