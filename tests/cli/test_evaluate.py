import json
from pathlib import Path

import pytest

from samples import DATA, KIND, RUDE, labelled_rows, needs_data, write_csv


@pytest.fixture
def evaluate(comity):
    def run(header, rows, *arguments, code=0):
        write_csv("in.csv", [dict(zip(header.split(), row, strict=True)) for row in rows])
        return comity("evaluate", "in.csv", "--model", "fast", *arguments, code=code)

    return run


def test_rows_are_weighed_and_thresholds_suggested(comity, evaluate):
    rows = [(RUDE, 1, 1), (KIND, 0, 5), ("The sky is <b>blue</b>.", 1, 2)]
    figures = json.loads(evaluate("text toxic weight", rows, "--json").out)
    names = ("tp", "fp", "fn", "tn", "accuracy_of_nothing")
    assert [figures["labels"]["toxic"][name] for name in names] == [1, 0, 2, 5, 5 / 8]
    assert [shares["held"] for shares in figures["policy"].values()] == [1 / 3, 0, 1 / 8]
    saving = "--recall", 1, "--save-thresholds", "t.json", "--report", "r.html"
    ran = evaluate("text toxic weight", rows, *saving)
    assert "--threshold toxic=" in ran.out and "&lt;b&gt;blue" in Path("r.html").read_text()
    checked = comity("check", "--json", "--model", "fast", "--threshold", "t.json", rows[2][0])
    assert json.loads(checked.out)["flagged"]


def test_the_policy_is_applied(evaluate):
    Path("p.toml").write_text('deny = ["table"]\nallow = ["idiot", "moron"]\n[block]\ntoxic = 0.9')
    ran = evaluate("text toxic", [(RUDE, 1), (KIND, 0)], "--policy", "p.toml", "--json")
    assert [shares["blocked"] for shares in json.loads(ran.out)["policy"].values()] == [0, 1, 0.5]


def test_figures_by_group(evaluate):
    rows = [(RUDE, 1, "b"), (KIND, 0, "b"), ("", 0, "c"), (RUDE, 0, "a"), (KIND, 0, "")]
    groups = json.loads(evaluate("text toxic room", rows, "--by", "room", "--json").out)["groups"]
    assert {
        name: (g["rows"], g["macro"]["f1"], g["micro"]["fp"]) for name, g in groups.items()
    } == {
        "(empty)": (1, None, 0),
        "a": (1, None, 1),
        "b": (2, 1, 0),
    }
    assert "100.0%" in evaluate("text toxic room", rows, "--by", "room").out.splitlines()[-2]
    assert "room" in evaluate("text toxic room", rows, "--by", "forum", code=1).err


def test_a_column_and_its_values_are_mapped_to_a_label(evaluate):
    rows = [(RUDE, "hate"), (RUDE, "Offensive"), (KIND, "neither")]
    ran = evaluate("text class", rows, "--label", "toxic=class:hate,offensive", "--json")
    figures = json.loads(ran.out)["labels"]["toxic"]
    assert (figures["tp"], figures["tn"]) == (2, 1)


def test_two_models_are_compared(evaluate):
    rows = [(row["text"], row["rude"]) for row in labelled_rows(40, seed=2)]
    other = "--model", "default"
    figures = json.loads(evaluate("text toxic", rows, *other, "--json").out)
    (first, second), (comparison,) = figures["models"], figures["comparisons"]
    assert (first["model"], second["model"], comparison["against"]) == ("fast", "default", "fast")
    for name, gap in comparison["macro"].items():
        assert gap["difference"] == pytest.approx(second["macro"][name] - first["macro"][name])
        assert gap["low"] <= gap["difference"] <= gap["high"]
    assert "default minus fast" in evaluate("text toxic", rows, *other, "--report", "r.html").out
    saving = "--save-thresholds", "t.json"
    assert "one --model" in evaluate("text toxic", rows, *other, *saving, code=1).err


@pytest.mark.parametrize(
    ("rows", "says"),
    [
        ([(RUDE, 0, 1), (KIND, 1, 0)], "out of reach of fast for toxic (at most 0.500)"),
        ([(RUDE, 0, 0), (KIND, 0, 0)], "no label has positive and negative rows"),
    ],
)
def test_thresholds_out_of_reach_are_an_error(evaluate, rows, says):
    Path("t.json").write_text("earlier")
    ran = evaluate(
        "text toxic insult", rows, "--precision", 0.9, "--save-thresholds", "t.json", code=1
    )
    assert says in ran.err and Path("t.json").read_text() == "earlier"


def test_a_label_with_no_positives_is_passed_over(evaluate):
    ran = evaluate("text toxic threat", [(RUDE, 1, 0), (KIND, 0, 0)], "--save-thresholds", "t.json")
    assert "no positive row: threat" in ran.out
    assert list(json.loads(Path("t.json").read_text())) == ["toxic"]


@needs_data
@pytest.mark.parametrize(("name", "least"), [("default", 0.983), ("fast", 0.98)])
def test_the_bundled_models_on_jigsaw(comity, name, least):
    ran = comity("evaluate", DATA / "jigsaw_test.parquet", "--json", "--model", name)
    assert json.loads(ran.out)["macro"]["auc"] >= least
