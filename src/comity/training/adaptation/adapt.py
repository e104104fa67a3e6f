"""From a model and labelled rows to an adapted model, by cross-validation."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from comity.errors import InputError
from comity.examples import Examples
from comity.metrics.curves import Array
from comity.scoring.arrays import Floats, Indices
from comity.scoring.classifier import Classifier
from comity.scoring.correction.layer import Correction
from comity.scoring.pipeline import Pipeline
from comity.scoring.policy.presets import preset
from comity.scoring.results import Verdicts
from comity.scoring.storage.manifest import Manifest
from comity.training.adaptation.choices import best_candidate, bias_shifts
from comity.training.adaptation.learning import USUAL_CUT, Learner
from comity.training.splits import fold_numbers

FOLDS = 5
LEAST_ROWS = 30
_PENALTIES = (0.02, 0.5)
_TEXTS_AT_ONCE = 250
_SCORING_SHARE = 0.3  # Of the time.


@dataclass(frozen=True)
class Adapted:
    """An adapted model, and scores for the rows that it was adapted on."""

    manifest: Manifest
    before: Floats
    """(rows, the starting model's labels)"""
    after: Floats
    """(rows, labels), each row by a correction that was learned without it."""


def adapt(
    model: Classifier,
    rows: Examples,
    *,
    seed: int = 0,
    report: Callable[[float], None] = lambda share: None,
) -> Adapted:
    """Learn a correction for the rows' labels. The model under it stays as it is."""
    folds = fold_numbers(rows, FOLDS, seed)
    if (distinct := len(set(rows.texts))) < LEAST_ROWS:
        raise InputError(
            f"adapting needs at least {LEAST_ROWS} different labelled comments, not {distinct}"
        )
    parts = []
    for start in range(0, len(rows), size := _TEXTS_AT_ONCE * model.threads):
        report(_SCORING_SHARE * start / len(rows))
        parts.append(model.judge(rows.texts[start : start + size]))
    verdicts = Verdicts.joined(parts)
    before = verdicts.scores
    learner = Learner(model.manifest, rows, before)

    def scores(correction: Correction, chosen: Indices) -> Floats:
        pipeline = Pipeline(_extended(model.manifest, correction))
        texts = [rows.texts[row] for row in chosen]
        return pipeline.correct(texts, before[chosen], [correction])

    labels = list(dict.fromkeys([*model.labels, *rows.labels]))
    held_out = np.empty((len(_PENALTIES), len(rows), len(labels)), np.float32)
    divisions = [(np.flatnonzero(folds != n), np.flatnonzero(folds == n)) for n in range(FOLDS)]
    candidates = []
    for number, (kept, held) in enumerate(divisions):
        report(_SCORING_SHARE + (1 - _SCORING_SHARE) * number / (FOLDS + 1))
        candidates.append(learner.fit(kept, _PENALTIES))
        held_out[:, held] = [scores(each, held) for each in candidates[-1]]
    held_out = held_out[:, :, [labels.index(label) for label in rows.labels]]

    def choose(chosen: Indices) -> tuple[int, Array]:
        some = rows.take(chosen)
        best = best_candidate(some, held_out[:, chosen])
        return best, bias_shifts(
            model, some, before[chosen], held_out[best, chosen], verdicts.supported[chosen]
        )

    # A fold's penalty and cut are chosen on the other folds, so that its figures are fair.
    after = np.empty((len(rows), len(labels)), np.float32)
    for (kept, held), fitted in zip(divisions, candidates, strict=True):
        best, shifts = choose(kept)
        after[held] = scores(_finished(model, fitted[best], shifts), held)
    report(_SCORING_SHARE + (1 - _SCORING_SHARE) * FOLDS / (FOLDS + 1))
    best, shifts = choose(np.arange(len(rows)))
    (final,) = learner.fit(np.arange(len(rows)), [_PENALTIES[best]])
    return Adapted(_extended(model.manifest, _finished(model, final, shifts)), before, after)


def _finished(model: Classifier, correction: Correction, shifts: Array) -> Correction:
    pivots = {label: at for label, at in model.thresholds.items() if label in correction.labels}
    return replace(correction, biases=(correction.biases + shifts).tolist(), pivots=pivots)


def _extended(model: Manifest, correction: Correction) -> Manifest:
    """Return the model with a correction on top, and a threshold for each label that it adds."""
    labels = correction.labels_after(model.labels)
    added = labels[len(model.labels) :]
    extended = replace(
        model,
        labels=labels,
        thresholds=[*model.thresholds, *[USUAL_CUT] * len(added)],
        corrections=[*model.corrections, correction],
        policies={},
    )
    policies = {}
    for name, stored in model.policies.items():
        derived = preset(name, extended)
        policies[name] = {
            action: stored.get(action, {}) | {label: own[label] for label in added if label in own}
            for action, own in (("review", derived.review or {}), ("block", derived.block or {}))
        }
    return replace(extended, policies=policies)
