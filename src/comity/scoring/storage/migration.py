"""Bringing a manifest of folder format 1 or 2 to today's. Nothing else knows of those formats.

They list `stages`, whose roles follow from their order and from which other keys are set. Format 2
only added keys to format 1. The data files need no change.
"""

from typing import Any

Json = dict[str, Any]

_UNCHANGED = ("labels", "at_most", "thresholds", "blame_threshold", "record")
# Only the bundled models had maps, and theirs led to a scale that Perspective dropped in 2022. For
# each label, these are the probabilities at which those models reach today's scores below.
_PERSPECTIVE_SCORES = (0.0, 0.1, 0.3, 0.5, 0.6, 0.7, 1.0)
_PERSPECTIVE_PROBABILITIES = {
    "toxic": (0.0, 0.02, 0.19, 0.62, 0.78, 0.88, 1.0),
    "severe_toxic": (0.0, 0.007, 0.04, 0.15, 0.28, 0.8, 1.0),
    "obscene": (0.0, 0.005, 0.03, 0.19, 0.51, 0.74, 1.0),
    "threat": (0.0, 0.004, 0.03, 0.13, 0.4, 0.64, 1.0),
    "insult": (0.0, 0.01, 0.04, 0.24, 0.47, 0.7, 1.0),
    "identity_hate": (0.0, 0.015, 0.09, 0.37, 0.44, 0.5, 1.0),
}


def migrate(old: Json) -> Json:
    """Return the manifest that gives the same scores."""
    text_steps = [{"type": "normalise" if old["preparation"] == "robust" else old["preparation"]}]
    if old["stages"][0]["reader"] == "lexicon":
        text_steps.append({"type": "correct-spelling", "lexicon": old["stages"][0]["vocabulary"]})
    return {
        "languages": ["en"] if old.get("english", True) else [],
        "text_steps": text_steps,
        "windows": {
            "type": "sliding-and-sentences" if old.get("sentences") else "sliding",
            "size": old["window"],
            "length_penalty": old.get("length_cost", 0.0),
        },
        "scorer": _scorer(old),
        "calibration": {
            "type": "sigmoid",
            "slopes": old["slopes"],
            "intercepts": old["intercepts"],
        },
        "perspective": {
            label: {"ours": [*_PERSPECTIVE_PROBABILITIES[label]], "theirs": [*_PERSPECTIVE_SCORES]}
            for label in old.get("perspective", {})
            if label in _PERSPECTIVE_PROBABILITIES
        },
        **{key: old[key] for key in _UNCHANGED if key in old},
    }


def _scorer(old: Json) -> Json:
    networks, vote, blend = list(map(_network, old["stages"])), old.get("vote"), old.get("blend")
    if len(networks) != 1 + bool(vote) + bool(blend):
        raise ValueError("a model has one stage, and one more for each of a vote and a blend")
    scorer = networks[0]
    if vote:
        scorer = {"type": "average", "scorers": networks[:2], "weights": [1 - vote, vote]}
    if blend:
        scorer = {
            "type": "cascade",
            "cheap": scorer,
            "costly": networks[-1],
            "costly_weights": blend,
            "threshold": old.get("gate", 0.0),
        }
    if old.get("sentence_cost") is not None:
        scorer = {"type": "by-sentence", "scorer": scorer, "penalty": old["sentence_cost"]}
    return scorer


def _network(stage: Json) -> Json:
    kind = stage["reader"]
    file_field = "idf" if kind == "tfidf" else kind
    tokenizer = {"type": kind, file_field: stage["vocabulary"], **stage["options"]}
    if kind == "grams":
        tokenizer["drop_collisions"] = True
    return {"type": "network", "tokenizer": tokenizer, "onnx": stage["network"]}
