"""What an adaptation gained in its community and what it kept elsewhere, with 95% intervals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from comity.examples import Examples
from comity.metrics.bootstrap import interval, resampled_weights
from comity.metrics.comparison import Scored, compare
from comity.metrics.curves import POSITIVE, Array, ratio
from comity.metrics.summary import summarise
from comity.scoring.classifier import Classifier
from comity.scoring.pipeline import Pipeline
from comity.training.adaptation.adapt import Adapted
from comity.training.adaptation.reference import read_checks

SURE = 0.85
"""The `toxic` score that a plain threat should reach."""
_MOST_LOST = 0.05


@dataclass(frozen=True)
class Change:
    """A figure before and after. The interval is for the difference."""

    name: str
    before: float
    after: float
    low: float
    high: float
    is_loss: bool


def gained(model: Classifier, adapted: Adapted, rows: Examples) -> list[Change]:
    """Return each label's F1, AUC and false alarms. A label that is new flagged nothing."""
    labels = adapted.manifest.labels
    columns = [labels.index(label) for label in rows.labels]
    thresholds = dict(zip(labels, adapted.manifest.thresholds, strict=True))
    before = np.pad(adapted.before, ((0, 0), (0, len(labels) - len(model.labels))))
    both = [(scores[:, columns], thresholds) for scores in (before, adapted.after)]
    summaries, gaps = [summarise(rows, *each).labels for each in both], compare(rows, *both).labels
    changes = []
    for label in rows.labels:
        for key in ("f1", "auc"):
            old, new = (summary[label][key] for summary in summaries)
            gap = gaps[label][key]
            is_loss = key == "f1" and new < old
            changes.append(Change(f"{label} {key.upper()}", old, new, gap.low, gap.high, is_loss))
        changes.append(_false_alarms(rows, label, both))
    return changes


def kept(model: Classifier, adapted: Adapted) -> list[Change]:
    """Return shares of the reference comments. Only the starting model's labels flag them."""
    pipeline, changes = Pipeline(adapted.manifest), []
    newest = adapted.manifest.corrections[-1:]
    scores = {}
    for kind, texts in read_checks().items():
        before = model.predict_proba(texts)
        scores[kind] = before, pipeline.correct(texts, before, newest)[:, : len(model.labels)]
    for kind, name, good in (
        ("identity", "harmless identity comments flagged", -1),
        ("everyday", "other harmless comments flagged", -1),
        ("abuse", "plain abuse flagged", 1),
        ("threats", "plain threats flagged", 1),
    ):
        old, new = (np.asarray(model.fired(each).any(axis=1)) for each in scores[kind])
        changes.append(_paired_shares(name, old, new, good))
    if "toxic" in model.labels:
        old, new = (each[:, model.labels.index("toxic")] >= SURE for each in scores["threats"])
        changes.append(_paired_shares(f"plain threats with toxic {SURE} or more", old, new, 1))
    return changes


def _false_alarms(rows: Examples, label: str, both: Sequence[Scored]) -> Change:
    column = rows.labels.index(label)
    harmless = rows.targets[:, column] < POSITIVE
    fired = np.array([scores[harmless, column] >= limits[label] for scores, limits in both])
    weights = rows.weights[harmless]
    (old, new), *resampled = (
        ratio(fired @ each, each.sum()) for each in (weights, *resampled_weights(weights))
    )
    return Change(f"{label} false alarms", old, new, *interval(np.diff(resampled)), is_loss=False)


def _paired_shares(name: str, before: Array, after: Array, good: int) -> Change:
    """Compare two shares of the same rows. `good` is the sign of a change for the better."""
    # Bonett and Price's interval. A bootstrap's would have no width when no row changes.
    count = len(before) + 2
    up, down = ((after & ~before).sum() + 1) / count, ((before & ~after).sum() + 1) / count
    low, high = stats.norm.interval(
        0.95, up - down, np.sqrt((up + down - (up - down) ** 2) / count)
    )
    is_loss = good * (before.mean() - after.mean()) > _MOST_LOST + 1e-9
    return Change(f"{name} ({len(before)})", before.mean(), after.mean(), low, high, is_loss)
