import json
from pathlib import Path

import pytest
import torch

from comity import Classifier
from comity.study import runner
from comity.study.plan import read_plan
from comity.study.store import RunFolder, outdated_note
from comity.training.train import Trained
from samples import labelled_rows, read_csv, write_csv

RECIPES = Path(__file__).parents[2] / "recipes"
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


def test_the_report_combines_seeds_and_has_nothing_empty(study):
    study('[[runs]]\narchitecture = "linear"\npreparation = ["raw", "pp"]\nseed = [0, 1, 1]')
    assert [row["seed"] for row in read_csv("out/results.csv")] == ["0", "1", "0", "1"]
    assert [pair["seeds"] for pair in read_csv("out/comparisons.csv")] == ["2"]
    page = Path("out/report.html").read_text()
    results = page[page.index("<h2>Results") : page.index("</table>")]
    assert results.count("<tr>") == 3 and results.count("<td") == 2 * results.count("<th>")
    assert ">-<" not in results and "The paper" not in page


def test_runs_keep_the_folders_that_format_1_gave_them(tmp_path):
    block = '[[runs]]\narchitecture = "cnn"\npreparation = "pp"\nepochs = 1\n'
    searched = "folds = 2\nsearch = { dropout = [0.1, 0.2] }\n"
    (plan := tmp_path / "plan.toml").write_text(block + block + searched + block + "clipping = 0")
    names = [RunFolder(tmp_path, run, "rows").path.name for run in read_plan(str(plan), {}).runs]
    assert (
        names[:2] == ["cnn_scratch_pp_10d9efe1", "cnn_scratch_pp_25431696"]
        and names[2] not in names[:2]
    )


def test_a_run_by_an_earlier_method_opens_with_a_note_and_is_no_repeat(study):
    plan = '[[runs]]\narchitecture = "linear"\npreparation = ["robust", "pp"]\n'
    study(plan)
    for path in Path("out").rglob("result.json"):
        stored = json.loads(path.read_text())
        del stored["revision"]
        path.write_text(json.dumps(stored))
    study(plan + "seed = [0, 1]")
    rows = read_csv("out/results.csv")
    assert {row["status"] for row in rows} == {"done"}
    assert ["only normalised" in row["note"] for row in rows] == [True, False, False, False]
    assert "only normalised" in Path("out/report.html").read_text()
    assert [pair["seeds"] for pair in read_csv("out/comparisons.csv")] == ["1", "1"]


def test_only_a_transformer_from_before_the_mended_export_gets_a_note(tmp_path):
    (plan := tmp_path / "plan.toml").write_text('[[runs]]\narchitecture = ["transformer", "cnn"]')
    transformer, cnn = read_plan(str(plan), {}).runs
    assert "int8" in outdated_note(transformer, {"revision": 2})
    assert outdated_note(transformer, {"revision": 3}) == outdated_note(cnn, {"revision": 2}) == ""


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
    path = next(Path("out").rglob("checkpoint*.pt"))
    *stored, seconds = torch.load(path)
    torch.save((*stored, seconds + 1000), path)
    study(plan)
    assert seconds > 0 and float(read_csv("out/results.csv")[0]["seconds"]) > 1000
    assert 0.5 < shares[0] < 0.6 and not list(Path("out").rglob("checkpoint*"))


def test_a_stop_while_testing_costs_no_training(study, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    plan = '[[runs]]\narchitecture = "linear"'
    monkeypatch.setattr(Trained, "probabilities", stop)
    study(plan, code=130)
    monkeypatch.setattr(runner, "train", None)
    study(plan)
    assert float(read_csv("out/results.csv")[0]["auc"]) > 0.9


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
        ('[[runs]]\narchitecture = "cnn"\nsearch = [{ dropout = 0.1 }, 2]', "a table of settings"),
        ('[[runs]]\narchitecture = "cnn"\nsearch = [{}, { clipping = -1 }]', "clipping must be"),
        ("[[runs]]\nepochs = 1", "name an architecture"),
    ],
)
def test_a_bad_plan_stops_before_any_training(study, plan, says):
    assert says in study(plan, code=1).err and not Path("out").exists()


def test_the_bundled_plans_cover_the_paper():
    quick = [run.settings for run in read_plan("quick", {}).runs]
    assert len({settings.architecture for settings in quick}) == 7
    for name in "linear", "bilstm-cnn":
        assert len({(s.preparation, s.seed) for s in quick if s.architecture == name}) == 9
    runs = read_plan("paper", {}).runs
    assert len({run.name for run in runs}) == len(runs)
    assert len({run.settings.architecture for run in runs}) == 8
    assert sorted(len(run.trials()) for run in runs if run.search) == [8, 36]
    grid = next(run for run in runs if run.search and run.folds)
    rates = {(t["optimiser"], t.get("learning_rate", 0.001)) for t in grid.trials()}
    assert rates == {("sgd", 0.01), ("rmsprop", 0.001), ("adam", 0.001)}
    assert {run.settings.clipping for run in runs if run.settings.architecture != "linear"} == {0}


@pytest.mark.parametrize("path", sorted(RECIPES.glob("study*.toml")), ids=lambda path: path.name)
def test_the_recipes_are_valid_plans(path):
    assert read_plan(str(path), {}).runs
