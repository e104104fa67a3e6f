import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comity.scoring.arrays import logit, sigmoid
from comity.scoring.correction.layer import Correction
from comity.scoring.correction.ngrams import CharacterNgrams
from comity.scoring.text.steps import Normalise
from comity.scoring.text.windows import Windows

LABELS = ["toxic", "threat", "insult"]
NGRAMS = CharacterNgrams([Normalise()])
EZ = NGRAMS.features(["ez"])


def correction(ez=0.0, **changes):
    """A correction of `toxic` that takes all text as familiar, and moves "ez" by `ez` logits."""
    weights = np.zeros((len(EZ.hashes), 2), np.float32)
    weights[:, 1] = ez / EZ.values.sum()
    parts = {"labels": ["toxic"], "text_steps": [], "windows": Windows(20), "ngrams": NGRAMS}
    learned = {"hashes": EZ.hashes, "ngram_weights": weights, "familiarity_bias": 30.0}
    return Correction(**parts | learned | {"biases": [0.0], "mixing": [[0.0]] * 3} | changes)


def corrected(layer, logits, text="ez"):
    scores = sigmoid(np.array([logits], np.float32))
    return pytest.approx(
        logit(layer.apply([text], scores, layer.labels_after(LABELS)))[0], abs=0.01
    )


def test_hashes_never_change_since_stored_models_hold_them():
    assert NGRAMS.features(["é"]).hashes[::2].tolist() == [
        56502946,
        1517034644,
        2834494040,
        3691379052,
    ]


def test_ngrams_are_distinct_and_the_script_is_read_too():
    assert len(EZ.hashes) == len([" e", "ez", "z ", " ez", "ez ", " ez "])
    assert len({*(found := NGRAMS.features(["ez ez ez"]).hashes)}) == len(found)
    first, homophone = ({*NGRAMS.features([text]).hashes} for text in ("菜", "彩"))
    assert first & homophone and first != homophone


def test_ngrams_bias_and_slope_add_up():
    layer = correction(ez=3, biases=[1.0], mixing=[[-0.5], [0.0], [0.0]])
    assert corrected(layer, [-4, -5, -6]) == [2, -5, -6]
    assert corrected(layer, [-4, -5, -6], "hi") == [-1, -5, -6]


def test_unfamiliar_text_keeps_its_score_but_gets_added_labels():
    unfamiliar = {"ez": 3, "biases": [1.0], "familiarity_bias": -30.0}
    assert corrected(correction(**unfamiliar), [-4, -5, -6]) == [-4, -5, -6]
    assert corrected(correction(labels=["spam"], **unfamiliar), [-4, -5, -6]) == [-4, -5, -6, 4]


@pytest.mark.parametrize(("move", "toxic"), [(7, 1), (6, 0), (5, -2.5), (2, -6), (-1, -7)])
def test_a_rise_that_stops_under_the_pivot_is_cut_short(move, toxic):
    assert corrected(correction(ez=move, pivots={"toxic": 0.5}), [-6, 0, 0]) == [toxic, 0, 0]


def test_a_text_takes_its_worst_window():
    assert corrected(correction(ez=-9), [2, 0, 0], "ez " * 20 + "you fool " * 9) == [2, 0, 0]


@pytest.mark.parametrize(("threat", "toxic"), [(0.9, 4), (0.8, 4), (0.6, 1), (0.4, -2), (0.1, -2)])
def test_protection_fades_in(threat, toxic):
    layer, threat = correction(ez=-6, protected={"toxic": {"threat": 0.8}}), logit(np.array(threat))
    assert corrected(layer, [4, threat, 0]) == [toxic, threat, 0]


@pytest.mark.parametrize(("move", "insult"), [(2, 1), (-2, 1), (-5, -1)])
def test_a_follower_falls_only_with_a_leader_below_it(move, insult):
    layer = correction(ez=move, follows={"insult": "toxic"})
    assert corrected(layer, [4, -5, 1]) == [4 + move, -5, insult]


@given(st.lists(st.text(st.characters(), max_size=50), max_size=5))
def test_any_text_scores_the_same_in_any_batch(texts):
    layer, texts = correction(ez=3), [*texts, "ez"]
    scores = np.full((len(texts), 3), 0.2, np.float32)
    alone = [layer.apply([text], scores[:1], LABELS)[0] for text in texts]
    np.testing.assert_allclose(layer.apply(texts, scores, LABELS), alone, rtol=1e-6)
    assert layer.apply([], scores[:0], LABELS).shape == (0, 3)


def test_a_correction_that_does_not_fit_is_refused():
    with pytest.raises(ValueError, match="does not fit"):
        correction().labels_after(["toxic"])
    with pytest.raises(ValueError, match="1 numbers"):
        correction(biases=[0.0, 0.0])
