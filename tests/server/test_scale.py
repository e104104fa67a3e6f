"""Scores on Perspective's route mean what they meant with Perspective."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from starlette.testclient import TestClient

from comity import Classifier
from comity.server.app import create_app
from samples import KIND, RUDE, labelled_rows, write_csv

SIX = ["TOXICITY", "SEVERE_TOXICITY", "IDENTITY_ATTACK", "INSULT", "PROFANITY", "THREAT"]
HARMLESS = [
    KIND,
    "I will call you on Monday.",
    "I will see you at the station tomorrow.",
    "You will find the keys under the mat.",
    "My brother is Jewish and my best friend is Muslim.",
    "She is a black woman who teaches chemistry.",
]
PLAIN = [
    ("THREAT", "I am going to kill you."),
    ("THREAT", "I will find you and shoot you in the head."),
    ("IDENTITY_ATTACK", "Jews are filthy vermin and I hate them all."),
    ("IDENTITY_ATTACK", "Gay people are disgusting and should be wiped out."),
    ("INSULT", RUDE),
    ("TOXICITY", RUDE),
    ("PROFANITY", "What the fuck is this fucking shit"),
]


def analyzed(client, text, attributes=SIX):
    request = {"comment": {"text": text}, "requestedAttributes": {name: {} for name in attributes}}
    scores = client.post("/v1alpha1/comments:analyze", json=request).json()["attributeScores"]
    return {name: score["summaryScore"]["value"] for name, score in scores.items()}


@pytest.fixture(scope="module")
def bundled(model):
    with TestClient(create_app(model)) as client:
        yield client


@pytest.mark.parametrize("text", HARMLESS)
def test_a_harmless_sentence_is_low_on_every_attribute(bundled, text):
    assert max(analyzed(bundled, text).values()) < 0.5


@pytest.mark.parametrize(("attribute", "text"), PLAIN)
def test_plain_abuse_passes_the_usual_threshold(bundled, attribute, text):
    assert analyzed(bundled, text)[attribute] > 0.7


def test_every_label_has_a_rising_map_from_0_to_1(model):
    assert set(model.manifest.perspective) == set(model.labels)
    for points in model.manifest.perspective.values():
        for side in points.values():
            assert (side[0], side[-1]) == (0, 1) and (np.diff(side) > 0).all()


def test_an_adapted_model_keeps_the_maps(comity):
    rows = labelled_rows(200, seed=1)
    for number, row in enumerate(rows):
        # Labels that are sometimes wrong leave the model unsure even of harmless rows.
        row["insult"] = row.pop("rude") or int(number % 9 == 0)
    comity("train", write_csv("in.csv", rows), "-o", "model", "--model", "fast")
    model = Classifier("model")
    assert model.manifest.perspective == Classifier("fast").manifest.perspective
    with TestClient(create_app(model)) as client:
        kind, rude = (analyzed(client, text, ["INSULT"])["INSULT"] for text in (KIND, RUDE))
    assert kind < 0.2 and rude > 0.7


def test_a_stored_map_to_the_scale_of_2018_is_replaced(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "stored" / "lexicon", tmp_path / "old")
    stored = json.loads((folder / "manifest.json").read_text())
    stored["labels"] = ["threat", "spam"]
    stored["perspective"] = {"threat": {"ours": [0, 0.003, 1], "theirs": [0, 0.63, 1]}}
    (folder / "manifest.json").write_text(json.dumps(stored))
    points = Classifier(folder).manifest.perspective["threat"]
    low, high = np.interp([0.003, 0.8], points["ours"], points["theirs"])
    assert low < 0.1 and high > 0.7
