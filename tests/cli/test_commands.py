import json
import sys
from pathlib import Path

import pytest

from samples import DATA, KIND, RUDE, needs_data, write_csv


def test_check_prints_json(comity, default):
    for ran in (
        comity("check", "--json", RUDE, KIND),
        comity("check", "--json", stdin=f"\ufeff{RUDE}\r\n{KIND}".encode()),
    ):
        first, second = map(json.loads, ran.out.splitlines())
        assert first["scores"] == pytest.approx(default.classify(RUDE).scores, abs=1e-4)
        assert " ".join(second) == "scores labels flagged supported language action rule"
        assert not second["flagged"] and second["action"] == "allow"


def test_check_marks_words_and_cannot_steer_the_terminal(comity):
    out = comity("check", "\x1b[2J Hello. What an idiot.").out
    assert "idiot]" in out and "█" in out and "\x1b" not in out


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["check", "a", "--threshold", "rude=0.5"], "no label 'rude'"),
        (["check", "a", "--threshold", "high"], "takes a number"),
        (["check", "a", "--model", "nowhere"], "no model"),
        (["score", "absent.csv"], "no file absent.csv"),
        (["score", "absent.csv", "-o", "out.doc"], "cannot tell what to write"),
        (["serve", "--host", "0.0.0.0"], "needs an API key"),
    ],
)
def test_errors_have_no_traceback(comity, arguments, says):
    err = comity(*arguments, code=1).err
    assert says in err and len(err.splitlines()) == 1


def test_a_missing_extra_is_named(comity, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "'serve' extra" in comity("serve", code=1).err


def test_evaluate_weighs_rows_and_suggests_thresholds(comity):
    rows = [(RUDE, 1, 1), (KIND, 0, 5), ("The sky is <b>blue</b>.", 1, 2)]
    write_csv("in.csv", [dict(zip(("text", "toxic", "weight"), row, strict=True)) for row in rows])
    figures = json.loads(comity("evaluate", "in.csv", "--json").out)["labels"]["toxic"]
    assert [figures[name] for name in ("tp", "fp", "fn", "tn", "accuracy_of_nothing")] == [
        1,
        0,
        2,
        5,
        5 / 8,
    ]
    ran = comity(
        "evaluate", "in.csv", "--recall", 1, "--save-thresholds", "t.json", "--report", "r.html"
    )
    assert "--threshold toxic=" in ran.out and "&lt;b&gt;blue" in Path("r.html").read_text()
    assert json.loads(comity("check", "--json", "--threshold", "t.json", rows[2][0]).out)["flagged"]


@needs_data
@pytest.mark.parametrize(("name", "least"), [("default", 0.983), ("fast", 0.98)])
def test_the_bundled_models_on_jigsaw(comity, name, least):
    ran = comity("evaluate", DATA / "jigsaw_test.parquet", "--json", "--model", name)
    assert json.loads(ran.out)["macro"]["auc"] >= least
