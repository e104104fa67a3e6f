from dataclasses import replace
from unittest.mock import Mock

import pytest

from comity import Classifier
from comity.scoring.storage.folder import read_folder
from recipes import fitting
from recipes.__main__ import main
from recipes.corpus import corpus
from recipes.multilingual import written
from recipes.settings import LABELS
from recipes.students import networks
from recipes.students.lessons import lessons
from tiny_corpus import MARKERS, tiny_recipe
from tiny_languages import INSULTS, PLAIN

POLITE = "we can discuss this part on friday"


def run(recipe, output):
    folder = recipe.dictionaries
    paths = {
        "data": recipe.data,
        "previous": recipe.previous,
        "glove": recipe.glove,
        "dictionaries": folder,
        "settings": folder / "settings.toml",
        "work": recipe.work,
        "output": folder / output,
    }
    main([f"--{name}={path}" for name, path in paths.items()])
    return paths["output"]


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    return tiny_recipe(tmp_path_factory.mktemp("recipe"))


@pytest.fixture(scope="module")
def models(recipe):
    return run(recipe, "models")


@pytest.mark.parametrize("name", ["default", "fast"])
def test_the_recipe_gives_a_model_that_has_learned_each_label(models, name):
    model = Classifier(models / name)
    assert not model.classify(POLITE).flagged
    for label in LABELS:
        assert model.classify(POLITE).scores[label] < 0.05
        assert model.classify(f"{POLITE} {MARKERS[label]}").scores[label] > 0.25
    assert [span.text for span in model.explain(f"idiot {POLITE}")] == ["idiot"]


@pytest.mark.parametrize("language", ["es", "ru"])
def test_the_default_model_learns_other_languages_too(models, language):
    model, plain = Classifier(models / "default"), " ".join(PLAIN[language].split()[:6])
    assert model.languages == ("en", "es", "ru")
    assert Classifier(models / "fast").languages == ("en",)
    harmless, abusive = model.predict_proba([plain, f"{plain} {INSULTS[language]}"])[:, 0]
    assert harmless < 0.2 < 0.6 < abusive
    assert f"| {language} |" in (models / "default" / "README.md").read_text("utf-8")


def test_written_rows_fill_every_language_and_leave_out_test_texts(recipe, models):
    shares = {path.stem: 1 for path in written.FOLDER.glob("*.toml") if path.stem != "kinds"}
    settings = recipe.settings | {"multilingual": {"written_shares": shares}}
    texts = written.written_rows(replace(recipe, settings=settings), 9_000, 0).text
    assert len(shares) == 19
    assert len(texts) > 8_000
    assert not texts.str.contains(r"[{}|]").any()
    assert not texts.str.fullmatch(r"idiota\W*").any()


def test_the_transformer_starts_as_the_last_release_left_it(recipe, monkeypatch):
    monkeypatch.setattr(networks, "train", lambda *arguments: None)
    monkeypatch.setattr(networks, "epochs", lambda *_, **__: lambda _: Mock(texts=[POLITE]))
    texts = [POLITE, *(f"{marker} {POLITE}" for marker in MARKERS.values())]
    before = read_folder(recipe.previous).scorer.costly.logits(texts)
    assert before.std() > 1
    assert networks.transformer(recipe).logits(texts) == pytest.approx(before, abs=0.3)


def test_no_student_learns_from_a_test_or_validation_text(recipe, models):
    learned = {*lessons(recipe).query("group == 'jigsaw'").uncorrected}
    assert len(learned) > 800
    assert not any("reserved" in text for text in learned)
    assert learned.isdisjoint(corpus(recipe).query("split == 'validation'").text)


def test_a_second_run_trains_nothing_and_gives_the_same_models(recipe, models, monkeypatch):
    monkeypatch.delattr(fitting, "fit")
    again = run(recipe, "again")
    for name in ("default", "fast"):
        manifests = [(folder / name / "manifest.json").read_text() for folder in (models, again)]
        assert manifests[0] == manifests[1]
