import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comity.scoring.text.lexicon import UNIT, UNKNOWN, Lexicon
from comity.scoring.text.normalise import normalise
from comity.scoring.text.steps import CorrectSpelling
from comity.scoring.tokenizers.lexicon import LexiconTokenizer

# Each word's log-probability of being used, and of being disguised.
RATED = {
    "you": (-4, -4), "a": (-3, -3), "the": (-3, -3), "well": (-6, -6), "known": (-8, -8),
    "store": (-8, -8), "stupid": (-8, -4), "idiot": (-8, -4), "loser": (-9, -5), "lose": (-8, -8),
    "ass": (-8, -4), "as": (-5, -5),
}  # fmt: skip


def lexicon():
    units = np.pad(np.array(list(RATED.values())) / UNIT, ((0, 3), (0, 0))).astype(np.uint8)
    row = dict(zip(RATED, range(2, 99), strict=False))
    rows = [*row.values(), row["store"], -row["idiot"], UNKNOWN]
    return Lexicon([*RATED, "shop", "eejit", "loesr"], np.array(rows, np.int32), *units.T)


READER = LexiconTokenizer(lexicon(), limit=50)
SPELLER = CorrectSpelling(READER.lexicon)
texts = st.lists(
    st.sampled_from([*RATED, "stpid", "eejit"]) | st.text("aestuplid015*#@!(-_.,'\" ", max_size=90)
).map(lambda parts: normalise([" ".join(parts)])[0])


def mend(text):
    return SPELLER.apply([text])[0]


@pytest.mark.parametrize(
    "written",
    ["stuupid", "stpd", "stupd", "sutpid", "stupyd", "5tupid", "st*pid", "s****d", "stu-pid",
     "stu_pid", "stupld", "ztupid", "stupiod", "stu.piid"],
)  # fmt: skip
def test_each_kind_of_disguise_is_undone(written):
    assert mend(f'you "{written}", the') == 'you "stupid", the'


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("youstupididiot", "you stupid idiot"),
        ("eejit's", "idiot's"),
        ("aass", "ass"),
        ("a**", "ass"),
    ],
)
def test_other_mends(written, meant):
    assert mend(written) == meant


@pytest.mark.parametrize(
    "text", ["well-known", "*well*", "a.s.", "455", "lose!", "loesr", "stopard", "lasse", "a55x1"]
)
def test_punctuation_numbers_known_words_and_names_stay(text):
    assert mend(text) == text


@given(texts)
def test_each_mended_character_points_into_the_text_in_order(text):
    mended, origin = SPELLER.apply_with_origin(text)
    assert mended == mend(text) and len(origin) == len(mended)
    assert (np.diff(origin) >= 0).all() and origin.max(initial=-1) < len(text)


def test_a_mended_word_points_at_all_that_was_written():
    mended, origin = SPELLER.apply_with_origin("a stpd loser")
    assert mended == "a stupid loser" and origin[[2, 7, 9]].tolist() == [2, 5, 7]


def test_rare_words_share_a_row(tmp_path):
    READER.lexicon.save(tmp_path / "lexicon.npz")
    loaded = LexiconTokenizer(Lexicon.load(tmp_path / "lexicon.npz"), limit=50)
    assert loaded.ids("shop zorblat") == [*READER.ids("store"), UNKNOWN]
