import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from comity.examples import Examples
from comity.metrics.bootstrap import interval, resampled_aucs
from comity.metrics.calibration import calibration_error, fit_sigmoid
from comity.metrics.comparison import compare
from comity.metrics.curves import Ranking, mean_auc
from comity.metrics.summary import summarise
from comity.metrics.thresholds import for_f1, for_precision, for_recall

seeds = st.integers(0, 10_000)


def drawn(seed, rows=80):
    rng = np.random.default_rng(seed)
    truth = (rng.random((rows, 2)) < 0.3).astype(np.float32)
    truth[:2] = [[0, 1], [1, 0]]
    scores = (0.3 * truth + 0.69 * rng.random((rows, 2)) + 0.01).round(2).astype(np.float32)
    return truth, scores, rng.uniform(0.5, 8, rows).astype(np.float32)


@given(seeds)
def test_every_figure_matches_scikit_learn(seed):
    truth, scores, weights = drawn(seed)
    summary = summarise(
        Examples([""] * 80, ("a", "b"), truth, weights), scores, {"a": 0.505, "b": 0.505}
    )
    fired, weighted = scores >= 0.505, {"sample_weight": weights}
    expected = {
        "auc": metrics.roc_auc_score(truth, scores, **weighted),
        "average_precision": metrics.average_precision_score(truth, scores, **weighted),
        "precision": metrics.precision_score(truth, fired, average="macro", **weighted),
        "recall": metrics.recall_score(truth, fired, average="macro", **weighted),
        "f1": metrics.f1_score(truth, fired, average="macro", **weighted),
    }
    assert {name: summary.macro[name] for name in expected} == pytest.approx(expected, abs=1e-5)
    first = truth[:, 0], fired[:, 0]
    assert [summary.micro["f1"], summary.exact_match, summary.labels["a"]["mcc"]] == pytest.approx(
        [
            metrics.f1_score(truth, fired, average="micro", **weighted),
            metrics.accuracy_score(truth, fired, **weighted),
            metrics.matthews_corrcoef(*first, **weighted),
        ],
        abs=1e-5,
    )
    counts = [summary.labels["a"][name] for name in ("tn", "fp", "fn", "tp")]
    assert counts == pytest.approx(metrics.confusion_matrix(*first, **weighted).ravel(), rel=1e-5)


def test_unknown_labels_are_left_out_and_an_undefined_auc_is_nan():
    truth = np.array([[1, 0], [0, 0], [np.nan, 0]], np.float32)
    scores = np.array([[0.9, 0.1], [0.2, 0.1], [1.0, 0.1]], np.float32)
    summary = summarise(
        Examples([""] * 3, ("a", "b"), truth, np.ones(3)), scores, {"a": 0.5, "b": 0.5}
    )
    assert summary.labels["a"]["fp"] == 0 and math.isnan(summary.labels["b"]["auc"])
    assert [summary.macro[name] for name in ("auc", "precision", "recall", "f1", "mcc")] == [1] * 5


@given(seeds, st.floats(0.1, 1))
def test_suggested_thresholds_deliver(seed, wanted):
    truth, scores, weights = drawn(seed)
    truth, scores = truth[:, 0], scores[:, 0].astype(float)
    curve = Ranking(truth, scores).curve(weights)
    for choose, measure in (
        (for_precision, metrics.precision_score),
        (for_recall, metrics.recall_score),
    ):
        if (threshold := choose(curve, wanted)) is not None:
            assert measure(truth, scores >= threshold, sample_weight=weights) >= wanted - 1e-5
    assert (
        metrics.f1_score(truth, scores >= for_f1(curve), sample_weight=weights)
        > 0.97 * curve.f1.max()
    )


def test_calibration_finds_the_true_curve():
    rng = np.random.default_rng(0)
    logits, weights = rng.normal(0, 4, 20_000), np.ones(20_000)
    chances = 1 / (1 + np.exp(-(0.5 * logits - 1)))
    truth = (rng.random(20_000) < chances).astype(float)
    assert fit_sigmoid(truth, logits, weights) == pytest.approx((0.5, -1), abs=0.06)
    assert (
        calibration_error(truth, chances, weights)
        < 0.015
        < calibration_error(truth, chances**2, weights)
    )


def test_the_bootstrap_is_paired():
    truth, scores, weights = drawn(0, rows=300)
    resampled = resampled_aucs(truth, scores, weights)
    low, high = interval(resampled)
    assert low < mean_auc(truth, scores, weights) < high
    assert interval(resampled - resampled_aucs(truth, scores**2, weights)) == (0, 0)


def test_a_comparison_resamples_rows_whatever_their_weights_add_up_to():
    truth, scores, weights = drawn(0, rows=200)
    thresholds = {"a": 0.5, "b": 0.5}
    better, worse = (scores, thresholds), (drawn(1, rows=200)[1], thresholds)
    light, heavy = (Examples([""] * 200, ("a", "b"), truth, weights * n) for n in (1, 64))
    comparison = compare(light, worse, better)
    gain = summarise(light, *better).labels["b"]["f1"] - summarise(light, *worse).labels["b"]["f1"]
    assert comparison.labels["b"]["f1"].difference == pytest.approx(gain)
    assert 0 < comparison.macro["auc"].low < comparison.macro["auc"].high
    assert compare(heavy, worse, better) == comparison
