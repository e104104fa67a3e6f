from dataclasses import dataclass, field

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comity.scoring.arrays import sigmoid
from comity.scoring.pipeline import Pipeline
from comity.scoring.scorers import Average, BySentence, Cascade, Deferred, Scorer
from comity.scoring.storage.manifest import Calibration, LanguageScorer, Manifest
from comity.scoring.text.steps import Raw
from comity.scoring.text.windows import Windows

POLITE = "thanks for the photos. see you on monday. all the best."


@dataclass
class MeanOfWords(Scorer):
    """Stands in for a network that polite words dilute. The second label never fires."""

    rude: float = 20.0
    polite: float = -6.0
    read: list = field(default_factory=list)
    label_count = 2

    def logits(self, windows):
        self.read += windows
        words = [window.split() for window in windows]
        means = [np.mean([self.rude if "rude" in w else self.polite for w in ws]) for ws in words]
        return np.array([[mean, -9] for mean in means], np.float32).reshape(-1, 2)


def first_label(scorer, *windows):
    return scorer.logits(list(windows))[:, 0].tolist()


def test_an_average_weighs_any_number_of_scorers():
    average = Average([MeanOfWords(1), MeanOfWords(2), MeanOfWords(10)], [0.5, 0.25, 0.25])
    assert first_label(average, "rude", "kind") == [3.5, -6]
    with pytest.raises(ValueError, match="sum to 1"):
        Average([MeanOfWords()], [0.5])


def test_a_cascade_passes_on_only_suspect_windows():
    costly = MeanOfWords(rude=8)
    cascade = Cascade(MeanOfWords(rude=4), costly, [0.25, 0.5], threshold=0.01)
    assert first_label(cascade, "kind", "rude") == [-6, 5] and costly.read == ["rude"]
    assert cascade.estimate(["rude"])[0, 0] == 4


@pytest.mark.parametrize(("multiple", "logit"), [(0.99, 0), (1.0001, 0), (2, 4), (4, 8), (50, 8)])
def test_a_cascades_costly_scorer_fades_in(multiple, logit):
    suspicion = 0.5 / len("rude")
    cascade = Cascade(MeanOfWords(rude=0), MeanOfWords(rude=8), [1, 1], suspicion / multiple)
    assert first_label(cascade, "rude") == pytest.approx([logit], abs=0.01)


def test_a_window_rises_to_its_worst_sentence_less_the_penalty():
    scorer = BySentence(MeanOfWords(), penalty=2, doubtful=(-5, 3))
    assert first_label(scorer.scorer, f"so rude! {POLITE}") == [-4]
    assert first_label(scorer, f"so rude! {POLITE}", POLITE, "so rude!") == [5, -6, 7]


def test_a_sure_window_is_read_once():
    inner, windows = MeanOfWords(), [POLITE, "rude. very rude."]
    BySentence(inner, penalty=0).logits(windows)
    assert inner.read == windows


@pytest.mark.parametrize("mark", [". ", "! ", ", ", "; ", " - "])
@given(before=st.integers(0, 4), after=st.integers(0, 4))
def test_trimming_undoes_any_padding(mark, before, after):
    scorer = BySentence(MeanOfWords(), 9, trim_below=-3, doubtful=(-7, 5), clauses_from=12)
    abuse = "you are rude. so very rude"
    padded = mark.join(["thanks for the photos"] * before + [abuse] + ["see you soon"] * after)
    assert first_label(scorer, padded) == pytest.approx(first_label(scorer, abuse), abs=1e-5)


def test_a_sentence_with_no_marks_is_read_in_windows():
    scorer = BySentence(MeanOfWords(rude=90), 0, doubtful=(-7, 3), sentence_windows=Windows(40))
    assert first_label(scorer, "kind " * 50 + "rude " + "kind " * 50)[0] > 3


def test_a_deferred_scorer_is_loaded_once_and_only_when_needed():
    loads = []
    deferred = Deferred(lambda: loads.append(1) or MeanOfWords())
    assert not loads
    assert first_label(deferred, "rude") + first_label(deferred, "kind") == [20, -6]
    assert loads == [1]


def pipeline(scorer, **more):
    parts = {"text_steps": [Raw()], "windows": Windows(20), "scorer": scorer}
    parts["calibration"] = Calibration([0.5, 1], [1, 0])
    own = {"labels": ["a", "b"], "languages": ["en"], "thresholds": [0.5, 0.5]}
    return Pipeline(Manifest(**own | parts | more))


def test_a_text_takes_its_worst_window_and_equal_windows_are_read_once():
    scorer = MeanOfWords()
    scores = pipeline(scorer).probabilities(["kind", "", "kind " * 20 + "rude " * 20, "kind"])
    assert scores[:, 0] == pytest.approx(sigmoid(np.array([-2, -np.inf, 11, -2])))
    assert not scores[1].any() and len(scorer.read) == len(set(scorer.read))


@given(st.floats(-20, 20), st.floats(1, 4))
def test_a_bend_lowers_scores_but_moves_none_across_it(logit, steepness):
    logits = np.array([[logit]], np.float32)
    straight = Calibration([2], [1]).probabilities(logits)
    bent = Calibration([2], [1], [0], [steepness]).probabilities(logits)
    assert bent == straight if straight >= 0.5 else bent <= straight


def test_a_label_is_held_under_its_ceiling():
    first, second = pipeline(MeanOfWords(), at_most={"a": "b"}).probabilities(["rude"])[0]
    assert first == second < 0.01


def test_a_language_can_have_its_own_scorer():
    spanish = LanguageScorer(
        ["es"], [Raw()], Windows(99), MeanOfWords(polite=0), Calibration([1, 1], [0, 0])
    )
    model = pipeline(MeanOfWords(), language_scorers=[spanish])
    assert model.languages == ("en", "es")
    found = {language: model.assess(["hello"], language) for language in ("en", "es", "fr")}
    assert [bool(each.supported[0]) for each in found.values()] == [True, True, False]
    assert found["es"].scores[0, 0] == 0.5 > found["en"].scores[0, 0] == found["fr"].scores[0, 0]


def test_scorers_that_disagree_on_the_labels_are_refused():
    wider = MeanOfWords()
    wider.label_count = 3
    with pytest.raises(ValueError, match=r"\[2, 3\] labels"):
        pipeline(Average([MeanOfWords(), wider], [0.5, 0.5]))


@pytest.mark.parametrize(("power", "read"), [(1, ["rude", "rude rude"]), (2, ["rude"])])
def test_a_cascades_length_power_favours_short_windows(power, read):
    costly = MeanOfWords(rude=8)
    cascade = Cascade(MeanOfWords(rude=4), costly, [1, 1], threshold=0.03, length_power=power)
    cascade.logits(["rude", "rude rude"])
    assert costly.read == read
