from pathlib import Path

import pytest

from comity import Classifier
from comity.study import runner
from comity.study.plan import read_plan
from samples import labelled_rows, read_csv, write_csv

PLAN = """
vectors = { fasttext = "absent.vec", glove-cc = "plan.toml" }
defaults = { epochs = 4 }

[[runs]]
architecture = "linear"
preparation = ["raw", "pp"]

[[runs]]
architecture = "cnn"
representation = ["fasttext", "glove-cc"]

[[runs]]
architecture = "cnn"
folds = 2
search = { learning_rate = [1e-7, 0.01] }
"""


@pytest.fixture
def study(comity, labelled):
    trap = {"id": "x", "text": "<img src=x> thanks", "rude": 1, "spam": 0}
    write_csv("test.csv", [trap, *labelled_rows(100, seed=9)])

    def run(plan, code=0):
        Path("plan.toml").write_text(plan)
        return comity(
            "study", "plan.toml", "--train", labelled, "--test", "test.csv", "-o", "out", code=code
        )

    return run


def test_a_study_reports_every_run_and_resumes(study, monkeypatch):
    study(PLAN)
    rows = read_csv("out/results.csv")
    assert [row["status"] for row in rows] == ["done", "done", "not run", "failed", "done"]
    for row in rows[0], rows[4]:
        assert 0.9 < float(row["auc_low"]) <= float(row["auc"]) <= float(row["auc_high"])
    assert Classifier(Path("out", rows[4]["model"])).manifest.record["learning_rate"] == 0.01
    assert [pair["choice"] for pair in read_csv("out/comparisons.csv")] == ["preparation"]
    page = Path("out/report.html").read_text()
    assert "&lt;img src=x&gt;" in page and "<img" not in page and "absent.vec" in page
    monkeypatch.setattr(runner, "train", None)
    study(PLAN)
    assert [row["auc"] for row in read_csv("out/results.csv")] == [row["auc"] for row in rows]


def test_a_run_goes_on_from_its_last_epoch(study, monkeypatch):
    plan, train, shares = '[[runs]]\narchitecture = "gru"\nepochs = 4', runner.train, []

    def watch(share):
        shares.append(share)
        if share > 0.6 and len(shares) == shares.index(share) + 1 and not Path("stopped").exists():
            Path("stopped").touch()
            raise KeyboardInterrupt

    monkeypatch.setattr(
        runner, "train", lambda *given, **more: train(*given, **more | {"report": watch})
    )
    study(plan, code=130)
    shares.clear()
    study(plan)
    assert 0.5 < shares[0] < 0.6 and not list(Path("out").rglob("checkpoint*"))


@pytest.mark.parametrize(
    ("plan", "says"),
    [
        ("[[runs]\n", "line 1"),
        ("", "no [[runs]]"),
        ("epochs = 1", "'epochs' is not"),
        ('[[runs]]\narchitecture = "rnn"', "must be one of"),
        ('[[runs]]\narchitecture = "cnn"\nepoch = 1', "no setting 'epoch'"),
        ('[[runs]]\narchitecture = "cnn"\nsearch = { dropout = [0.1, 2] }', "dropout must be"),
        ('[[runs]]\narchitecture = "cnn"\nencoder = "bert"', "no use for encoder"),
        ("[[runs]]\nepochs = 1", "name an architecture"),
    ],
)
def test_a_bad_plan_stops_before_any_training(study, plan, says):
    assert says in study(plan, code=1).err and not Path("out").exists()


def test_the_bundled_plans_cover_the_paper():
    assert len(read_plan("quick", {}).runs) == 7
    runs = read_plan("paper", {}).runs
    assert len({run.name for run in runs}) == len(runs)
    assert len({run.settings.architecture for run in runs}) == 8
    assert sorted(len(run.trials()) for run in runs if run.search) == [8, 36]
