"""Calibration, and the thresholds for flagging and for blame."""

import numpy as np
import pandas as pd

from comity.metrics.calibration import fit_sigmoid
from comity.scoring.arrays import Floats
from comity.scoring.explain import blame
from comity.scoring.pipeline import Pipeline
from comity.scoring.storage.manifest import Calibration, Manifest
from comity.scoring.text.steps import apply_steps_with_origin
from recipes.package.validation import Validation
from recipes.settings import LABELS, Recipe

_THRESHOLDS = np.arange(10, 91) / 100
_BLAME_THRESHOLDS = np.arange(2, 14) / 20
_STRAY_ROWS = 2  # An F1 that trails the best by what this many rows can move it is as good.
# Jigsaw's abuse is mostly swearing, and its hate slurs, so these labels also answer to others.
_OTHERS = {
    "toxic": ("communities", 0.5),
    "insult": ("communities", 0.15),
    "identity_hate": ("hate", 0.5),
}


def calibration(recipe: Recipe, manifest: Manifest, held: Validation) -> Calibration:
    """Fit to Jigsaw's rows, the only ones with all six labels and abuse at its natural rate.

    Its raters passed much mild abuse, so for `toxic` the other communities' count too.
    """
    rows, logits, fits = held.rows, held.logits(manifest), []
    jigsaw, others = rows.group == "jigsaw", (rows.group == "communities") & rows.toxic.notna()
    share = recipe.settings["package"]["others_in_calibration"]
    mixed = jigsaw * (1 - share) + others * share * jigsaw.sum() / others.sum()
    for label in LABELS:
        weight = mixed if label == "toxic" else jigsaw
        columns = (
            each[weight > 0].to_numpy(float) for each in (rows[label], logits[label], weight)
        )
        fits.append(fit_sigmoid(*columns))
    return Calibration(*zip(*fits, strict=True))


def flag_thresholds(recipe: Recipe, scores: pd.DataFrame, held: Validation) -> list[float]:
    """Return the highest thresholds with nearly the best F1: a false alarm silences someone."""
    settings, thresholds = recipe.settings["package"], []
    for label in LABELS:
        rows = held.rows[["group", "source"]].assign(truth=held.rows[label], score=scores[label])
        jigsaw = rows[rows.group == "jigsaw"]
        # A rare label has so few rows that one can move the peak, so scores count as labels too.
        merit = _f1(jigsaw.assign(truth=(jigsaw.truth + jigsaw.score) / 2))
        group, share = _OTHERS.get(label, (None, 0))
        others = rows[rows.group == group].dropna()
        if len(others := others[others.groupby("source").truth.transform("min") < 0.5]):
            merit += share * (_f1(others.assign(truth=others.truth >= 0.5)) - merit)
        positives = max(jigsaw.truth.sum() + others.truth.sum(), 10 * _STRAY_ROWS)
        near_best = min(settings["near_best"], 1 - _STRAY_ROWS / positives)
        thresholds.append(float(_THRESHOLDS[merit >= near_best * merit.max()].max()))
    return thresholds


def _f1(rows: pd.DataFrame) -> Floats:
    fired, truth = rows.score.to_numpy() >= _THRESHOLDS[:, None], rows.truth.to_numpy(float)
    f1: Floats = 2 * (fired @ truth) / (fired.sum(axis=1) + truth.sum())
    return f1


def blame_threshold(manifest: Manifest, held: Validation) -> float:
    """Return the threshold with the best mean F1 over the characters that raters marked."""
    model, totals = Pipeline(manifest), np.zeros(len(_BLAME_THRESHOLDS))
    marked = held.rows[held.rows.spans.notna() & (held.rows.text.str.len() < manifest.windows.size)]
    for text, spans in zip(marked.text, marked.spans, strict=True):
        prepared, origin = apply_steps_with_origin(manifest.text_steps, text)
        true, chances = np.zeros(len(text), bool), np.zeros(len(prepared))
        for start, end in spans:
            true[start:end] = True
        for (start, end), chance in zip(*blame(model, prepared), strict=True):
            chances[start:end] = chance
        found, true = chances >= _BLAME_THRESHOLDS[:, None], true[origin]
        sizes = found.sum(axis=1) + true.sum()
        totals += np.where(sizes, 2 * (found & true).sum(axis=1) / np.maximum(sizes, 1), 1)
    return float(_BLAME_THRESHOLDS[totals.argmax()])
