import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comity.scoring.text.windows import Windows, split_clauses, split_sentences

texts = st.text("ab  ", max_size=300)


@given(texts, st.integers(12, 60))
def test_windows_cover_the_text(text, size):
    bounds = Windows(size).bounds(text)
    assert all(end - start <= size for start, end in bounds)
    assert {at for start, end in bounds for at in range(start, end)} == {*range(len(text))}


@given(st.lists(texts))
def test_a_batch_is_cut_as_each_text_is(batch):
    windows, counts = Windows(30).split_all(batch)
    each = list(map(Windows(30).split, batch))
    assert windows == [window for some in each for window in some]
    assert counts.tolist() == list(map(len, each))


def test_the_length_penalty_lowers_only_unsure_logits_of_long_texts():
    logits = np.array([[0], [0], [-3], [20], [0], *[[0]] * 16], np.float32)
    worst = Windows(30, length_penalty=1).worst(logits, np.array([1, 2, 2, 16]))
    assert worst[:, 0] == pytest.approx([0, -0.5, 20, -1])


def test_sentences_and_clauses():
    assert split_sentences("one. is it? yes! v1.2\nok") == ["one.", "is it?", "yes!", "v1.2", "ok"]
    assert split_clauses("a, well-read - 1,000; b") == ["a", "well-read", "1,000", "b"]
