"""Routing by language, with scorers that each know a few words."""

import json
import pickle
from dataclasses import dataclass, field, replace

import numpy as np
import pytest

from comity import Classifier
from comity.cli.main import main
from comity.errors import ModelError
from comity.scoring.arrays import logit
from comity.scoring.explain import explain
from comity.scoring.pipeline import Pipeline
from comity.scoring.scorers import Network, Scorer
from comity.scoring.storage.folder import write_folder
from comity.scoring.storage.manifest import Calibration, LanguageScorer, Manifest
from comity.scoring.text.steps import Normalise, Tidy
from comity.scoring.text.windows import Windows

ENGLISH = "Thank you for the long answer, I will try that on the weekend with my brother."
SPANISH = "Muchas gracias por la respuesta, mañana lo voy a probar con mi hermano."
ARABIC = "السلام عليكم ورحمة الله وبركاته يا جماعة"


@dataclass
class Knows(Scorer):
    words: list
    read: list = field(default_factory=list)
    label_count = 1

    def logits(self, windows):
        self.read += windows
        found = [any(word in window for word in self.words) for window in windows]
        return np.where(found, 4, -4).astype(np.float32).reshape(-1, 1)


@pytest.fixture
def foreign():
    return Knows(["pendejo", "白痴", "कमीना", "придурок", "no vales nada"])


@pytest.fixture
def model(foreign):
    plain = Calibration([1.0], [0.0])
    languages = ["es", "ar", "zh", "hi", "ru"]
    entry = LanguageScorer(languages, [Tidy()], Windows(240), foreign, plain, {"ru": -1.0})
    manifest = Manifest(
        labels=["toxic"],
        languages=["en"],
        text_steps=[Normalise()],
        windows=Windows(900),
        scorer=Knows(["moron"]),
        calibration=plain,
        language_scorers=[entry],
        thresholds=[0.5],
    )
    return Pipeline(manifest)


@pytest.mark.parametrize(
    "text",
    [
        "pendejo",
        f"{ARABIC} you are a complete moron and everyone knows it",
        f"{ENGLISH} Eres un pendejo y todos lo saben.",
        f"{ENGLISH * 5} Eres un pendejo y todos lo saben. {ENGLISH * 5}",
        f"{ENGLISH} 白痴",
        f"{ENGLISH * 5} and you are a白痴as we all know. {ENGLISH * 5}",
    ],
)
def test_abuse_counts_in_whichever_language_it_is(model, text):
    assert model.assess([SPANISH, text, ENGLISH]).scores[:, 0].round().tolist() == [0, 1, 0]


def test_plain_english_never_reaches_the_other_scorer(model, foreign):
    model.probabilities([ENGLISH, "ok", "you moron"])
    assert foreign.read == []


def test_of_long_english_text_only_the_foreign_sentence_is_read_again(model, foreign):
    model.probabilities([f"{ENGLISH} " * 9 + "Nos vemos mañana en la casa. " + ENGLISH])
    assert foreign.read == ["nos vemos mañana en la casa."]


@pytest.mark.parametrize(
    ("aside", "read"),
    [
        ("寿司", ["寿司"]),
        ("шум", ["шум"]),
        ("نور", ["نور"]),
        ("lоѕеr", []),
        ("¯\\_(ツ)_/¯", []),
        ("θ = 5 μm", []),
    ],
)
def test_a_word_of_another_script_is_read_alone_but_no_disguise_or_symbol(
    model, foreign, aside, read
):
    found = model.assess([f"{ENGLISH} My brother wrote {aside} on the wall."])
    assert (found.languages, foreign.read) == (["en"], read)


@pytest.mark.parametrize("hint", ["en", "es", "ru", "fi"])
def test_a_wrong_hint_lets_nothing_through(model, hint):
    found = model.assess([f"{ENGLISH} You moron.", f"{SPANISH} Pendejo.", SPANISH], hint)
    assert found.scores[:, 0].round().tolist() == [1, 1, 0]
    assert found.languages == [hint] * 3
    assert found.supported.all() == (hint != "fi")


