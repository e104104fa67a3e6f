"""Step 11: export the networks, and choose every setting on held-out rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import torch

from comity.examples import Examples
from comity.metrics.curves import Curve, curves, mean_auc
from comity.scoring.folder import Part, locate, write_folder
from comity.scoring.grams import GramReader
from comity.scoring.manifest import Manifest
from comity.scoring.model import Model, sigmoid
from comity.scoring.reader import Floats
from comity.scoring.stage import Stage
from comity.scoring.windows import windows
from comity.training.export import export
from comity.training.finish import logits_of, plain_manifest, tuned
from comity.training.gram_network import GramNetwork
from grams import SHAPE
from sampling import as_examples
from settings import DATA, HATE_SOURCES, LABELS, WINDOW, WORK
from warm_up import student

SCREENED_IN = 0.25
"""The share of Jigsaw's text that the second stage may read, which sets the default's speed."""
PERSPECTIVE = {
    "toxic": "TOXICITY@6",
    "severe_toxic": "SEVERE_TOXICITY@2",
    "obscene": "PROFANITY",
    "threat": "THREAT",
    "insult": "INSULT",
    "identity_hate": "IDENTITY_ATTACK",
}
HELD = pd.read_parquet(WORK / "labelled.parquet").query("split == 'validation'").assign(weight=1.0)
JIGSAW = as_examples(HELD[HELD.source == "jigsaw"])
HATE = as_examples(HELD[HELD.source.isin(HATE_SOURCES)])


class Remembering(Stage):
    """Scores each window once, however many settings are tried."""

    def __init__(self, part: Part) -> None:
        super().__init__(*part)
        self.seen: dict[str, Floats] = {}

    def logits(self, windows: Sequence[str]) -> Floats:
        new = [window for window in windows if window not in self.seen]
        self.seen.update(zip(new, super().logits(new), strict=True))
        return np.array([self.seen[window] for window in windows], np.float32).reshape(
            -1, self.width
        )


def blended(plain: Manifest, stages: list[Stage]) -> Manifest:
    """Set the gate by the time that there is, and the blend by AUC."""
    parts = [window for text in JIGSAW.texts for window in windows(text, WINDOW)]
    lengths = np.array(list(map(len, parts)))
    suspicion = sigmoid(stages[0].logits(parts).max(axis=1)) / lengths
    gate = float(np.quantile(suspicion, 1 - SCREENED_IN, weights=lengths, method="inverted_cdf"))

    def rating(share: float, rows: Examples, columns: slice) -> float:
        model = Model(replace(plain, gate=gate, blend=[share] * len(LABELS)), stages)
        logits = logits_of(model, rows.texts)
        return mean_auc(rows.targets[:, columns], logits[:, columns], rows.weights)

    shares, hate = [0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0], slice(5, 6)
    aucs = {share: rating(share, JIGSAW, slice(0, 5)) for share in shares}
    # Polite words around an insult dilute the first stage's score, so near ties go to the second.
    usual = max(share for share, auc in aucs.items() if auc > max(aucs.values()) - 0.0002)
    # Hate turns on word order, which the first stage hardly sees, so it has a share of its own.
    own = max(shares, key=lambda share: rating(share, JIGSAW, hate) + rating(share, HATE, hate) / 5)
    return replace(plain, gate=gate, blend=[usual] * 5 + [max(own, usual)])


def strictest(curve: Curve) -> float:
    """Return the highest threshold with nearly the best F1: a false alarm silences someone."""
    return round(float(curve.thresholds[(curve.f1 >= 0.97 * curve.f1.max()).argmax()]), 3)


def with_thresholds(model: Model) -> Manifest:
    jigsaw, hate = (
        curves(rows.targets, model.calibrate(logits_of(model, rows.texts)), rows.weights)
        for rows in (JIGSAW, HATE)
    )
    # Jigsaw's hate is nearly all slurs, so that label also answers to the hate-speech sets.
    options = np.arange(0.05, 0.6, 0.01).round(2)
    wiki, other = (
        np.searchsorted(-c[-1].thresholds, -options, "right") - 1 for c in (jigsaw, hate)
    )
    merit = jigsaw[-1].f1[wiki] + (hate[-1].recall - hate[-1].fallout)[other]
    return replace(
        model.manifest, thresholds=[*map(strictest, jigsaw[:-1]), float(options[merit.argmax()])]
    )


def blame_threshold(model: Model) -> float:
    marked = HELD[HELD.spans.notna() & (HELD.text == HELD.window)]
    options, totals = np.arange(0.1, 0.7, 0.05).round(2), 0
    for text, spans in zip(marked.text, marked.spans, strict=True):
        true, chances = np.zeros(len(text), bool), np.zeros(len(text))
        for start, end in spans:
            true[start:end] = True
        for (start, end), logit in zip(*model.stages[-1].blame(text), strict=True):
            chances[start:end] = np.maximum(chances[start:end], sigmoid(logit))
        found = chances >= options[:, None]
        sizes = found.sum(axis=1) + true.sum()
        totals += np.where(sizes, 2 * (found & true).sum(axis=1) / np.maximum(sizes, 1), 1)
    return float(options[np.argmax(totals)])


def perspective_maps(model: Model) -> dict[str, dict[str, list[float]]]:
    """Match quantiles, so that a threshold flags the share that it did. A third is held out."""
    rows = pd.read_parquet(DATA / "perspective_scores.parquet")
    rows = rows[np.arange(len(rows)) % 3 != 0]
    scores = model.probabilities(rows.comment_text.tolist())
    levels = [*np.arange(0.05, 0.86, 0.08), 0.88, 0.9, 0.92, 0.94, 0.96, 0.98, 0.99, 0.997]
    maps = {}
    for label, column in zip(LABELS, scores.T, strict=True):
        ours, theirs = (np.quantile(side, levels) for side in (column, rows[PERSPECTIVE[label]]))
        maps[label] = {
            "ours": [0.0, *(float(f"{value:.4g}") for value in ours), 1.0],
            "theirs": [0.0, *theirs.round(4).tolist(), 1.0],
        }
    return maps


def assemble(name: str, parts: list[Part], shapes: list[dict[str, object]]) -> None:
    stages: list[Stage] = list(map(Remembering, parts))
    manifest = replace(plain_manifest(JIGSAW, "robust", WINDOW), record={"shapes": shapes})
    manifest = blended(manifest, stages) if len(parts) > 1 else manifest
    manifest, summary = tuned(Model(manifest, stages), JIGSAW)
    model = Model(with_thresholds(Model(manifest, stages)), stages)
    manifest = replace(
        model.manifest,
        blame_threshold=blame_threshold(model),
        sentences=True,
        perspective=perspective_maps(model),
    )
    print(
        name,
        "validation AUC",
        summary.macro["auc"],
        "thresholds",
        manifest.thresholds,
        manifest.blend,
    )
    write_folder(locate(name), manifest, parts, "Run recipes/cards.py to write this card.\n")


def main() -> None:
    reader = GramReader(WORK / "features.npy")
    grams = GramNetwork(len(reader.table.known), len(LABELS), **SHAPE)
    grams.load_state_dict(torch.load(WORK / "votes.pt"))
    screen = reader, export(grams, reader)
    assemble("fast", [screen], [SHAPE])
    network, pieces = student("hardened")
    shape = {
        k: v for k, v in network.encoder.config.to_diff_dict().items() if not k.startswith("_")
    }
    assemble("default", [screen, (pieces, export(network, pieces))], [SHAPE, shape])


if __name__ == "__main__":
    main()
