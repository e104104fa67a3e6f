import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from comity import Classifier, InputError, ModelError
from comity.scoring.storage.folder import locate, read_folder, write_folder
from samples import RUDE


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(locate("fast"), tmp_path / "model"))


def edit(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    ("harm", "says"),
    [
        (shutil.rmtree, "no model"),
        (lambda folder: next(folder.glob("*.onnx")).unlink(), "onnx is missing"),
        (lambda folder: next(folder.glob("*.onnx")).write_bytes(b"x"), "checksum"),
        (lambda folder: (folder / "manifest.json").write_text("{"), "not valid"),
        (lambda folder: edit(folder, thresholds=[0.5]), "thresholds"),
        (lambda folder: edit(folder, scorer={"type": "vote"}), "'vote', not one of network"),
        (lambda folder: edit(folder, windows={"type": "sliding", "size": 0}), "size is 0"),
        (lambda folder: edit(folder, blame_weights=[1, 1, 1]), "one for each network"),
        (lambda folder: edit(folder, format=99), "upgrade"),
    ],
)
def test_a_bad_folder_is_refused_with_its_cause(folder, harm, says):
    harm(folder)
    with pytest.raises(ModelError, match=says):
        Classifier(folder)


def test_a_model_replaces_a_model_but_nothing_else(folder, fast):
    manifest = read_folder(folder)
    write_folder(folder, manifest, "card")
    assert Classifier(folder).classify(RUDE) == fast.classify(RUDE)
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match=r"notes\.txt"):
        write_folder(folder, manifest, "card")


def test_the_bundled_weights_fit_their_budget():
    sizes = [file.stat().st_size for file in locate("default").parent.rglob("*")]
    assert sum(sizes) <= 95e6 and max(sizes) <= 50e6
    declared = json.loads((locate("default") / "manifest.json").read_text())["language_scorers"]
    files = [*locate("default").iterdir(), *locate("fast").iterdir()]
    english = [file for file in files if f'"{file.name}"' not in json.dumps(declared[0]["scorer"])]
    assert sum(file.stat().st_size for file in english if file.is_file()) <= 35e6


@pytest.mark.parametrize("kind", ["words", "tfidf", "grams", "lexicon", "pieces", "languages"])
def test_stored_folders_score_as_they_did(kind, tmp_path):
    stored = Path(__file__).parents[1] / "stored"
    expected = json.loads((stored / "scores.json").read_text())[kind]
    write_folder(tmp_path / "rewritten", read_folder(stored / kind), "card")
    for folder in (stored / kind, tmp_path / "rewritten"):
        scores = Classifier(folder).predict_proba(list(expected))
        np.testing.assert_allclose(scores, list(expected.values()), atol=1e-5)
