"""Export the networks, and choose every setting on held-out rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import torch

import grams
import recurrent
from comity.examples import Examples
from comity.metrics.curves import curves
from comity.scoring.arrays import Floats
from comity.scoring.explain import blame
from comity.scoring.pipeline import Pipeline, sigmoid
from comity.scoring.stage import Stage
from comity.scoring.storage.folder import Part, locate, write_folder
from comity.scoring.storage.manifest import Manifest
from comity.scoring.text.windows import windows
from comity.scoring.tokenizers.grams import GramReader
from comity.scoring.tokenizers.reader import Reader
from comity.training.export import export
from comity.training.finish import logits_of, plain_manifest, tuned
from comity.training.networks.gru import ScreenNetwork
from comity.training.networks.trigram import TrigramNetwork
from mending import lexicon_reader, mended
from sampling import as_examples
from settings import DATA, DEFAULT_WINDOW, FAST_WINDOW, HATE_SOURCES, LABELS, WORK
from warm_up import student

SCREENED_IN = 0.18
"""The share of Jigsaw's text that the transformer may read, which sets the default's speed."""
SHARES = [0.4, 0.5, 0.6, 0.7, 0.8, 0.9]
LENGTH_COST = 0.5
VOTE, VOTER_FEATURES = 0.4, 33_000
"""The share of the default's screen that is `fast`, and as much of it as there is room for."""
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


def gate_for(screen: Pipeline) -> float:
    """Return the gate that lets `SCREENED_IN` of the text through."""
    size = screen.manifest.window
    parts = [window for text in screen.prepare(JIGSAW.texts) for window in windows(text, size)]
    lengths = np.array(list(map(len, parts)))
    suspicion = sigmoid(screen.window_logits(parts).max(axis=1)) / lengths
    return float(np.quantile(suspicion, 1 - SCREENED_IN, weights=lengths, method="inverted_cdf"))


def blended(plain: Manifest, stages: list[Stage]) -> Manifest:
    """Set the gate by the time that there is, and the blend by AUC."""
    gated = replace(plain, gate=gate_for(Pipeline(replace(plain, sentence_cost=None), stages[:-1])))

    def aucs(share: float, rows: Examples) -> Floats:
        model = Pipeline(replace(gated, blend=[share] * len(LABELS)), stages)
        found = curves(rows.targets, logits_of(model, rows.texts), rows.weights)
        return np.array([curve.auc for curve in found])

    wiki, hate = (
        pd.DataFrame([aucs(share, rows) for share in SHARES], SHARES, LABELS)
        for rows in (JIGSAW, HATE)
    )
    usual = wiki.drop(columns="identity_hate").mean(axis=1).idxmax()
    # Veiled hate needs the transformer, so that label has a share of its own.
    own = (wiki.identity_hate + hate.identity_hate / 5).idxmax()
    return replace(gated, blend=[float(usual)] * 5 + [float(max(own, usual))])


def with_thresholds(model: Pipeline) -> Manifest:
    wiki, other = (model.calibrate(logits_of(model, rows.texts)) for rows in (JIGSAW, HATE))
    options = np.arange(0.05, 0.9, 0.01).round(2)
    # A rare label has so few rows that one can move the peak, so the scores count as labels too.
    truth, fired = (JIGSAW.targets + wiki) / 2, wiki >= options[:, None, None]
    f1 = 2 * (fired * truth).sum(axis=1) / (fired.sum(axis=1) + truth.sum(axis=0))
    # The highest threshold with nearly the best F1: a false alarm silences someone.
    thresholds = [options[column >= 0.97 * column.max()].max() for column in f1.T]
    # Jigsaw's hate is nearly all slurs, so that label also answers to the hate-speech sets.
    fired, hateful = other[:, -1] >= options[:, None], HATE.targets[:, -1] == 1
    merit = f1[:, -1] + fired[:, hateful].mean(axis=1) - fired[:, ~hateful].mean(axis=1)
    thresholds[-1] = options[merit.argmax()]
    return replace(model.manifest, thresholds=list(map(float, thresholds)))


def blame_threshold(model: Pipeline) -> float:
    marked = HELD[HELD.spans.notna() & (HELD.text == HELD.window)]
    marked = mended(marked) if model.speller else marked
    options, totals = np.arange(0.1, 0.7, 0.05).round(2), 0
    for text, spans in zip(marked.text, marked.spans, strict=True):
        true, chances = np.zeros(len(text), bool), np.zeros(len(text))
        for start, end in spans:
            true[start:end] = True
        for (start, end), chance in zip(*blame(model, text), strict=True):
            chances[start:end] = chance
        found = chances >= options[:, None]
        sizes = found.sum(axis=1) + true.sum()
        totals += np.where(sizes, 2 * (found & true).sum(axis=1) / np.maximum(sizes, 1), 1)
    return float(options[np.argmax(totals)])


def perspective_maps(model: Pipeline) -> dict[str, dict[str, list[float]]]:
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


def assemble(
    name: str, parts: list[Part], shapes: list[dict[str, object]], window: int, sentence_cost: float
) -> None:
    stages: list[Stage] = list(map(Remembering, parts))
    manifest = replace(
        plain_manifest(JIGSAW, "robust", window),
        length_cost=LENGTH_COST,
        sentence_cost=sentence_cost,
        record={"shapes": shapes},
    )
    manifest = blended(replace(manifest, vote=VOTE), stages) if len(parts) > 1 else manifest
    manifest, summary = tuned(Pipeline(manifest, stages), JIGSAW)
    model = Pipeline(with_thresholds(Pipeline(manifest, stages)), stages)
    manifest = replace(
        model.manifest, blame_threshold=blame_threshold(model), perspective=perspective_maps(model)
    )
    print(name, "validation", summary.macro, manifest.thresholds, manifest.blend)
    write_folder(locate(name), manifest, parts, "Run recipes/cards.py to write this card.\n")


def exported(name: str, network: torch.nn.Module, reader: Reader) -> Part:
    network.load_state_dict(torch.load(WORK / f"{name}.pt"))
    return reader, export(network, reader)


def trigrams(features: int | None = None) -> Part:
    """Return the `fast` network, with only its commonest `features`."""
    reader = GramReader(np.load(WORK / "features.npy")[:features], whole_words=True)
    weights = torch.load(WORK / "fast.pt")
    network = TrigramNetwork(len(reader.table.known), len(LABELS), **grams.SHAPE)
    weights["table.weight"] = weights["table.weight"][: len(reader.table.known) + 1]
    network.load_state_dict(weights)
    return reader, export(network, reader)


def fast() -> None:
    assemble("fast", [trigrams()], [grams.SHAPE], FAST_WINDOW, sentence_cost=1.5)


def default() -> None:
    screen = ScreenNetwork(lexicon_reader().lexicon.size, len(LABELS), **recurrent.SHAPE)
    network, pieces = student()
    config = network.encoder.config.to_diff_dict()
    shape = {key: value for key, value in config.items() if not key.startswith("_")}
    parts = [
        exported("screen", screen, lexicon_reader()),
        trigrams(VOTER_FEATURES),
        exported("distilled", network, pieces),
    ]
    shapes = [recurrent.SHAPE, grams.SHAPE, shape]
    assemble("default", parts, shapes, DEFAULT_WINDOW, sentence_cost=2.0)


if __name__ == "__main__":
    fast()
    default()
