"""Turning trained networks into a model: calibration and thresholds, from validation rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from comity.examples import Examples
from comity.metrics.calibration import fit_sigmoid
from comity.metrics.curves import curves
from comity.metrics.summary import Summary, summarise
from comity.metrics.thresholds import for_f1
from comity.scoring.arrays import Floats
from comity.scoring.pipeline import Pipeline
from comity.scoring.stage import Stage
from comity.scoring.storage.folder import Part
from comity.scoring.storage.manifest import Manifest
from comity.scoring.text.language import is_english
from comity.scoring.text.normalise import normalise


def plain_manifest(rows: Examples, preparation: str, window: int) -> Manifest:
    """Return settings that leave a network's scores as they are."""
    count = len(rows.labels)
    return Manifest(
        labels=list(rows.labels),
        preparation=preparation,
        window=window,
        thresholds=[0.5] * count,
        slopes=[1.0] * count,
        intercepts=[0.0] * count,
        english=mostly_english(rows.texts),
        at_most={"severe_toxic": "toxic"} if {"severe_toxic", "toxic"} <= {*rows.labels} else {},
    )


def mostly_english(texts: Sequence[str]) -> bool:
    some = texts[:: len(texts) // 2000 + 1]
    return bool(is_english(some, normalise(some)).mean() > 0.8)


def running(manifest: Manifest, parts: Sequence[Part]) -> Pipeline:
    return Pipeline(manifest, [Stage(*part) for part in parts])


def logits_of(model: Pipeline, texts: Sequence[str]) -> Floats:
    starts = range(0, len(texts), 500)
    return np.concatenate([model.logits(model.prepare(texts[at : at + 500])) for at in starts])


def tuned(model: Pipeline, validation: Examples) -> tuple[Manifest, Summary]:
    """Return the manifest with calibration and thresholds fitted, and the figures that it gets."""
    logits = logits_of(model, validation.texts)
    columns = zip(validation.targets.T, logits.T, strict=True)
    fits = [fit_sigmoid(truth, column, validation.weights) for truth, column in columns]
    slopes, intercepts = map(list, zip(*fits, strict=True))
    manifest = replace(model.manifest, slopes=slopes, intercepts=intercepts)
    scores = Pipeline(manifest, model.stages).calibrate(logits)
    thresholds = list(map(for_f1, curves(validation.targets, scores, validation.weights)))
    summary = summarise(validation, scores, dict(zip(manifest.labels, thresholds, strict=True)))
    return replace(manifest, thresholds=thresholds), summary
