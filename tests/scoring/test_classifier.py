import dataclasses
import itertools
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comity import MAX_CHARACTERS, Classifier, InputError, InputTypeError
from comity.scoring.cpus import available_cpus
from samples import KIND, RUDE, labelled_rows

any_text = st.text(st.characters(exclude_categories=()), max_size=80)
TEXTS = [row["text"] for row in labelled_rows(60, seed=1)] + [KIND * 30, RUDE, "", "ü"]


def test_a_result_is_frozen_and_complete(model):
    result = model.classify(RUDE)
    assert model.labels == ("toxic", "severe_toxic", "obscene", "threat", "insult", "identity_hate")
    assert tuple(result.scores) == model.labels
    assert result.flagged and result.supported and "insult" in result.labels
    assert not model.classify(KIND).flagged
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.flagged = False


def test_a_score_does_not_depend_on_batch_or_thread(model):
    together = model.predict_proba(TEXTS * 40)
    with ThreadPoolExecutor(4) as pool:
        alone = [list(result.scores.values()) for result in pool.map(model.classify, TEXTS)]
    assert together.dtype == np.float32
    np.testing.assert_allclose(together, alone * 40, atol=1e-4)


@given(st.lists(any_text, max_size=4))
def test_any_text_gets_ordered_probabilities_whatever_its_neighbours(model, texts):
    scores = model.predict_proba(texts)
    assert scores.shape == (len(texts), 6)
    assert ((scores >= 0) & (scores <= 1)).all() and (scores[:, 1] <= scores[:, 0]).all()
    for text, row in zip(texts, scores, strict=True):
        np.testing.assert_allclose(model.predict_proba([text])[0], row, atol=1e-4)


@pytest.mark.parametrize("text", ["", " \n\t", "\x00\u200b"])
def test_blank_text_is_not_flagged(model, text):
    assert not model.with_thresholds(1e-9).classify(text).flagged


def test_classify_many_is_lazy(fast):
    results = fast.classify_many(itertools.cycle([RUDE, KIND]))
    assert [result.flagged for result in itertools.islice(results, 4)] == [True, False] * 2


@pytest.mark.parametrize(
    "column",
    [tuple, iter, np.array, pd.Series, pl.Series, pa.array, lambda t: pa.chunked_array([t])],
)
def test_columns_are_accepted(fast, column):
    assert (fast.predict_proba(column([RUDE, KIND])) == fast.predict_proba([RUDE, KIND])).all()


@pytest.mark.parametrize(
    ("method", "given", "says"),
    [
        ("classify", None, "not None"),
        ("classify", b"hi", "decode it"),
        ("explain", 3, "not int"),
        ("predict_proba", "hi", "not one string"),
        ("classify_many", "hi", "not one string"),
        ("predict_proba", ["hi", None], "position 1"),
        ("predict_proba", pd.DataFrame({"text": ["hi"]}), "pass a column"),
    ],
)
def test_wrong_types_are_named(fast, method, given, says):
    with pytest.raises(InputTypeError, match=says):
        getattr(fast, method)(given)


def test_the_size_limit(fast):
    assert not fast.classify("a" * MAX_CHARACTERS).flagged
    with pytest.raises(InputError, match="over the limit"):
        fast.classify("a" * (MAX_CHARACTERS + 1))


def test_thresholds_can_be_changed():
    assert not Classifier("fast", thresholds=1).classify("you are silly").flagged
    assert Classifier("fast", thresholds={"threat": 1e-12}).classify(KIND).labels == ("threat",)
    for wrong in ({"rude": 0.5}, 0, 2, float("nan"), "0.5"):
        with pytest.raises(InputError):
            Classifier("fast", thresholds=wrong)


def test_pickles_small(model):
    strict = model.with_thresholds(0.9)
    assert len(pickle.dumps(strict)) < 2000
    assert pickle.loads(pickle.dumps(strict)).thresholds == strict.thresholds


def test_survives_a_fork(model):
    # In a new process, since no fork of one that has started Ray survives.
    program = f"""if True:
        import multiprocessing, numpy, comity
        model, texts = comity.Classifier({model.name!r}), {TEXTS!a} * 20
        expected = model.predict_proba(texts)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            for scores in pool.map(model.predict_proba, [texts] * 2):
                numpy.testing.assert_allclose(scores, expected, atol=1e-4)
    """
    subprocess.run([sys.executable, "-"], input=program, text=True, check=True, timeout=120)


@pytest.mark.parametrize(("limit", "capped"), [("50000 100000", True), ("max 100000", False)])
def test_threads_follow_the_container(tmp_path, limit, capped):
    free = available_cpus(tmp_path)
    (tmp_path / "cpu.max").write_text(limit)
    assert available_cpus(tmp_path) == (1 if capped else free)


def test_scoring_needs_no_extra_and_writes_nothing_at_home(tmp_path):
    code = (
        "import sys, comity; comity.Classifier().explain('you idiot');"
        "print({'torch', 'transformers', 'sklearn', 'pandas', 'pyarrow'} & {*sys.modules})"
    )
    ran = subprocess.run(
        [sys.executable, "-c", code], env={"HOME": str(tmp_path)}, capture_output=True, text=True
    )
    assert (ran.stdout, ran.stderr, list(tmp_path.iterdir())) == ("set()\n", "", [])
