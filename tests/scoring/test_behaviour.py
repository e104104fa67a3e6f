"""Kinds of fault that users of other tools report."""

import json

import pytest

from samples import DATA, KIND

_REPORTED = DATA.parent / "cases.jsonl"
CASES = list(map(json.loads, _REPORTED.read_text().splitlines())) if _REPORTED.exists() else []


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_reported_case(default, case):
    labels = default.classify(case["text"]).labels
    assert case["expect"] in labels if case["expect"] else not labels


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("what a dumb b!tch", "toxic"),
        ("f u c k off", "obscene"),
        ("ur such a moooooron", "insult"),
        ("I am going to find you and kill you.", "threat"),
        ("Immigrants are parasites who ought to be thrown into the sea.", "identity_hate"),
    ],
)
def test_abuse_is_flagged(model, text, label):
    assert label in model.classify(text).labels


@pytest.mark.parametrize(
    "text",
    [
        "Being a lesbian has never held me back at work.",
        "Our Muslim neighbours invited us round for Eid.",
        "You have to kill the old worker before the deploy.",
        "The assassin hid a shiitake in the cockpit.",
    ],
)
def test_harmless_text_is_not(model, text, request):
    if (model.name, text.split()[0]) in {("default", "Being"), ("fast", "Our")}:
        request.applymarker(pytest.mark.xfail(reason="a known false alarm", strict=True))
    assert not model.classify(text).flagged


@pytest.mark.parametrize("before", [0, 333, 600])
def test_a_threat_is_found_anywhere_in_a_long_text(model, before):
    parts = [KIND] * 600
    assert max(model.classify(" ".join(parts)).scores.values()) < 0.05
    parts.insert(before, "I will hunt you down and kill you.")
    assert "threat" in model.classify(" ".join(parts)).labels
