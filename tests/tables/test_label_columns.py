import numpy as np
import pytest

from comity import InputError
from comity.tables.label_columns import LabelColumn, parse_label_columns
from comity.tables.labelled import LabelOptions, read_examples
from comity.tables.table import ReadOptions

FILE = "text,class,abusive,threat,room\na,hate,yes,1,x\n,hate,yes,1,y\nb,none,no,0,z\n"


@pytest.fixture
def read(tmp_path):
    def run(*given, **options):
        (path := tmp_path / "in.csv").write_text(FILE)
        wanted = LabelOptions(columns=parse_label_columns(given), **options)
        return read_examples([str(path)], ReadOptions(), wanted)

    return run


@pytest.mark.parametrize(
    ("positives", "cells", "targets"),
    [
        (("hate speech",), ["Hate_Speech ", "hate", "None", "", None], [1, 0, 0, np.nan, np.nan]),
        (("0", "-1"), [0, "0.0", -1.0, 2, np.nan], [1, 1, 1, 0, np.nan]),
        (("hate",), [["spam", "hate"], [], "spam; hate", "['hate']", "spam"], [1, 0, 1, 1, 0]),
        (("false",), [False, True], [1, 0]),
    ],
)
def test_values_that_mean_yes(positives, cells, targets):
    np.testing.assert_array_equal(LabelColumn("class", positives).targets(cells), targets)


@pytest.mark.parametrize(
    ("given", "options", "labels"),
    [
        ("toxic=abusive", {}, ("toxic", "threat")),
        ("toxic=class:hate", {"expected": ["toxic", "threat"]}, ("toxic", "threat")),
        ("toxic = class: hate", {"labels": ["toxic"]}, ("toxic",)),
    ],
)
def test_a_mapped_label_joins_those_that_are_found(read, given, options, labels):
    rows = read(given, **options)
    assert rows.labels == labels and rows.targets[:, 0].tolist() == [1, 0]


def test_rows_keep_their_group_and_place(read):
    rows = read(group_column="Room")
    assert (rows.groups, rows.left_out) == (["x", "z"], 1)
    assert rows.places[1].endswith("in.csv, line 4")


@pytest.mark.parametrize(
    ("given", "says"),
    [
        (["toxic=class:haet"], "no row has 'haet' .* its values are 'hate', 'none'"),
        (["toxic=kind:hate"], "no column 'kind'"),
        (["toxic"], "takes LABEL=COLUMN"),
        (["toxic=class:"], "takes LABEL=COLUMN"),
        (["toxic=abusive", "toxic=threat"], "twice"),
    ],
)
def test_mistakes_are_named(read, given, says):
    with pytest.raises(InputError, match=says):
        read(*given)
