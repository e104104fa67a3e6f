import re

import pandas as pd
import pytest

from recipes.settings import LABELS
from recipes.templates import FOLDER, FREEHAND, read_kinds, read_slots, sentences


@pytest.fixture(scope="module")
def rows():
    return sentences(5000, seed=0)


@pytest.mark.parametrize("folder", [FOLDER, FREEHAND])
def test_every_slot_resolves_and_every_bracket_closes(folder):
    slots = read_slots()
    for template in [*slots.values(), *(t for kind in read_kinds(folder) for t in kind.templates)]:
        assert set(re.findall(r"\{(.*?)\}", template)) <= set(slots), template
        assert all(template.count(a) == template.count(b) for a, b in ("()", "[]", "{}")), template


def test_rows_are_distinct_and_filled(rows):
    assert list(rows) == ["kind", "text", *LABELS, "spans"]
    assert rows.text.is_unique
    assert not rows.text.str.contains(r"[][{}()|]|^$").any()


def test_kinds_get_their_shares(rows):
    shares = pd.Series({kind.name: kind.share for kind in read_kinds()})
    expected = shares / shares.sum() * 5000
    assert rows.kind.value_counts().to_dict() == pytest.approx(expected.to_dict(), abs=1)


def test_labels_are_zero_unless_given_or_unknown(rows):
    hate = rows[rows.kind == "hate"]
    assert (hate.identity_hate > 0.9).all()
    assert hate.threat.isna().all()
    assert (rows.loc[rows.kind == "people in distress", list(LABELS)] == 0).all(axis=None)


def test_the_seed_decides_the_rows():
    first = sentences(500, seed=1)
    assert first.equals(sentences(500, seed=1))
    assert not first.text.equals(sentences(500, seed=2).text)


def test_validation_rows_are_labelled_and_never_trained_on():
    validation = pd.read_csv(FOLDER / "validation.tsv", sep="\t")
    assert set(validation.label) <= {*LABELS, "none"}
    assert not letters(validation.text) & letters(sentences(50_000, seed=0).text)


def letters(texts):
    return set(texts.str.lower().str.replace(r"\W", "", regex=True))
