from pathlib import Path

import numpy as np
import pytest

from comity import InputError
from comity.tables.labelled import LabelOptions, read_examples
from comity.tables.table import ReadOptions


@pytest.fixture(autouse=True)
def _in_a_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def read(content, *more, **options):
    Path("test.csv").write_text(content)
    return read_examples(["test.csv", *more], ReadOptions(), LabelOptions(**options))


def test_labels_in_every_spelling():
    rows = read("id;Text;Toxic;spam;votes;weight\n1;a;Yes;0,25;7;2\n0;b;FALSE;;3;1\n1;;1;1;4;1\n")
    assert (rows.labels, rows.texts, rows.weights.tolist()) == (
        ("toxic", "spam"),
        ["a", "b"],
        [2, 1],
    )
    np.testing.assert_array_equal(rows.targets, [[1, 0.25], [0, np.nan]])


@pytest.mark.parametrize(
    ("more", "options"),
    [((), {}), (["test_labels.csv"], {}), ((), {"labels_file": "test_labels.csv"})],
)
def test_kaggles_two_files(more, options):
    Path("test_labels.csv").write_text("id,toxic,threat\n0c,0,0\n0b,-1,-1\n0a,1,0\n")
    rows = read("id,comment_text\n0a,a\n0b,b\n0c,c\n", *more, **options)
    assert (rows.texts, rows.targets.tolist()) == (["a", "c"], [[1, 0], [0, 0]])


@pytest.mark.parametrize(
    ("content", "options", "says"),
    [
        ("text,toxic\na,1\nb,maybe\n", {}, "line 3: toxic is 'maybe'"),
        ("text,toxic\na,2\n", {}, "line 2"),
        ("text,toxic,weight\na,1,\n", {}, "line 2: the weight"),
        ("text,author\na,b\n", {}, "no column of 0/1"),
        ("text,toxic\na,1\n", {"labels": ["rude"]}, "no column 'rude'"),
        ("text,rude\na,1\n", {"expected": ["toxic"]}, "none of the model's labels"),
    ],
)
def test_bad_labels_are_named(content, options, says):
    with pytest.raises(InputError, match=says):
        read(content, **options)
