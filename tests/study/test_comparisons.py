from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import ttest_ind

from comity.study.comparisons import comparisons
from comity.study.plan import Run
from comity.study.seeds import by_settings, seed_margin
from comity.study.store import Outcome
from comity.training.settings import settings_from


def runs(aucs, row_noise=0.0, search=(), **given):
    """Stand in for measured runs, one for each seed, whose resamples spread by `row_noise`."""
    return [
        SimpleNamespace(
            outcome=Outcome(
                Run(str(given), settings_from(given | {"seed": seed}), list(search), None), "done"
            ),
            summary=SimpleNamespace(macro={"auc": auc}),
            resampled=auc + np.linspace(-row_noise, row_noise, 101),
        )
        for seed, auc in enumerate(aucs)
    ]


def compared(*groups):
    return comparisons(by_settings([run for group in groups for run in group]))


@pytest.mark.parametrize(
    ("gru", "lstm", "row_noise", "verdict"),
    [
        ([0.98, 0.981, 0.979], [0.96, 0.961, 0.959], 0.002, "clear"),
        ([0.98, 0.981, 0.979], [0.96, 0.961, 0.959], 0.03, "within noise"),
        ([0.99, 0.95, 0.98], [0.96, 0.961, 0.959], 0.002, "within noise"),
        ([0.98], [0.96], 0.002, "needs more seeds"),
        ([0.98, 0.981, 0.979], [0.96], 0.002, "needs more seeds"),
        ([0.98], [0.96], 0.03, "within noise"),
        ([0.98002, 0.98002], [0.98, 0.98], 0.0, "within noise"),
    ],
)
def test_a_clear_gap_outlasts_both_rows_and_seeds(gru, lstm, row_noise, verdict):
    (pair,) = compared(runs(lstm, architecture="lstm"), runs(gru, row_noise, architecture="gru"))
    assert pair["verdict"] == verdict and "gru" in pair["better"]
    assert pair["low"] <= pair["gap"] == pytest.approx(np.mean(gru) - np.mean(lstm))


@pytest.mark.parametrize(("more", "verdict"), [({}, "clear"), ({"sample": 99}, "needs more seeds")])
def test_a_linear_model_depends_on_its_seed_only_through_a_sample(more, verdict):
    one = runs([0.98], architecture="linear", preparation="raw", **more)
    other = runs([0.96], architecture="linear", preparation="pp", **more)
    assert [pair["verdict"] for pair in compared(one, other)] == [verdict]


def test_the_seeds_margin_is_welchs():
    one, other = np.array([0.97, 0.975, 0.99]), np.array([0.96, 0.961, 0.957, 0.95])
    low, high = ttest_ind(one, other, equal_var=False).confidence_interval()
    assert seed_margin(one, other) == pytest.approx((high - low) / 2)


@pytest.mark.parametrize(
    ("other", "choices"),
    [
        ({"architecture": "linear"}, ["architecture"]),
        ({"architecture": "transformer"}, ["architecture"]),
        ({"representation": "tfidf"}, ["representation"]),
        ({"architecture": "linear", "preparation": "pp"}, []),
        ({"architecture": "linear", "sample": 99}, []),
        ({"architecture": "gru", "epochs": 1}, []),
        ({"architecture": "gru", "vocabulary": 9}, []),
        ({"architecture": "gru", "search": [{"dropout": [0.1, 0.2]}]}, []),
    ],
)
def test_only_models_that_differ_in_one_choice_are_compared(other, choices):
    base = {"architecture": "cnn", "preparation": "raw"}
    pairs = compared(runs([0.9], **base), runs([0.8], **base | other))
    assert [pair["choice"] for pair in pairs] == choices
