"""Turning a trained scorer into a model: calibration and thresholds, from validation rows."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from comity.examples import Examples
from comity.metrics.calibration import fit_sigmoid
from comity.metrics.curves import curves
from comity.metrics.summary import Summary, summarise
from comity.metrics.thresholds import for_f1
from comity.scoring.arrays import Floats
from comity.scoring.pipeline import Pipeline
from comity.scoring.scorers import Scorer
from comity.scoring.storage.manifest import Calibration, Manifest
from comity.scoring.text.language import detect_languages
from comity.scoring.text.steps import TextStep
from comity.scoring.text.windows import Windows

_TEXTS_AT_ONCE = 250


def uncalibrated_manifest(
    rows: Examples, text_steps: Sequence[TextStep], windows: Windows, scorer: Scorer
) -> Manifest:
    """Return a model of the training rows' labels that leaves the scorer's logits as they are."""
    count = len(rows.labels)
    return Manifest(
        labels=list(rows.labels),
        languages=["en"] if mostly_english(rows.texts) else [],
        text_steps=text_steps,
        windows=windows,
        scorer=scorer,
        calibration=Calibration([1.0] * count, [0.0] * count),
        at_most={"severe_toxic": "toxic"} if {"severe_toxic", "toxic"} <= {*rows.labels} else {},
        thresholds=[0.5] * count,
    )


def mostly_english(texts: Sequence[str]) -> bool:
    languages = detect_languages(texts[:: len(texts) // 2000 + 1])
    return languages.count("en") > 0.8 * len(languages)


def logits_of(model: Pipeline, texts: Sequence[str], threads: int = 1) -> Floats:
    """Return the uncalibrated logits (texts, labels) of texts as they were sent."""
    batches = (texts[at : at + _TEXTS_AT_ONCE] for at in range(0, len(texts), _TEXTS_AT_ONCE))
    with ThreadPoolExecutor(threads) as pool:
        parts = pool.map(lambda batch: model.logits(model.prepare(batch)), batches)
        return np.concatenate(list(parts))


def calibrated(
    manifest: Manifest, validation: Examples, threads: int = 1
) -> tuple[Manifest, Summary]:
    """Return the manifest with calibration and thresholds fitted, and the figures that it gets."""
    logits = logits_of(Pipeline(manifest), validation.texts, threads)
    columns = zip(validation.targets.T, logits.T, strict=True)
    fits = [fit_sigmoid(truth, column, validation.weights) for truth, column in columns]
    manifest = replace(manifest, calibration=Calibration(*zip(*fits, strict=True)))
    scores = Pipeline(manifest).calibrate(logits)
    thresholds = list(map(for_f1, curves(validation.targets, scores, validation.weights)))
    summary = summarise(validation, scores, dict(zip(manifest.labels, thresholds, strict=True)))
    return replace(manifest, thresholds=thresholds), summary
