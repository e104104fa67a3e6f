from itertools import permutations

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import precision_score, recall_score

from comity.review import sampling
from comity.review.comments import distinct
from comity.review.doubt import Learner
from comity.review.estimates import estimates, suggested
from comity.review.session import Review
from reviews import comments_of


@pytest.mark.parametrize("count", [1, 2, 3, 5])
def test_weights_are_exactly_unbiased_when_chances_depend_on_earlier_draws(count):
    copies, expected = np.array([1, 7, 2, 1, 30]), np.zeros(5)
    for order in permutations(range(5), count):
        draws = []
        for turn, comment in enumerate(order):
            favour = np.random.default_rng([1, *order[:turn]]).random(5) ** 3
            favour[list(order[:turn])] = 0
            draws.append(sampling.Draw(comment, favour[comment] / favour.sum()))
        weights = sampling.weights(copies, draws)
        assert (weights > 0).all()
        expected[list(order)] += np.prod([draw.chance for draw in draws]) * weights
    assert expected == pytest.approx(copies)


def test_a_draw_comes_up_as_often_as_its_chance_says_even_with_no_doubt():
    copies, doubt, rng = np.array([1, 1, 2, 1]), np.array([1.0, 0, 1, 1]), np.random.default_rng(0)
    draws = [sampling.draw(copies, doubt, [sampling.Draw(3, 1)], rng) for _ in range(3000)]
    chances = {draw.comment: draw.chance for draw in draws}
    assert chances.keys() == {0, 1, 2}
    for comment, chance in chances.items():
        share = np.mean([draw.comment == comment for draw in draws])
        assert share == pytest.approx(chance, abs=0.03)


def test_repeats_are_dropped_and_counted_in_any_order():
    texts = ["gg", "Café?", " GG\n", "", "  ", "cafe\u0301?", "g g", "gg"]
    comments = comments_of(texts)
    assert dict(zip(comments.texts, comments.copies, strict=True)) == {
        "gg": 3,
        "Café?": 2,
        "g g": 1,
    }
    assert comments.places[comments.texts.index("g g")] == "in.csv, line 8"
    assert comments_of(texts[::-1]).fingerprint == comments.fingerprint
    assert comments_of([*texts, "gg"]).fingerprint != comments.fingerprint


def test_part_of_a_large_input_stands_for_all_of_it():
    comments = distinct(((f"text {n % 5000}", "") for n in range(10_000)), most=1000)
    assert 500 <= len(comments) <= 1000
    assert comments.copies.sum() == pytest.approx(10_000, rel=0.15)


def test_doubt_follows_the_scores_and_then_the_communitys_own_words():
    texts = [f"{word} {n}" for word in ("noob", "hello") for n in range(50)] + ["!", "?"]
    scores = np.array([0.02] * 100 + [0.5, 0.999])[:, None]
    learner, targets = Learner(texts, scores), np.full(scores.shape, np.nan)
    assert learner.doubt(targets).argmax() == 100
    targets[:20, 0], targets[50:70] = np.arange(20) % 2, 0
    doubt = learner.doubt(targets)
    assert doubt[30] > 3 * doubt[80]


def test_with_equal_weights_the_intervals_are_clopper_and_pearsons():
    truth, scores = np.array([1.0] * 30 + [0] * 10 + [np.nan]), np.ones(41)
    (found,) = estimates(truth, scores, np.full(41, 50.0), [0.5])
    for share, (hits, trials) in ((found.precision, (30, 40)), (found.recall, (30, 30))):
        exact = binomtest(hits, trials).proportion_ci()
        assert share.value == hits / trials
        assert (share.low, share.high) == pytest.approx(exact, abs=0.02)


def test_intervals_hold_the_truth_where_the_plain_figure_is_far_off():
    rng = np.random.default_rng(0)
    comments = comments_of(f"n{n}" for n in [*range(3000), *rng.integers(100, size=1000)])
    scores = 1 / (1 + np.exp(rng.normal(3, 2, 3000)))
    truth = (rng.random(3000) < 0.04 + 0.9 * scores).astype(float)
    precision, recall = (
        measure(truth, scores >= 0.4, sample_weight=comments.copies)
        for measure in (precision_score, recall_score)
    )
    found, unweighted = [], []
    for seed in range(20):
        review = Review(comments, ("toxic",), scores[:, None], seed=seed)
        for _ in range(200):
            review.answer([truth[review.current.comment]])
        rows, shown = review.labelled()
        found += estimates(rows.targets[:, 0], shown[:, 0], rows.weights, [0.4])
        unweighted.append(recall_score(rows.targets[:, 0], shown[:, 0] >= 0.4))
    assert sum(each.precision.low <= precision <= each.precision.high for each in found) >= 18
    assert sum(each.recall.low <= recall <= each.recall.high for each in found) >= 18
    assert np.mean([each.recall.value for each in found]) == pytest.approx(recall, abs=0.05)
    assert np.mean(unweighted) > recall + 0.1


@pytest.mark.parametrize(
    ("high", "expected"),
    [
        ([1] * 5, None),
        ([1] * 20 + [0] * 6, {"review": 0.3}),
        ([1] * 40, {"review": 0.3, "block": 0.3}),
    ],
)
def test_thresholds_are_suggested_only_on_enough_evidence(high, expected):
    truth, scores = np.array([0.0] * 50 + high), np.array([0.2] * 50 + [0.8] * len(high))
    table = estimates(truth, scores, np.ones(len(truth)), [0.1, 0.3, 0.9])
    assert suggested(truth, table) == expected
