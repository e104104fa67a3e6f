import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comity.scoring.text.lexicon import Lexicon
from comity.scoring.tokenizers.grams import features
from comity.scoring.tokenizers.keys import KeyTable, split_words
from comity.scoring.tokenizers.lexicon import LexiconTokenizer


def test_words_become_the_keys_of_the_worked_example():
    words = split_words(["idiot", "", "a misunderstanding!"])
    assert words.keys[0] == 0x746F696469 and words.bounds.tolist() == [0, 1, 1, 5]
    assert words.keys[2:].tobytes() == b"misunder" + b"derstand" + b"standing"


def test_a_key_gives_the_grams_of_the_worked_example():
    grams = features(split_words(["idiot"]).keys)[0, 2:]
    assert grams[grams > 0].tolist() == [
        0x64E9, 0x69E469, 0x6FE964, 0x74EF69, 0xF46F, 0x69E4E9, 0x6FE96469, 0x74EF6964, 0xF46F69,
    ]  # fmt: skip


@pytest.mark.parametrize("count", [0, 1, 8, 5000])
def test_a_table_finds_every_known_key_and_no_other(count):
    keys = np.random.default_rng(0).integers(1, 2**63, (2, count), np.uint64)
    found = KeyTable(keys[0]).find(keys)
    assert found[0].tolist() == list(range(1, count + 1)) and not found[1].any()


def test_a_table_that_drops_collisions_loses_only_later_keys():
    keys = np.random.default_rng(0).integers(1, 2**63, 5000, np.uint64)
    found = KeyTable(keys, drop_collisions=True).find(keys)
    assert (found[found > 0] == np.flatnonzero(found) + 1).all()
    assert (found[:1000] == 0).sum() < (found[-1000:] == 0).sum() < 100


@given(st.lists(st.text("ab ", max_size=30), max_size=12))
def test_a_lexicons_batches_hold_every_token_once_and_no_padding(texts):
    lexicon = Lexicon(["a", "b"], np.array([2, 3]), *np.zeros((2, 2), np.uint8))
    tokenizer, found = LexiconTokenizer(lexicon, limit=3), [[] for _ in texts]
    for rows, inputs in tokenizer.scoring_batches(texts):
        assert inputs["mask"].all() and len(set(rows)) == len(rows)
        for row, ids in zip(rows, inputs["ids"].tolist(), strict=True):
            found[row] += ids
    assert all(
        sorted(ids) == sorted(tokenizer.ids(text) or [0])
        for ids, text in zip(found, texts, strict=True)
    )