def test_a_language_has_its_own_shift(model):
    spanish, russian = (model.probabilities([SPANISH], hint)[0, 0] for hint in ("es", "ru"))
    assert (spanish, russian) == pytest.approx((1 / (1 + np.e**4), 1 / (1 + np.e**5)), rel=1e-4)


def test_a_low_score_counts_for_less_when_the_language_is_in_doubt(model):
    entry = model.manifest.language_scorers[0]
    bent = replace(entry, calibration=Calibration([0.25], [0], [0], [1.5]), steepness_in_doubt=2)
    model = Pipeline(replace(model.manifest, language_scorers=[bent]))
    aside = f"{ENGLISH} " * 9 + "Nos vemos mañana en la casa{}. " + ENGLISH
    scores = model.probabilities([SPANISH, aside.format(""), aside.format(", pendejo")])
    assert logit(scores[:, 0]) == pytest.approx([-1.5, -3, 1], abs=1e-3)


@pytest.mark.parametrize(
    ("text", "blamed"),
    [
        ("我觉得你就是一个白痴，真的是白痴啊", ["白痴", "白痴"]),
        ("वह आदमी बहुत कमीना है", ["कमीना"]),
        ("Слушай, ты П Р И Д У Р О К, вот и всё", ["П Р И Д У Р О К"]),
        ("Mira, tú no vales nada para nosotros", ["no vales nada"]),
        (f"You moron, I told you twice. {SPANISH} Pendejo.", ["moron", "Pendejo"]),
        (f"{ENGLISH} 白痴", ["白痴"]),
        (SPANISH, []),
    ],
)
def test_explaining_in_any_script(model, text, blamed):
    assert [span.text for span in explain(model, np.array([0.5]), text)] == blamed


@pytest.fixture
def folder(tmp_path):
    """`fast`, with a copy of its network for Spanish that scores everything high."""
    english = Classifier("fast").manifest
    network = next(each for each in english.scorer.walk() if isinstance(each, Network))
    copy = replace(network, onnx=bytes(bytearray(network.onnx)))
    high = Calibration([1.0] * 6, [30.0] * 6)
    entry = LanguageScorer(["es"], [Normalise()], Windows(240), copy, high)
    write_folder(tmp_path / "model", replace(english, language_scorers=[entry]), "")
    return tmp_path / "model"


def test_the_other_weights_are_read_and_checked_only_when_needed(folder):
    declared = json.loads((folder / "manifest.json").read_text())
    (folder / declared["language_scorers"][0]["scorer"]["onnx"]).write_bytes(b"damaged")
    model = Classifier(folder)
    assert not model.classify(ENGLISH).flagged
    with pytest.raises(ModelError, match="does not match its checksum"):
        model.classify(SPANISH)


def test_a_loaded_model_can_be_stored_again_and_pickled(folder, tmp_path):
    write_folder(tmp_path / "again", Classifier(folder).manifest, "")
    model = pickle.loads(pickle.dumps(Classifier(tmp_path / "again", language="es-MX")))
    assert model.languages == ("en", "es")
    assert model.classify("Até amanhã, muito obrigado pela ajuda").language == "es"
    assert model.predict_proba(["Até amanhã, muito obrigado pela ajuda"]).min() > 0.99


def test_commands_take_a_hint(folder, capsys):
    main(["check", "--json", "--model", str(folder), "--language", "es", "Guten Morgen zusammen"])
    assert json.loads(capsys.readouterr().out)["language"] == "es"


def test_only_the_foreign_part_of_a_long_english_text_is_read_as_foreign(model, foreign):
    aside = f"{SPANISH} Eres un pendejo y todos lo saben. {SPANISH}"
    english = " ".join(f"{ENGLISH[:-1]} number {number}." for number in range(200))
    found = model.assess([f"{english} {aside} {english}"])
    assert found.languages == ["es"] and found.scores[0, 0] > 0.5
    assert sum(map(len, foreign.read)) <= len(aside)


def test_a_long_foreign_text_with_some_english_is_read_whole(model):
    text = f"{SPANISH * 8} {ENGLISH} no vales nada. {SPANISH}"
    assert model.assess([text]).scores[0, 0] > 0.5
