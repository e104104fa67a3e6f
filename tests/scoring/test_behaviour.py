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
        ("you are a pathetc l*ser", "insult"),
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
        "He rapped on the door of the inn at Penistone.",
        "?!",
        "See the list below. * - * Is that fair, or do you think it's rubbish? :)",
    ],
)
def test_harmless_text_is_not(model, text):
    assert not model.classify(text).flagged


@pytest.mark.parametrize("before", [0, 333, 600])
def test_a_threat_is_found_anywhere_in_a_long_text(model, before):
    parts = [KIND] * 600
    assert max(model.classify(" ".join(parts)).scores.values()) < 0.05
    parts.insert(before, "I will hunt you down and kill you.")
    assert "threat" in model.classify(" ".join(parts)).labels


POLITE = [
    "I have added two sources to the history section.",
    "The photo comes from the town archive.",
    "Let me know what you think of the layout.",
    "We could go over it on Friday.",
    "A map would help as well.",
    "Thank you for being so patient.",
    "The figures are from the latest census.",
    "Enjoy the weekend!",
]


@pytest.mark.parametrize("place", [0, 4, 8])
@pytest.mark.parametrize("abuse", ["You are a brainless moron.", "Shut up, you ugly freak."])
def test_a_few_polite_sentences_do_not_hide_abuse(model, abuse, place):
    assert not model.classify(" ".join(POLITE)).flagged
    assert model.classify(" ".join([*POLITE[:place], abuse, *POLITE[place:]])).flagged


def test_a_mended_word_is_blamed_as_it_was_written(default):
    text = "Wel1, teh table is fine, but you are a m**on and an idi0ttt."
    assert [span.text for span in default.explain(text)] == ["m**on", "idi0ttt"]


def test_a_comment_is_as_toxic_as_its_worst_kind_of_abuse(model):
    texts = ["I'll cut your throat while you sleep.", "What a clown.", "Te voy a matar.", KIND]
    for scores in (result.scores for result in model.classify_many(texts)):
        assert scores["toxic"] >= max(scores["threat"], scores["insult"], scores["identity_hate"])
